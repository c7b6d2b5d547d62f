import { getParentDirectory } from '../../fs/paths';
import type { EventKind } from '../../model/events';
import type { Task, UsageSummary } from '../../usage/usage-summary';
import { compareText, getOrAdd } from '../../util/collections';
import {
  createActivityDirectory,
  type ActivityContext,
  type ActivityDirectory,
  type ActivityEvent,
} from './live-activity';
import { findAdjacentTask, toTaskRef, type TaskRef } from './task-order';

const VISIBLE_EVENT_KINDS: EventKind[] = ['read', 'search', 'skill', 'subagent', 'mention'];

export interface TaskActivity extends Omit<Task, 'events'> {
  /** False for the events that precede a session's first prompt. */
  hasPrompt: boolean;
  /** 1-based position among the tasks of its session. */
  taskNumber: number;
  sessionTaskCount: number;
  /** Undefined at either end of the timeline; navigation does not wrap around. */
  previous: TaskRef | undefined;
  next: TaskRef | undefined;
  /** The task with which a replay of the session continues. */
  nextInSession: TaskRef | undefined;
  /** Number of reads, searches and invocations. Each replay frame adds one. */
  eventCount: number;
  /** Sorted by path. Counts include only this task's events. */
  directories: ActivityDirectory[];
  /** The task's skill, subagent and mention events, grouped by kind and subject. */
  invocations: (ActivityEvent & { count: number })[];
}

export interface SessionOverview {
  id: string;
  client: string;
  /** Timestamp of the session's first event. */
  startedAt: number;
  promptCount: number;
  docCount: number;
}

/**
 * Returns the activity of the task `ref`, limited to its first `maxEventCount` events if given. Returns undefined if
 * the task no longer exists.
 */
export function computeTaskActivity(
  context: ActivityContext,
  ref: TaskRef,
  maxEventCount?: number,
): TaskActivity | undefined {
  const { usageSummary } = context;
  const tasks = listMergedTasks(usageSummary, ref.session);
  const index = tasks.findIndex((task) => task.at === ref.at);
  const task = tasks[index];
  if (!task) return undefined;
  const nextInSession = tasks[index + 1];
  const events = listVisibleEvents(task);
  const visibleEvents = events.slice(0, maxEventCount);
  const invocations = visibleEvents.filter(({ kind }) => kind !== 'read' && kind !== 'search');
  return {
    ...toTaskRef(task),
    client: task.client,
    hash: task.hash,
    hasPrompt: [...usageSummary.iterateEvents({ session: ref.session, kinds: ['prompt'] })].some(
      ({ at: timestamp }) => timestamp === task.at,
    ),
    taskNumber: index + 1,
    sessionTaskCount: tasks.length,
    previous: findAdjacentTask(usageSummary, ref, -1),
    next: findAdjacentTask(usageSummary, ref, 1),
    nextInSession: nextInSession && toTaskRef(nextInSession),
    eventCount: events.length,
    directories: buildTaskDirectories(
      context,
      visibleEvents,
      maxEventCount === undefined ? undefined : visibleEvents.at(-1),
    ),
    invocations: [...Map.groupBy(invocations, (event) => `${event.kind} ${event.subject}`).values()].flatMap((group) =>
      group.slice(0, 1).map((event) => ({ ...event, count: group.length })),
    ),
  };
}

/** Returns up to `limit` recent sessions, newest first, excluding those with neither a prompt nor a read. */
export function computeRecentSessions(usageSummary: UsageSummary, limit: number): SessionOverview[] {
  const recentSessions = usageSummary.listSessions().slice(-limit).reverse();
  const countsBySession = new Map(
    recentSessions.map(({ id }) => [id, { promptCount: 0, docPaths: new Set<string>() }]),
  );
  for (const { kind, session, subject } of usageSummary.iterateEvents({ kinds: ['prompt', 'read'] })) {
    const counts = countsBySession.get(session);
    if (kind === 'read') counts?.docPaths.add(subject);
    else if (counts) counts.promptCount++;
  }
  return recentSessions
    .map(({ id, client, first: startedAt }) => ({
      id,
      client,
      startedAt,
      promptCount: countsBySession.get(id)?.promptCount ?? 0,
      docCount: countsBySession.get(id)?.docPaths.size ?? 0,
    }))
    .filter(({ promptCount, docCount }) => promptCount + docCount > 0);
}

const listVisibleEvents = (task: Task): ActivityEvent[] =>
  task.events.filter((event) => VISIBLE_EVENT_KINDS.includes(event.kind));

/**
 * Merges tasks with the same timestamp. trigger-tree histories have one-second resolution, so timestamps can collide.
 */
function listMergedTasks(usageSummary: UsageSummary, session: string): Task[] {
  return [...Map.groupBy(usageSummary.iterateTasks(session), (task) => task.at).values()].flatMap((group) =>
    group.slice(-1).map((lastTask) => ({ ...lastTask, events: group.flatMap((task) => task.events) })),
  );
}

function buildTaskDirectories(
  { usageSummary, docSet, now }: ActivityContext,
  events: ActivityEvent[],
  currentEvent: ActivityEvent | undefined,
): ActivityDirectory[] {
  const usage = usageSummary.getDocUsage(now);
  const directories = new Map<string, ActivityDirectory>();
  for (const event of events.filter(({ kind }) => kind === 'read' || kind === 'search')) {
    const directory = getOrAdd(
      directories,
      event.kind === 'read' ? getParentDirectory(event.subject) : event.subject,
      createActivityDirectory,
    );
    directory.lastActiveAt = event.at;
    directory.isRecent = event === currentEvent;
    if (event.kind === 'search') directory.searchCount++;
  }

  const readEvents = events.filter(({ kind }) => kind === 'read');
  const readsByPath = Map.groupBy(readEvents, (event) => event.subject);
  const createActivityDoc = (path: string) => ({
    path,
    heat: usage.get(path)?.heat ?? 0,
    readCount: readsByPath.get(path)?.length ?? 0,
    lastReadAt: usage.get(path)?.lastRead?.at ?? 0,
    isRecent: currentEvent?.kind === 'read' && currentEvent.subject === path,
    isDeleted: !docSet.docs.has(path),
  });
  for (const path of [...readsByPath.keys()].sort())
    directories.get(getParentDirectory(path))?.readDocs.push(createActivityDoc(path));
  for (const { path, loading } of docSet.docs.values()) {
    const directory = directories.get(getParentDirectory(path));
    if (!directory) continue;
    directory.heat += usage.get(path)?.heat ?? 0;
    if (loading === 'read' && !usage.get(path)?.reads) directory.unreadDocs.push(createActivityDoc(path));
  }
  return [...directories.values()].sort((a, b) => compareText(a.path, b.path));
}
