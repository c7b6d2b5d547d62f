import { compareText } from '../../util/collections';
import { IntList } from '../../util/int-list';
import { StringInterner } from '../../util/string-interner';
import type { PackedPostings } from './segment';

const MAX_TERM_FREQUENCY = 0xffff;

/** Collects term occurrences by row, and converts them to a segment's postings with a counting sort. */
export class PostingsBuilder {
  /** Term ids are stable across segments. */
  readonly terms = new StringInterner();
  /** A flat sequence of (term id, row, count) triples. */
  private readonly triples = new IntList();
  /** For each term id, the offset in `triples` of the row in its most recent triple; 0 if it has none. */
  private readonly lastRowOffsets = new IntList();

  /** Returns the last row to which `termId` was added in this segment, or -1. */
  getLastRow(termId: number): number {
    while (this.lastRowOffsets.length <= termId) this.lastRowOffsets.push(0);
    const offset = this.lastRowOffsets.items[termId]!;
    return offset === 0 ? -1 : this.triples.items[offset]!;
  }

  /** For each `termId`, `row` must be added in ascending order. */
  add(termId: number, row: number, count: number): void {
    const { triples, lastRowOffsets } = this;
    if (this.getLastRow(termId) === row) {
      triples.items[lastRowOffsets.items[termId]! + 1]! += count;
      return;
    }
    triples.push(termId);
    lastRowOffsets.items[termId] = triples.length;
    triples.push(row);
    triples.push(count);
  }

  /** Packs the accumulated postings and resets the builder for the next segment. */
  flushPostings(): PackedPostings {
    const { items, length } = this.triples;
    const { strings } = this.terms;
    const writeOffsets = this.lastRowOffsets.items.fill(0);
    const usedTermIds: number[] = [];
    for (let offset = 0; offset < length; offset += 3)
      if (writeOffsets[items[offset]!]!++ === 0) usedTermIds.push(items[offset]!);
    usedTermIds.sort((a, b) => compareText(strings[a]!, strings[b]!));

    const [termEnds, postingEnds] = [new Uint32Array(usedTermIds.length), new Uint32Array(usedTermIds.length)];
    let [termEnd, postingEnd] = [0, 0];
    usedTermIds.forEach((termId, index) => {
      const postingCount = writeOffsets[termId]!;
      writeOffsets[termId] = postingEnd;
      postingEnds[index] = postingEnd += postingCount;
      termEnds[index] = termEnd += strings[termId]!.length;
    });
    const [rows, counts] = [new Uint32Array(postingEnd), new Uint16Array(postingEnd)];
    for (let offset = 0; offset < length; offset += 3) {
      const writeOffset = writeOffsets[items[offset]!]!++;
      rows[writeOffset] = items[offset + 1]!;
      counts[writeOffset] = Math.min(items[offset + 2]!, MAX_TERM_FREQUENCY);
    }

    writeOffsets.fill(0);
    this.triples.length = 0;
    return { terms: usedTermIds.map((termId) => strings[termId]).join(''), termEnds, postingEnds, rows, counts };
  }
}
