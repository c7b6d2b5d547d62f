import type { Message } from '../model/events';
import type { Project } from '../model/project';
import type { SessionLog } from './session-log';
import { findTriggerTreePrompt } from './trigger-tree/history-files';

/** Finds the prompt text of `task` in the session's log or, if the session has no log, in the trigger-tree history. */
export async function findPrompt(
  task: { session: string; at: number },
  logs: SessionLog[],
  project: Project,
): Promise<string | undefined> {
  const sessionLogs = logs.filter(({ origin }) => origin.session === task.session);
  if (sessionLogs.length === 0) return findTriggerTreePrompt(project.checkouts, task.session, task.at);
  let prompt: string | undefined;
  const isDone = () => prompt !== undefined;
  const onMessage = ({ role, at: timestamp, text }: Message) => {
    if (role === 'user' && timestamp === task.at) prompt ??= text;
  };
  for (const log of sessionLogs) if (!isDone()) await log.adapter.readSession(log, { onMessage, isDone });
  return prompt || undefined;
}
