import type { Task } from '../../usage/usage-summary';
import { compareText, getOrAdd, incrementCount } from '../../util/collections';

const MAX_DOC_COUNT = 10;
/**
 * A session without a commit counts as abandoned only after this idle time, because it may still commit before then.
 */
const SESSION_IDLE_TIMEOUT_MS = 3_600_000;

export interface OutcomeStats {
  sessions: number;
  /** Session counts by the result of each session's last test run. */
  testsPassed: number;
  testsFailed: number;
  /** The docs with the highest number of sessions that read them, in descending order. */
  docs: { path: string; sessions: number }[];
}

/** A correlation only: it does not show that reading a doc caused a commit. */
export interface SessionOutcomes {
  committed: OutcomeStats;
  /** Sessions that ended without a commit. */
  abandoned: OutcomeStats;
}

interface SessionState {
  hasCommit: boolean;
  lastTestResult: string | undefined;
  lastActiveAt: number;
  docs: Set<string>;
}

/** Collects the outcome of each session. A session's tasks must be added in chronological order. */
export class OutcomeCollector {
  private readonly sessionStates = new Map<string, SessionState>();

  add({ session, at: timestamp, events }: Task): void {
    const sessionState = getOrAdd(this.sessionStates, session, () => ({
      hasCommit: false,
      lastTestResult: undefined,
      lastActiveAt: timestamp,
      docs: new Set<string>(),
    }));
    sessionState.lastActiveAt = Math.max(sessionState.lastActiveAt, events.at(-1)?.at ?? timestamp);
    for (const { kind, subject } of events) {
      if (kind === 'read') sessionState.docs.add(subject);
      else if (kind === 'test') sessionState.lastTestResult = subject;
      else if (kind === 'commit') sessionState.hasCommit = true;
    }
  }

  getResult(now: number): SessionOutcomes {
    const sessionStates = [...this.sessionStates.values()];
    return {
      committed: computeOutcomeStats(sessionStates.filter(({ hasCommit }) => hasCommit)),
      abandoned: computeOutcomeStats(
        sessionStates.filter(
          ({ hasCommit, lastActiveAt }) => !hasCommit && now - lastActiveAt >= SESSION_IDLE_TIMEOUT_MS,
        ),
      ),
    };
  }
}

function computeOutcomeStats(sessionStates: SessionState[]): OutcomeStats {
  const sessionCountByDoc = new Map<string, number>();
  for (const { docs } of sessionStates) for (const path of docs) incrementCount(sessionCountByDoc, path);
  return {
    sessions: sessionStates.length,
    testsPassed: sessionStates.filter(({ lastTestResult }) => lastTestResult === 'pass').length,
    testsFailed: sessionStates.filter(({ lastTestResult }) => lastTestResult === 'fail').length,
    docs: Array.from(sessionCountByDoc, ([path, sessions]) => ({ path, sessions }))
      .sort((a, b) => b.sessions - a.sessions || compareText(a.path, b.path))
      .slice(0, MAX_DOC_COUNT),
  };
}
