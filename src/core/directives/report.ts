import type { Directive, DirectiveSource, Verdict, ViolationCause } from '../model/directive';
import { compareText, getOrAdd } from '../util/collections';
import type { SkippedInput } from '../util/errors';
import { DAY_MS, formatIsoDate } from '../util/time';
import { describeDirective } from './description';
import type { SessionResult, StoredVerdict } from './evaluation/session-result';
import type { UnknownReason } from './evaluation/verdicts';

/** A session without a step for this long has ended. */
const SESSION_IDLE_MS = 30 * 60_000;
/** A directive that applied to none of this many sessions is a candidate for scoping. */
const MIN_SCOPING_SESSION_COUNT = 20;

/** Numbers of sessions. */
export interface VerdictCounts {
  followedCount: number;
  violatedCount: number;
  unknownCount: number;
}

/** The first violation of a directive in one session. */
export interface Violation {
  session: string;
  client: string;
  timestamp: number;
  /** The id of the offending step. */
  step: string;
  cause: ViolationCause;
  /** Whether the session is still running. */
  isRunning: boolean;
}

/** A directive with its verdicts. All counts except `baseline` are of the sessions that started since `writtenAt`. */
export type DirectiveResult = Directive &
  VerdictCounts & {
    /** Empty for a type that has none. */
    commands: string[];
    globs: string[];
    /** How the line was understood, in one sentence. Commands, paths and patterns are in backticks. */
    description: string;
    /** When the source line was written. Undefined without a source. */
    writtenAt: number | undefined;
    /** The number of evaluated sessions, including those to which it did not apply. */
    sessionCount: number;
    /** The verdicts that the sessions before `writtenAt` would have had. */
    baseline: VerdictCounts;
    unknownReasons: Partial<Record<UnknownReason, number>>;
    clients: (VerdictCounts & { client: string })[];
    /** Oldest first. `week` is the UTC date of a Monday. Weeks without a verdict are omitted. */
    weeks: (VerdictCounts & { week: string })[];
    /** Newest first. */
    violations: Violation[];
    /** The estimated size of the source lines. */
    tokenCount: number;
    /** It is loaded in every session, but applied to none of many. */
    isScopingCandidate: boolean;
  };

export interface DirectiveReport {
  directives: DirectiveResult[];
  /** The instructions that could not be checked. */
  uncheckedLines: DirectiveSource[];
  /** The sessions that were evaluated. */
  sessionIds: string[];
  skipped: SkippedInput[];
}

/** What is known about a directive apart from its verdicts. `key` is its entry in `DirectiveSet.keys`. */
export interface DirectiveFacts extends Pick<DirectiveResult, 'writtenAt' | 'tokenCount'> {
  key: string;
  isLoadedAtLaunch: boolean;
}

const createCounts = (): VerdictCounts => ({ followedCount: 0, violatedCount: 0, unknownCount: 0 });

function formatWeek(timestamp: number): string {
  return formatIsoDate(timestamp - ((new Date(timestamp).getUTCDay() + 6) % 7) * DAY_MS);
}

export function summarizeDirective(
  directive: Directive,
  { key, writtenAt, tokenCount, isLoadedAtLaunch }: DirectiveFacts,
  sessions: SessionResult[],
  now: number,
): DirectiveResult {
  const [counts, baseline] = [createCounts(), createCounts()];
  const countsByClient = new Map<string, VerdictCounts>();
  const countsByWeek = new Map<string, VerdictCounts>();
  const unknownReasons: DirectiveResult['unknownReasons'] = {};
  const violations: Violation[] = [];
  let sessionCount = 0;
  for (const { id, client, startedAt, lastStepAt, verdicts } of sessions) {
    const isRunning = now - lastStepAt < SESSION_IDLE_MS;
    let stored: StoredVerdict | undefined = verdicts[key];
    if (typeof stored === 'object' && stored.awaitsEnd && isRunning) stored = 'running';
    const isBaseline = startedAt < (writtenAt ?? 0);
    if (stored !== undefined && !isBaseline) sessionCount++;
    if (!stored) continue;
    const verdict: Verdict = typeof stored === 'object' ? 'violated' : stored === 'followed' ? stored : 'unknown';
    const tallies = isBaseline
      ? [baseline]
      : [
          counts,
          getOrAdd(countsByClient, client, createCounts),
          getOrAdd(countsByWeek, formatWeek(startedAt), createCounts),
        ];
    for (const tally of tallies) tally[`${verdict}Count`]++;
    if (isBaseline || stored === 'followed') continue;
    if (typeof stored === 'string') unknownReasons[stored] = (unknownReasons[stored] ?? 0) + 1;
    else
      violations.push({ session: id, client, timestamp: stored.at, step: stored.step, cause: stored.cause, isRunning });
  }
  const sortEntries = (map: Map<string, VerdictCounts>) => [...map].sort(([a], [b]) => compareText(a, b));
  return {
    commands: [],
    globs: [],
    ...directive,
    description: describeDirective(directive),
    ...counts,
    writtenAt,
    sessionCount,
    baseline,
    unknownReasons,
    clients: sortEntries(countsByClient).map(([client, clientCounts]) => ({ client, ...clientCounts })),
    weeks: sortEntries(countsByWeek).map(([week, weekCounts]) => ({ week, ...weekCounts })),
    violations: violations.sort((a, b) => b.timestamp - a.timestamp || compareText(a.session, b.session)),
    tokenCount,
    isScopingCandidate: isLoadedAtLaunch && countsByClient.size === 0 && sessionCount >= MIN_SCOPING_SESSION_COUNT,
  };
}

/** Returns the share of the decided sessions that followed; undefined if there is none. */
export function computeFollowRate({ followedCount, violatedCount }: VerdictCounts): number | undefined {
  return followedCount + violatedCount > 0 ? followedCount / (followedCount + violatedCount) : undefined;
}

export const listDirectivesBelowRate = ({ directives }: DirectiveReport, minRate: number): DirectiveResult[] =>
  directives.filter((directive) => (computeFollowRate(directive) ?? 1) < minRate);
