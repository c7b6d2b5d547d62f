import type { AnalysisContext } from '../../findings/analysis/analysis-context';
import { getOrAdd } from '../../util/collections';
import type { LaunchCost } from '../../findings/analysis/launch-cost';

/**
 * Corrects `predictedCosts` with the docs that the latest session of `client` logged at launch. The log is ignored if
 * one of the files involved has changed since.
 */
export function applyLoggedLaunch(
  context: AnalysisContext,
  client: string,
  predictedCosts: LaunchCost[],
): LaunchCost[] {
  const { docs, pages, clients } = context.docSet;
  const { rules, loads } = clients.get(client)!;
  const launch = rules.logsLaunchFiles ? findLatestLaunch(context, client) : undefined;
  if (!launch) return predictedCosts;
  const getRealPath = (path: string) => pages.get(path)?.realPath ?? path;
  const launchLoads = loads.filter(({ atLaunch }) => atLaunch);
  const isCurrent = [...launchLoads.map(({ path }) => path), ...launch.paths].every(
    (path) => (pages.get(path)?.mtime ?? Infinity) < launch.timestamp,
  );
  // The first load of a session can also be a nested file or a skill, in a version that logs nothing at launch.
  const isLaunchListing = launchLoads.some(({ path }) => launch.paths.has(getRealPath(path)));
  if (!isCurrent || !isLaunchListing) return predictedCosts;

  const unloggedPaths = new Set(
    launchLoads
      .filter(({ path, isFallback }) => !isFallback && docs.has(path) && !launch.paths.has(getRealPath(path)))
      .map(({ path }) => path),
  );
  // A session that starts in a subdirectory also loads that directory's files at launch.
  const explainedPaths = new Set(
    loads.filter(({ atLaunch, scope }) => atLaunch || scope !== '').map(({ path }) => getRealPath(path)),
  );
  return [
    ...predictedCosts.filter(({ path }) => !unloggedPaths.has(path)),
    ...[...launch.paths.difference(explainedPaths)].map((path) => ({
      path,
      via: 'loaded in the latest session',
      bytes: pages.get(path)!.size,
    })),
  ];
}

/** Returns the docs of the first load in the latest session that has one. */
function findLatestLaunch({ usageSummary }: AnalysisContext, client: string) {
  const launchesBySession = new Map<string, { timestamp: number; paths: Set<string> }>();
  for (const event of usageSummary.iterateEvents({ kinds: ['load'] })) {
    if (event.client !== client || event.subagent) continue;
    const { at: timestamp } = event;
    const launch = getOrAdd(launchesBySession, event.session, () => ({ timestamp, paths: new Set<string>() }));
    if (timestamp === launch.timestamp) launch.paths.add(event.subject);
  }
  return [...launchesBySession.values()].sort((a, b) => b.timestamp - a.timestamp)[0];
}
