import type { Doc } from '../../docs/doc-set';
import type { UsageSummary } from '../../usage/usage-summary';
import { getOrAdd } from '../../util/collections';
import type { AnalysisContext } from './analysis-context';
import { getScopedRuleClient } from './code-scopes';

/** Maps a session id to its client and the timestamp of its latest event on a path. */
export type LatestEventBySession = Map<string, { client: string; at: number }>;

/** Maps the path of each of `docs` to the sessions whose logs show that it was read, mentioned or loaded. */
export function getSessionsByDoc(
  { usageSummary, now }: AnalysisContext,
  docs: Doc[],
): Map<string, LatestEventBySession> {
  const usage = usageSummary.getDocUsage(now);
  const usedPaths = new Set(docs.map(({ path }) => path).filter((path) => usage.has(path)));
  return groupSessionsByPath(
    usedPaths
      .values()
      .flatMap((subject) => usageSummary.iterateEvents({ kinds: ['read', 'mention', 'load'], subject })),
  );
}

/**
 * Counts the `sessions` that had `doc` in context. A client loads its own scoped rules automatically, although old
 * versions do not log that.
 */
export function countSessionsWithDoc(
  sessions: LatestEventBySession,
  doc: Doc,
  docSessions: LatestEventBySession | undefined,
): number {
  const loadingClient = getScopedRuleClient(doc);
  return [...sessions].filter(([sessionId, { client }]) => client === loadingClient || docSessions?.has(sessionId))
    .length;
}

export function recordLatestEvent(
  sessions: LatestEventBySession,
  sessionId: string,
  event: { client: string; at: number },
): void {
  if (event.at > (sessions.get(sessionId)?.at ?? -Infinity)) sessions.set(sessionId, event);
}

export function groupSessionsByPath(
  events: ReturnType<UsageSummary['iterateEvents']>,
): Map<string, LatestEventBySession> {
  const sessionsByPath = new Map<string, LatestEventBySession>();
  for (const event of events) {
    const sessions = getOrAdd(sessionsByPath, event.subject, (): LatestEventBySession => new Map());
    recordLatestEvent(sessions, event.session, event);
  }
  return sessionsByPath;
}
