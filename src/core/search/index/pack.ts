import { StringInterner } from '../../util/string-interner';
import { PostingsBuilder } from './postings-builder';
import { FACETS, IndexSegment, type Facet, type FacetColumn, type IndexedFile, type SegmentData } from './segment';

export interface SegmentRow {
  facets: Record<Facet, string>;
  length: number;
  record: Buffer;
}

export function packSegment(files: IndexedFile[], rows: SegmentRow[], postings: PostingsBuilder): IndexSegment {
  const columns = Object.fromEntries(FACETS.map((facet) => [facet, packColumn(rows, facet)]));
  let recordEnd = 0;
  return new IndexSegment({
    files,
    columns: columns as SegmentData['columns'],
    lengths: Uint32Array.from(rows, (row) => row.length),
    totalLength: rows.reduce((sum, row) => sum + row.length, 0),
    records: Buffer.concat(rows.map((row) => row.record)),
    recordEnds: Uint32Array.from(rows, (row) => (recordEnd += row.record.length)),
    ...postings.flushPostings(),
  });
}

/** Merges `segments` into one segment that contains only `retainedFiles`. No text is read or tokenised again. */
export function mergeSegments(segments: IndexSegment[], retainedFiles: ReadonlySet<IndexedFile>): IndexSegment {
  const rows: SegmentRow[] = [];
  const postings = new PostingsBuilder();
  for (const segment of segments) {
    const retainedPaths = new Set(segment.data.files.filter((file) => retainedFiles.has(file)).map(({ file }) => file));
    const newRowByOldRow = Int32Array.from(segment.data.lengths, (length, row) => {
      if (!retainedPaths.has(segment.getFacetValue('origin', row))) return -1;
      const facets = Object.fromEntries(
        FACETS.map((facet) => [facet, segment.getFacetValue(facet, row)]),
      ) as SegmentRow['facets'];
      return rows.push({ facets, length, record: segment.getRecord(row) }) - 1;
    });
    const { rows: oldRows, counts } = segment.data;
    segment.forEachTermWithPrefix('', (text, start, end) => {
      const termId = postings.terms.intern(text);
      for (let index = start; index < end; index++) {
        const row = newRowByOldRow[oldRows[index]!]!;
        if (row >= 0) postings.add(termId, row, counts[index]!);
      }
    });
  }
  const files = segments.flatMap((segment) => segment.data.files).filter((file) => retainedFiles.has(file));
  return packSegment(files, rows, postings);
}

function packColumn(rows: SegmentRow[], facet: Facet): FacetColumn {
  const values = new StringInterner();
  const valueIndexes = new Uint32Array(rows.map((row) => values.intern(row.facets[facet])));
  return { values: values.strings, valueIndexes };
}
