import { getClientDisplayName } from '../clients/definitions';
import type { AnalysisContext } from '../findings/analysis/analysis-context';
import type { UsageSummary } from '../usage/usage-summary';
import { compareText, getOrAdd, incrementCount } from '../util/collections';

/** The sessions that must read a doc, and the sessions of another client that must lack it, to report a difference. */
const MIN_SESSION_COUNT = 3;
const MAX_MISSED_DOC_COUNT = 20;

/** A doc that other clients read repeatedly, and that one client never read, loaded or received in a prompt. */
export interface MissedDoc {
  path: string;
  /** The clients that read it, by descending number of sessions. */
  readBy: { client: string; title: string; sessions: number }[];
}

export interface ClientUsage {
  client: string;
  title: string;
  sessions: number;
  reads: number;
  searches: number;
  /** Searches per read; null if there are no reads. */
  huntingRatio: number | null;
  docsRead: number;
  /** At most `MAX_MISSED_DOC_COUNT` docs, by descending number of sessions that read them. */
  missedDocs: MissedDoc[];
}

/** Which clients used one doc. */
interface DocAudience {
  firstReadTimestamp: number;
  readSessionsByClient: Map<string, Set<string>>;
  /** The clients that read or loaded the doc, or whose user mentioned it. */
  clients: Set<string>;
}

/** Returns the usage of each client that has a session, by descending session count. */
export function compareClients({ usageSummary, docSet, now }: AnalysisContext): ClientUsage[] {
  const sessionsByClient = Map.groupBy(usageSummary.listSessions(), ({ client }) => client);
  const searchCounts = new Map<string, number>();
  for (const { client } of usageSummary.iterateEvents({ kinds: ['search'] })) incrementCount(searchCounts, client);
  const usageByPath = [...usageSummary.getDocUsage(now)];
  const clientIds = [...sessionsByClient.keys()];
  const audiences = usageByPath
    .filter(([, { reads }]) => reads >= MIN_SESSION_COUNT && clientIds.length > 1)
    .filter(([, { readsByClient }]) => clientIds.some((client) => !Object.hasOwn(readsByClient, client)))
    .map(([path]) => [path, computeDocAudience(usageSummary, path)] as const);

  const rows = Array.from(sessionsByClient, ([client, sessions]): ClientUsage => {
    const readPaths = usageByPath.filter(([, { readsByClient }]) => Object.hasOwn(readsByClient, client));
    const reads = readPaths.reduce((sum, [, { readsByClient }]) => sum + readsByClient[client]!, 0);
    const searches = searchCounts.get(client) ?? 0;
    // A doc that was first read after this time may not have existed during enough of the client's sessions.
    const cutoffTimestamp = sessions.at(-MIN_SESSION_COUNT)?.first ?? -Infinity;
    const missedDocs = audiences
      .filter(([path, { clients, firstReadTimestamp }]) => {
        // An instruction file or skill is addressed to specific clients, which need not read it.
        const isReadable = docSet.docs.get(path)?.loading === 'read';
        return isReadable && !clients.has(client) && firstReadTimestamp <= cutoffTimestamp;
      })
      .map(([path, audience]) => createMissedDoc(path, audience))
      .filter((doc) => countReadSessions(doc) >= MIN_SESSION_COUNT)
      .sort((a, b) => countReadSessions(b) - countReadSessions(a) || compareText(a.path, b.path));
    return {
      client,
      title: getClientDisplayName(client),
      sessions: sessions.length,
      reads,
      searches,
      huntingRatio: reads > 0 ? searches / reads : null,
      docsRead: readPaths.filter(([path]) => docSet.docs.has(path)).length,
      missedDocs: missedDocs.slice(0, MAX_MISSED_DOC_COUNT),
    };
  });
  return rows.sort(compareBySessions);
}

function computeDocAudience(usageSummary: UsageSummary, path: string): DocAudience {
  const audience: DocAudience = { firstReadTimestamp: Infinity, readSessionsByClient: new Map(), clients: new Set() };
  for (const event of usageSummary.iterateEvents({ kinds: ['read', 'load', 'mention'], subject: path })) {
    audience.clients.add(event.client);
    if (event.kind !== 'read') continue;
    audience.firstReadTimestamp = Math.min(audience.firstReadTimestamp, event.at);
    getOrAdd(audience.readSessionsByClient, event.client, () => new Set()).add(event.session);
  }
  return audience;
}

function createMissedDoc(path: string, { readSessionsByClient }: DocAudience): MissedDoc {
  const readBy = Array.from(readSessionsByClient, ([client, sessions]) => ({
    client,
    title: getClientDisplayName(client),
    sessions: sessions.size,
  }));
  return { path, readBy: readBy.sort(compareBySessions) };
}

const countReadSessions = ({ readBy }: MissedDoc) => readBy.reduce((sum, { sessions }) => sum + sessions, 0);

const compareBySessions = (a: MissedDoc['readBy'][number], b: MissedDoc['readBy'][number]) =>
  b.sessions - a.sessions || compareText(a.client, b.client);
