import { findPrompt } from '../ingestion/prompt-lookup';
import {
  computeLiveActivity,
  listCollapsedDirectories,
  type ActivityDirectory,
  type ActivitySort,
  type LiveActivity,
} from '../insights/activity/live-activity';
import { computeNextReplayStep, type ReplayStep } from '../insights/activity/replay';
import {
  computeRecentSessions,
  computeTaskActivity,
  type SessionOverview,
  type TaskActivity,
} from '../insights/activity/task-activity';
import { findFirstTask, findLatestTask, type TaskRef } from '../insights/activity/task-order';
import { truncateText } from '../text/format';
import { listLiveViolations, type LiveViolation } from './directives';
import type { Engine } from './engine';

const MAX_SESSION_COUNT = 200;
const MAX_PREVIEW_LENGTH = 120;

export interface LiveOverview extends LiveActivity {
  /** Of running sessions, newest first. */
  violations: LiveViolation[];
}

export interface TaskOverview extends TaskActivity {
  canShowPrompt: boolean;
  /** Undefined unless the task is being replayed. */
  nextReplayStep: ReplayStep | undefined;
}

export async function getLiveActivity(engine: Engine, directory: string, sort: ActivitySort): Promise<LiveOverview> {
  const projectState = engine.openProject(directory);
  const snapshot = await projectState.getSnapshot();
  const { logs } = await projectState.syncEvents();
  // The main log precedes those of subagents, which may work on other branches.
  const getBranch = (session: string) =>
    logs.filter(({ origin }) => origin.session === session).sort((a, b) => a.startedAt - b.startedAt)[0]?.origin.branch;
  return { ...computeLiveActivity(snapshot, sort, getBranch), violations: await listLiveViolations(engine, directory) };
}

/** Lists the directories that `getLiveActivity` reports only as a count. */
export async function listInactiveDirectories(
  engine: Engine,
  directory: string,
  sort: ActivitySort,
): Promise<ActivityDirectory[]> {
  return listCollapsedDirectories(await engine.openProject(directory).getSnapshot(), sort);
}

export async function getLatestTask(engine: Engine, directory: string): Promise<TaskRef | undefined> {
  return findLatestTask((await engine.openProject(directory).getSnapshot()).usageSummary);
}

export async function getFirstTask(engine: Engine, directory: string, session: string): Promise<TaskRef | undefined> {
  return findFirstTask((await engine.openProject(directory).getSnapshot()).usageSummary, session);
}

/** With `maxEventCount`, returns one frame of a replay. */
export async function getTaskActivity(
  engine: Engine,
  directory: string,
  task: TaskRef,
  maxEventCount?: number,
): Promise<TaskOverview | undefined> {
  const snapshot = await engine.openProject(directory).getSnapshot();
  const activity = computeTaskActivity(snapshot, task, maxEventCount);
  if (!activity) return undefined;
  const arePromptsOff = snapshot.settings.prompts.mode === 'off';
  return {
    ...activity,
    hash: arePromptsOff ? undefined : activity.hash,
    canShowPrompt: activity.hasPrompt && !arePromptsOff,
    nextReplayStep: maxEventCount === undefined ? undefined : computeNextReplayStep(activity, maxEventCount),
  };
}

/**
 * Reads the prompt that started `task` from the client's log. Returns `undefined` if the log is deleted or the prompt
 * mode is `off`.
 */
export async function getPromptText(engine: Engine, directory: string, task: TaskRef): Promise<string | undefined> {
  const projectState = engine.openProject(directory);
  return projectState.settings.prompts.mode === 'off'
    ? undefined
    : findPrompt(task, (await projectState.syncEvents()).logs, projectState.project);
}

/** Returns the prompt of `task`, redacted and truncated. Returns `undefined` unless `TT_LOG_PROMPTS` is `truncate`. */
export async function getPromptPreview(engine: Engine, directory: string, task: TaskRef): Promise<string | undefined> {
  if (engine.openProject(directory).settings.prompts.mode !== 'truncate') return undefined;
  const { redactSecrets } = await import('../text/redact');
  const text = redactSecrets((await getPromptText(engine, directory, task)) ?? '');
  return truncateText(text.replace(/\s+/g, ' ').trim(), MAX_PREVIEW_LENGTH) || undefined;
}

export async function listRecentSessions(engine: Engine, directory: string): Promise<SessionOverview[]> {
  return computeRecentSessions((await engine.openProject(directory).getSnapshot()).usageSummary, MAX_SESSION_COUNT);
}
