import { RowFlag, RowKind, type EventTableData } from './table-schema';

/**
 * Returns the search rows from `startRow` whose target is a doc that the same agent had already read or edited in the
 * session. Such a call checks the doc's text; it does not look for a doc.
 */
export function findKnownDocSearches(
  { rowCount, paths, columns: { kind, flags, subject, session, actor } }: EventTableData,
  startRow: number,
  isDoc: (path: string) => boolean,
): Set<number> {
  const isLoggedSearch = (row: number) => kind[row] === RowKind.search && !(flags[row]! & RowFlag.fromTriggerTree);
  const isSearchedDoc = new Uint8Array(paths.length);
  const searchingSessions = new Set<number>();
  for (let row = startRow; row < rowCount; row++) {
    if (!isLoggedSearch(row) || !isDoc(paths[subject[row]!]!)) continue;
    isSearchedDoc[subject[row]!] = 1;
    searchingSessions.add(session[row]!);
  }

  const searchRows = new Set<number>();
  const knownDocKeys = new Set<string>();
  for (let row = 0; searchingSessions.size > 0 && row < rowCount; row++) {
    if (!isSearchedDoc[subject[row]!] || !searchingSessions.has(session[row]!)) continue;
    const key = `${session[row]} ${actor[row]} ${subject[row]}`;
    const isAccess = kind[row] === RowKind.read || kind[row] === RowKind.edit;
    if (isAccess && !(flags[row]! & RowFlag.replaced)) knownDocKeys.add(key);
    else if (isLoggedSearch(row) && knownDocKeys.has(key)) searchRows.add(row);
  }
  return searchRows;
}
