import type { EventKind } from '../model/events';
import type { LineRange } from '../model/line-ranges';

/**
 * An event that is included in usage statistics. Paths are project-relative and follow renames. The subject of a
 * `read`, `mention` or `load` is a doc, possibly a deleted one; of an `edit`, any file; of a `search`, a directory (''
 * for the root).
 */
export interface UsageEvent {
  kind: EventKind;
  at: number;
  session: string;
  client: string;
  /** The type of the subagent that caused the event; undefined for the main agent. */
  subagent: string | undefined;
  spawnedAt: number | undefined;
  /**
   * The path, the name of a skill or a started subagent, a prompt's hash (if stored), or `pass` or `fail` for a test.
   */
  subject: string;
  /** The line ranges that a read returned, if known. */
  lines: LineRange[] | undefined;
  /** The file's line count at the time of a read, if known. */
  lineCount: number | undefined;
  /** The size of the text that a read passed to the model, if known. */
  bytes?: number | undefined;
  /** Set on a read by a client that logs no results. */
  isUnconfirmed?: true | undefined;
}

/** Usage statistics of one doc at a given time. */
export interface DocUsage {
  reads: number;
  subagentReads: number;
  /** By client, the reads whose result was not logged. */
  unconfirmedReadsByClient: Record<string, number>;
  mentions: number;
  /** The number of times that a client was observed to load the doc automatically. */
  loads: number;
  heat: number;
  reads7d: number;
  reads30d: number;
  reads90d: number;
  readsByClient: Record<string, number>;
  lastRead: { at: number; client: string; subagent: string | undefined } | undefined;
}

/** What the reads of one doc passed to the model. */
export interface DocReadCost {
  /** The total size of the reads whose size was logged. */
  bytes: number;
  /** The other reads, as a multiple of the whole doc. */
  unmeasuredCopies: number;
  /** The reads of only lines that the same agent had received since the last edit of the doc and the last compaction. */
  repeatedReads: number;
}

/**
 * One prompt and the events that follow it, including those of subagents. The events before a session's first prompt
 * also form a task.
 */
export interface Task {
  session: string;
  client: string;
  /** The timestamp of the prompt. Together with `session`, it identifies the task. */
  at: number;
  hash: string | undefined;
  /** Oldest first, excluding the prompt event. */
  events: UsageEvent[];
}

export interface UsageTotals {
  reads: number;
  searches: number;
  skillUses: number;
  sessions: number;
}

/** A session with the timestamps of its oldest and newest events. */
export interface SessionSpan {
  id: string;
  client: string;
  first: number;
  last: number;
}

export interface RecentSession extends SessionSpan {
  /** The distinct docs that it or its subagents read, sorted by path. */
  docs: string[];
}

/** The part of a `UsageSummary` that a status needs. */
export interface UsageOverview {
  totals: UsageTotals;
  /** The timestamps of the oldest and the newest event; undefined if there are no events. */
  timeRange: { first: number; last: number } | undefined;
  /** The session that contains the newest event. */
  latestSession: string | undefined;
  searchCountsByDirectory: Map<string, number>;
  /**
   * Returns the usage of every doc that was read, mentioned or loaded, including deleted docs. `pathFilter` restricts
   * the result to those paths.
   */
  getDocUsage(now: number, pathFilter?: ReadonlySet<string>): Map<string, DocUsage>;
  /** Returns the cost of every doc that was read, or at least of those in `pathFilter`. */
  getReadCosts(pathFilter?: ReadonlySet<string>): Map<string, DocReadCost>;
  /** Returns `latestSession` and the sessions whose newest event is strictly between the bounds, oldest first. */
  listRecentSessions(since: number, until: number): RecentSession[];
}

/** An immutable summary of how agents used one project's docs. */
export interface UsageSummary extends UsageOverview {
  /**
   * Returns the paths with events added since the `previous` summary, or undefined if the change is not just appended
   * events.
   */
  getChangedPathsSince(previous: UsageSummary): Set<string> | undefined;
  /**
   * Yields the events that match `filter`, in no particular order. There may be millions, so do not collect them all in
   * memory.
   */
  iterateEvents(filter: { kinds?: EventKind[]; session?: string; subject?: string }): Iterable<UsageEvent>;
  /** Yields tasks lazily, one session at a time, oldest first within a session. */
  iterateTasks(session?: string): Iterable<Task>;
  /** Returns every session, oldest first. */
  listSessions(): SessionSpan[];
  /** Returns the read count of each Markdown file that is not a doc, by path. */
  getOutOfScopeReadCounts(): Map<string, number>;
}
