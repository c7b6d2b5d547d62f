import type { AgentEvent, EventKind } from '../../model/events';
import type { FileTree } from '../../model/file-tree';
import { getOrAdd } from '../../util/collections';
import { HistoricalFileSystem } from './historical-file-system';
import { MAX_DEPTH, MAX_STEP_COUNT, ReplayLimitError, type StepBudget } from './limits';
import type { LoggedOutput } from './logged-output';
import type { ShellCall } from './shell-call';
import type { Stream } from './stream';

/** The state shared by all replays of one call. */
export interface ReplayContext {
  call: ShellCall;
  tree: FileTree;
  output: LoggedOutput;
  budget: StepBudget;
}

export interface Assumption {
  defaultValue: boolean;
  /** The score penalty for inverting this assumption. See `verification/scoring.ts` for the scale. */
  weight: number;
}

/** One call of a program or builtin. */
export interface Invocation {
  kind: 'invocation';
  /** The program's base name, in lower case. */
  name: string;
  args: string[];
  cwd: string;
  input: string | undefined;
  succeeded: boolean;
  /** The number of assumptions that were made before it. */
  assumptionCount: number;
  /** A signal may have ended the shell before it. */
  mayBeSkipped: boolean;
}

/**
 * One abstract execution of a command. Where the outcome depends on a fact that the log does not record, such as a
 * program's exit status or whether a file existed, it makes an assumption. Another replay can invert some of the
 * assumptions.
 */
export class Replay {
  /** The output that the model would have received. */
  readonly visibleOutput: Stream = [];
  readonly files: HistoricalFileSystem;
  readonly assumptions = new Map<string, Assumption>();
  /** All events except reads. An event with `dependsOn` is reported only if the log confirms that assumption. */
  readonly effects: { event: AgentEvent; dependsOn?: string }[] = [];
  /** The invocations and the events of `effects`, in execution order. */
  readonly trace: (Invocation | AgentEvent)[] = [];
  /** The directory in which the latest commit was made. */
  commitDirectory = '';
  /** The streams that placeholders in values refer to. See `values.ts`. */
  readonly capturedStreams: Stream[] = [];
  /** The paths of the docs that a script in another language mentions. */
  readonly scriptDocPaths = new Set<string>();
  /** The paths of the docs that are arguments of an unknown program. */
  readonly argumentDocPaths = new Set<string>();
  /** The kinds of the events whose own message, such as a test summary, is in the output. */
  readonly evidencedKinds = new Set<EventKind>();
  /** Set once a program ran during which a signal may have ended the shell, so that no later command ran. */
  mayBeTerminated = false;
  succeeded = true;
  hasSkippedBranch = false;
  /** Why the replay is incomplete, phrased like the message of a `ReplayLimitError`. */
  incompleteReason: string | undefined;
  private depth = 0;

  constructor(
    readonly context: ReplayContext,
    readonly invertedAssumptions: ReadonlySet<string>,
  ) {
    this.files = new HistoricalFileSystem(this);
  }

  assume(assumptionKey: string, defaultValue = true, weight = 0): boolean {
    const assumption = getOrAdd(this.assumptions, assumptionKey, () => ({ defaultValue, weight }));
    return assumption.defaultValue !== this.invertedAssumptions.has(assumptionKey);
  }

  recordEffect(event: AgentEvent, dependsOn?: string): void {
    if (this.mayBeTerminated && !this.evidencedKinds.has(event.kind)) return;
    this.effects.push({ event, dependsOn });
    this.trace.push(event);
  }

  consumeSteps(stepCount: number): void {
    this.context.budget.consume(stepCount);
    if (this.context.budget.isExhausted)
      throw new ReplayLimitError(`exceeds the maximum of ${MAX_STEP_COUNT} interpreter steps`);
  }

  runNested<T>(callback: () => T): T {
    this.consumeSteps(1);
    if (++this.depth > MAX_DEPTH) throw new ReplayLimitError(`exceeds the maximum nesting depth of ${MAX_DEPTH}`);
    const result = callback();
    this.depth--;
    return result;
  }
}
