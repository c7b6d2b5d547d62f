import { getBaseName } from '../../fs/paths';
import { mergeRanges, type LineRange } from '../../model/line-ranges';

const FILE_ERROR_PATTERN =
  /no such file|not found|permission denied|not permitted|is a directory|not a directory|can(no|')t (open|read|find|access|cd)|does not exist|exists on disk, but not in|is denied/i;
/** Unlike prose, an error message starts with a program name, a path, or the `|` of PowerShell's error format. */
const ERROR_PREFIX_PATTERN = /^\S+ ?:|^\S*\s*\| |^\[\w+ error\]|no such file or directory|cannot find path/i;
const SAMPLE_SIZE = 8;
/** Filters such as `cut` and `fold` preserve only the start of a line. */
const COMPARED_PREFIX_LENGTH = 40;
/** Minimum length of a line that can identify a file. Shorter lines, such as code fences, occur in many files. */
const MIN_DISTINCTIVE_LINE_LENGTH = 5;

/** Minimum number of a file's lines that must occur in the output to count as a read. Fewer may be search results. */
export const MIN_MATCHING_LINE_COUNT = 5;

type OutputMatchLevel = 'all' | 'some' | 'none';

/**
 * Normalises `line` for comparing a file with the output: removes indentation and a line number added by `nl` or `cat
 * -n`.
 */
export const normalizeLine = (line: string): string => line.replace(/^\s*\d+(\t|:\s?|→| ?│|$)/, '').trim();
export const isDistinctiveLine = (line: string): boolean => line.length >= MIN_DISTINCTIVE_LINE_LENGTH;

/** Returns the size of `lines` in bytes, including line feeds. */
export const measureLines = (lines: string[]): number =>
  lines.reduce((sum, line) => sum + Buffer.byteLength(line) + 1, 0);

/** The command output that the model received. It is used to verify what the command did. */
export class LoggedOutput {
  readonly text: string;
  readonly isLogged: boolean;
  readonly nonBlankLineCount: number;
  private normalizedLines: Set<string> | undefined;
  private commandNotFoundLines: string[] | undefined;

  constructor(output: string | undefined) {
    this.isLogged = output !== undefined;
    this.text = output ?? '';
    this.nonBlankLineCount = countNonBlankLines(this.text);
  }

  /** Output of a single line may be a placeholder such as "ok", so it does not prove that a file was not printed. */
  get hasMultipleLines(): boolean {
    return this.nonBlankLineCount > 1;
  }

  /** The context lines of a diff match a doc, although the doc was not read. */
  get hasDiff(): boolean {
    return /^(@@+ -\d|diff --git |\d+(,\d+)?[acd]\d+(,\d+)?$)/m.test(this.text);
  }

  /** Whether the output has enough lines of a file to identify it: `MIN_MATCHING_LINE_COUNT`, or all of a short one. */
  containsFileText(lines: string[]): boolean {
    const distinctiveLineCount = new Set(lines.map(normalizeLine).filter(isDistinctiveLine)).size;
    const commonLineCount = new Set(this.findCommonLines(lines)).size;
    return commonLineCount >= Math.max(Math.min(distinctiveLineCount, MIN_MATCHING_LINE_COUNT), 2);
  }

  /** Returns the ranges of consecutive `lines` that are lines of the output and that include a distinctive line. */
  findCommonRanges(lines: string[]): LineRange[] {
    const normalizedLines = this.getNormalizedLines().add('');
    const ranges = lines.flatMap((line, index): LineRange[] =>
      normalizedLines.has(normalizeLine(line)) ? [[index + 1, index + 1]] : [],
    );
    return mergeRanges(ranges).filter(([first, last]) => this.findCommonLines(lines.slice(first - 1, last)).length > 0);
  }

  /** Checks whether all, some or none of a sample of `lines` occur in the output. */
  matchLines(lines: string[]): OutputMatchLevel {
    const nonBlankLines = lines.filter((line) => line.trim());
    const sampleSize = Math.min(nonBlankLines.length, SAMPLE_SIZE);
    let matchCount = 0;
    let hasDistinctiveMatch = false;
    for (let index = 0; index < sampleSize; index++) {
      const line = nonBlankLines[Math.round((index * (nonBlankLines.length - 1)) / Math.max(1, sampleSize - 1))] ?? '';
      const prefix = line.trim().slice(0, COMPARED_PREFIX_LENGTH);
      if (!this.text.includes(prefix)) continue;
      matchCount++;
      hasDistinctiveMatch ||= isDistinctiveLine(prefix);
    }
    return matchCount === sampleSize ? 'all' : hasDistinctiveMatch ? 'some' : 'none';
  }

  /** Returns the distinctive `lines`, normalised, that are also complete lines of the output. */
  findCommonLines(lines: string[]): string[] {
    const normalizedLines = this.getNormalizedLines();
    return lines.map(normalizeLine).filter((line) => isDistinctiveLine(line) && normalizedLines.has(line));
  }

  /** Finds the error message about the file at `path`, which the command referred to as `word`. */
  findFileError(path: string, word: string): string | undefined {
    return this.findLinesContaining(getBaseName(path)).find((line) => {
      const isSearchMatch = line.startsWith(`${word}:`) && /^\d+:/.test(line.slice(word.length + 1));
      const isError =
        (FILE_ERROR_PATTERN.test(line) && ERROR_PREFIX_PATTERN.test(line) && !isSearchMatch) ||
        /^(cat|head|tail|nl|sed): /.test(line);
      return (
        isError &&
        (containsName(line, word) || containsName(line.replaceAll('\\', '/').toLowerCase(), path.toLowerCase()))
      );
    });
  }

  /** Whether bash or zsh reported "command not found" for `name`. */
  reportsCommandNotFound(name: string): boolean {
    return (this.commandNotFoundLines ??= this.findLinesContaining('command not found')).some((line) =>
      containsName(line, name),
    );
  }

  /** Whether the file name `word` is printed as in a listing or a heading, rather than as a link within text. */
  listsFileName(word: string): boolean {
    return this.findLinesContaining(word).some(
      (line) => containsName(line, word) && /^[\s<=#*:-]*$/.test(line.split(word).pop() ?? ''),
    );
  }

  /** Returns the file names in the `==> name <==` headings that `head` and `tail` print. */
  listFileHeadings(): string[] {
    return this.findLinesContaining('==> ').flatMap((line) => /^==> (.+) <==/.exec(line)?.[1] ?? []);
  }

  private getNormalizedLines(): Set<string> {
    return (this.normalizedLines ??= new Set(this.text.split('\n').map(normalizeLine)));
  }

  private findLinesContaining(substring: string): string[] {
    const lines = [];
    for (let offset = substring ? this.text.indexOf(substring) : -1; offset >= 0;) {
      const end = this.text.indexOf('\n', offset + substring.length);
      lines.push(this.text.slice(this.text.lastIndexOf('\n', offset) + 1, end < 0 ? undefined : end).slice(0, 2000));
      offset = end < 0 ? end : this.text.indexOf(substring, end);
    }
    return lines;
  }
}

function containsName(line: string, name: string): boolean {
  const parts = line.split(name);
  return parts.some(
    (followingText, index) =>
      index > 0 && !/^[\w/.-]/.test(followingText) && !/[\w/\\.-]$/.test(parts[index - 1] ?? ''),
  );
}

function countNonBlankLines(text: string): number {
  let count = 0;
  for (let start = 0; start < text.length;) {
    const newlineOffset = text.indexOf('\n', start);
    const end = newlineOffset < 0 ? text.length : newlineOffset;
    // `nl` and `cat -n` print a blank line as a few spaces and a line number.
    if (end - start > 8 || !/^\s*(\d+\t\s*)?$/.test(text.slice(start, end))) count++;
    start = end + 1;
  }
  return count;
}
