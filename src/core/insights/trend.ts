import type { TimelineNote } from '../storage/timeline-notes';
import type { Task, UsageSummary } from '../usage/usage-summary';
import { getOrAdd } from '../util/collections';
import { DAY_MS, formatIsoDate, formatIsoTime } from '../util/time';

const MAX_DAILY_SPAN_MS = 14 * DAY_MS;
const NOTE_WINDOW_DAYS = 14;
const MIN_SAMPLE_EVENT_COUNT = 10;

export interface TrendSample {
  reads: number;
  searches: number;
  /** Searches per read; null if there are no reads. */
  huntingRatio: number | null;
  /** Whether the sample has fewer than `MIN_SAMPLE_EVENT_COUNT` events. */
  small: boolean;
}

export interface TrendPeriod extends TrendSample {
  /** A UTC day, `2027-01-31`, or an ISO week, `2027-W04`. */
  period: string;
  /** The period's first day. */
  start: string;
  days: 1 | 7;
}

/** A note with the search-to-read ratio before and after it. The comparison does not establish causation. */
export interface ComparedNote {
  text: string;
  /** ISO timestamp. */
  at: string;
  before: TrendSample & { days: number };
  after: TrendSample & { days: number };
}

/** Collects the timestamps of doc reads and searches. */
export class TrendCollector {
  private readonly readTimestamps: number[] = [];
  private readonly searchTimestamps: number[] = [];

  constructor(private readonly timeRange: UsageSummary['timeRange']) {}

  add({ events }: Task): void {
    for (const { kind, at: timestamp } of events) {
      if (kind === 'read') this.readTimestamps.push(timestamp);
      else if (kind === 'search') this.searchTimestamps.push(timestamp);
    }
  }

  /** Returns the periods with at least one read or search, oldest first. */
  listPeriods(): TrendPeriod[] {
    const days = this.timeRange && this.timeRange.last - this.timeRange.first > MAX_DAILY_SPAN_MS ? 7 : 1;
    const countsByDay = new Map<number, { reads: number; searches: number }>();
    const createEmptyCounts = () => ({ reads: 0, searches: 0 });
    for (const kind of ['reads', 'searches'] as const) {
      for (const timestamp of kind === 'reads' ? this.readTimestamps : this.searchTimestamps)
        getOrAdd(countsByDay, getPeriodStartDay(timestamp, days), createEmptyCounts)[kind]++;
    }
    return [...countsByDay]
      .sort(([a], [b]) => a - b)
      .map(([day, { reads, searches }]) => {
        const start = formatIsoDate(day * DAY_MS);
        return { period: days === 7 ? formatIsoWeek(day) : start, start, days, ...createSample(reads, searches) };
      });
  }

  compareNotes(notes: TimelineNote[]): ComparedNote[] {
    if (notes.length === 0) return [];
    const readTimestamps = Float64Array.from(this.readTimestamps).sort();
    const searchTimestamps = Float64Array.from(this.searchTimestamps).sort();
    const sampleTimeRange = (startTimestamp: number, endTimestamp: number) =>
      createSample(
        countTimestampsBefore(readTimestamps, endTimestamp) - countTimestampsBefore(readTimestamps, startTimestamp),
        countTimestampsBefore(searchTimestamps, endTimestamp) - countTimestampsBefore(searchTimestamps, startTimestamp),
      );
    return notes.map(({ text, at: timestamp }) => ({
      text,
      at: formatIsoTime(timestamp),
      before: sampleExpandingWindow((durationMs) => sampleTimeRange(timestamp - durationMs, timestamp)),
      after: sampleExpandingWindow((durationMs) => sampleTimeRange(timestamp, timestamp + durationMs)),
    }));
  }
}

function createSample(readCount: number, searchCount: number): TrendSample {
  const huntingRatio = readCount > 0 ? searchCount / readCount : null;
  return {
    reads: readCount,
    searches: searchCount,
    huntingRatio,
    small: readCount + searchCount < MIN_SAMPLE_EVENT_COUNT,
  };
}

/**
 * Doubles the window until it has enough events, so that an inactive period next to a note does not prevent the
 * comparison.
 */
function sampleExpandingWindow(sampleWindow: (durationMs: number) => TrendSample): TrendSample & { days: number } {
  const unboundedSample = sampleWindow(Infinity);
  const requiredEventCount = Math.min(MIN_SAMPLE_EVENT_COUNT, unboundedSample.reads + unboundedSample.searches);
  for (let days = NOTE_WINDOW_DAYS; ; days *= 2) {
    const windowSample = sampleWindow(days * DAY_MS);
    if (windowSample.reads + windowSample.searches >= requiredEventCount) return { ...windowSample, days };
  }
}

function countTimestampsBefore(sortedTimestamps: Float64Array, timestamp: number): number {
  let [low, high] = [0, sortedTimestamps.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sortedTimestamps[middle]! < timestamp) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Day numbers count from 1970-01-01, a Thursday, which is three days after the start of its week. */
function getPeriodStartDay(timestamp: number, periodDays: number): number {
  return Math.floor((Math.floor(timestamp / DAY_MS) + 3) / periodDays) * periodDays - 3;
}

/** An ISO week belongs to the year of its Thursday. */
function formatIsoWeek(mondayDayNumber: number): string {
  const thursdayTimestamp = (mondayDayNumber + 3) * DAY_MS;
  const year = new Date(thursdayTimestamp).getUTCFullYear();
  const week = Math.floor((thursdayTimestamp - Date.UTC(year, 0, 1)) / (7 * DAY_MS)) + 1;
  return `${year}-W${String(week).padStart(2, '0')}`;
}
