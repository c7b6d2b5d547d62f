import { mergeRanges, type LineRange } from '../../model/line-ranges';
import { OMISSION_MARKER } from '../../shell/runtime/shell-call';

// In code mode a script calls the tools, and the model receives only what the script prints: in any serialisation,
// possibly sliced by the script, and truncated by the client.

/** The part of a tool's output that a script printed. */
export interface PrintedLines {
  /** The line ranges of the output; undefined if all of it was printed. */
  ranges?: LineRange[];
  /** The printed lines, with `OMISSION_MARKER` in place of the others. */
  text: string;
}

/** Consecutive lines of an output, and their offsets in the canonical printed text. */
interface LineRun {
  outputIndex: number;
  range: LineRange;
  start: number;
  end: number;
}

/** Maximum number of occurrences of a line that are tried as the start of a run. */
const MAX_OCCURRENCE_COUNT = 16;
/** Minimum canonical length of a run at the start of an output, at its end, and elsewhere. */
const MIN_HEAD_LENGTH = 5;
const MIN_TAIL_LENGTH = 20;
const MIN_INNER_LENGTH = 60;
/** One character of a line number. The numbers of blank lines precede that of the next line. */
const LINE_NUMBER_PATTERN = /[\d:|→]/y;
const MAX_LINE_NUMBERS_LENGTH = 16;

/** Removes all that differs between raw text, a JSON string and an inspected string: escapes, quotes and whitespace. */
const canonicalize = (text: string): string =>
  text
    .replace(/\\+(?:u([\da-f]{4})|x([\da-f]{2}))/gi, (_, long?: string, short?: string) =>
      String.fromCharCode(parseInt(long ?? short ?? '', 16)),
    )
    .replace(/\\+[nrtbf]?|[\s'"`+]+/g, '');

/** Returns for each of `outputs` the part that occurs in `printedText`, or undefined if there is none. */
export function findPrintedLines(outputs: string[], printedText: string): (PrintedLines | undefined)[] {
  const isVerbatim = outputs.map(
    (output) => printedText.includes(output.trim()) || printedText.includes(JSON.stringify(output).slice(1, -1)),
  );
  if (isVerbatim.every(Boolean)) return outputs.map((text) => ({ text }));

  const canonicalText = canonicalize(printedText);
  const linesByOutput = outputs.map((output) => output.replace(/\n$/, '').split('\n'));
  const runs = linesByOutput.flatMap((lines, index) => findRuns(lines.map(canonicalize), canonicalText, index));
  const isWhole = ({ outputIndex, range }: LineRun) =>
    range[0] === 1 && range[1] === linesByOutput[outputIndex]?.length;
  // Docs can share lines, so a printed passage belongs to the longest run that contains it.
  const acceptedRuns: LineRun[] = [];
  for (const run of runs.sort((a, b) => b.end - b.start - (a.end - a.start)))
    if (isWhole(run) || !acceptedRuns.some(({ start, end }) => start <= run.start && run.end <= end))
      acceptedRuns.push(run);

  return outputs.map((text, index) => {
    const ownRuns = acceptedRuns.filter(({ outputIndex }) => outputIndex === index);
    if (isVerbatim[index] || ownRuns.some(isWhole)) return { text };
    const ranges = mergeRanges(ownRuns.map(({ range }) => range));
    return ranges.length > 0 ? { ranges, text: joinRanges(linesByOutput[index] ?? [], ranges) } : undefined;
  });
}

function joinRanges(lines: string[], ranges: LineRange[]): string {
  const parts = ranges.flatMap(([first, last]) => [
    ...(first > 1 ? [OMISSION_MARKER] : []),
    lines.slice(first - 1, last).join('\n'),
  ]);
  return [...parts, ...(ranges.at(-1)?.[1] === lines.length ? [] : [OMISSION_MARKER])].join('\n');
}

function findRuns(lines: string[], text: string, outputIndex: number): LineRun[] {
  const runs: LineRun[] = [];
  const firstNonBlankIndex = lines.findIndex(Boolean);
  for (let index = 0; index < lines.length; index++) {
    const match = findLongestMatch(lines, index, text);
    if (!match) continue;
    const { start, end, endIndex } = match;
    const isHead = index === firstNonBlankIndex;
    const isTail = endIndex === lines.length;
    // A single line from the middle is a search result.
    const isPassage = isHead || isTail || lines.slice(index, endIndex).filter(Boolean).length > 1;
    const minLength = isHead ? MIN_HEAD_LENGTH : isTail ? MIN_TAIL_LENGTH : MIN_INNER_LENGTH;
    if (!isPassage || end - start < minLength) continue;
    runs.push({ outputIndex, range: [isHead ? 1 : index + 1, endIndex], start, end });
    index = endIndex - 1;
  }
  return runs;
}

/** Finds the occurrence in `text` of the most consecutive `lines` from `startIndex`. */
function findLongestMatch(lines: string[], startIndex: number, text: string) {
  const firstLine = lines[startIndex];
  if (!firstLine) return undefined;
  let longestMatch: { start: number; end: number; endIndex: number } | undefined;
  let start = -1;
  for (let count = 0; count < MAX_OCCURRENCE_COUNT && (start = text.indexOf(firstLine, start + 1)) >= 0; count++) {
    let end = start;
    let endIndex = startIndex;
    for (let line; (line = lines[endIndex]) !== undefined; endIndex++) {
      let lineStart = end;
      // The script may number the lines that it prints.
      while (!text.startsWith(line, lineStart)) {
        LINE_NUMBER_PATTERN.lastIndex = lineStart;
        if (!LINE_NUMBER_PATTERN.test(text) || LINE_NUMBER_PATTERN.lastIndex - end > MAX_LINE_NUMBERS_LENGTH) break;
        lineStart = LINE_NUMBER_PATTERN.lastIndex;
      }
      if (!text.startsWith(line, lineStart)) break;
      end = lineStart + line.length;
    }
    if (!longestMatch || endIndex > longestMatch.endIndex) longestMatch = { start, end, endIndex };
  }
  return longestMatch;
}
