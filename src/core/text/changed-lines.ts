export interface Hunk {
  /** 0-based. */
  firstLineIndex: number;
  removed: string[];
  added: string[];
}

/** Returns the range of lines that differs between `before` and `after`, ignoring line ending style. */
export function computeChangedLines(before: string, after: string): Hunk {
  const [oldLines, newLines] = [splitLines(before), splitLines(after)];
  let firstLineIndex = 0;
  while (firstLineIndex < oldLines.length && oldLines[firstLineIndex] === newLines[firstLineIndex]) firstLineIndex++;
  let commonSuffixLength = 0;
  while (
    commonSuffixLength < Math.min(oldLines.length, newLines.length) - firstLineIndex &&
    oldLines.at(-1 - commonSuffixLength) === newLines.at(-1 - commonSuffixLength)
  )
    commonSuffixLength++;
  return {
    firstLineIndex,
    removed: oldLines.slice(firstLineIndex, oldLines.length - commonSuffixLength),
    added: newLines.slice(firstLineIndex, newLines.length - commonSuffixLength),
  };
}

/** Like `computeChangedLines`, but omits the unchanged lines between lines that were replaced one for one. */
export function computeHunks(before: string, after: string): Hunk[] {
  const range = computeChangedLines(before, after);
  if (range.removed.length !== range.added.length || range.added.length === 0) return [range];
  return range.added.flatMap((line, offset) =>
    line === range.removed[offset]
      ? []
      : { firstLineIndex: range.firstLineIndex + offset, removed: [range.removed[offset]!], added: [line] },
  );
}

/** Each line includes its line ending, normalised to LF. */
const splitLines = (text: string) => text.replace(/\r\n?/g, '\n').match(/[^\n]*\n|[^\n]+/g) ?? [];
