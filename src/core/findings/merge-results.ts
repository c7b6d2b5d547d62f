import type { RuleResult } from './rules/rule';

/**
 * Replaces the results that have one `cause` with a single result, at the position and with the id of the first.
 * Results for which `getPartition` differs are not merged.
 */
export function mergeResultsByCause(
  results: RuleResult[],
  getPartition: (result: RuleResult) => string = () => '',
): RuleResult[] {
  const groups = Map.groupBy(results, (result) =>
    result.cause ? `${getPartition(result)} ${result.rule} ${result.cause.key}` : result,
  );
  return Array.from(groups.values(), (group) => {
    const first = group[0]!;
    if (group.length === 1) return first;
    return {
      ...first,
      message: first.cause!.formatMessage(group),
      fix: group.every(({ fix }) => fix?.title === first.fix?.title) ? first.fix : undefined,
      advice: first.cause!.advice,
      occurrences: group.map(({ path, line = 1, target }) => ({ path, line, ...(target && { target }) })),
      coveredFindings: group.map(({ rule, path, subject }) => ({ rule, path, subject })),
    };
  });
}
