import { getClientDisplayName } from '../../clients/definitions';
import { formatPathSample } from '../../text/format';
import { findLimitViolations, type LimitViolation } from '../analysis/instruction-limits';
import type { FindingRule, RuleResult } from './rule';

const WEIGHTS = { truncated: 20, overRecommendedSize: 12 };

/**
 * Rule `oversized-context`, with one finding for each file to shorten. There is no automatic fix, because the user must
 * decide what to remove. Truncation loses text, so that case has `advice` and can become a suggestion.
 */
export const checkOversizedContext: FindingRule = ({ docSet }) =>
  [...Map.groupBy(findLimitViolations(docSet), ({ causePath }) => causePath)].map(([causePath, violations]) =>
    createResult(causePath, violations),
  );

function createResult(causePath: string, violations: LimitViolation[]): RuleResult {
  const sortedViolations = violations.toSorted((a, b) => Number(b.isTruncated) - Number(a.isTruncated));
  const { client, isTruncated } = sortedViolations[0]!;
  const path = violations.length === 1 ? violations[0]!.path : causePath;
  const { own = [], nested = [] } = Object.groupBy(sortedViolations, (violation) =>
    violation.path === path ? 'own' : 'nested',
  );
  const nestedMessages = [...Map.groupBy(nested, (violation) => violation.client)].map(
    ([nestedClient, clientViolations]) =>
      `${path} uses most of a limit that it shares with the files below it, so ${getClientDisplayName(nestedClient)} drops the end of ${formatPathSample(clientViolations.map((violation) => violation.path))}.`,
  );
  return {
    rule: 'oversized-context',
    path,
    line: own[0]?.line ?? 1,
    subject: client,
    message: [...nestedMessages, ...own.map(({ message }) => message)].join(' '),
    weight: isTruncated ? WEIGHTS.truncated + Math.min(nested.length, 3) : WEIGHTS.overRecommendedSize,
    advice: isTruncated ? `Move detail out of ${causePath}, into docs that it links` : undefined,
    coveredFindings: violations.map((violation) => ({
      rule: 'oversized-context',
      path: violation.path,
      subject: violation.client,
    })),
  };
}
