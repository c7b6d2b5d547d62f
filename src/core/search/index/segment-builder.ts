import { TokenizationCache } from '../../text/tokenization-cache';
import { foldCaseAndAccents, splitWords } from '../../text/words';
import { incrementCount } from '../../util/collections';
import type { ParsedEntry } from '../entries/entry';
import { computeEntryId, computeFileId } from '../entries/entry-id';
import { toOwnerKey } from '../entries/owners';
import { packSegment, type SegmentRow } from './pack';
import { PostingsBuilder } from './postings-builder';
import { getSearchableText } from './searchable-text';
import type { IndexedFile, IndexSegment, StoredEntry } from './segment';
import type { IndexInput } from './segmented-index';
import { getIndexTerms, SURFACE_FORM_PREFIX } from './terms';

/** Indexes files sequentially into segments. */
export class SegmentBuilder {
  files: IndexedFile[] = [];
  rows: SegmentRow[] = [];
  private readonly postings = new PostingsBuilder();
  /** Maps text to term ids. The id of a surface form is stored as its bitwise complement. */
  private readonly tokenizationCache = new TokenizationCache((textChunk) => {
    const termIds: number[] = [];
    for (const word of splitWords(textChunk)) {
      for (const term of getIndexTerms(word)) {
        const termId = this.postings.terms.intern(term);
        termIds.push(term.startsWith(SURFACE_FORM_PREFIX) ? ~termId : termId);
      }
    }
    return termIds;
  });

  add(indexedFile: IndexedFile, { file, source, owner: fileOwner }: IndexInput, entries: ParsedEntry[]): void {
    this.files.push(indexedFile);
    const firstRow = this.rows.length;
    const sourceFileId = computeFileId(file);
    const occurrenceCounts = new Map<string, number>();
    for (const entry of entries) {
      const { summary, type, status = '', date = '', files = [], owner = fileOwner } = entry;
      incrementCount(occurrenceCounts, summary);
      const storedEntry = Object.assign(entry, {
        id: computeEntryId(sourceFileId, summary, occurrenceCounts.get(summary)!),
        owner: undefined,
      });
      // The summary is added twice, which doubles the weight of its words.
      const length = this.addTerms(summary, firstRow) + this.addTerms(getSearchableText(entry), firstRow);
      this.rows.push({
        facets: {
          origin: file,
          source,
          owner: toOwnerKey(owner),
          type,
          status,
          date,
          files: foldCaseAndAccents(files.join('\n')),
        },
        length,
        record: Buffer.from(JSON.stringify(storedEntry satisfies StoredEntry)),
      });
    }
  }

  /** Packs the rows added since the previous flush into a segment. */
  flushSegment(): IndexSegment {
    const segment = packSegment(this.files, this.rows, this.postings);
    [this.files, this.rows] = [[], []];
    return segment;
  }

  /** Adds the terms of `text` to the next row, and returns the number of stems. */
  private addTerms(text: string, fileStartRow: number): number {
    const { postings } = this;
    const row = this.rows.length;
    const termIds = this.tokenizationCache.getTokenIds(text);
    let stemCount = 0;
    for (let index = 0; index < termIds.length; index++) {
      const termId = termIds.items[index]!;
      if (termId >= 0) {
        postings.add(termId, row, 1);
        stemCount++;
      } else if (postings.getLastRow(~termId) < fileStartRow) {
        // A surface form only needs to stay in the index while some file contains it, so it is added once per file.
        postings.add(~termId, row, 1);
      }
    }
    return stemCount;
  }
}
