import type { Task, UsageEvent } from '../../usage/usage-summary';
import { compareText, getOrAdd, incrementCount } from '../../util/collections';
import { formatIsoTime } from '../../util/time';

const MAX_DIRECTORY_COUNT = 10;

interface SessionUsage {
  sessions: number;
  /** ISO timestamp of the latest use. */
  last: string;
}

export interface ToolUsageStats {
  /** The most searched directories; '' is the root. */
  hunting: (SessionUsage & { path: string; searches: number })[];
  skills: (SessionUsage & { name: string; uses: number })[];
  /** A log may contain a subagent's reads without its start event, so `runs` can be 0. */
  subagents: (SessionUsage & { name: string; runs: number; reads: number })[];
}

/** Counts searches by directory, and skill and subagent uses by name. Tasks must be added grouped by session. */
export class ToolUsageCollector {
  private readonly searches = new UsageCounter();
  private readonly skills = new UsageCounter();
  private readonly subagents = new UsageCounter();
  private readonly readCountBySubagent = new Map<string, number>();

  add({ events }: Task): void {
    for (const event of events) {
      if (event.kind === 'search') this.searches.add(event.subject, event);
      else if (event.kind === 'skill') this.skills.add(event.subject, event);
      else if (event.kind === 'subagent') this.subagents.add(event.subject, event);
      else if (event.kind === 'read' && event.subagent !== undefined) {
        this.subagents.add(event.subagent, event, 0);
        incrementCount(this.readCountBySubagent, event.subagent);
      }
    }
  }

  getResult(): ToolUsageStats {
    return {
      hunting: this.searches
        .listByCount()
        .slice(0, MAX_DIRECTORY_COUNT)
        .map(({ name, count, usage }) => ({ path: name, searches: count, ...usage })),
      skills: this.skills.listByCount().map(({ name, count, usage }) => ({ name, uses: count, ...usage })),
      subagents: this.subagents.listByCount().map(({ name, count, usage }) => ({
        name,
        runs: count,
        reads: this.readCountBySubagent.get(name) ?? 0,
        ...usage,
      })),
    };
  }
}

class UsageCounter {
  private readonly rows = new Map<
    string,
    { count: number; sessionCount: number; lastSession?: string; lastTimestamp: number }
  >();

  add(name: string, { session, at: timestamp }: UsageEvent, count = 1): void {
    const row = getOrAdd(this.rows, name, () => ({
      count: 0,
      sessionCount: 0,
      lastSession: undefined,
      lastTimestamp: timestamp,
    }));
    row.count += count;
    row.lastTimestamp = Math.max(row.lastTimestamp, timestamp);
    if (row.lastSession !== session) row.sessionCount++;
    row.lastSession = session;
  }

  listByCount(): { name: string; count: number; usage: SessionUsage }[] {
    return [...this.rows]
      .map(([name, { count, sessionCount, lastTimestamp }]) => ({
        name,
        count,
        usage: { sessions: sessionCount, last: formatIsoTime(lastTimestamp) },
      }))
      .sort((a, b) => b.count - a.count || compareText(a.name, b.name));
  }
}
