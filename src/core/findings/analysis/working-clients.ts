import { CLIENTS } from '../../clients/definitions';
import type { ClientDefinition } from '../../model/client-definition';
import type { UsageSummary } from '../../usage/usage-summary';
import { incrementCount, memoizeWeak } from '../../util/collections';
import type { AnalysisContext } from './analysis-context';

/** A client with fewer sessions may only have been tried out. */
const MIN_SESSION_COUNT = 3;

export const countSessionsByClient = memoizeWeak((usageSummary: UsageSummary): Map<string, number> => {
  const sessionCounts = new Map<string, number>();
  for (const { client } of usageSummary.listSessions()) incrementCount(sessionCounts, client);
  return sessionCounts;
});

/** Returns the clients that work in the project regularly and load no instructions at launch. */
export function listClientsWithoutInstructions({ docSet, usageSummary }: AnalysisContext): ClientDefinition[] {
  // The user may have configured a client to load another client's file, which then shows in its log.
  const hasLoggedLoad = (client: string) => {
    for (const event of usageSummary.iterateEvents({ kinds: ['load'] }))
      if (event.client === client && docSet.pages.get(event.subject)?.loading === 'launch') return true;
    return false;
  };
  return CLIENTS.filter(
    ({ id, instructions }) =>
      instructions.pathPatterns.instructions &&
      (countSessionsByClient(usageSummary).get(id) ?? 0) >= MIN_SESSION_COUNT &&
      !docSet.loads.some(({ client, atLaunch }) => client === id && atLaunch) &&
      !hasLoggedLoad(id),
  );
}
