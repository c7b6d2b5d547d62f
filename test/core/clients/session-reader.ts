import { getRelativePath, normalizePath } from '../../../src/core/fs/paths';
import { createDiskFileTree } from '../../../src/core/ingestion/disk-file-tree';
import type { AgentEvent, Message, Step } from '../../../src/core/model/events';
import { findProject } from '../../../src/core/projects/project';
import { ProjectPathResolver } from '../../../src/core/projects/project-path-resolver';
import type { Sandbox } from '../../support/sandbox';

/** Reads every log in `sandbox` with its adapter, and retains the original of each step and message, oldest first. */
export async function readAllSessions(sandbox: Sandbox, root: string) {
  const fileTree = createDiskFileTree(new ProjectPathResolver(findProject(root), [], []), root);
  const stepsById = new Map<string, Step>();
  const messagesById = new Map<string, Message>();
  const toolErrors: string[] = [];
  const skipped: string[] = [];
  const emit = (step: Step) =>
    void ((stepsById.get(step.id)?.copied ?? !stepsById.has(step.id)) && stepsById.set(step.id, step));
  for (const log of sandbox.createEngine().catalog.listLogs()) {
    const result = await log.adapter.readSession(log, {
      steps: { fileTree, home: normalizePath(sandbox.home), emit },
      onMessage: (message) => messagesById.set(message.id, message),
      onToolError: ({ output }) => toolErrors.push(output),
    });
    skipped.push(...result.skipped.map(({ reason }) => reason));
  }
  const steps = [...stepsById.values()].sort((a, b) => a.at - b.at);
  const toProjectEvent = (event: AgentEvent) =>
    'path' in event ? { ...event, path: getRelativePath(normalizePath(root), event.path) ?? event.path } : event;
  const events: any[] = steps.flatMap((step) => step.events.map((event) => ({ ...toProjectEvent(event), step })));
  return { events, messages: [...messagesById.values()].sort((a, b) => a.at - b.at), toolErrors, skipped };
}
