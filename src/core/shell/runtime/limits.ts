export const MAX_COMMAND_LENGTH = 1_000_000;
/** Maximum nesting depth of commands, substitutions and function calls. */
export const MAX_DEPTH = 40;
/** Maximum number of iterations of one brace range, `seq` or `while` loop. */
export const MAX_ITERATION_COUNT = 1000;
export const MAX_WORD_LENGTH = 1_000_000;
/** Maximum number of files and directories that one `find` or `**` visits. */
export const MAX_WALK_ENTRY_COUNT = 5000;
export const MAX_STEP_COUNT = 100_000;

/** Aborts a replay. The message completes the phrase "a shell command that …" and never quotes the command. */
export class ReplayLimitError extends Error {}

/** The remaining work for one call, shared by all its replays. A step is about one word, file or output chunk. */
export class StepBudget {
  private remainingStepCount = MAX_STEP_COUNT;

  get isHalfConsumed(): boolean {
    return this.remainingStepCount < MAX_STEP_COUNT / 2;
  }

  get isExhausted(): boolean {
    return this.remainingStepCount < 0;
  }

  consume(stepCount: number): void {
    this.remainingStepCount -= stepCount;
  }
}
