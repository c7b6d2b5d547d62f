import type { TeamConfig } from '../config/team-config';
import { compileGlobs } from '../docs/rule-globs';
import { memoize } from '../util/collections';
import type { FixPlan } from './fixes/fix-plan';
import type { Finding } from './rules/finding';
import { getFindingId, includesFindingId, type RuleResult } from './rules/rule';

/** A doc that needs a link is reported under either rule, depending on whether its directory has a router. */
const UNROUTED_DOC_ID_PREFIX = /^(router-gap|unreachable):/;

/** Removes the results that `.dogear.json` turns off or ignores, also from those that a directory's result covers. */
export function applyRuleSettings(results: RuleResult[], { rules }: TeamConfig): RuleResult[] {
  const getMatchers = memoize((globs: string[]) => globs.flatMap((glob) => compileIgnoreGlob(glob) ?? []));
  const isSuppressed = ({ rule, path }: Pick<Finding, 'rule' | 'path'>) => {
    const setting = rules[rule];
    return setting === 'off' || (setting && getMatchers(setting.ignore).some((matches) => matches(path)));
  };
  return results.flatMap((result) => {
    if (isSuppressed(result)) return [];
    const coveredFindings = result.coveredFindings?.filter(
      (covered) => !isSuppressed(covered) && !isSuppressed({ rule: result.rule, path: covered.path }),
    );
    if (!coveredFindings || coveredFindings.length === result.coveredFindings?.length) return result;
    // The fix would link the ignored docs too.
    return coveredFindings.length > 0 ? { ...result, coveredFindings, fix: undefined } : [];
  });
}

/** As in .gitignore, a directory matches its contents, and a wildcard without a slash matches at any depth. */
function compileIgnoreGlob(glob: string) {
  const trimmedGlob = glob.normalize('NFC').replace(/^\.?\/|\/(\*\*)?$/g, '');
  const rootedGlob = /^\*[^/]*$/.test(glob) ? `**/${trimmedGlob}` : trimmedGlob;
  return compileGlobs([rootedGlob, `${rootedGlob}/**`]);
}

/** Removes the results in `dismissedIds`, and the fixes of other results that would make only a dismissed edit. */
export function applyDismissals(results: RuleResult[], dismissedIds: ReadonlySet<string>): RuleResult[] {
  if (dismissedIds.size === 0) return results;
  const unroutedPaths = new Set([...dismissedIds].flatMap((id) => getUnroutedPath(id) ?? []));
  const { dismissed = [], visible = [] } = Object.groupBy(results, (result) =>
    includesFindingId(dismissedIds, getFindingId(result)) ? 'dismissed' : 'visible',
  );
  const dismissedTargets = unroutedPaths.union(new Set(dismissed.flatMap(({ fix }) => listTargets(fix?.buildPlan()))));
  return visible.map((result) => {
    const { fix } = result;
    if (!fix) return result;
    const buildPlan = () => {
      const plan = fix.buildPlan();
      const targets = listTargets(plan);
      return targets.length > 0 && targets.every((path) => dismissedTargets.has(path)) ? undefined : plan;
    };
    return { ...result, fix: { ...fix, buildPlan } };
  });
}

const getUnroutedPath = (id: string) => (UNROUTED_DOC_ID_PREFIX.test(id) ? id.slice(id.indexOf(':') + 1) : undefined);

/** Lists the existing docs to which `plan` adds a reference. A link repair adds none. */
function listTargets(plan: FixPlan | undefined): string[] {
  if (!plan || plan.relink) return [];
  const targets = [...plan.links.values(), plan.readInstruction?.target ?? []].flat();
  return targets.map(({ path }) => path).filter((path) => !plan.newFiles.has(path));
}
