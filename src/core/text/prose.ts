import { redactSecrets } from './redact';

const FRONT_MATTER = /^\s*---[ \t]*\n[^]*?\n---[ \t]*(?=\n|$)/;
const FENCED_CODE = /^[ \t>]*(`{3,}|~{3,})[^`\n]*\n([^]*?)(?:^[ \t>]*\1|(?![^]))/gm;
const NON_PROSE = new RegExp(
  [
    /\]\([^()\s]*\)/, // a link's target
    /^\[[^\]\n]{1,200}\]:.*/, // a link's definition
    /:\/\/\S+/, // a URL after its scheme
    /\bhttps?(?=:\/\/)/,
    /<!-- ALL-CONTRIBUTORS-LIST:START[^]*?(?:ALL-CONTRIBUTORS-LIST:END|(?![^]))/, // people's names
    /<\/?[a-zA-Z!][^<>]*>/, // HTML
    /^import .* from ['"].*/, // an MDX import statement
    /&#?\w+;/,
    /\b[A-Za-z\d+/]{40,}/, // Base64
    /(?<![\w`'"])@[\w-]+(?![\w/-])/, // a person's handle
    /\{\s?#[\w-]+\s?\}/, // a heading's anchor
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);

/**
 * Returns `text` with its secrets deleted. Call it before keyword extraction, which selects rare words such as
 * passwords; a password cannot be detected once it is separated from the surrounding text.
 */
export const removeSecrets = (text: string): string => redactSecrets(text).replaceAll('[redacted]', '');

/** Returns the visible text of `markdown`, with code blocks separate. Suitable for counting words, not for display. */
export function splitProseAndCode(markdown: string): { prose: string; code: string } {
  let code = '';
  const prose = removeSecrets(markdown)
    .replace(/\r\n?/g, '\n')
    .replace(FRONT_MATTER, extractVisibleFields)
    .replace(FENCED_CODE, (_block, _fence, content: string) => {
      code += content;
      return '';
    });
  return { prose: prose.replace(NON_PROSE, ' '), code: code.replace(NON_PROSE, ' ') };
}

/** Returns the title of `frontMatter` as a heading, followed by its description. */
function extractVisibleFields(frontMatter: string): string {
  const getField = (name: string) => new RegExp(`^${name}:(.*)`, 'm').exec(frontMatter)?.[1];
  const title = getField('title');
  return `${title ? `# ${title}` : ''}\n${getField('description') ?? ''}`;
}

/**
 * Returns whether `word` is too long for natural language, or mixes letters and digits like a hash, an id or a secret.
 */
export function isGeneratedString(word: string): boolean {
  return (
    word.length > 32 ||
    /\d\D+\d+\D+\d|\d{5}|[A-Z\d]{20}|[a-z\d]{20}/.test(word) ||
    (word.length > 12 && /\d\D+\d/.test(word))
  );
}
