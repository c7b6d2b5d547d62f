import type { Doc } from '../docs/doc-set';
import type { AnalysisContext } from '../findings/analysis/analysis-context';
import { findLimitViolations } from '../findings/analysis/instruction-limits';
import { listClientsWithoutInstructions } from '../findings/analysis/working-clients';
import { collectResults } from '../findings/evaluate-rules';
import { DocRouting } from '../findings/routing/doc-routing';
import { listDocsWithBrokenLinks } from '../findings/rules/broken-link';
import { formatCount, formatPlural } from '../text/format';
import { getMaturity } from './heat';

export type Grade = 'A' | 'B' | 'C' | 'D' | 'F';

export interface HealthComponent {
  name: string;
  points: number;
  outOf: number;
  /** Short description of the numbers from which `points` is computed. */
  detail: string;
}

export interface Health {
  /** Sum of the points of `parts`, from 0 to 100. */
  score: number;
  grade: Grade;
  /** True until the maturity is `mature`. */
  provisional: boolean;
  parts: HealthComponent[];
  /** Describes the graded data, such as "42 docs, 310 reads in 25 sessions". */
  scope: string;
}

const GRADE_THRESHOLDS: [Grade, number][] = [
  ['A', 90],
  ['B', 75],
  ['C', 60],
  ['D', 45],
];
/**
 * The Use component has its maximum score at this number of used docs. It is constant because agents need only a subset
 * of the docs, regardless of the project's size.
 */
const TARGET_USED_DOC_COUNT = 20;
/** The Links component scores 0 once this fraction of the docs contains a broken link. */
const MAX_BROKEN_DOC_RATIO = 0.2;
const ACCURACY_RULE_IDS = [
  'stale-path',
  'stale-command',
  'broken-anchor',
  'invalid-definition',
  'unmatched-glob',
  'instruction-drift',
];
/** The Accuracy component scores 0 at this number of findings. One in a file that loads at launch counts twice. */
const MAX_INACCURACY_COUNT = 10;

/**
 * Returns null if the maturity is `cold-start` or there are no docs. No component decreases because of a read or an
 * applied fix, and none depends on the current time.
 */
export function computeHealth(context: AnalysisContext): Health | null {
  const { usageSummary, docSet, now } = context;
  const maturity = getMaturity(usageSummary);
  if (maturity === 'cold-start' || docSet.docs.size === 0) return null;
  const { reads, searches, sessions } = usageSummary.totals;
  const usage = usageSummary.getDocUsage(now);
  const routing = DocRouting.getOrCreate(docSet, context);
  const { routedCount, totalCount } = countRoutedDocs(routing, usage);
  const brokenDocCount = listDocsWithBrokenLinks(docSet).length;
  const violationCount = findLimitViolations(docSet).length;
  const pages = [...routing.directories.routableDocsByDirectory.values()]
    .flat()
    .filter(({ path }) => !routing.directories.isRouter(path));
  const usedDocCount = pages.filter(({ path }) => usage.has(path)).length;
  const targetDocCount = Math.min(pages.length, TARGET_USED_DOC_COUNT);

  const [uninstructedClient] = listClientsWithoutInstructions(context);
  const launchProblem = routing.entryPoint
    ? uninstructedClient && `${uninstructedClient.displayName} loads nothing at launch`
    : 'nothing loads at launch';
  const launchContextDetail = launchProblem ?? `${formatPlural(violationCount, 'size limit')} exceeded`;
  const parts = [
    createHealthComponent(
      'Routing',
      35,
      computeRatio(routedCount, totalCount),
      `${formatCount(routedCount)} of ${formatPlural(totalCount, 'doc')} routed or already found`,
    ),
    createHealthComponent(
      'Directness',
      15,
      computeRatio(reads, reads + searches),
      `${formatPlural(searches, 'search', 'searches')} for ${formatPlural(reads, 'read')}`,
    ),
    createHealthComponent(
      'Links',
      10,
      1 - brokenDocCount / docSet.docs.size / MAX_BROKEN_DOC_RATIO,
      `${formatPlural(brokenDocCount, 'doc')} with a broken link`,
    ),
    computeAccuracy(context),
    createHealthComponent('Launch context', 10, launchProblem ? 0 : 1 - violationCount / 2, launchContextDetail),
    createHealthComponent(
      'Use',
      10,
      computeRatio(usedDocCount, targetDocCount),
      `${formatPlural(usedDocCount, 'non-index doc')} used; ${targetDocCount} earn full points`,
    ),
  ];
  const score = parts.reduce((sum, { points }) => sum + points, 0);
  return {
    score,
    grade: GRADE_THRESHOLDS.find(([, minScore]) => score >= minScore)?.[0] ?? 'F',
    provisional: maturity !== 'mature',
    parts,
    scope: `${formatPlural(docSet.docs.size, 'doc')}, ${formatPlural(reads, 'read')} in ${formatPlural(sessions, 'session')}`,
  };
}

/** Ignores the docs that no client loads: whether they are checked depends on reads, and a read must not lower the score. */
function computeAccuracy(context: AnalysisContext): HealthComponent {
  const penalties = collectResults(context).flatMap(({ rule, path }) => {
    const loading = context.docSet.pages.get(path)?.loading ?? 'read';
    if (!ACCURACY_RULE_IDS.includes(rule) || (loading === 'read' && rule !== 'invalid-definition')) return [];
    return loading === 'launch' ? 2 : 1;
  });
  const ratio = 1 - penalties.reduce((sum, penalty) => sum + penalty, 0) / MAX_INACCURACY_COUNT;
  return createHealthComponent(
    'Accuracy',
    20,
    ratio,
    `${formatPlural(penalties.length, 'error')} in instructions, rules and skills`,
  );
}

/** Counts the routable docs, and those of them that are routed or in `usedDocs`. */
export function countRoutedDocs(
  { directories, entryPoint, routedPaths, siteSections }: DocRouting,
  usedDocs: ReadonlyMap<string, unknown>,
) {
  const docs = [...directories.routableDocsByDirectory.values()].flat();
  const navigationOnlyDocs = new Set(siteSections.flatMap(({ pages }) => pages));
  const isRouted = (doc: Doc) =>
    entryPoint ? routedPaths.has(doc.path) && !navigationOnlyDocs.has(doc) : doc.reachable;
  const routedDocs = docs.filter((doc) => isRouted(doc) || usedDocs.has(doc.path));
  return { routedCount: routedDocs.length, totalCount: docs.length };
}

const computeRatio = (numerator: number, denominator: number) => (denominator === 0 ? 1 : numerator / denominator);

function createHealthComponent(name: string, outOf: number, ratio: number, detail: string): HealthComponent {
  return { name, points: Math.round(outOf * Math.min(1, Math.max(0, ratio))), outOf, detail };
}
