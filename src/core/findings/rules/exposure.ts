import { formatPlural } from '../../text/format';
import { memoize, memoizeWeak } from '../../util/collections';
import type { AnalysisContext } from '../analysis/analysis-context';
import { discountWeight } from './finding-weights';

/** A launch file outranks every other doc, because its lines are in the context of every session. */
const BASE_WEIGHTS = { launch: 40, conditional: 14, reachable: 10, unreachable: 5 };
const MAX_WEIGHTED_USE_COUNT = 20;

export interface Exposure {
  /** The `RuleResult.weight` of a defect on the line. */
  weight: number;
  /** A clause for the end of the finding's message; '' if no agent has read the doc. */
  usageSuffix: string;
}

const getCoverageLookup = memoizeWeak((context: AnalysisContext) =>
  memoize((path: string) => context.getCoverage(new Set([path])).get(path)),
);

/** Scores how often agents meet `line` of the doc at `path`. Without `line`, it scores the whole doc. */
export function computeExposure(context: AnalysisContext, path: string, line?: number): Exposure {
  const { loading = 'read', reachable = false } = context.docSet.pages.get(path) ?? {};
  const { reads = 0, loads = 0 } = context.usageSummary.getDocUsage(context.now).get(path) ?? {};
  const coverage = reads > 0 && line !== undefined ? getCoverageLookup(context)(path) : undefined;
  const section = coverage?.sections.findLast(({ startLine }) => startLine <= line!);
  const sectionShare = coverage?.reads && section ? section.reads / coverage.reads : 1;
  const baseWeight = BASE_WEIGHTS[loading !== 'read' ? loading : reachable ? 'reachable' : 'unreachable'];
  return {
    weight: discountWeight(path, baseWeight) + Math.min(loads + reads * sectionShare, MAX_WEIGHTED_USE_COUNT),
    usageSuffix: reads > 0 ? `; agents read this doc ${formatPlural(reads, 'time')}` : '',
  };
}
