import type { IndexSegment } from '../index/segment';
import type { RowMatch, TopKCollector } from './top-k-collector';

/** Priors relative to written memory. They are modest, so that a clearly better match wins from any source. */
const SOURCE_WEIGHTS: Partial<Record<string, number>> = { docs: 0.85, rules: 0.8, skills: 0.8 };

/** The matching `rows` of a segment, and the `scores` of all its rows. */
export interface ScoredRows {
  segment: IndexSegment;
  rows: number[];
  scores: Float64Array;
}

/** Adds the matching rows to `collector`, and returns the match count for each of the segment's owners. */
export function rankRows(collector: TopKCollector, { segment, rows, scores }: ScoredRows, ownerWeights: number[]) {
  const { source, owner, date } = segment.data.columns;
  const sourceWeights = source.values.map((name) => SOURCE_WEIGHTS[name] ?? 1);
  const countsByOwner = new Uint32Array(owner.values.length);
  const match: RowMatch = { segment, row: 0, score: 0, date: '' };
  for (const row of rows) {
    match.row = row;
    match.score = scores[row]! * sourceWeights[source.valueIndexes[row]!]! * ownerWeights[owner.valueIndexes[row]!]!;
    match.date = date.values[date.valueIndexes[row]!]!;
    collector.add(match);
    countsByOwner[owner.valueIndexes[row]!]!++;
  }
  return countsByOwner;
}
