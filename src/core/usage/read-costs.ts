import { mergeRanges, type LineRange } from '../model/line-ranges';
import { getOrAdd, memoize } from '../util/collections';
import { NOT_COUNTED, selectPathRows, type ClassifiedRows } from './classified-rows';
import { parseReadExtent, RowKind, type ReadExtent } from './table-schema';
import type { DocReadCost } from './usage-summary';

const WHOLE_FILE: LineRange[] = [[1, Infinity]];

/** The lines of one doc that are in one agent's context. */
interface ContextLines {
  timestamp: number;
  lines: LineRange[];
  lineCount: number | undefined;
}

/** Computes how much text the reads of each doc returned, and how many returned nothing new. */
export function computeReadCosts(table: ClassifiedRows, pathFilter?: ReadonlySet<string>): Map<string, DocReadCost> {
  const { columns, subjectIds, subjects, texts, sessions } = table;
  const getExtent = memoize((id: number): ReadExtent =>
    id ? parseReadExtent(texts[id]!) : { lines: undefined, lineCount: undefined },
  );
  const { kind, bytes, detail, session, timestamp } = columns;
  const subjectCount = subjects.strings.length;
  const [byteCounts, copyCounts] = [new Float64Array(subjectCount), new Float64Array(subjectCount)];
  // A read can repeat only a load, or a read with known lines.
  const canBeRepeated = new Uint8Array(subjectCount);
  const pathRows = selectPathRows(table, pathFilter);
  for (let index = 0; index < pathRows.length; index++) {
    const row = pathRows[index]!;
    const id = subjectIds[row]!;
    if (kind[row] === RowKind.load) canBeRepeated[id] = 1;
    if (kind[row] !== RowKind.read) continue;
    if (detail[row]) canBeRepeated[id] = 1;
    if (bytes[row]) byteCounts[id]! += bytes[row];
    else copyCounts[id]! += detail[row] ? getReadFraction(getExtent(detail[row])) : 1;
  }
  const rowsBySubject: number[][] = [];
  for (let index = 0; index < pathRows.length; index++) {
    const row = pathRows[index]!;
    if (canBeRepeated[subjectIds[row]!] && kind[row] !== RowKind.mention && kind[row] !== RowKind.search)
      (rowsBySubject[subjectIds[row]!] ??= []).push(row);
  }

  const compactions = listCompactionsByContext(table);
  const sessionRowCounts = new Uint32Array(sessions.length);
  const countDocRepeats = (rows: number[]) => {
    for (const row of rows) if (kind[row] !== RowKind.edit) sessionRowCounts[session[row]!]!++;
    // Most sessions read a doc once, and only the other rows need sorting.
    const candidateRows = rows
      .filter((row) => kind[row] === RowKind.edit || sessionRowCounts[session[row]!]! > 1)
      .sort((a, b) => timestamp[a]! - timestamp[b]!);
    for (const row of rows) sessionRowCounts[session[row]!] = 0;
    return countRepeatedReads(table, candidateRows, compactions, getExtent);
  };
  const costs = new Map<string, DocReadCost>();
  for (let id = 0; id < subjectCount; id++) {
    if (byteCounts[id]! + copyCounts[id]! === 0) continue;
    const rows = rowsBySubject[id];
    const repeatedReads = rows ? countDocRepeats(rows) : 0;
    costs.set(subjects.strings[id]!, { bytes: byteCounts[id]!, unmeasuredCopies: copyCounts[id]!, repeatedReads });
  }
  return costs;
}

function getReadFraction({ lines, lineCount }: ReadExtent): number {
  if (!lines || !lineCount) return 1;
  return Math.min(1, lines.reduce((sum, [first, last]) => sum + last - first + 1, 0) / lineCount);
}

/** The main agent of a session and each of its subagents have separate contexts. */
const getContextKey = ({ columns, actors }: ClassifiedRows, row: number) =>
  columns.session[row]! * actors.length + columns.actor[row]!;

function listCompactionsByContext(table: ClassifiedRows): Map<number, number[]> {
  const { columns, subjectIds, rowCount } = table;
  const kinds = columns.kind.subarray(0, rowCount);
  const timestampsByContext = new Map<number, number[]>();
  for (let row = kinds.indexOf(RowKind.compaction); row >= 0; row = kinds.indexOf(RowKind.compaction, row + 1)) {
    if (subjectIds[row] !== NOT_COUNTED)
      getOrAdd(timestampsByContext, getContextKey(table, row), () => []).push(columns.timestamp[row]!);
  }
  return timestampsByContext;
}

/** `rows` are the reads, loads and edits of one doc, oldest first. */
function countRepeatedReads(
  table: ClassifiedRows,
  rows: number[],
  compactions: Map<number, number[]>,
  getExtent: (id: number) => ReadExtent,
): number {
  const { columns } = table;
  const contexts = new Map<number, ContextLines>();
  let [repeatedCount, lastEditTimestamp] = [0, -Infinity];
  for (const row of rows) {
    const [kind, timestamp, key] = [columns.kind[row], columns.timestamp[row]!, getContextKey(table, row)];
    if (kind === RowKind.edit) lastEditTimestamp = timestamp;
    if (kind === RowKind.load) contexts.set(key, { timestamp, lines: WHOLE_FILE, lineCount: undefined });
    if (kind !== RowKind.read) continue;
    const { lines, lineCount } = getExtent(columns.detail[row]!);
    const previous = contexts.get(key);
    const isInContext =
      previous &&
      previous.timestamp > lastEditTimestamp &&
      // A client can log a read and a load for the same call.
      (previous.lines !== WHOLE_FILE || previous.timestamp < timestamp) &&
      (previous.lineCount ?? lineCount) === (lineCount ?? previous.lineCount) &&
      !compactions.get(key)?.some((time) => time > previous.timestamp && time <= timestamp);
    const knownLines = isInContext ? previous.lines : [];
    const knownLineCount = lineCount ?? (isInContext ? previous.lineCount : undefined);
    const isRepeated = (lines ?? [[1, knownLineCount ?? Infinity] as LineRange]).every(([first, last]) =>
      knownLines.some((range) => range[0] <= first && last <= range[1]),
    );
    if (isRepeated && isInContext) repeatedCount++;
    else
      contexts.set(key, {
        timestamp,
        lines: mergeRanges([...knownLines, ...(lines ?? [])]),
        lineCount: knownLineCount,
      });
  }
  return repeatedCount;
}
