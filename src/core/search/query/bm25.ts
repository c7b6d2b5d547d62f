import type { Postings } from '../index/segment';

const DEFAULT_K1 = 1.2;
const B = 0.75;

export const computeIdf = (documentCount: number, documentFrequency: number): number =>
  Math.log(1 + (documentCount - documentFrequency + 0.5) / (documentFrequency + 0.5));

/** The BM25 weight of `termFrequency` occurrences in a text whose length is `relativeLength` times the mean. */
export const computeTermFrequencyWeight = (termFrequency: number, relativeLength: number, k1 = DEFAULT_K1): number =>
  (termFrequency * (k1 + 1)) / (termFrequency + k1 * (1 - B + B * relativeLength));

/**
 * Restricts each of `lists` to the rows that are in all of them, so that the same index denotes the same row in each
 * list.
 */
export function intersectPostings(lists: Postings[]): Postings[] {
  if (lists.length === 1) return lists;
  let { rows } = lists.reduce((a, b) => (b.rows.length < a.rows.length ? b : a));
  for (const list of lists) {
    const seekRow = createRowCursor(list);
    rows = rows.filter((row) => list.rows[seekRow(row)] === row);
  }
  return lists.map((list) => {
    const seekRow = createRowCursor(list);
    return { rows, counts: new Uint16Array(rows.length).map((_, index) => list.counts[seekRow(rows[index]!)]!) };
  });
}

/** Searches the ascending `rows` by bisection. */
export function containsRow(rows: Postings['rows'], row: number): boolean {
  let low = 0;
  let high = rows.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (rows[middle]! < row) low = middle + 1;
    else high = middle;
  }
  return rows[low] === row;
}

/** Returns a function that finds the index of `row`, or its insertion point. Call it with ascending rows. */
function createRowCursor({ rows }: Postings): (row: number) => number {
  let index = 0;
  return (row) => {
    while (index < rows.length && rows[index]! < row) index++;
    return index;
  };
}
