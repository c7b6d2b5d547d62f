import { version } from '../../../package.json';
import { getProjectCacheDirectory } from '../config/app-paths';
import { readDirectiveSet } from '../directives/sources/directive-set';
import { assertIgnoreRulesKnown, listIgnoredPaths } from '../docs/ignored-files';
import { readDocLines } from '../findings/analysis/client-files';
import { BASELINE_PATH, getBaselineKeys, readBaseline, writeBaseline } from '../findings/baseline';
import { createRoutingBadge, createSarifLog, type CheckedFinding } from '../findings/check-reports';
import { evaluateRules, toFinding } from '../findings/evaluate-rules';
import { createExportRedactor, createIgnoredPathRedactor } from '../findings/export-redaction';
import { mergeResultsByCause } from '../findings/merge-results';
import { DocRouting } from '../findings/routing/doc-routing';
import { includesFindingId, type RuleResult } from '../findings/rules/rule';
import { writeFileAtomically } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { countRoutedDocs } from '../insights/health';
import type { UsageSummary } from '../usage/usage-summary';
import { UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';

/** `baseline`, `sarif` and `badge` are absolute paths. */
export interface CheckOptions {
  baseline?: string | undefined;
  updateBaseline?: boolean | undefined;
  sarif?: string | undefined;
  badge?: string | undefined;
}

export interface CheckReport {
  /** True if every finding of an enforced rule is in the baseline. */
  passed: boolean;
  docs: number;
  findings: CheckedFinding[];
  /** `resolved` is the number of baseline entries that no longer match a finding. */
  baseline: { file: string; exists: boolean; resolved: number };
  skipped: SkippedInput[];
}

const EMPTY_USAGE_SUMMARY: UsageSummary = {
  totals: { reads: 0, searches: 0, skillUses: 0, sessions: 0 },
  timeRange: undefined,
  latestSession: undefined,
  searchCountsByDirectory: new Map(),
  getDocUsage: () => new Map(),
  getReadCosts: () => new Map(),
  getChangedPathsSince: () => undefined,
  iterateEvents: () => [],
  iterateTasks: () => [],
  listSessions: () => [],
  listRecentSessions: () => [],
  getOutOfScopeReadCounts: () => new Map(),
};

const EMPTY_USAGE = {
  usageSummary: EMPTY_USAGE_SUMMARY,
  getContentTimestamps: () => new Map(),
  getCoverage: () => new Map(),
};

/**
 * Evaluates the rules without git-ignored files, logs or dismissals, so that the result is the same on every machine.
 */
export async function checkDocs(engine: Engine, directory: string, options: CheckOptions = {}): Promise<CheckReport> {
  const projectState = engine.openProject(directory);
  const { project, settings } = projectState;
  if (options.updateBaseline || options.sarif || options.badge) assertIgnoreRulesKnown(project);
  const docSet = await projectState.getSharedDocs();
  const cacheDirectory = getProjectCacheDirectory(engine.appPaths, project.id);
  const { directives } = await readDirectiveSet(project.root, docSet, settings.teamConfig, cacheDirectory);
  const ruleResults = evaluateRules({ ...EMPTY_USAGE, docSet, directives, settings, now: engine.now() });
  // Keys are compared in redacted form, so a baseline with unredacted keys also matches.
  const redactKey = createExportRedactor(docSet.files);
  const currentKeys = new Set(ruleResults.flatMap(getBaselineKeys).map(redactKey));

  const file = options.baseline ?? resolveContainedPath(project.root, BASELINE_PATH);
  // Read the baseline even with `updateBaseline`: a file that is not a valid baseline throws instead of being
  // overwritten.
  const baseline = readBaseline(file);
  const storedKeys = baseline?.keys;
  if (options.updateBaseline) writeBaseline(file, [...currentKeys]);
  else if (options.baseline && !storedKeys) throw new UserError(`The baseline ${file} does not exist.`);
  const acceptedKeys = options.updateBaseline
    ? currentKeys
    : storedKeys && new Set([...storedKeys].map((key) => (currentKeys.has(key) ? key : redactKey(key))));

  const docPaths = [...docSet.docs.keys()];
  const findFirstDoc = (path: string) => docPaths.find((doc) => doc.startsWith(`${path}/`)) ?? docPaths[0] ?? path;
  const isNew = (finding: RuleResult) =>
    !getBaselineKeys(finding).every((key) => includesFindingId(acceptedKeys, redactKey(key)));
  const findings = mergeResultsByCause(ruleResults, (finding) => String(isNew(finding))).map((finding) => ({
    ...toFinding(finding),
    isNew: isNew(finding),
    isEnforced: options.updateBaseline === true || (baseline?.rules.has(finding.rule) ?? true),
    file:
      docSet.pages.has(finding.path) || docSet.resolver.files.has(finding.path)
        ? finding.path
        : (finding.coveredFindings?.[0]?.path ?? findFirstDoc(finding.path)),
  }));
  const writeJsonFile = (outputPath: string, content: object) =>
    writeFileAtomically(outputPath, `${JSON.stringify(content, null, 2)}\n`);
  if (options.sarif) {
    const redactText = createExportRedactor(docSet.files, [project.root, engine.appPaths.home]);
    const redactIgnoredPaths = createIgnoredPathRedactor(listIgnoredPaths(project));
    const redactedFindings = findings.map((finding) => ({
      ...finding,
      id: redactIgnoredPaths(redactKey(finding.id)),
      message: redactIgnoredPaths(redactText(finding.message)),
    }));
    const readFileText = (path: string) =>
      docSet.pages.has(path) ? readDocLines(docSet.pages.get(path)!).join('\n') : '';
    writeJsonFile(options.sarif, createSarifLog(redactedFindings, version, readFileText));
  }
  if (options.badge)
    writeJsonFile(options.badge, createRoutingBadge(countRoutedDocs(DocRouting.getOrCreate(docSet), new Map())));
  return {
    passed: findings.every(({ isNew, isEnforced }) => !isNew || !isEnforced),
    docs: docPaths.length,
    findings,
    baseline: {
      file,
      exists: acceptedKeys !== undefined,
      resolved: [...(acceptedKeys ?? [])].filter((key) => !currentKeys.has(key)).length,
    },
    skipped: [...settings.skipped, ...docSet.skipped],
  };
}
