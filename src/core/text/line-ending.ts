/** Returns the first line ending in `text` (LF if there is none), so that inserted lines can match it. */
export const detectLineEnding = (text: string): string => /\r\n?|\n/.exec(text)?.[0] ?? '\n';

/** Appends `paragraph` after one blank line, with the line ending of `text`. */
export function appendParagraph(text: string, paragraph: string): string {
  const lineEnding = detectLineEnding(text);
  const lineBreakCount = text === '' || text.endsWith(lineEnding.repeat(2)) ? 0 : text.endsWith(lineEnding) ? 1 : 2;
  return text + lineEnding.repeat(lineBreakCount) + paragraph + lineEnding;
}
