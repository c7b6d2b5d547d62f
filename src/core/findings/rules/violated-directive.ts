import { findClient } from '../../clients/definitions';
import { TEAM_CONFIG_PATH } from '../../config/team-config';
import type { DirectiveResult } from '../../directives/report';
import type { DocSet } from '../../docs/doc-set';
import { formatPlural } from '../../text/format';
import { createDenyFix, createLoadFix } from './directive-fixes';
import type { FindingRule, Fix, RuleResult } from './rule';

/** One violation is reported only if the client did not load the line. */
const MIN_REPEATED_VIOLATION_COUNT = 2;
const MAX_WEIGHTED_VIOLATION_COUNT = 10;

export const checkViolatedDirectives: FindingRule = ({ getDirectiveReport, project, docSet }) => {
  if (!project || !getDirectiveReport) return [];
  const directivesByCheck = Map.groupBy(getDirectiveReport().directives, ({ description }) => description);
  return [...directivesByCheck.values()].flatMap(
    (directives) => checkDirective(selectMostViolated(directives), project.root, docSet) ?? [],
  );
};

/** Of `directives`, which state the same check on several lines, returns the one that the most sessions violated. */
const selectMostViolated = (directives: DirectiveResult[]) =>
  directives.reduce((best, other) => (other.violatedCount > best.violatedCount ? other : best));

function checkDirective(directive: DirectiveResult, root: string, docSet: DocSet): RuleResult | undefined {
  const { id, source, description, followedCount, violatedCount } = directive;
  let loadFix: { fix: Fix; client: string } | undefined;
  let denyFix: Fix | undefined;
  let openCount = 0;
  // The violations of a client are resolved once the project has the fix for them.
  for (const [client, violations] of Map.groupBy(directive.violations, (violation) => violation.client)) {
    const notLoadedCount = violations.filter(({ cause }) => cause === 'not-loaded').length;
    const loadState = source && notLoadedCount > 0 ? createLoadFix(docSet, client, source) : undefined;
    const denyState = createDenyFix(root, client, directive);
    if (denyState === 'applied') continue;
    const count = violations.length - (loadState === 'applied' ? notLoadedCount : 0);
    openCount += count;
    if (typeof loadState === 'object') loadFix ??= { fix: loadState, client };
    if (count >= MIN_REPEATED_VIOLATION_COUNT) denyFix ??= denyState;
  }
  if (!loadFix && openCount < MIN_REPEATED_VIOLATION_COUNT) return undefined;
  const fix = loadFix?.fix ?? denyFix;
  const causeSuffix = loadFix ? `; ${findClient(loadFix.client)!.displayName} does not load this file` : '';
  const sessionCountText = formatPlural(followedCount + violatedCount, 'session');
  return {
    rule: 'violated-directive',
    path: source?.file ?? TEAM_CONFIG_PATH,
    line: source?.line,
    subject: id,
    message: `"${description.slice(0, -1)}" was violated in ${violatedCount} of ${sessionCountText}${causeSuffix}.`,
    weight: 2 + 2 * Math.min(openCount, MAX_WEIGHTED_VIOLATION_COUNT),
    fix,
    advice: fix ? undefined : 'Reword the instruction, or enforce it with a hook',
  };
}
