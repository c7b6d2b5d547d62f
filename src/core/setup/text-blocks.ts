// Appends and removes blocks of lines at the end of a text file. Removal is the exact inverse of appending, so undo
// needs no backup of the file.

import { detectLineEnding } from '../text/line-ending';

/** `block` has no trailing line ending. If `text` has none, the result has none either. */
export function appendBlock(text: string | undefined, block: string): string {
  if (text === undefined) return `${block}\n`;
  const lineEnding = detectLineEnding(text);
  const lines = block.replaceAll('\n', lineEnding);
  return text === '' || text.endsWith('\n')
    ? text + lineEnding + lines + lineEnding
    : text + lineEnding + lineEnding + lines;
}

/**
 * Removes the whole lines from offset `start` to `end`, and the blank line before them. Returns undefined if they were
 * the entire file.
 */
export function removeBlock(text: string, start: number, end: number): string | undefined {
  const [head, tail] = [text.slice(0, start), text.slice(end)];
  if (head === '' && tail.trim() === '') return undefined;
  if (tail === '') return head.replace(/(\r?\n){1,2}$/, '');
  return head.replace(/(?<=^|\n)\r?\n$/, '') + tail.replace(/^\r?\n/, '');
}
