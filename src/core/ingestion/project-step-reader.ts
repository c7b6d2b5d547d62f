import type { ReadRequest } from '../clients/shared/session-storage';
import { isDocPath } from '../fs/paths';
import type { AgentEvent, Step } from '../model/events';
import type { FileTree } from '../model/file-tree';
import type { ProjectPathResolver } from '../projects/project-path-resolver';
import type { StoredStep } from '../storage/step-store';
import type { SessionLog } from './session-log';

const MAX_PENDING_STEP_COUNT = 100;

export interface ProjectReaderContext {
  pathResolver: ProjectPathResolver;
  files: FileTree;
  home: string;
  shouldStorePromptHashes: boolean;
  storeStep: (step: StoredStep) => void;
  /** Called after each step of the log, whether or not it was passed to `storeStep`. */
  onStepEnd?: () => void;
  /** Receives each step of the log unchanged, with its operations. */
  observeStep?: (step: Step) => void;
}

/**
 * Steps buffered since the last prompt, for a session whose `cwd` is not in the project.
 * `null` once a step of the task has a path in the project.
 */
type PendingSteps = StoredStep[] | null;

/**
 * Creates a request for the steps of `log` for one project: paths become project-relative, and events outside the project are dropped.
 * If `hasForks` is true, another log may contain copies of the steps, so steps with no event in this project are also
 * stored, for deduplication.
 */
export function createProjectStepRequest(
  log: Pick<SessionLog, 'origin' | 'createdAt'>,
  hasForks: boolean,
  context: ProjectReaderContext,
): ReadRequest {
  const { pathResolver, files, home, storeStep } = context;
  const startedInProject = pathResolver.getRelation(log.origin.cwd) === 'inside';
  const { since = -Infinity, until = Infinity } = pathResolver.resolvePath(log.origin.cwd)?.root ?? {};

  // The project in which the session started may not permit prompt hashes.
  const eventContext = pathResolver.getRelation(log.origin.cwd)
    ? context
    : { ...context, shouldStorePromptHashes: false };
  let pendingSteps: PendingSteps = [];
  const emitStep = (loggedStep: Step) => {
    const { id, at: timestamp, session, client, subagent, spawnedAt, copied } = loggedStep;
    const events = loggedStep.events
      .map((event) => toProjectEvent(event, timestamp, eventContext))
      .filter((event) => event !== undefined);
    const step = { id, at: timestamp, session, client, subagent, spawnedAt, copied, bornAt: log.createdAt, events };
    if (startedInProject && step.at > since && step.at <= until) return storeStep(step);

    if (events.some(({ kind }) => kind === 'prompt')) pendingSteps = [];
    if (events.some((event) => 'path' in event)) {
      pendingSteps?.forEach(storeStep);
      pendingSteps = null;
    }
    if (pendingSteps === null || (hasForks && events.length === 0)) storeStep(step);
    else if (events.length > 0 && pendingSteps.length < MAX_PENDING_STEP_COUNT) pendingSteps = [...pendingSteps, step];
  };
  const emit = (loggedStep: Step) => {
    emitStep(loggedStep);
    context.observeStep?.(loggedStep);
    context.onStepEnd?.();
  };
  return {
    steps: { fileTree: files, home, emit, includesOperations: context.observeStep !== undefined },
    callerState: { save: () => pendingSteps, restore: (state) => void (pendingSteps = state as PendingSteps) },
  };
}

function toProjectEvent(event: AgentEvent, timestamp: number, context: ProjectReaderContext): AgentEvent | undefined {
  if (event.kind === 'prompt' && !context.shouldStorePromptHashes) return { kind: 'prompt' };
  if (!('path' in event)) return event;
  const resolvedPath = context.pathResolver.resolvePath(event.path);
  if (!resolvedPath && event.kind === 'read' && isDocPath(event.path)) context.pathResolver.addExternalPath(event.path);
  const { since = -Infinity, until = Infinity } = resolvedPath?.root ?? {};
  return resolvedPath && timestamp > since && timestamp <= until ? { ...event, path: resolvedPath.path } : undefined;
}
