import { getClientDisplayName } from '../../clients/definitions';
import { formatCount, formatList } from '../../text/format';
import { listRootLoads, measureLaunchCosts, measureSkillListing } from '../analysis/launch-cost';
import type { FindingRule } from './rule';

/**
 * Rule `context-budget`: the project's files add more than `contextBudgetTokens` to every session of a client. It is
 * reported on the client's entry point, so that its id survives a change in sizes, and once for clients whose
 * largest file is the same.
 */
export const checkContextBudget: FindingRule = ({ docSet, settings }) => {
  const budget = settings.teamConfig.contextBudgetTokens;
  const excesses = [...docSet.clients].flatMap(([client, loading]) => {
    const loads = loading.isInUse ? listRootLoads(loading, docSet) : [];
    const costs = measureLaunchCosts(loads, docSet);
    const { getTokens } = measureSkillListing(loading, costs);
    const tokens = costs.reduce((sum, cost) => sum + getTokens(cost), 0);
    if (tokens <= budget) return [];
    const entryPoint = loads.find(({ kind, importedBy }) => kind === 'instructions' && !importedBy) ?? costs[0]!;
    const { path, realPath } = docSet.pages.get(entryPoint.path)!;
    const largest = costs.reduce((a, b) => (b.bytes > a.bytes ? b : a));
    const detail =
      costs.length > 1
        ? ` The largest of ${formatCount(costs.length)} files is ${largest.path}, with ${formatCount(getTokens(largest))}.`
        : '';
    return {
      client,
      tokens,
      detail,
      largestPath: docSet.pages.get(largest.path)!.realPath,
      path: docSet.pages.has(realPath) ? realPath : path,
    };
  });
  const getReportedPath = ({ path, largestPath }: (typeof excesses)[number]) =>
    excesses.find((other) => other.path === path || other.largestPath === largestPath)!.path;
  return [...Map.groupBy(excesses, getReportedPath)].map(([path, [first, ...others]]) => {
    const amounts = [
      `${getClientDisplayName(first!.client)} loads about ${formatCount(first!.tokens)} tokens in every session`,
      ...others.map(({ client, tokens }) => `${getClientDisplayName(client)} ${formatCount(tokens)}`),
    ];
    return {
      rule: 'context-budget',
      path,
      message: `${formatList(amounts)}; the budget is ${formatCount(budget)}.${first!.detail}`,
      weight: 20,
      advice: 'Scope, merge or move instructions, as listed under Cost in Insights and by "dogear context"',
    };
  });
};
