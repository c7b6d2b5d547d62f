import { compilePythonRegex } from '../../config/path-pattern';
import type { LineRange } from '../../model/line-ranges';
import { getOrAdd } from '../../util/collections';
import { ReplayLimitError } from '../runtime/limits';
import type { Shell } from '../runtime/shell';
import { getChunkLines, selectLines, type Stream } from '../runtime/stream';

/** Maximum number of lines that are simulated for a file of unknown length. */
const MAX_SIMULATED_LINE_COUNT = 50_000;
const REGEX_STEP_COST = 200;
const POSIX_CHARACTER_CLASSES: Record<string, string> = {
  space: '\\s',
  blank: ' \\t',
  digit: '0-9',
  alpha: 'A-Za-z',
  alnum: 'A-Za-z0-9',
  upper: 'A-Z',
  lower: 'a-z',
};

/** The state of a sed or awk program at its current input line. */
export class LineCursor {
  lineNumber = 0;
  hasQuit = false;
  /** Whether the program's result depends on text that is not available. */
  isIndeterminate = false;
  readonly printedRanges: LineRange[] = [];
  private lines: string[] | undefined;
  private readonly matchingLinesByRegex = new Map<string, Set<string>>();

  constructor(
    readonly lineCount: number,
    private readonly input: Stream,
    private readonly shell: Shell,
  ) {}

  get text(): string {
    this.isIndeterminate ||= this.lineCount === Infinity;
    return this.getAllLines()[this.lineNumber - 1] ?? '';
  }

  printLine(): void {
    const previousRange = this.printedRanges.at(-1);
    if (previousRange?.[1] === this.lineNumber - 1) previousRange[1] = this.lineNumber;
    else this.printedRanges.push([this.lineNumber, this.lineNumber]);
  }

  /** `regex` must be in the syntax that `convertPosixRegex` returns. */
  matchesRegex(regex: string): boolean {
    const line = this.text;
    return (
      !this.isIndeterminate && getOrAdd(this.matchingLinesByRegex, regex, () => this.findMatchingLines(regex)).has(line)
    );
  }

  private getAllLines(): string[] {
    return (this.lines ??= this.input.flatMap((chunk) => getChunkLines(chunk) ?? []));
  }

  private findMatchingLines(regex: string): Set<string> {
    this.shell.replay.consumeSteps(REGEX_STEP_COST);
    try {
      return compilePythonRegex(regex, 'A pattern').filterPaths(this.getAllLines());
    } catch (error) {
      throw new ReplayLimitError('has a regex that timed out or has unsupported syntax', { cause: error });
    }
  }
}

/**
 * Returns the lines of `input` that a program prints. `createLineHandler` returns the function that processes one line.
 * If the input length is unknown, the program is simulated until just after the sum of the numbers in `source`, and its
 * behaviour on that line is assumed to continue to the end of the input.
 */
export function runLineProgram(
  input: Stream,
  source: string,
  shell: Shell,
  createLineHandler: () => (cursor: LineCursor) => void,
): Stream {
  return selectLines(input, (lineCount, stream) => {
    const simulatedLineCount = (source.match(/\d+/g) ?? []).reduce((sum, digits) => sum + Number(digits), 2);
    if (lineCount === Infinity && simulatedLineCount > MAX_SIMULATED_LINE_COUNT) return undefined;
    const lastLineNumber = lineCount === Infinity ? simulatedLineCount : lineCount;
    shell.replay.consumeSteps((lastLineNumber * source.length) / 2000);
    const cursor = new LineCursor(lineCount, stream, shell);
    const handleLine = createLineHandler();
    while (cursor.lineNumber < lastLineNumber && !cursor.hasQuit && !cursor.isIndeterminate) {
      cursor.lineNumber++;
      handleLine(cursor);
    }
    const lastRange = cursor.printedRanges.at(-1);
    if (lineCount === Infinity && lastRange?.[1] === lastLineNumber && !cursor.hasQuit) lastRange[1] = Infinity;
    return cursor.isIndeterminate ? undefined : cursor.printedRanges;
  });
}

/** Converts a POSIX regex to the syntax of `compilePythonRegex`, which matches with a timeout. */
export function convertPosixRegex(posixRegex: string, isExtended: boolean, ignoresCase = false): string {
  const source = posixRegex.replace(/\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\.|[(){}|+?]|(?<=^\^?)\*/g, (token) => {
    if (token.startsWith('['))
      return token.replace(/\[:(\w+):\]/g, (_, name: string) => POSIX_CHARACTER_CLASSES[name] ?? '\\S');
    if (token === '\\<' || token === '\\>') return '\\b';
    if (token === '*') return '\\*';
    if (isExtended || !/[(){}|+?]/.test(token)) return token;
    return token.length === 1 ? `\\${token}` : token.slice(1);
  });
  return ignoresCase ? `(?i)${source}` : source;
}
