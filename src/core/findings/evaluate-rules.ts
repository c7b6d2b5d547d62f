import { compareText, memoizeWeak } from '../util/collections';
import type { AnalysisContext } from './analysis/analysis-context';
import { createEmptyPlan } from './fixes/fix-plan';
import { completeFixTitle } from './fixes/fix-title';
import { mergeResultsByCause } from './merge-results';
import { DocRouting } from './routing/doc-routing';
import { checkBrokenAnchors } from './rules/broken-anchor';
import { checkBrokenLinks } from './rules/broken-link';
import { checkContextBudget } from './rules/context-budget';
import { checkInstructionDrift } from './rules/instruction-drift';
import { checkDefinitions } from './rules/invalid-definition';
import { checkRuleGlobs } from './rules/unmatched-glob';
import type { Finding } from './rules/finding';
import { checkRepeatedSearches } from './rules/hunting';
import { checkMissedDocs } from './rules/missed-doc';
import { checkEntryPoint } from './rules/no-entry-point';
import { checkMissingIndexes } from './rules/no-index';
import { checkOversizedContext } from './rules/oversized-context';
import { getFindingId, type FindingRule, type RuleResult } from './rules/rule';
import { checkStaleCommands } from './rules/stale-command';
import { checkStalePaths } from './rules/stale-path';
import { checkUnreadSections } from './rules/unread-section';
import { checkUnroutedDirectories } from './rules/unrouted-directory';
import { checkUnroutedDocs } from './rules/unrouted-doc';
import { addUnroutedReferences } from './rules/unrouted-reference';
import { checkUnroutedSites } from './rules/unrouted-site';
import { checkViolatedDirectives } from './rules/violated-directive';
import { applyDismissals, applyRuleSettings } from './suppression';

const RULES: FindingRule[] = [
  checkEntryPoint,
  checkBrokenLinks,
  checkBrokenAnchors,
  checkStalePaths,
  checkStaleCommands,
  checkUnroutedSites,
  checkUnroutedDirectories,
  checkUnroutedDocs,
  checkMissingIndexes,
  checkRepeatedSearches,
  checkOversizedContext,
  checkUnreadSections,
  checkMissedDocs,
  checkViolatedDirectives,
  checkDefinitions,
  checkRuleGlobs,
  checkInstructionDrift,
  checkContextBudget,
];
const MAX_SUGGESTION_COUNT = 5;
/**
 * Limits the suggestions that have only `advice` (a manual fix). They persist until the user acts, so they must not
 * displace all automatic fixes.
 */
const MAX_ADVICE_COUNT = 3;
/** Planning traverses the link graph, so only this many top-ranked fixes are planned eagerly. */
const MAX_EAGER_PLAN_COUNT = 50;

export interface RankedFindings {
  /** Sorted by descending weight. */
  findings: Finding[];
  /**
   * At most `MAX_SUGGESTION_COUNT` findings, each with advice or with a fix that no earlier suggestion makes redundant.
   */
  suggestions: Finding[];
  /** Number of additional findings that the user dismissed. */
  dismissed: number;
}

/** Returns all findings except `dismissedIds` (see `readDismissedFindingIds`). */
export function computeRankedFindings(context: AnalysisContext, dismissedIds: ReadonlySet<string>): RankedFindings {
  const allResults = collectResults(context);
  const results = planTopFixes(mergeResultsByCause(applyDismissals(allResults, dismissedIds)));
  return {
    findings: results.map(toFinding),
    suggestions: selectSuggestions(results).map(toFinding),
    dismissed: mergeResultsByCause(allResults).length - results.length,
  };
}

/** Returns the results of the enabled rules except `dismissedIds`, sorted by descending weight. */
export function evaluateRules(context: AnalysisContext, dismissedIds: ReadonlySet<string> = new Set()): RuleResult[] {
  return planTopFixes(applyDismissals(collectResults(context), dismissedIds));
}

/** Returns the results of the enabled rules, including dismissed ones. The findings and the grade share them. */
export const collectResults = memoizeWeak((context: AnalysisContext): RuleResult[] => {
  const routing = DocRouting.getOrCreate(context.docSet, context);
  const results = addUnroutedReferences(
    RULES.flatMap((rule) => rule(context, routing)),
    routing,
  );
  return applyRuleSettings(results, context.settings.teamConfig).sort(
    (a, b) => b.weight - a.weight || compareText(a.path, b.path),
  );
});

/** Builds the plans of the top-ranked fixes, and removes each fix that has none. */
function planTopFixes(results: RuleResult[]): RuleResult[] {
  for (const finding of results.filter(({ fix }) => fix).slice(0, MAX_EAGER_PLAN_COUNT)) {
    const plan = finding.fix!.buildPlan();
    finding.fix = plan && { title: completeFixTitle(finding.fix!.title, plan), buildPlan: () => plan };
  }
  return results;
}

export function toFinding(result: RuleResult): Finding {
  const { rule, path, line = 1, target, message, fix, advice, occurrences } = result;
  return {
    id: getFindingId(result),
    rule,
    path,
    line,
    message,
    ...(target && { target }),
    ...(fix && { fixTitle: fix.title }),
    ...(advice && { advice }),
    ...(occurrences && { occurrences }),
  };
}

function selectSuggestions(results: RuleResult[]): RuleResult[] {
  const suggestions: RuleResult[] = [];
  const resolvedPaths = new Set<string>();
  const isResolved = (path: string) => resolvedPaths.has(path);
  const adviceResults = [
    ...Map.groupBy(
      results.filter(({ advice }) => advice),
      ({ advice }) => advice,
    ).values(),
  ]
    .map(([first]) => first)
    .slice(0, MAX_ADVICE_COUNT);
  for (const finding of results
    .filter((result) => result.fix ?? adviceResults.includes(result))
    .slice(0, MAX_EAGER_PLAN_COUNT)) {
    const plan = finding.fix ? finding.fix.buildPlan() : createEmptyPlan();
    if (!plan) continue;
    const [createdPaths, reachedPaths] = [[...plan.newFiles.keys()], [...plan.routedPaths]];
    const isRedundant =
      isResolved(finding.path) ||
      createdPaths.some(isResolved) ||
      (reachedPaths.length > 0 && reachedPaths.every(isResolved));
    const isRoutingOnly =
      !plan.relink && !plan.rewrites && !plan.move && !plan.replacements && !plan.readInstruction && !finding.advice;
    if ((isRedundant && isRoutingOnly) || suggestions.some(({ fix }) => fix?.buildPlan() === plan)) continue;
    for (const path of [...createdPaths, ...reachedPaths, ...(isRoutingOnly ? [finding.path] : [])])
      resolvedPaths.add(path);
    if (suggestions.push(finding) === MAX_SUGGESTION_COUNT) break;
  }
  return suggestions;
}
