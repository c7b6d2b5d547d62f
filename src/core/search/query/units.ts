import { foldCaseAndAccents, splitIdentifier, splitWords } from '../../text/words';
import { getSearchableText } from '../index/searchable-text';
import type { IndexSegment, Postings } from '../index/segment';
import { intersectPostings } from './bm25';
import type { TermExpansion } from './words';

const VERSION_PATTERN = /^v?(\d+(?:\.\d+)+)$/i;
/** Bounds the size of the pattern for a long URL or a pasted stack frame. */
const MAX_UNIT_PART_COUNT = 32;

/** Returns the numbers of a version such as `v4.2.1`, or `undefined` if `text` is not one. */
export const parseVersion = (text: string): string[] | undefined => VERSION_PATTERN.exec(text)?.[1]!.split('.');

/**
 * Creates a pattern for case-folded text that contains a version, an error code or a path as a unit: its parts adjacent
 * and in order. `4.2` matches `4.2.1`, but not `1.4.2` or `4.20`. With `isIncomplete`, the last part is a prefix.
 */
export function createUnitPattern(text: string, isIncomplete = false): RegExp {
  const version = parseVersion(text);
  if (version) return new RegExp(`(?<!\\d\\.?)${version.join('\\.')}(?!\\d)`);
  const parts = splitWords(text).flatMap(splitIdentifier).map(foldCaseAndAccents);
  const source = parts
    .slice(0, MAX_UNIT_PART_COUNT)
    .map((part) => part.replace(/[^\w\u0080-\uffff]/g, '\\$&'))
    // Without a separator, two numbers would be one.
    .reduce((left, part) => `${left}[\\W_]{${+(/\d$/.test(left) && /^\d/.test(part))},4}${part}`);
  // Unicode property classes are not used: compiling them takes longer than the search.
  return new RegExp(
    `(?<![a-z\\d])${source}${isIncomplete || parts.length > MAX_UNIT_PART_COUNT ? '' : '(?![a-z\\d])'}`,
  );
}

/** Returns the postings of each term of `expansion`, restricted to the rows that match it. */
export function findExpansionPostings(
  segment: IndexSegment,
  { terms, unitPattern }: Pick<TermExpansion, 'terms' | 'unitPattern'>,
): Postings[] {
  const lists = intersectPostings(terms.map((term) => segment.getPostings(term)));
  if (!unitPattern) return lists;
  // The index stores no term positions, so the rows that contain every part are read.
  const { rows } = lists[0]!;
  const isMatch = Array.from(rows, (row) =>
    unitPattern.test(foldCaseAndAccents(getSearchableText(segment.readEntry(row)))),
  );
  const matchedRows = rows.filter((_, index) => isMatch[index]);
  return lists.map(({ counts }) => ({ rows: matchedRows, counts: counts.filter((_, index) => isMatch[index]) }));
}
