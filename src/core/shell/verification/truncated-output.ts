import { collectFromClients } from '../../clients/definitions';
import { mergeRanges, type LineRange } from '../../model/line-ranges';
import { isDistinctiveLine, normalizeLine } from '../runtime/logged-output';
import { OMISSION_MARKER } from '../runtime/shell-call';

const ANY_TRUNCATION_MARKER = new RegExp(
  [OMISSION_MARKER, ...collectFromClients(({ truncationMarker }) => truncationMarker?.source)].join('|'),
);

/**
 * Minimum length of a single-line fragment that can identify a file. A shorter fragment could belong to another file.
 */
const MIN_DISTINCTIVE_FRAGMENT_LENGTH = 20;

/** Output that the client truncated. It consists of the fragments between its markers, or only of a head. */
export class TruncatedOutput {
  private readonly fragments: string[];

  constructor(output: string) {
    this.fragments = output.split(ANY_TRUNCATION_MARKER).map(normalizeLines);
  }

  get hasHead(): boolean {
    return this.fragments[0] !== '';
  }

  get hasTail(): boolean {
    return this.fragments.length > 1 && this.fragments.at(-1) !== '';
  }

  /** Returns the ranges of `lines` that appear complete in the output. `first` is the line number of `lines[0]`. */
  findVisibleRanges(lines: string[], first: number): LineRange[] {
    const last = first + lines.length - 1;
    const lineNumbers = lines.flatMap((line, index) => (normalizeLine(line) ? first + index : []));
    const printedText = `\n${normalizeLines(lines.join('\n'))}\n`;
    if (this.fragments.some((fragment) => `\n${fragment}\n`.includes(printedText))) return [[first, last]];

    const ranges: LineRange[] = [];
    /** Adds the lines that lie entirely between the offsets `start` and `end` of `printedText`. */
    const addRange = (start: number, end: number) => {
      const firstIndex = countLineBreaks(printedText.slice(0, Math.max(start - 1, 0)));
      const lastIndex = countLineBreaks(printedText.slice(1, end + 1)) - 1;
      const firstLine = start === 0 ? first : (lineNumbers[firstIndex] ?? last);
      const lastLine = end === printedText.length ? last : (lineNumbers[lastIndex] ?? first);
      if (firstLine <= lastLine) ranges.push([firstLine, lastLine]);
    };
    for (const [index, fragment] of this.fragments.entries()) {
      const startsAtMarker = index > 0;
      const endsAtMarker = index === 0 || index < this.fragments.length - 1;
      const prefixLength = endsAtMarker ? measurePrefixOverlap(printedText, `\n${fragment}`) : 0;
      if (prefixLength > 0) addRange(0, prefixLength);
      const suffixLength = startsAtMarker ? measureSuffixOverlap(printedText, `${fragment}\n`) : 0;
      if (suffixLength > 0) addRange(printedText.length - suffixLength, printedText.length);
      const offset = startsAtMarker && endsAtMarker && isDistinctiveText(fragment) ? printedText.indexOf(fragment) : -1;
      if (offset >= 0) addRange(offset, offset + fragment.length);
    }
    return mergeRanges(ranges);
  }
}

/** Returns the length of the longest prefix of `printedText` that is a suffix of `fragment`. */
function measurePrefixOverlap(printedText: string, fragment: string): number {
  for (let offset = 0; offset >= 0; offset = fragment.indexOf('\n', offset + 1)) {
    const overlap = fragment.slice(offset);
    if (printedText.startsWith(overlap)) return isDistinctiveText(overlap.trim()) ? overlap.length : 0;
  }
  return 0;
}

/** Returns the length of the longest suffix of `printedText` that is a prefix of `fragment`. */
function measureSuffixOverlap(printedText: string, fragment: string): number {
  for (let offset = fragment.length - 1; offset > 0; offset = fragment.lastIndexOf('\n', offset - 1)) {
    const overlap = fragment.slice(0, offset + 1);
    if (printedText.endsWith(overlap)) return isDistinctiveText(overlap.trim()) ? overlap.length : 0;
  }
  return 0;
}

const normalizeLines = (text: string) => text.split('\n').map(normalizeLine).filter(Boolean).join('\n');
const isDistinctiveText = (text: string) =>
  text.includes('\n') ? isDistinctiveLine(text) : text.length >= MIN_DISTINCTIVE_FRAGMENT_LENGTH;
const countLineBreaks = (text: string) => text.split('\n').length - 1;
