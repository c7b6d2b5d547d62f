import type { ReadResult } from './session-storage';

// An unknown record type or tool is reported once per log, because every line of a log may have it.

export const MAX_REPORTED_NAME_COUNT = 32;

/** Whether `reason` is a result of `describeUnknownName`. */
export const isUnknownNameReason = (reason: string): boolean => /^unknown (record type|tool) "/.test(reason);

export const shouldReportUnknownName = (reason: string, reportedReasons: string[]): boolean =>
  reportedReasons.length < MAX_REPORTED_NAME_COUNT && !reportedReasons.includes(reason);

/** Creates a function that appends a diagnostic to `skips`, unless it repeats an unknown name. */
export function createSkipAppender(skips: ReadResult['skipped']): (reason: string, line?: number | null) => void {
  const reportedReasons = skips.map(({ reason }) => reason).filter(isUnknownNameReason);
  return (reason, line = null) => {
    if (isUnknownNameReason(reason)) {
      if (!shouldReportUnknownName(reason, reportedReasons)) return;
      reportedReasons.push(reason);
    }
    skips.push({ line, reason });
  };
}
