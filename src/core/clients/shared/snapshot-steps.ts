import { hash } from 'node:crypto';
import { listCursorSkips, MAX_LISTED_SKIP_COUNT } from '../../log-formats/json-lines';
import type { ActionOrigin, AgentAction } from './agent-action';
import type { ReadRequest, ReadResult } from './session-storage';
import { createSkipAppender } from './skip-list';
import { StepBuilder } from './step-builder';

/** A sample has this many steps from the start of a session, and as many from its end. */
const SAMPLE_STEP_COUNT = 250;

interface SnapshotCursor {
  stepCount: number;
  /** The hash of the ids of the first `stepCount` steps. */
  fingerprint: string;
  /** The diagnostics that converting those steps produced. */
  skipped: ReadResult['skipped'];
  callerState: unknown;
}

/**
 * Collects all steps of a session whose file is parsed from its start on every change, and emits those that the
 * request's cursor does not cover. If earlier steps were removed or inserted, it emits all of them again.
 */
export class SnapshotSteps {
  private readonly steps: { origin: ActionOrigin; actions: AgentAction[] }[] = [];
  private readonly parseSkips: ReadResult['skipped'] = [];

  readonly reportSkipped = createSkipAppender(this.parseSkips);

  /** Only add a step that is complete: a later version of it with the same id is dropped. */
  add(origin: ActionOrigin, actions: AgentAction[]): void {
    this.steps.push({ origin, actions });
  }

  emit(request: ReadRequest): ReadResult {
    const { steps } = this;
    const previousCursor = request.cursor as SnapshotCursor | undefined;
    const canResume =
      previousCursor && previousCursor.fingerprint === this.computeFingerprint(previousCursor.stepCount);
    const skipped = canResume ? [...previousCursor.skipped] : [];
    if (canResume) request.callerState?.restore(previousCursor.callerState);

    const builder = new StepBuilder(request, createSkipAppender(skipped));
    const newSteps = request.isSample
      ? steps.filter((_, index) => index < SAMPLE_STEP_COUNT || index >= steps.length - SAMPLE_STEP_COUNT)
      : steps.slice(canResume ? previousCursor.stepCount : 0);
    let stepCount = steps.length - newSteps.length;
    for (const { origin, actions } of newSteps) {
      if (request.isDone?.()) break;
      builder.add(origin, actions);
      stepCount++;
    }
    if (request.isSample)
      return { cursor: undefined, skipped: [], hasFailed: false, lastTimestamp: steps.at(-1)?.origin.at };
    const fingerprint = this.computeFingerprint(stepCount);
    const cursor: SnapshotCursor = { stepCount, fingerprint, skipped, callerState: request.callerState?.save() };
    return { cursor, skipped: limitSkips([...this.parseSkips, ...skipped]), hasFailed: false };
  }

  private computeFingerprint(stepCount: number): string {
    const ids = this.steps.slice(0, stepCount).map(({ origin }) => origin.id);
    return hash('sha1', ids.join('\n'), 'base64');
  }
}

function limitSkips(skips: ReadResult['skipped']): ReadResult['skipped'] {
  return listCursorSkips({ skips: skips.slice(0, MAX_LISTED_SKIP_COUNT), skipCount: skips.length });
}
