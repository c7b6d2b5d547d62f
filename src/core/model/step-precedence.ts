import type { Step } from './events';

/** The timestamp of a log's first step is slightly earlier than the file's birth time. */
export const BIRTH_TIME_TOLERANCE_MS = 2000;

/** One log's occurrence of a step that forks may have copied. */
export interface StepOccurrence {
  timestamp: number;
  session: string;
  isCopy: boolean;
  /** Whether the file that the first event reads was found. Undefined if that event is not a read. */
  isReadResolved: boolean | undefined;
  logCreatedAt: number;
}

export function toStepOccurrence({ at, session, copied, events: [event] }: Step, logCreatedAt: number): StepOccurrence {
  const isReadResolved = event?.kind === 'read' ? event.lineCount !== undefined : undefined;
  return { timestamp: at, session, isCopy: copied === true, isReadResolved, logCreatedAt };
}

/**
 * Whether a duplicated step is attributed to the session of `occurrence` rather than to that of `otherOccurrence`. The
 * log that recorded it first takes precedence. The criteria, in order: the earlier `timestamp`, not `isCopy`,
 * `isReadResolved` (the file exists relative to that session's working directory), the earlier `logCreatedAt`, the
 * lower session id.
 */
export function hasPrecedence(occurrence: StepOccurrence, otherOccurrence: StepOccurrence): boolean {
  const areBothReads = occurrence.isReadResolved !== undefined && otherOccurrence.isReadResolved !== undefined;
  const order =
    occurrence.timestamp - otherOccurrence.timestamp ||
    Number(occurrence.isCopy) - Number(otherOccurrence.isCopy) ||
    (areBothReads ? Number(otherOccurrence.isReadResolved) - Number(occurrence.isReadResolved) : 0) ||
    occurrence.logCreatedAt - otherOccurrence.logCreatedAt ||
    (occurrence.session < otherOccurrence.session ? -1 : 1);
  return occurrence.session !== otherOccurrence.session && order < 0;
}
