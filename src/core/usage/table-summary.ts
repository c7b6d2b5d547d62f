import { isDocPath } from '../fs/paths';
import type { EventKind } from '../model/events';
import { compareText, memoize } from '../util/collections';
import { isAppendOnlyExtension, NOT_COUNTED, selectPathRows, type ClassifiedRows } from './classified-rows';
import { computeDocUsage, getDayStart, sumDocUsage, type DailyDocSums } from './doc-usage';
import { computeReadCosts } from './read-costs';
import { aggregateRows, type RowAggregates } from './row-aggregates';
import { decodePromptHash, getKindBit, hasPath, parseReadExtent, RowFlag, RowKind } from './table-schema';
import { splitIntoTasks } from './tasks';
import type {
  DocReadCost,
  DocUsage,
  RecentSession,
  SessionSpan,
  Task,
  UsageEvent,
  UsageSummary,
  UsageTotals,
} from './usage-summary';

const ALL_KINDS_MASK = ~0;

type EventFilter = Parameters<UsageSummary['iterateEvents']>[0];

/** Implements `UsageSummary` over the classified rows of the event table. */
export class TableUsageSummary implements UsageSummary {
  readonly totals: UsageTotals;
  readonly timeRange: UsageSummary['timeRange'];
  readonly latestSession: string | undefined;
  readonly searchCountsByDirectory = new Map<string, number>();
  private readonly aggregates: RowAggregates;
  private cachedUsage: { now: number; usage: Map<string, DocUsage> } | undefined;
  private sessionSpans: SessionSpan[] | undefined;
  /** Until they are requested, these two may describe only the rows of an earlier summary. */
  private docSums: DailyDocSums | undefined;
  private readCosts: { rowCount: number; costs: Map<string, DocReadCost> } | undefined;

  constructor(
    readonly classifiedRows: ClassifiedRows,
    previous?: TableUsageSummary,
  ) {
    const base = previous && isAppendOnlyExtension(classifiedRows, previous.classifiedRows) ? previous : undefined;
    this.aggregates = aggregateRows(classifiedRows, base?.aggregates);
    this.docSums = base?.docSums;
    this.readCosts = base?.readCosts;
    const { countsByKind, searchCounts, sessionCount, oldestTimestamp, newestTimestamp, newestRow } = this.aggregates;
    searchCounts.forEach(
      (count, id) => count > 0 && this.searchCountsByDirectory.set(classifiedRows.subjects.strings[id]!, count),
    );
    this.totals = {
      reads: countsByKind[RowKind.read]!,
      searches: countsByKind[RowKind.search]!,
      skillUses: countsByKind[RowKind.skill]!,
      sessions: sessionCount,
    };
    this.timeRange = sessionCount > 0 ? { first: oldestTimestamp, last: newestTimestamp } : undefined;
    this.latestSession =
      sessionCount > 0 ? classifiedRows.sessions[classifiedRows.columns.session[newestRow]!] : undefined;
  }

  getChangedPathsSince(previous: UsageSummary): Set<string> | undefined {
    if (
      !(previous instanceof TableUsageSummary) ||
      !isAppendOnlyExtension(this.classifiedRows, previous.classifiedRows)
    )
      return undefined;
    return this.listChangedPaths(previous.classifiedRows.rowCount);
  }

  private listChangedPaths(startRow: number): Set<string> {
    const { rowCount, subjectIds, subjects, columns } = this.classifiedRows;
    const changedPaths = new Set<string>();
    for (let row = startRow; row < rowCount; row++) {
      if (subjectIds[row] !== NOT_COUNTED && hasPath(columns.kind[row]!))
        changedPaths.add(subjects.strings[subjectIds[row]!]!);
    }
    return changedPaths;
  }

  getDocSums(dayStart: number): DailyDocSums {
    if (this.docSums?.dayStart !== dayStart || this.docSums.rowCount !== this.classifiedRows.rowCount)
      this.docSums = sumDocUsage(this.classifiedRows, dayStart, this.docSums);
    return this.docSums;
  }

  getDocUsage(now: number, pathFilter?: ReadonlySet<string>): Map<string, DocUsage> {
    const sums = this.getDocSums(getDayStart(now));
    if (pathFilter) return computeDocUsage(sums, now, pathFilter);
    if (this.cachedUsage?.now !== now) this.cachedUsage = { now, usage: computeDocUsage(sums, now) };
    return this.cachedUsage.usage;
  }

  getReadCosts(pathFilter?: ReadonlySet<string>): Map<string, DocReadCost> {
    const { classifiedRows, readCosts: previous } = this;
    const { rowCount, columns } = classifiedRows;
    if (previous?.rowCount === rowCount) return previous.costs;
    if (pathFilter) return computeReadCosts(classifiedRows, pathFilter);
    // A compaction can affect the reads of any doc.
    const canExtend = previous && !columns.kind.subarray(previous.rowCount, rowCount).includes(RowKind.compaction);
    const costs = canExtend
      ? new Map([...previous.costs, ...computeReadCosts(classifiedRows, this.listChangedPaths(previous.rowCount))])
      : computeReadCosts(classifiedRows);
    this.readCosts = { rowCount, costs };
    return costs;
  }

  listSessions(): SessionSpan[] {
    return [...(this.sessionSpans ??= this.listSessionIds().map((id) => this.getSessionSpan(id)))];
  }

  listRecentSessions(since: number, until: number): RecentSession[] {
    const { sessions, subjects, subjectIds } = this.classifiedRows;
    const { lastTimestamps } = this.aggregates;
    const isRecent = (id: number) =>
      (lastTimestamps[id]! > since && lastTimestamps[id]! < until) || sessions[id] === this.latestSession;
    return this.listSessionIds(isRecent).map((id) => {
      const readRows = this.selectRows({ session: sessions[id], kinds: ['read'] });
      const docs = new Set(Array.from(readRows, (row) => subjects.strings[subjectIds[row]!]!));
      return { ...this.getSessionSpan(id), docs: [...docs].sort() };
    });
  }

  private getSessionSpan(id: number): SessionSpan {
    const { sessions, actors, columns } = this.classifiedRows;
    const { firstTimestamps, lastTimestamps, firstRows } = this.aggregates;
    return {
      id: sessions[id]!,
      client: actors[columns.actor[firstRows[id]!]!]!.client,
      first: firstTimestamps[id]!,
      last: lastTimestamps[id]!,
    };
  }

  getOutOfScopeReadCounts(): Map<string, number> {
    const { paths, outOfScopeReadCounts } = this.classifiedRows;
    return new Map(
      paths.flatMap((path, id) =>
        outOfScopeReadCounts[id] && isDocPath(path) ? [[path, outOfScopeReadCounts[id]]] : [],
      ),
    );
  }

  *iterateEvents(filter: EventFilter): Generator<UsageEvent> {
    for (const row of this.selectRows(filter)) yield this.getEvent(row);
  }

  *iterateTasks(session?: string): Generator<Task> {
    const rowsBySession: number[][] = [];
    for (const row of this.selectRows({ session }))
      (rowsBySession[this.classifiedRows.columns.session[row]!] ??= []).push(row);
    for (const id of session === undefined
      ? this.listSessionIds()
      : [this.classifiedRows.sessions.lastIndexOf(session)]) {
      yield* splitIntoTasks((rowsBySession[id] ?? []).map((row) => this.getEvent(row)));
    }
  }

  /** Returns the ids of the sessions that have a counted event, oldest first. */
  private listSessionIds(predicate: (id: number) => boolean = () => true): number[] {
    const { firstTimestamps } = this.aggregates;
    const { sessions } = this.classifiedRows;
    const ids = [...firstTimestamps.keys()].filter((id) => firstTimestamps[id] !== Infinity && predicate(id));
    return ids.sort((a, b) => firstTimestamps[a]! - firstTimestamps[b]! || compareText(sessions[a]!, sessions[b]!));
  }

  private selectRows({ kinds, session, subject }: EventFilter): Uint32Array {
    const { rowCount, subjectIds, sessions, columns } = this.classifiedRows;
    const kindMask = kinds ? kinds.reduce((mask, kind) => mask | getKindBit(RowKind[kind]), 0) : ALL_KINDS_MASK;
    if (subject !== undefined && session === undefined && kinds?.every((kind) => hasPath(RowKind[kind]))) {
      const subjectRows = selectPathRows(this.classifiedRows, new Set([subject]));
      return subjectRows.filter((row) => kindMask & getKindBit(columns.kind[row]!));
    }
    const id = session === undefined ? undefined : sessions.lastIndexOf(session);
    const startRow = id === undefined ? 0 : (this.aggregates.firstRows[id] ?? rowCount);
    const endRow = id === undefined ? rowCount : (this.aggregates.lastRows[id] ?? startRow - 1) + 1;
    const { kind: kindColumn, session: sessionColumn } = columns;
    const matchingRows = new Uint32Array(endRow - startRow);
    let count = 0;
    for (let row = startRow; row < endRow; row++) {
      if (id !== undefined && sessionColumn[row] !== id) continue;
      if (!(kindMask & getKindBit(kindColumn[row]!)) || subjectIds[row] === NOT_COUNTED) continue;
      if (subject === undefined || this.getSubject(row) === subject) matchingRows[count++] = row;
    }
    return matchingRows.subarray(0, count);
  }

  private getSubject(row: number): string {
    const { columns, subjectIds, subjects, texts } = this.classifiedRows;
    if (columns.kind[row] === RowKind.prompt) return decodePromptHash(columns.detail[row]!);
    return (hasPath(columns.kind[row]!) ? subjects.strings : texts)[subjectIds[row]!]!;
  }

  private readonly getExtent = memoize((id: number) => parseReadExtent(this.classifiedRows.texts[id]!));

  private getEvent(row: number): UsageEvent {
    const { columns, actors, sessions } = this.classifiedRows;
    const { client, subagent, spawnedAt } = actors[columns.actor[row]!]!;
    const extent =
      columns.kind[row] === RowKind.read && columns.detail[row] ? this.getExtent(columns.detail[row]) : undefined;
    return {
      kind: RowKind[columns.kind[row]!] as EventKind,
      at: columns.timestamp[row]!,
      session: sessions[columns.session[row]!]!,
      client,
      subagent,
      spawnedAt,
      subject: this.getSubject(row),
      lines: extent?.lines,
      lineCount: extent?.lineCount,
      bytes: columns.bytes[row] || undefined,
      isUnconfirmed: columns.flags[row]! & RowFlag.unconfirmed ? true : undefined,
    };
  }
}
