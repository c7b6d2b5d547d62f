import { compilePythonRegex } from '../../config/path-pattern';
import { getOrAdd } from '../../util/collections';
import { UserError } from '../../util/errors';

const MAX_PENDING_LENGTH = 1 << 22;

/** Compiles a directive's pattern, in which `^` and `$` match at each line. Throws a `UserError` if it is invalid. */
export function compileDirectivePattern(pattern: string): ReturnType<typeof compilePythonRegex> {
  const [, flags = '', body = ''] = /^(?:\(\?([ims]+)\))?(.*)$/s.exec(pattern) ?? [];
  return compilePythonRegex(`(?${[...new Set(`${flags}m`)].join('')})${body}`, '"pattern"');
}

/** Receives one result for each text, or undefined if the pattern exceeded its time limit. */
type MatchCallback = (matches: boolean[] | undefined) => void;

/** Tests texts against patterns in batches, because each run under a time limit has a fixed cost. */
export class PatternBatch {
  readonly timedOutPatterns = new Set<string>();
  private readonly pendingTests = new Map<string, { texts: string[]; onResult: MatchCallback }[]>();
  private pendingLength = 0;

  /** Calls `onResult` during this call or a later `flush`. */
  addTest(pattern: string, texts: string[], onResult: MatchCallback): void {
    getOrAdd(this.pendingTests, pattern, () => []).push({ texts, onResult });
    for (const text of texts) this.pendingLength += text.length;
    if (this.pendingLength > MAX_PENDING_LENGTH) this.flush();
  }

  flush(): void {
    for (const [pattern, tests] of this.pendingTests) {
      const allTexts = tests.flatMap(({ texts }) => texts);
      const matchingTexts = this.filterTexts(pattern, allTexts);
      for (const { texts, onResult } of tests) onResult(matchingTexts && texts.map((text) => matchingTexts.has(text)));
    }
    this.pendingTests.clear();
    this.pendingLength = 0;
  }

  private filterTexts(pattern: string, texts: string[]): Set<string> | undefined {
    if (this.timedOutPatterns.has(pattern)) return undefined;
    try {
      return compileDirectivePattern(pattern).filterPaths(texts);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      this.timedOutPatterns.add(pattern);
      return undefined;
    }
  }
}
