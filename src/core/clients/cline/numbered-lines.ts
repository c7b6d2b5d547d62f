import type { LineRange } from '../../model/line-ranges';

const LINE_NUMBER_PATTERN = /^ *(\d+) \|(?: |$)/;

/** Returns the range of a text whose lines have the form `N | text`. Other lines, such as a notice, may follow them. */
export function findNumberedRange(text: string): LineRange | undefined {
  const parseNumberAt = (offset: number) => Number(LINE_NUMBER_PATTERN.exec(text.slice(offset, offset + 16))?.[1]);
  const first = parseNumberAt(0);
  if (!first) return undefined;
  for (let offset = text.length; (offset = text.lastIndexOf('\n', offset - 1)) > 0;) {
    const last = parseNumberAt(offset + 1);
    if (last) return [first, last];
  }
  return [first, first];
}
