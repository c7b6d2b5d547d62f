import type { Task, UsageSummary } from '../../usage/usage-summary';
import { compareText } from '../../util/collections';

/** Identifies a task. */
export type TaskRef = Pick<Task, 'session' | 'at'>;

export const toTaskRef = ({ session, at }: TaskRef): TaskRef => ({ session, at });

/** Tasks are ordered by their start, across all sessions. A new event therefore never reorders them. */
const compareTasks = (a: TaskRef, b: TaskRef) => a.at - b.at || compareText(a.session, b.session);

/** Returns the task that started last, or undefined if there is none. */
export function findLatestTask(usageSummary: UsageSummary): TaskRef | undefined {
  return findAdjacentTask(usageSummary, { session: '', at: Infinity }, -1);
}

export function findFirstTask(usageSummary: UsageSummary, session: string): TaskRef | undefined {
  const [task] = usageSummary.iterateTasks(session);
  return task && toTaskRef(task);
}

/** Returns the task that precedes (`direction` -1) or follows (1) `origin`, in any session. */
export function findAdjacentTask(usageSummary: UsageSummary, origin: TaskRef, direction: -1 | 1): TaskRef | undefined {
  // `bound` is the start nearest to `origin` that a task of the session can have. It limits the sessions to split.
  const candidates = usageSummary
    .listSessions()
    .filter(({ first, last }) => (direction < 0 ? first <= origin.at : last >= origin.at))
    .map(({ id, first, last }) => ({ id, bound: direction < 0 ? last : first }))
    .sort((a, b) => direction * (a.bound - b.bound));
  let nearestTask: TaskRef | undefined;
  for (const { id, bound } of candidates) {
    if (nearestTask && direction * (bound - nearestTask.at) > 0) break;
    for (const task of usageSummary.iterateTasks(id)) {
      if (direction * compareTasks(task, origin) <= 0) continue;
      if (!nearestTask || direction * compareTasks(task, nearestTask) < 0) nearestTask = toTaskRef(task);
    }
  }
  return nearestTask;
}
