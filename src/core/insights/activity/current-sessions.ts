import type { UsageOverview } from '../../usage/usage-summary';

/** Most clients do not log the end of a session, so it counts as running for this duration after its latest event. */
export const RUNNING_WINDOW_MS = 5 * 60_000;

export interface CurrentSession {
  id: string;
  client: string;
  /** Timestamp of the session's first event. */
  startedAt: number;
  /** The distinct docs that it or its subagents read, sorted by path. */
  docs: string[];
}

/** The running sessions or, if there is none, the session with the latest event. */
export interface CurrentSessions {
  /** Sorted by start, so that a new event does not reorder them. */
  sessions: CurrentSession[];
  /** The number of distinct docs in `sessions`. */
  docCount: number;
  /** The timestamp at which the first of them stops counting as running; null if none is running. */
  runningUntil: number | null;
}

export function computeCurrentSessions(usageSummary: UsageOverview, now: number): CurrentSessions {
  const recentSessions = usageSummary.listRecentSessions(now - RUNNING_WINDOW_MS, now + RUNNING_WINDOW_MS);
  // Uses the absolute difference, because a log may come from a machine whose clock is ahead.
  const runningSessions = recentSessions.filter(({ last }) => Math.abs(now - last) < RUNNING_WINDOW_MS);
  const isAnyRunning = runningSessions.length > 0;
  const selectedSessions = isAnyRunning
    ? runningSessions
    : recentSessions.filter(({ id }) => id === usageSummary.latestSession);
  const sessions = selectedSessions.map(({ id, client, first: startedAt, docs }) => ({ id, client, startedAt, docs }));
  return {
    sessions,
    docCount: new Set(sessions.flatMap(({ docs }) => docs)).size,
    runningUntil: isAnyRunning ? Math.min(...runningSessions.map(({ last }) => last)) + RUNNING_WINDOW_MS : null,
  };
}
