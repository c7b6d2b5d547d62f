import type { AnalysisContext } from '../analysis/analysis-context';
import type { FixPlan } from '../fixes/fix-plan';
import type { DocRouting } from '../routing/doc-routing';
import type { Finding } from './finding';

export interface Fix {
  title: string;
  /** Computes the plan on demand. Returns undefined if no automatic fix is possible. */
  buildPlan(): FixPlan | undefined;
}

/** A finding as returned by a rule, with the fields used for ranking and fixing. */
export interface RuleResult extends Pick<Finding, 'rule' | 'path' | 'message' | 'target' | 'advice' | 'occurrences'> {
  line?: number;
  /** Distinguishes several findings with the same `rule` and `path`. */
  subject?: string;
  /** Ranking priority. One search or read by an agent adds about 1 to 3. */
  weight: number;
  fix?: Fix | undefined;
  /** Lists show the results with one cause as one finding. The editor and the baseline retain each of them. */
  cause?: { key: string; formatMessage(results: RuleResult[]): string; advice?: string } | undefined;
  /** The per-doc findings that this result aggregates. */
  coveredFindings?: Pick<RuleResult, 'rule' | 'path' | 'subject'>[];
}

export type FindingRule = (context: AnalysisContext, routing: DocRouting) => RuleResult[];

export function getFindingId({ rule, path, subject }: Pick<RuleResult, 'rule' | 'path' | 'subject'>): string {
  return subject === undefined ? `${rule}:${path}` : `${rule}:${path}:${subject}`;
}

/** Whether `ids` has `id`. An unrouted doc is one problem, whichever of the two rules reports it. */
export function includesFindingId(ids: ReadonlySet<string> | undefined, id: string): boolean {
  return ['router-gap:', 'unreachable:'].some((prefix) => ids?.has(id.replace(/^(router-gap|unreachable):/, prefix)));
}
