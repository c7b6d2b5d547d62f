import { randomUUID } from 'node:crypto';
import type { AgentEvent, Step } from '../model/events';
import { hasPrecedence, toStepOccurrence, type StepOccurrence } from '../model/step-precedence';
import { compareReadings, type StoredStep } from '../storage/step-store';
import { StringInterner } from '../util/string-interner';
import { readEventColumns, writeEventColumns } from './event-columns';
import { computeStepKey, StepIndex } from './step-index';
import {
  createColumns,
  getRowKind,
  parseReadExtent,
  ROW_KIND_LIMIT,
  RowFlag,
  RowKind,
  type EventActor,
  type EventColumns,
  type EventTableData,
  type EventTableHeader,
  type EventTableRows,
} from './table-schema';

const createEmptyHeader = (): EventTableHeader => ({
  version: '',
  rowCount: 0,
  revision: 0,
  oldestTimestamp: Infinity,
  paths: [],
});

const createEmptyRows = (): EventTableRows => ({
  columns: createColumns(0),
  sessions: [],
  logCreationTimes: new Map(),
  actors: [],
  texts: [''],
});

const getActorKey = ({ client, subagent, spawnedAt }: EventActor) => `${client} ${subagent} ${spawnedAt}`;

/** Converts steps to rows, deduplicating by step id. */
export class EventTable {
  private loadedData: EventTableData | undefined;
  private sessions = new StringInterner();
  private texts = new StringInterner();
  private readonly paths: StringInterner;
  /** Parallel to `data.actors`. */
  private actorKeys: StringInterner | undefined;
  private lastSessionId = 0;
  private index: StepIndex | undefined;
  private hasOwnVersion = false;

  /** `loadRows` is called on the first use of `data`, which is `header` extended with its result. */
  constructor(
    readonly header = createEmptyHeader(),
    private readonly loadRows = createEmptyRows,
  ) {
    this.paths = new StringInterner(header.paths);
  }

  get data(): EventTableData {
    return this.loadedData ?? this.loadData();
  }

  private loadData(): EventTableData {
    const data = Object.assign(this.header, this.loadRows());
    this.sessions = new StringInterner(data.sessions);
    this.texts = new StringInterner(data.texts);
    return (this.loadedData = data);
  }

  /** Returns the data without unused capacity, for serialisation. */
  toTrimmedData(): EventTableData {
    const columns = Object.entries(this.data.columns).map(([name, column]) => [
      name,
      column.subarray(0, this.data.rowCount),
    ]);
    return { ...this.data, columns: Object.fromEntries(columns) as EventColumns };
  }

  /** Returns the current reading of the step `id` from a client's log. */
  findLogStep(id: string): StoredStep | undefined {
    const firstRow = this.findStepRow(computeStepKey(id));
    if (firstRow < 0) return undefined;
    const { columns, sessions, actors, logCreationTimes, rowCount } = this.data;
    const events: AgentEvent[] = [];
    for (
      let row = firstRow;
      row === firstRow || (row < rowCount && !(columns.flags[row]! & RowFlag.startsStep));
      row++
    ) {
      const event = readEventColumns(this.data, row);
      if (event) events.push(event);
    }
    return {
      id,
      at: columns.timestamp[firstRow]!,
      session: sessions[columns.session[firstRow]!]!,
      ...actors[columns.actor[firstRow]!]!,
      copied: columns.flags[firstRow]! & RowFlag.copied ? true : undefined,
      bornAt: logCreationTimes.get(columns.session[firstRow]!)!,
      parser: columns.parser[firstRow],
      revision: columns.revision[firstRow] || undefined,
      events,
    };
  }

  /**
   * Adds a `step` from a client's log, unless the table has a later reading of it, or has it from a log with higher
   * precedence. Returns whether it was added.
   */
  addLogStep(step: StoredStep): boolean {
    const previousSessionCount = this.data.sessions.length;
    const session = this.getSessionId(step);
    const key = computeStepKey(step.id);
    const existingRow = this.findStepRow(key);
    if (existingRow >= 0) {
      const isSuperseding =
        this.data.columns.session[existingRow] === session
          ? compareReadings(step, this.findLogStep(step.id)!) > 0
          : hasPrecedence(toStepOccurrence(step, step.bornAt), this.getOccurrence(existingRow));
      if (!isSuperseding) return false;
    }
    const { flags } = this.data.columns;
    for (let row = existingRow; row >= 0 && this.data.columns.key[row] === key; row++) flags[row]! |= RowFlag.replaced;
    const hadOnlyTriggerTreeEvents = session < previousSessionCount && !this.data.logCreationTimes.has(session);
    if (existingRow >= 0 || hadOnlyTriggerTreeEvents) this.data.revision++;
    if (!this.data.logCreationTimes.has(session)) this.data.logCreationTimes.set(session, step.bornAt);
    const firstRow = this.data.rowCount;
    this.appendStep(step, session, key, step.copied ? RowFlag.copied : 0);
    this.data.columns.parser[firstRow] = step.parser ?? 0;
    this.data.columns.revision[firstRow] = step.revision ?? 0;
    return true;
  }

  /**
   * Adds a trigger-tree event, unless one with the same session, call id, kind and path exists. A step with an empty id
   * is never a duplicate. Returns whether it was added.
   */
  addTriggerTreeStep(step: Step): boolean {
    const session = this.getSessionId(step);
    const [event] = step.events;
    const pathIndex = event && 'path' in event ? this.paths.intern(event.path) : 0;
    const scope = pathIndex * ROW_KIND_LIMIT + getRowKind(event);
    const key = step.id === '' ? 0 : computeStepKey(step.id, session + 1, scope);
    const isNew = key === 0 || this.findStepRow(key) < 0;
    if (isNew) this.appendStep(step, session, key, RowFlag.fromTriggerTree);
    return isNew;
  }

  /** Returns the sessions with a log step that has events and a `parser` below `getParserVersion(session)`. */
  findSessionsWithOlderParser(getParserVersion: (session: string) => number): Set<string> {
    const { columns, sessions, rowCount } = this.data;
    const versions = sessions.map(getParserVersion);
    const flagMask = RowFlag.startsStep | RowFlag.replaced | RowFlag.fromTriggerTree;
    const foundSessions = new Set<string>();
    for (let row = 0; row < rowCount; row++) {
      const isLogStep =
        (columns.flags[row]! & flagMask) === RowFlag.startsStep && columns.kind[row] !== RowKind.placeholder;
      const session = columns.session[row]!;
      if (isLogStep && columns.parser[row]! < versions[session]!) foundSessions.add(sessions[session]!);
    }
    return foundSessions;
  }

  /** Describes the step that starts at `row`. */
  private getOccurrence(row: number): StepOccurrence {
    const { columns, logCreationTimes, sessions, texts } = this.data;
    const isRead = columns.kind[row] === RowKind.read;
    const extent = isRead && texts[columns.detail[row]!];
    return {
      timestamp: columns.timestamp[row]!,
      session: sessions[columns.session[row]!]!,
      isCopy: (columns.flags[row]! & RowFlag.copied) !== 0,
      isReadResolved: isRead ? !!extent && parseReadExtent(extent).lineCount !== undefined : undefined,
      logCreatedAt: logCreationTimes.get(columns.session[row]!)!,
    };
  }

  private appendStep(step: Step, session: number, key: number, flags: number): void {
    const { data } = this;
    // Another process may append other rows to the same cached table.
    if (!this.hasOwnVersion) [data.version, this.hasOwnVersion] = [randomUUID(), true];
    const count = step.events.length || 1;
    this.ensureCapacity(count);
    const { columns, rowCount: firstRow } = data;
    const actor = this.getActorId(step);
    for (let row = firstRow; row < firstRow + count; row++) {
      const event = step.events[row - firstRow];
      columns.key[row] = key;
      columns.timestamp[row] = step.at;
      columns.session[row] = session;
      columns.actor[row] = actor;
      columns.kind[row] = getRowKind(event);
      columns.flags[row] = row === firstRow ? flags | RowFlag.startsStep : flags;
      if (event) writeEventColumns(columns, row, event, this.paths, this.texts);
    }
    data.rowCount += count;
    data.oldestTimestamp = Math.min(data.oldestTimestamp, step.at);
    if (key !== 0) this.index?.addRow(firstRow);
  }

  /** Consecutive steps usually have the same session, and comparing it is faster than hashing it. */
  private getSessionId({ session }: Step): number {
    if (session !== this.data.sessions[this.lastSessionId]) this.lastSessionId = this.sessions.intern(session);
    return this.lastSessionId;
  }

  private getActorId({ client, subagent, spawnedAt }: Step): number {
    const lastId = this.data.rowCount > 0 ? this.data.columns.actor[this.data.rowCount - 1]! : 0;
    const lastActor = this.data.actors[lastId];
    const isSame = lastActor?.client === client && lastActor.subagent === subagent && lastActor.spawnedAt === spawnedAt;
    if (isSame) return lastId;
    const actor = { client, subagent, spawnedAt };
    const id = (this.actorKeys ??= new StringInterner(this.data.actors.map(getActorKey))).intern(getActorKey(actor));
    this.data.actors[id] ??= actor;
    return id;
  }

  private ensureCapacity(additionalRowCount: number): void {
    const { data } = this;
    if (data.rowCount + additionalRowCount <= data.columns.key.length) return;
    // Over-allocates, because pages that are never written use no physical memory.
    const largerColumns = createColumns(4 * (data.rowCount + additionalRowCount) + 1024);
    for (const name of Object.keys(largerColumns) as (keyof EventColumns)[])
      largerColumns[name].set(data.columns[name]);
    data.columns = largerColumns;
    this.index = undefined;
  }

  /** Returns the first row of the step with `key`, or -1. */
  private findStepRow(key: number): number {
    this.ensureCapacity(1);
    if (!this.index) {
      const { key: keys, flags } = this.data.columns;
      this.index = new StepIndex(keys);
      for (let row = 0; row < this.data.rowCount; row++)
        if (flags[row]! & RowFlag.startsStep && keys[row]) this.index.addRow(row);
    }
    return this.index.findRow(key);
  }
}
