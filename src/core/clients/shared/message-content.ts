import { asArray, asObject } from '../../util/json';

/**
 * Returns the texts in the `content` of a message or result, which every client writes as either a string or an array
 * of blocks.
 */
export function listContentTexts(content: unknown): string[] {
  if (typeof content === 'string') return [content];
  return asArray(content)
    .map((block) => asObject(block).text)
    .filter((text) => typeof text === 'string');
}

export const getContentText = (content: unknown): string =>
  typeof content === 'string' ? content : listContentTexts(content).join('\n');

/** Returns the text between the first `<tagName>` and the following `</tagName>`. */
export function extractTagContent(text: string, tagName: string): string | undefined {
  const start = text.indexOf(`<${tagName}>`);
  const end = start < 0 ? -1 : text.indexOf(`</${tagName}>`, start);
  return end < 0 ? undefined : text.slice(start + tagName.length + 2, end);
}

export function countLines(text: string): number {
  let lineCount = text === '' || text.endsWith('\n') ? 0 : 1;
  for (let offset = text.indexOf('\n'); offset >= 0; offset = text.indexOf('\n', offset + 1)) lineCount++;
  return lineCount;
}

/** Also accepts a numeric string, because models write numbers as strings too. */
export function asPositiveInteger(value: unknown): number | undefined {
  const count = typeof value === 'string' ? Number(value) : value;
  return typeof count === 'number' && Number.isSafeInteger(count) && count > 0 ? count : undefined;
}

/**
 * Validates the name of a skill or subagent type. Names are stored, so a value that could be prose (over 4 words or 100
 * characters) is rejected.
 */
export function asShortName(value: unknown): string | undefined {
  return typeof value === 'string' && /^\S+( \S+){0,3}$/.test(value) && value.length <= 100 ? value : undefined;
}

/** The type of a subagent whose log does not specify one. */
export const DEFAULT_SUBAGENT_TYPE = 'subagent';
