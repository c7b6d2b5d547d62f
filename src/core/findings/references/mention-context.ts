import { isSourceFilePath } from './path-mentions';
import type { Mention, TextBlock } from './text-blocks';

const createWordPattern = (...sources: string[]) =>
  new RegExp(String.raw`(?<![\w-])(?:${sources.join('|')})(?![\w-])`, 'i');

const ABSENCE_SOURCES = [
  'removed|deleted|dropped|renamed|moved|replaced|replaces|retired|migrated|convert(?:ed)?|merged into|split (?:from|into)',
  'former(?:ly)?|previous(?:ly)?|used to|no longer|legacy|old|obsolete|deprecated|gone|missing|absent|stale|nonexistent',
  "(?:not|n't|never) (?:\\w+ )?(?:exists?|present|committed|tracked|checked in|defined|implemented|available)|there(?: is|'s| are) no",
  "(?:does|do|did)n't exist|(?:git-?)?ignored|untracked|local[- ]only|only while|not yet|planned|future|todo|proposed|upcoming",
  // A date marks history, and a milestone a plan.
  '20\\d\\d-\\d\\d-\\d\\d|(?:week|phase|sprint|milestone) \\d+(?=[^(]*\\))',
];
const CONDITION_SOURCE =
  'optional(?:ly)?|(?:if|when|where|once|unless|whether) (?:\\S+ ){0,5}(?:exists?|present|available|defined|has|have|uses?)|or (?:\\w+ ){0,2}(?:equivalent|similar)';
/** Introduces the locations that a program tries, of which only one has to exist. */
const SEARCH_ORDER_SOURCE =
  '(?:auto-?)?(?:detects|discovers)|(?:looks|searches) for|(?:search|lookup|resolution) order|falls? back to';
const EXAMPLE_SOURCE =
  'e\\.g\\.?|eg|ex:|examples?|for instance|such as|hypothetical|imagine|suppose|say|sample|naming|(?:pascal|camel|kebab|snake)[-_ ]?case';
const OTHER_PROJECT_SOURCES = [
  "(?:your|user'?s?'?|target|consumer|consuming|downstream|host|generated|scaffolded|their)(?: \\w+)? (?:projects?|repos?|repository|apps?|workspaces?|codebase)",
  '(?:other|another|separate|sibling|external|companion|private|parent|different)(?: \\S+)? (?:repos?|repository|repositories|projects?|checkout)',
  '(?:not|never|outside)(?: \\w+){0,2} (?:the|this) (?:repo|repository)|scratch(?:pad| directory)',
  'upstream|ported from|node_modules|site-packages|submodules?|(?:in|inside) the (?:container|image|sandbox|archive)',
];
const OUTPUT_SOURCES = [
  'creat(?:e[sd]?|ing)|(?:auto-?|re)?generat(?:e[sd]?|ing)|writ(?:es?|ten|ing)|sav(?:e[sd]?|ing)|outputs?|emit(?:s|ted)?',
  'produce[sd]?|scaffold(?:s|ed)?|download(?:s|ed)?|cop(?:y|ies|ied)|install(?:s|ed)|persist(?:s|ed)?|stor(?:es?|ed)',
  'compile[sd]|built|artifacts?|temporary|at runtime|will|would|should (?:have|be|go|live)|becomes?|named|called|rename|move|extract',
  'record(?:ed)?|put|placed?|append(?:s|ed)?|go(?:es)? (?:in|into|under)|belongs? (?:in|under)',
];
/** Words for removal, creation and examples in Chinese, Japanese, Korean, Russian, Spanish, Portuguese and German. */
const TRANSLATED_PATTERN =
  /删除|移除|废弃|创建|新建|生成|例如|示例|如：|削除|廃止|作成|例[:：え]|삭제|제거|생성|예[:시]|удал[её]н|созда|например|eliminad|removid|\bcrear?\b|\bcriar?\b|e[jx]empl|entfernt|erstell|z\. ?B\./i;

const NO_CLAIM_PATTERN = createWordPattern(...ABSENCE_SOURCES, CONDITION_SOURCE);
const CONDITION_PATTERN = createWordPattern(CONDITION_SOURCE);
const SEARCH_ORDER_PATTERN = createWordPattern(SEARCH_ORDER_SOURCE);
const EXAMPLE_PATTERN = createWordPattern(EXAMPLE_SOURCE);
const OTHER_PROJECT_PATTERN = createWordPattern(...OTHER_PROJECT_SOURCES);
const OUTPUT_PATTERN = createWordPattern(...OUTPUT_SOURCES);
const ABSENCE_PATTERN = createWordPattern(...ABSENCE_SOURCES);
const NO_CLAIM_HEADING_PATTERN = createWordPattern(
  'removed|deprecated|legacy|history|change ?log|recent changes|roadmap|planned|future|todo|phase \\d+|migration',
  'anti-?patterns?|templates?|outputs?|naming|format for|(?:response|report|plan) format',
);
const ADDITION_HEADING_PATTERN = /\b(?:add(?:ing)?|new)\b|添加|新增|追加|추가/i;
/** Matches the text before a mention that is forbidden, hypothetical or about to be added. */
const NEGATING_PREFIX_PATTERN = new RegExp(
  `${createWordPattern('no|not|never|nor|without|instead of|rather than|avoid|skip|was|new|add(?:ing)?|if|an?|any|each').source}[\\s*_(:]*(?:(?:a|an|the|use|run|call|add|in|under)\\s+){0,2}[*_]*\`*$`,
  'i',
);
const PENDING_PATTERN = /\b(?:no|not|none)\b[^.]{0,60}\byet\b/i;
const ENGLISH_WORD_PATTERN = createWordPattern(
  'the|and|or|of|to|for|from|with|is|are|by|at|on|in|under|when|before|after|that|this|it|see|use|run|read|all|must',
);
/** A shorter text is a label, in any language. */
const MIN_CLAUSE_WORD_COUNT = 5;
const SENTENCE_END_PATTERN = /(?<!\be\.g|\bi\.e|\bvs|\betc|\d)[.!?。](?=\s)/g;
const CLAUSE_END_PATTERN = new RegExp(`${SENTENCE_END_PATTERN.source}|;|, then `, 'g');

/** Blanks code spans and link destinations, whose words are not prose. Keeps the offsets. */
const maskCode = (text: string) =>
  text.replace(/`[^`]*`|\]\([^)]*\)|[\w.-]+\/[\w./-]*\w/g, (code) => '_'.repeat(code.length)).replaceAll('\n', ' ');

/** Returns the prose of a line of a code block, which is its comment. */
const getProse = ({ text, fenceLine }: TextBlock) => maskCode(fenceLine ? text.replace(/^[^#]*/, '') : text);

function getSentence({ block, offset }: Mention, endPattern = SENTENCE_END_PATTERN): string {
  const prose = getProse(block);
  if (block.fenceLine) return prose;
  const ends = Array.from(prose.matchAll(endPattern), ({ index }) => index);
  return prose.slice(
    ends.findLast((end) => end < offset) ?? 0,
    ends.find((end) => end >= offset),
  );
}

/** Returns the last sentence of each block that introduces `block`. */
function listIntroductions({ parent }: TextBlock): string[] {
  if (!parent) return [];
  return [
    getSentence({ block: parent, text: '', offset: parent.text.trimEnd().length - 1 }),
    ...listIntroductions(parent),
  ];
}

/** The word patterns of this module detect a denial or a plan only in English. */
function isEnglish(sentence: string): boolean {
  if (/(?![a-z])\p{L}/iu.test(sentence)) return false;
  return (sentence.match(/[a-z]{2,}/gi)?.length ?? 0) < MIN_CLAUSE_WORD_COUNT || ENGLISH_WORD_PATTERN.test(sentence);
}

/** Whether `mention` is what a list item or a table cell is about, which needs no verb to say that it exists. */
export function isListEntry({ block, offset }: Mention): boolean {
  return /(^\s*([-*+]|\d+\.) ([^`:：]{0,40}[:：])?|\|)[\s*]*(`[^`]*`[,、] ?)*`?$/.test(block.text.slice(0, offset));
}

/** Whether the sentence of `mention` says that something is absent. */
export const statesAbsence = (mention: Mention): boolean => ABSENCE_PATTERN.test(getSentence(mention));

/** Whether `mention` illustrates something. "See `a.ts` for an example" does not: it says that the file exists. */
export function isPresentedAsExample(mention: Mention): boolean {
  const { block, offset } = mention;
  const sentence = getSentence(mention).replace(/\b(for|as) (an?|the|more) (\w+ )?examples?|for examples/gi, '');
  return (
    /\blike[\s*]+(`[^`]*`(,| or| and|, or|, and) )*`?$/.test(block.text.slice(0, offset)) ||
    [sentence, ...listIntroductions(block), ...block.headings.slice(1)].some((text) => EXAMPLE_PATTERN.test(text))
  );
}

/** Whether the text around `mention` is about this project today. */
export function isPresentedAsCurrent(mention: Mention): boolean {
  const { block, offset } = mention;
  const introductions = listIntroductions(block);
  const sections = block.headings.slice(block.headings.length > 1 ? 1 : 0).map(maskCode);
  return !(
    /^\s*[-*] \[ \]|❌|~~/.test(block.text) ||
    NEGATING_PREFIX_PATTERN.test(block.text.slice(Math.max(0, offset - 40), offset)) ||
    [getSentence(mention), ...introductions].some(
      (text) => NO_CLAIM_PATTERN.test(text) || TRANSLATED_PATTERN.test(text),
    ) ||
    CONDITION_PATTERN.test(maskCode(block.precedingComment ?? '')) ||
    introductions.some((text) => SEARCH_ORDER_PATTERN.test(text)) ||
    [getProse(block), ...introductions, ...sections].some((text) => OTHER_PROJECT_PATTERN.test(text)) ||
    sections.some((heading) => NO_CLAIM_HEADING_PATTERN.test(heading)) ||
    block.sectionOpenings.some((opening) => PENDING_PATTERN.test(getProse(opening))) ||
    TRANSLATED_PATTERN.test(sections.at(-1) ?? '') ||
    !(block.fenceLine || isEnglish(getSentence(mention)) || isListEntry(mention))
  );
}

/** Whether the text around `mention` describes a file that a person or a program creates. */
export function isPresentedAsOutput(mention: Mention): boolean {
  const { block, offset, text } = mention;
  const clause = getSentence(mention, isSourceFilePath(text) ? CLAUSE_END_PATTERN : SENTENCE_END_PATTERN);
  // A directory in which to add something, or to avoid, need not exist yet.
  const isDestination = text.endsWith('/') && /\b(add|no|never)\b[^.|]*$/i.test(maskCode(block.text).slice(0, offset));
  return (
    isDestination ||
    [clause, ...listIntroductions(block)].some((prose) => OUTPUT_PATTERN.test(prose)) ||
    /^`?\**\s*(?:\(new\b|(?:→|->) ?`?[\w.-]+`?(?:[:,.]|\*\*|$| with))/im.test(block.text.slice(offset + text.length)) ||
    block.headings.some((heading) => ADDITION_HEADING_PATTERN.test(heading))
  );
}

/** Whether `mention` starts a list item or table cell, or follows words that say where something is. */
export function isPresentedAsLocation({ block, offset, text }: Mention): boolean {
  const [head, tail] = [block.text.slice(0, offset), block.text.slice(offset + text.length)];
  return (
    /(^\s*([-*+]|\d+\.|#+)?|[|:(—→]|\b(in|under|at|see|read|edit|check|from|inside))[\s*]*(the )?(`[^`]*`(,|,? and|,? or) )*`?$/i.test(
      head,
    ) || /^`? (contains|holds|has|is)\b/.test(tail)
  );
}

/** Whether the block of `mention`, its introductions or its sections name a repository, which may be another one. */
export function mentionsRepository({ block }: Mention): boolean {
  const openings = block.sectionOpenings.map(({ text }) => text);
  return [block.text, block.parent?.text ?? '', ...block.headings, ...openings].some((text) =>
    /(?<!\b(?:this|the) )\brepo(?:s|sitory|sitories)?\b(?! root)|github\.com|(?:~|\.\.)\/|`\/(?:home|Users)\//i.test(
      text,
    ),
  );
}
