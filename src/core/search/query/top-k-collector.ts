import { compareText } from '../../util/collections';
import type { IndexSegment } from '../index/segment';
import type { SortOrder } from './results';

export interface RowMatch {
  segment: IndexSegment;
  row: number;
  score: number;
  /** Empty if the entry has no date. */
  date: string;
}

/** Collects the top `limit` matches without sorting all of them. */
export class TopKCollector<TMatch extends RowMatch = RowMatch> {
  private candidates: TMatch[] = [];
  private cutoffMatch: RowMatch | undefined;

  constructor(
    private readonly limit: number,
    private readonly sort: SortOrder,
  ) {}

  /** Copies `match` if it is retained, so the caller may reuse one object for all calls. */
  add(match: TMatch): void {
    if (this.cutoffMatch && this.compare(match, this.cutoffMatch) > 0) return;
    if (this.candidates.push({ ...match }) > this.limit * 2) this.cutoffMatch = this.getTopMatches().at(-1);
  }

  getTopMatches(): TMatch[] {
    return (this.candidates = this.candidates.sort((a, b) => this.compare(a, b)).slice(0, this.limit));
  }

  /** A total order, so that results do not depend on how the index is split into segments. */
  private compare(a: RowMatch, b: RowMatch): number {
    return (
      (this.sort === 'date' ? compareText(b.date, a.date) : 0) ||
      b.score - a.score ||
      compareText(b.date, a.date) ||
      compareText(a.segment.getFacetValue('origin', a.row), b.segment.getFacetValue('origin', b.row)) ||
      // For entries with the same date, a later row in the file is newer.
      (a.date ? b.row - a.row : a.row - b.row)
    );
  }
}
