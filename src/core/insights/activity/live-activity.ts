import type { DocSet } from '../../docs/doc-set';
import { getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import type { UsageEvent, UsageSummary, UsageTotals } from '../../usage/usage-summary';
import { compareText, getOrAdd } from '../../util/collections';
import { computeCurrentSessions, type CurrentSession } from './current-sessions';

/** A directory counts as recent, and sorts first, for this duration after a read or search in it. */
const RECENT_WINDOW_MS = 8000;
const MAX_VISIBLE_DIRECTORY_COUNT = 10;
/** Applies to the `recent` sort, so that one large directory does not fill the view. */
const MAX_VISIBLE_DOC_COUNT = 6;

export type ActivitySort = 'recent' | 'hottest' | 'coldest' | 'name';

/** A doc-related event shown in the activity view. */
export type ActivityEvent = Pick<UsageEvent, 'kind' | 'at' | 'client' | 'subagent' | 'subject'>;

export interface ActivityDoc {
  path: string;
  heat: number;
  readCount: number;
  /** Timestamp of the latest read in any task; 0 if there is none. */
  lastReadAt: number;
  /** Whether the doc was read within `RECENT_WINDOW_MS`, or by the current event of a replay. */
  isRecent: boolean;
  /** Whether the doc is missing from disk. Only a past task lists deleted docs. */
  isDeleted: boolean;
}

/** A directory and its direct child docs. A search never counts as a read of those docs. */
export interface ActivityDirectory {
  /** Project-relative; '' for the root. */
  path: string;
  heat: number;
  searchCount: number;
  /** Sorted by heat in the `hottest` and `coldest` sorts, otherwise by path. */
  readDocs: ActivityDoc[];
  /** The least recently read docs of a large directory, which `readDocs` omits. Sorted by path. */
  collapsedDocs: ActivityDoc[];
  /** Docs that no task has read, excluding those that a client loads automatically. */
  unreadDocs: ActivityDoc[];
  /** Timestamp of the latest read or search; 0 if there is none. */
  lastActiveAt: number;
  isRecent: boolean;
}

export interface RunningSession extends CurrentSession {
  /** The git branch on which the session started, if its log records one. */
  branch: string | undefined;
}

export interface LiveActivity {
  totals: UsageTotals;
  /** The newest read, search or skill use of any session. */
  latestEvent: ActivityEvent | undefined;
  /** Sorted by start. */
  runningSessions: RunningSession[];
  directories: ActivityDirectory[];
  /** The directories that are collapsed into one row, and the number of docs in them. */
  collapsed: { directoryCount: number; docCount: number };
  /** Time until an `isRecent` flag expires or a session stops counting as running; undefined if neither can. */
  expiresInMs: number | undefined;
}

/** The part of a project snapshot that the activity view uses. */
export interface ActivityContext {
  usageSummary: UsageSummary;
  docSet: DocSet;
  now: number;
}

type DirectoryComparator = (a: ActivityDirectory, b: ActivityDirectory) => number;

const compareByPath: DirectoryComparator = (a, b) => compareText(a.path.toLowerCase(), b.path.toLowerCase());
const COMPARATORS: Record<ActivitySort, DirectoryComparator> = {
  recent: (a, b) => b.lastActiveAt - a.lastActiveAt || b.searchCount - a.searchCount || compareByPath(a, b),
  hottest: (a, b) => b.heat - a.heat || compareByPath(a, b),
  coldest: (a, b) => a.heat - b.heat || compareByPath(a, b),
  name: compareByPath,
};

export function computeLiveActivity(
  context: ActivityContext,
  sort: ActivitySort,
  getBranch: (session: string) => string | undefined,
): LiveActivity {
  const { usageSummary, now } = context;
  const { sessions, runningUntil } = computeCurrentSessions(usageSummary, now);
  const { visibleDirectories, collapsed } = partitionDirectories(buildLiveDirectories(context, sessions), sort);
  const recentTimestamps = visibleDirectories
    .filter((directory) => directory.isRecent)
    .map((directory) => directory.lastActiveAt);
  const expiresAt = Math.min(Math.min(...recentTimestamps) + RECENT_WINDOW_MS, runningUntil ?? Infinity);
  return {
    totals: usageSummary.totals,
    latestEvent: findLatestEvent(usageSummary),
    runningSessions:
      runningUntil === null ? [] : sessions.map((session) => ({ ...session, branch: getBranch(session.id) })),
    directories: visibleDirectories.map((directory) => arrangeDocs(directory, sort)),
    collapsed: {
      directoryCount: collapsed.length,
      docCount: collapsed.reduce((sum, { readDocs, unreadDocs }) => sum + readDocs.length + unreadDocs.length, 0),
    },
    expiresInMs: expiresAt === Infinity ? undefined : expiresAt - now,
  };
}

export function listCollapsedDirectories(context: ActivityContext, sort: ActivitySort): ActivityDirectory[] {
  const { sessions } = computeCurrentSessions(context.usageSummary, context.now);
  return partitionDirectories(buildLiveDirectories(context, sessions), sort).collapsed;
}

export function createActivityDirectory(path: string): ActivityDirectory {
  return {
    path,
    heat: 0,
    searchCount: 0,
    readDocs: [],
    collapsedDocs: [],
    unreadDocs: [],
    lastActiveAt: 0,
    isRecent: false,
  };
}

function arrangeDocs(directory: ActivityDirectory, sort: ActivitySort): ActivityDirectory {
  const { readDocs } = directory;
  if (sort === 'hottest') return { ...directory, readDocs: readDocs.toSorted((a, b) => b.heat - a.heat) };
  if (sort === 'coldest') return { ...directory, readDocs: readDocs.toSorted((a, b) => a.heat - b.heat) };
  // Collapsing a single doc would save no row.
  if (sort === 'name' || readDocs.length <= MAX_VISIBLE_DOC_COUNT + 1) return directory;
  const latestDocs = new Set(readDocs.toSorted((a, b) => b.lastReadAt - a.lastReadAt).slice(0, MAX_VISIBLE_DOC_COUNT));
  return {
    ...directory,
    readDocs: readDocs.filter((doc) => latestDocs.has(doc)),
    collapsedDocs: readDocs.filter((doc) => !latestDocs.has(doc)),
  };
}

function findLatestEvent(usageSummary: UsageSummary): ActivityEvent | undefined {
  let latestEvent: ActivityEvent | undefined;
  for (const { id, last } of usageSummary.listSessions().sort((a, b) => b.last - a.last)) {
    if (latestEvent && last < latestEvent.at) break;
    for (const event of usageSummary.iterateEvents({ session: id, kinds: ['read', 'search', 'skill'] })) {
      if (!latestEvent || event.at >= latestEvent.at) latestEvent = event;
    }
  }
  return latestEvent;
}

function buildLiveDirectories(
  { usageSummary, docSet, now }: ActivityContext,
  sessions: CurrentSession[],
): ActivityDirectory[] {
  // Uses the absolute difference, because a log may come from a machine whose clock is ahead.
  const isWithinRecentWindow = (timestamp: number) => Math.abs(now - timestamp) < RECENT_WINDOW_MS;
  const usage = usageSummary.getDocUsage(now);
  const directories = new Map<string, ActivityDirectory>();
  for (const { path, loading } of docSet.docs.values()) {
    const { heat = 0, reads = 0, lastRead } = usage.get(path) ?? {};
    if (reads === 0 && loading !== 'read') continue;
    const directory = getOrAdd(directories, getParentDirectory(path), createActivityDirectory);
    (reads > 0 ? directory.readDocs : directory.unreadDocs).push({
      path,
      heat,
      readCount: reads,
      lastReadAt: lastRead?.at ?? 0,
      isRecent: isWithinRecentWindow(lastRead?.at ?? 0),
      isDeleted: false,
    });
    directory.heat += heat;
    directory.lastActiveAt = Math.max(directory.lastActiveAt, lastRead?.at ?? 0);
  }

  // A searched directory may contain docs only in its subdirectories.
  const existingDirectories = new Set(
    [...directories.keys()].flatMap((path) => [path, ...listAncestorDirectories(path)]),
  );
  for (const [path, searchCount] of usageSummary.searchCountsByDirectory) {
    if (existingDirectories.has(path)) getOrAdd(directories, path, createActivityDirectory).searchCount = searchCount;
  }
  const searches = sessions.flatMap(({ id }) => [...usageSummary.iterateEvents({ session: id, kinds: ['search'] })]);
  for (const { subject, at: timestamp } of searches) {
    const directory = directories.get(subject);
    if (directory) directory.lastActiveAt = Math.max(directory.lastActiveAt, timestamp);
  }
  for (const directory of directories.values()) directory.isRecent = isWithinRecentWindow(directory.lastActiveAt);
  return [...directories.values()];
}

/** Splits `directories` into visible and collapsed ones. Only the `coldest` sort shows a directory without activity. */
function partitionDirectories(directories: ActivityDirectory[], sort: ActivitySort) {
  const candidates = directories.filter((directory) =>
    sort === 'coldest'
      ? directory.readDocs.length + directory.unreadDocs.length > 0
      : directory.readDocs.length + directory.searchCount > 0,
  );
  const visibleDirectories = candidates.sort(COMPARATORS[sort]).slice(0, MAX_VISIBLE_DIRECTORY_COUNT);
  // Directories without recent activity are sorted by path, so that rows are not reordered on every read.
  if (sort === 'recent')
    visibleDirectories.sort((a, b) => (a.isRecent || b.isRecent ? COMPARATORS.recent(a, b) : compareByPath(a, b)));
  return {
    visibleDirectories,
    collapsed: directories.filter((directory) => !visibleDirectories.includes(directory)).sort(COMPARATORS[sort]),
  };
}
