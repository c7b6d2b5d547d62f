import type { SkippedInput } from '../../util/errors';
import type { ParsedEntry } from '../entries/entry';

/** The fields that filters and sorting can access without decoding an entry. */
export const FACETS = ['origin', 'source', 'owner', 'type', 'status', 'date', 'files'] as const;
export type Facet = (typeof FACETS)[number];

/** A dictionary-encoded facet of every row. Each distinct value is stored once, so a filter tests it once. */
export interface FacetColumn {
  values: string[];
  valueIndexes: Uint32Array;
}

export interface IndexedFile {
  file: string;
  /** The version of the file when it was indexed. */
  fileVersion: string;
  skipped?: SkippedInput[];
}

/** The rows that contain a term, in ascending order, and the term's frequency in each. */
export interface Postings {
  rows: Uint32Array;
  counts: Uint16Array;
}

/** The concatenated postings of all terms. */
export interface PackedPostings extends Postings {
  /** The terms, sorted and concatenated. Term `i` ends at `termEnds[i]`, and its postings end at `postingEnds[i]`. */
  terms: string;
  termEnds: Uint32Array;
  postingEnds: Uint32Array;
}

/** Receives a term and the start and end offsets of its postings. */
export type TermVisitor = (term: string, start: number, end: number) => void;

export type StoredEntry = Omit<ParsedEntry, 'owner'> & { id: string };

/** The index of a set of files as flat arrays, which load from the cache without parsing. */
export interface SegmentData extends PackedPostings {
  files: IndexedFile[];
  columns: Record<Facet, FacetColumn>;
  /** The number of terms in each row. */
  lengths: Uint32Array;
  totalLength: number;
  /** Each row's entry as JSON. Row `i` ends at `recordEnds[i]`. */
  records: Buffer;
  recordEnds: Uint32Array;
}

/** An immutable part of the search index. A row is the index of an entry in the segment. */
export class IndexSegment {
  readonly rowCount: number;

  constructor(readonly data: SegmentData) {
    this.rowCount = data.lengths.length;
  }

  getFacetValue(facet: Facet, row: number): string {
    const { values, valueIndexes } = this.data.columns[facet];
    return values[valueIndexes[row]!]!;
  }

  getRecord(row: number): Buffer {
    const { records, recordEnds } = this.data;
    return records.subarray(getStartOffset(recordEnds, row), recordEnds[row]);
  }

  readEntry(row: number): StoredEntry {
    return JSON.parse(this.getRecord(row).toString()) as StoredEntry;
  }

  getPostings(term: string): Postings {
    const { rows, counts, postingEnds } = this.data;
    const index = this.findLowerBound(term);
    if (index === postingEnds.length || this.getTerm(index) !== term) return EMPTY_POSTINGS;
    const [start, end] = [getStartOffset(postingEnds, index), postingEnds[index]];
    return { rows: rows.subarray(start, end), counts: counts.subarray(start, end) };
  }

  /** Visits the terms that start with `prefix`, in order. */
  forEachTermWithPrefix(prefix: string, visit: TermVisitor): void {
    const { postingEnds } = this.data;
    for (let index = this.findLowerBound(prefix), end = this.findLowerBound(`${prefix}\uffff`); index < end; index++) {
      visit(this.getTerm(index), getStartOffset(postingEnds, index), postingEnds[index]!);
    }
  }

  private getTerm(index: number): string {
    const { terms, termEnds } = this.data;
    return terms.slice(getStartOffset(termEnds, index), termEnds[index]);
  }

  private findLowerBound(term: string): number {
    let low = 0;
    let high = this.data.termEnds.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (this.getTerm(middle) < term) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

const getStartOffset = (ends: Uint32Array, index: number) => (index === 0 ? 0 : ends[index - 1]!);

const EMPTY_POSTINGS: Postings = { rows: new Uint32Array(), counts: new Uint16Array() };
