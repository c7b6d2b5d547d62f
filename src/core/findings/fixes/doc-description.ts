import { parseFrontMatterField } from '../../docs/front-matter';
import { parseMarkdown, type ParsedMarkdown } from '../../docs/markdown';
import { formatList } from '../../text/format';
import { asString } from '../../util/json';

const MAX_DESCRIPTION_LENGTH = 180;
const MIN_SENTENCE_WORD_COUNT = 4;
const MAX_TOPIC_COUNT = 3;
const SENTENCE_END_PATTERN = /(?<!\b(?:e\.g|i\.e|etc|vs|[A-Z]))[.!?](?=\s|$)|。/;
const SELF_REFERENCE_PATTERN =
  /^This (?:\w+ )?(?:doc|document|guide|page|file|note|directory|folder) (?:describes|explains|covers|outlines|documents|defines|provides|contains|details|lists|shows|is(?= (?:an?|the) )) /i;
/** Metadata, a cross-reference or a sentence that depends on its context. */
const NON_DESCRIPTION_PATTERN =
  /^([\w ]{1,20}:|(see|it|th(is|e) (project|repo(sitory)?)|these|they|here|welcome|thanks?|please|note|first|if|we|i|you)\b)|\b(below|above|following|these)\b|[,;] (please )?(see|read|refer to)\b|\|/i;
/** A path that would resolve differently in the file that receives the description. */
const RELATIVE_PATH_PATTERN = /\.mdx?\b|\.\/|\w\/(?![\w.*])/;
const GENERIC_HEADING_PATTERN =
  /^(overview|introduction|(table of )?contents|summary|background|context|purpose|goals?|status|notes?|see also|references|usage|examples?|prerequisites|date|decisions?( drivers)?|consequences|problem( statement)?|motivation|quick ?start|why|what|how|more|other|misc\w*)$/i;

/** Escapes `text` for use inside a line of Markdown, where it must not become a link or an import. */
export const escapeMarkdown = (text: string): string =>
  text
    .replace(/\p{Cc}/gu, ' ')
    .replace(/[[\]\\|<>`*{}]/g, '\\$&')
    .replace(/(?<![^\s_(])@/g, '\\@');

/**
 * Returns a line of Markdown that tells when to read the doc with content `text`: from its front matter, else its first
 * sentence. Those that do not say when are followed by `defaultOccasion`.
 */
export function describeDoc(text: string, defaultOccasion?: string): string | undefined {
  const markdown = parseMarkdown(text);
  const getField = (name: string) => asString([parseFrontMatterField(markdown.frontMatter, name)].flat()[0])?.trim();
  const occasion = getField('read_when');
  const summary = getField('description') || getField('summary');
  const appendOccasion = (sentence: string | undefined) =>
    sentence && defaultOccasion ? `${sentence.replace(/(?<![.!?。])$/, '.')} ${defaultOccasion}` : sentence;
  return [
    occasion &&
      `Read when ${escapeMarkdown(occasion.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase())).replace(/\.?$/, '.')}`,
    summary && appendOccasion(getFirstSentence(formatPlainText(summary, markdown))),
    appendOccasion(describeByIntroduction(markdown)),
    defaultOccasion,
  ].find(
    (description) =>
      description && description.length <= MAX_DESCRIPTION_LENGTH && !RELATIVE_PATH_PATTERN.test(description),
  );
}

function getFirstSentence(text: string): string {
  const end = SENTENCE_END_PATTERN.exec(text);
  return end ? text.slice(0, end.index + 1) : text;
}

/** Removes links, images and emphasis, whose targets would not resolve from another file. Retains code spans. */
function formatPlainText(content: string, markdown: ParsedMarkdown): string {
  const parts = markdown.parseInline(content).map(({ type, content: text }) => {
    if (type === 'code_inline') return /[`|\p{Cc}]/u.test(text) ? escapeMarkdown(text) : `\`${text}\``;
    if (type === 'text') return escapeMarkdown(text.replace(/\*+|(?<!\w)_+|_+(?!\w)/g, ''));
    return type.endsWith('break') ? ' ' : '';
  });
  return parts.join('').replace(/\s+/g, ' ').trim();
}

function describeByIntroduction(markdown: ParsedMarkdown): string | undefined {
  const { blocks } = markdown;
  const index = blocks.findIndex(({ type, level }) => type === 'paragraph_open' && level === 0);
  const sectionHeadings = blocks.slice(0, index).filter((_, offset) => blocks[offset - 1]?.type === 'heading_open');
  // The first paragraph of a later section describes only that section.
  if (index < 0 || sectionHeadings.slice(1).some(({ content }) => !GENERIC_HEADING_PATTERN.test(content)))
    return undefined;
  const sentence = getFirstSentence(formatPlainText(blocks[index + 1]!.content, markdown));
  const isComplete = /[.。]$/.test(sentence) && sentence.split('`').length % 2 === 1;
  if (!isComplete || sentence.split(' ').length < MIN_SENTENCE_WORD_COUNT || NON_DESCRIPTION_PATTERN.test(sentence))
    return undefined;
  const description = sentence
    .replace(SELF_REFERENCE_PATTERN, '')
    .replace(/^This (doc|document|guide|page) is for /, 'For ');
  return description === sentence ? sentence : description.replace(/^[a-z]/, (letter) => letter.toUpperCase());
}

/** Returns a sentence such as "Covers Refunds, Webhooks, Currencies and more." */
export function describeTopics(topics: string[]): string | undefined {
  const listedTopics = topics.length > MAX_TOPIC_COUNT ? [...topics.slice(0, MAX_TOPIC_COUNT), 'more'] : topics;
  return topics.length < 2 ? undefined : `Covers ${escapeMarkdown(formatList(listedTopics))}.`;
}
