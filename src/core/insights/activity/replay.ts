import type { TaskActivity } from './task-activity';
import { toTaskRef, type TaskRef } from './task-order';

const EVENT_INTERVAL_MS = 700;
const TASK_INTERVAL_MS = 1500;

/** The task that is displayed instead of the live overview. */
export interface TaskSelection {
  task: TaskRef;
  /** During a replay, the number of the task's events to display. */
  eventLimit?: number;
}

/** The selection that a replay displays after `delayMs`. */
export interface ReplayStep {
  delayMs: number;
  selection: TaskSelection;
}

/** Advances to the next event, then to the session's next task. The last step selects the whole last task. */
export function computeNextReplayStep(activity: TaskActivity, eventLimit: number): ReplayStep {
  const { eventCount, nextInSession } = activity;
  const task = toTaskRef(activity);
  if (eventLimit < eventCount) return { delayMs: EVENT_INTERVAL_MS, selection: { task, eventLimit: eventLimit + 1 } };
  return { delayMs: TASK_INTERVAL_MS, selection: nextInSession ? { task: nextInSession, eventLimit: 0 } : { task } };
}
