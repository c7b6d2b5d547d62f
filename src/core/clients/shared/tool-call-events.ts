import type { Operation, TextChange } from '../../model/operation';
import { expandHome } from '../../config/app-paths';
import { getBaseName, getParentDirectory, resolvePath } from '../../fs/paths';
import { createReadEvent, type AgentEvent, type Step } from '../../model/events';
import type { FileTree } from '../../model/file-tree';
import { mergeRanges } from '../../model/line-ranges';
import type { ShellCall } from '../../shell/runtime/shell-call';
import { extractShellEvents } from '../../shell/shell-events';

/** The working directory, home directory, time and file tree of a tool call. */
export interface ToolCallContext {
  cwd: string;
  home: string;
  timestamp: number;
  fileTree: FileTree;
  /** Reports a call that could not be interpreted. */
  reportSkipped: (reason: string) => void;
  /** Collects the operations of the call, if they were requested. */
  operations?: Operation[];
}

export function resolveToolPath({ cwd, home }: Pick<ToolCallContext, 'cwd' | 'home'>, path: string): string {
  return resolvePath(cwd, expandHome(path, home));
}

/**
 * Returns the events of a shell command. A read of a SKILL.md also yields a `skill` event, because that is how an agent
 * without a skill tool uses a skill.
 */
export function extractCommandEvents(
  { cwd, home, timestamp, fileTree, reportSkipped, operations }: ToolCallContext,
  shellCall: Omit<ShellCall, 'cwd' | 'home' | 'timestamp'>,
): AgentEvent[] {
  const events = extractShellEvents({ cwd, home, timestamp, ...shellCall }, fileTree, reportSkipped, operations);
  const skillEvents = events.flatMap((event): AgentEvent[] =>
    event.kind === 'read' && event.path.endsWith('/SKILL.md')
      ? [{ kind: 'skill', name: getBaseName(getParentDirectory(event.path)) }]
      : [],
  );
  return skillEvents.length > 0 ? [...events, ...skillEvents] : events;
}

/** Records the commands of a call that was denied, or whose result is not logged. Such a call has no events. */
export function recordUnconfirmedCommand(
  callContext: ToolCallContext,
  command: Pick<ShellCall, 'command' | 'dialect'>,
  execution: 'possible' | 'denied',
): void {
  if (!callContext.operations) return;
  const operations: Operation[] = [];
  const silentContext = { ...callContext, operations, reportSkipped: () => {} };
  extractCommandEvents(silentContext, { ...command, output: undefined, exitCode: undefined });
  for (const operation of operations)
    if (operation.kind === 'command')
      callContext.operations.push({ ...operation, isCertain: () => false, isDenied: execution === 'denied' });
}

/** Returns the event of an edit by a tool, and records its operation. */
export function createEditEvent(callContext: ToolCallContext, loggedPath: string, change: TextChange): AgentEvent {
  const path = resolveToolPath(callContext, loggedPath);
  callContext.operations?.push({ kind: 'edit', path, addedText: change.addedText, replacedText: change.replacedText });
  return { kind: 'edit', path };
}

/** Removes the collected operations from `callContext`, and returns them as a field of a step. */
export const takeOperations = ({ operations }: ToolCallContext): Pick<Step, 'operations'> | undefined =>
  operations && { operations: operations.splice(0) };

/** Whether the event is valid only if the model received the call's output. */
export const requiresVisibleOutput = ({ kind }: AgentEvent): boolean => kind === 'read' || kind === 'skill';

/** Returns the deduplication key: events of one call that have equal keys count once. */
export function getEventKey(event: AgentEvent): string {
  if (event.kind === 'test') return `test ${event.passed}`;
  return `${event.kind} ${'path' in event ? event.path : 'name' in event ? event.name : ''}`;
}

/** Retains one event per kind and path, and merges the line ranges of reads of the same path. */
export function deduplicateEvents(events: AgentEvent[]): AgentEvent[] {
  if (events.length < 2) return events;
  const eventsByKey = new Map<string, AgentEvent>();
  for (const event of events) {
    const key = getEventKey(event);
    const existingEvent = eventsByKey.get(key);
    if (existingEvent?.kind === 'read' && event.kind === 'read') {
      const lines = existingEvent.lines && event.lines && mergeRanges([...existingEvent.lines, ...event.lines]);
      const bytes = (existingEvent.bytes ?? 0) + (event.bytes ?? 0) || undefined;
      const mergedEvent = createReadEvent(event.path, lines, existingEvent.lineCount ?? event.lineCount, bytes);
      const isUnconfirmed = existingEvent.isUnconfirmed && event.isUnconfirmed;
      eventsByKey.set(key, isUnconfirmed ? Object.assign(mergedEvent, { isUnconfirmed }) : mergedEvent);
    } else if (!existingEvent || 'forDocs' in event) eventsByKey.set(key, event);
  }
  return [...eventsByKey.values()];
}
