import { isMarkdownPattern } from '../../fs/paths';
import { createReadEvent, type AgentEvent } from '../../model/events';
import type { LineRange } from '../../model/line-ranges';
import { getClientDisplayName } from '../definitions';
import type { ActionOrigin, AgentAction, CommandAction, ReadAction, SearchAction } from './agent-action';
import { describeUnknownName, formatClientVersion, reportUncountedDocText } from './format-drift';
import { extractMcpFileEvents, findFileToolName } from './mcp-filesystem';
import { asShortName, DEFAULT_SUBAGENT_TYPE } from './message-content';
import { hashPrompt } from './prompt-hash';
import type { ReadRequest } from './session-storage';
import {
  createEditEvent,
  recordUnconfirmedCommand,
  takeOperations,
  deduplicateEvents,
  extractCommandEvents,
  resolveToolPath,
  type ToolCallContext,
} from './tool-call-events';

/**
 * Converts the actions that a parser finds to the steps, messages and tool errors that `request` asks for. It imports
 * the shell interpreter, so only a parser may import it.
 */
export class StepBuilder {
  constructor(
    private readonly request: ReadRequest,
    private readonly reportSkipped: (reason: string) => void,
  ) {}

  /**
   * Emits one step with the events of `actions`, which belong to one tool call or message. A tool call is a step even
   * without events; a reply is not.
   */
  add(origin: ActionOrigin, actions: AgentAction[]): void {
    const { steps, onMessage, onToolError } = this.request;
    if (onMessage ?? onToolError) for (const action of actions) this.emitText(origin, action);
    if (!steps || actions[0]?.kind === 'reply') return;

    const { id, at, session, client, cwd, subagent, spawnedAt, copied } = origin;
    const callContext: ToolCallContext = {
      cwd,
      timestamp: at,
      home: steps.home,
      fileTree: steps.fileTree,
      reportSkipped: this.reportSkipped,
      operations: steps.includesOperations ? [] : undefined,
    };
    const events: AgentEvent[] = [];
    for (const action of actions)
      if (action.kind !== 'prompt' || !subagent) events.push(...extractEvents(callContext, action));
    for (const action of actions) reportDrift(callContext, origin, action, events);
    steps.emit({
      id,
      at,
      session,
      client,
      ...(subagent && { subagent, spawnedAt }),
      ...(copied && { copied }),
      events: actions.length > 1 ? deduplicateEvents(events) : events,
      ...takeOperations(callContext),
    });
  }

  private emitText({ id, at, session, cwd, subagent }: ActionOrigin, action: AgentAction): void {
    if (action.kind === 'prompt' || action.kind === 'reply') {
      const role = action.kind === 'prompt' ? 'user' : 'agent';
      if (!subagent && action.text.trim()) this.request.onMessage?.({ id, at, session, cwd, role, text: action.text });
    } else if (action.kind === 'error' || (action.kind === 'command' && action.exitCode)) {
      if (action.output) this.request.onToolError?.({ id, timestamp: at, output: action.output });
    }
  }
}

/** Reports an unknown tool, and a doc's text in an output that the `events` of the step do not account for. */
function reportDrift(callContext: ToolCallContext, origin: ActionOrigin, action: AgentAction, events: AgentEvent[]) {
  if (action.kind !== 'unmapped' && action.kind !== 'command') return;
  if (action.kind === 'unmapped' && !action.isKnown && events.length === 0)
    callContext.reportSkipped(describeUnknownName('tool', action.toolName, origin.client, origin.clientVersion));
  const { output } = action;
  if (!output) return;
  const input = action.kind === 'command' ? action.command : action.input;
  const clientVersion = formatClientVersion(getClientDisplayName(origin.client), origin.clientVersion);
  reportUncountedDocText(callContext, { input, getOutput: () => output, clientVersion }, events);
}

function extractEvents(callContext: ToolCallContext, action: AgentAction): AgentEvent[] {
  switch (action.kind) {
    case 'read':
      return extractReadEvents(callContext, action);
    case 'search':
      return extractSearchEvents(callContext, action);
    case 'command':
      return extractExecutedCommandEvents(callContext, action);
    case 'edit':
      return [createEditEvent(callContext, action.path, action)];
    case 'mention':
    case 'load':
      return [{ kind: action.kind, path: resolveToolPath(callContext, action.path) }];
    case 'skill': {
      const name = asShortName(action.name);
      const events: AgentEvent[] = name ? [{ kind: 'skill', name }] : [];
      if (action.directory)
        events.push({ kind: 'load', path: resolveToolPath(callContext, `${action.directory}/SKILL.md`) });
      return events;
    }
    case 'subagent':
      return [{ kind: 'subagent', name: asShortName(action.name) ?? DEFAULT_SUBAGENT_TYPE }];
    case 'prompt':
      callContext.operations?.push({ kind: 'prompt', text: action.text });
      return [{ kind: 'prompt', hash: hashPrompt(action.text) }];
    case 'unmapped':
      return extractMcpFileEvents(callContext, findFileToolName(action.toolName), action.input, action.output);
    case 'malformed':
      callContext.reportSkipped(`${action.toolName} call has an unrecognized input format`);
      return [];
    case 'compaction':
      return [{ kind: 'compaction' }];
    case 'reply':
    case 'error':
      return [];
  }
}

function extractReadEvents(callContext: ToolCallContext, action: ReadAction): AgentEvent[] {
  const { lines, output } = action;
  const path = resolveToolPath(callContext, action.path);
  const lineCount = action.lineCount ?? inferLineCount(callContext, path, action);
  const range: LineRange | undefined = lines && [lines[0], Math.min(lines[1], lineCount ?? Infinity)];
  // A range that starts after the end of the file returns no text.
  if (range && range[0] > range[1]) return [];
  const event = createReadEvent(path, range && [range], lineCount);
  return [output ? Object.assign(event, { bytes: Buffer.byteLength(output) }) : event];
}

/** Nearly all files end in a line feed, so that is assumed unless the output or the file shows otherwise. */
function inferLineCount({ fileTree }: ToolCallContext, path: string, { lines, output, splitLength }: ReadAction) {
  if (!splitLength) return undefined;
  const endsInLineFeed =
    lines && lines[1] >= splitLength
      ? !output || output.endsWith('\n')
      : fileTree.readLines(path)?.length !== splitLength;
  return endsInLineFeed ? splitLength - 1 : splitLength;
}

/**
 * The search target is `path` joined with the literal directory prefix of `glob`. With neither, there is an event only
 * for a search of Markdown files.
 */
export function extractSearchEvents(
  callContext: ToolCallContext,
  { path: basePath, glob = '', fileType }: Omit<SearchAction, 'kind'>,
): AgentEvent[] {
  const forDocs = fileType === 'md' || fileType === 'markdown' || isMarkdownPattern(glob);
  const globPrefix = /^[^*?[{!]*[/\\]/.exec(glob)?.[0];
  if (!basePath && !globPrefix && !forDocs) return [];
  const cwd = resolveToolPath(callContext, basePath || '.');
  const path = resolveToolPath({ home: callContext.home, cwd }, globPrefix ?? '.');
  return [{ kind: 'search', path, ...(forDocs && { forDocs }) }];
}

function extractExecutedCommandEvents(callContext: ToolCallContext, action: CommandAction): AgentEvent[] {
  const { command, dialect, output, exitCode, truncated } = action;
  const cwd = action.cwd ? resolveToolPath(callContext, action.cwd) : callContext.cwd;
  // Without an output or an exit code, the log does not show that the user permitted the command.
  const execution = action.unconfirmedExecution ?? (output === undefined && exitCode === undefined && 'possible');
  if (execution) recordUnconfirmedCommand({ ...callContext, cwd }, { command, dialect }, execution);
  if (action.unconfirmedExecution) return [];
  const operations = execution ? undefined : callContext.operations;
  return extractCommandEvents({ ...callContext, cwd, operations }, { command, dialect, output, exitCode, truncated });
}
