import type { AgentEvent } from '../../../model/events';
import { listPatchChanges, parseDiffLines } from '../../../text/apply-patch-format';
import { asNumber, asObject, asString, asStrings, type JsonObject } from '../../../util/json';
import { extractMcpFileEvents } from '../../shared/mcp-filesystem';
import { getContentText } from '../../shared/message-content';
import {
  createEditEvent,
  recordUnconfirmedCommand,
  extractCommandEvents,
  resolveToolPath,
  type ToolCallContext,
} from '../../shared/tool-call-events';
import { parseVisibleOutput, type ToolOutput } from './outputs';
import { parseDirectoryPath, type RolloutEntry } from './records';

/** One invocation of a tool, by the model or by its script. */
export interface ToolUse {
  name: string;
  input: JsonObject;
}

/** The client's record of a tool that it ran. The model may have received only part of the output, or none. */
export interface ToolExecution extends ToolUse {
  id: string;
  output: ToolOutput;
  /**
   * A command that a script started and that ran for a second or more. The model receives none of its output after the
   * script has ended.
   */
  isSlowScriptCommand?: boolean;
}

const SHELL_TOOLS = new Set(['exec_command', 'shell_command', 'shell', 'local_shell', 'container.exec']);
/** A command that consists only of `apply_patch`. The client applies it directly, regardless of the shell. */
const PATCH_ONLY_COMMAND_PATTERN = /^(\S+ -l?c )?apply_?patch\b[^]*\*\*\* End Patch[\s'"]*\w*\s*$/;
/** A synthetic tool name for the execution records of `apply_patch`. Codex does not use it. */
const FILE_CHANGE_TOOL_NAME = 'file change';

export const isShellTool = (name: string): boolean => SHELL_TOOLS.has(name);

export function getCommand({ cmd, command = cmd }: JsonObject): string | string[] | undefined {
  return Array.isArray(command) ? asStrings(command) : asString(command);
}

/** Returns the events of a tool use, or undefined if the input of a supported tool has an unrecognized format. */
export function extractToolEvents(
  callContext: ToolCallContext,
  { name, input }: ToolUse,
  output?: ToolOutput,
): AgentEvent[] | undefined {
  if (output?.isRejected) {
    recordUnconfirmedToolUse(callContext, { name, input }, 'denied');
    return [];
  }
  if (name === FILE_CHANGE_TOOL_NAME) return extractFileChangeEvents(callContext, asObject(input.changes));
  if (name === 'apply_patch')
    return extractPatchEvents(callContext, asString(input.input ?? input.patch) ?? '', output);
  if (!isShellTool(name)) return output ? extractMcpFileEvents(callContext, name, input, output.text) : [];

  const command = getCommand(input);
  if (command === undefined) return undefined;
  const workdir = parseDirectoryPath(input.workdir ?? input.working_directory);
  const commandContext = workdir ? { ...callContext, cwd: resolveToolPath(callContext, workdir) } : callContext;
  const commandLine = typeof command === 'string' ? command : command.join(' ');
  if (PATCH_ONLY_COMMAND_PATTERN.test(commandLine)) return extractPatchEvents(commandContext, commandLine, output);
  const dialect = /powershell|pwsh/i.test(asString(input.shell) ?? '') ? 'powershell' : undefined;
  const { text, exitCode, truncated } = output ?? {};
  return extractCommandEvents(commandContext, { command, dialect, output: text, exitCode, truncated });
}

function extractPatchEvents(callContext: ToolCallContext, patch: string, output: ToolOutput | undefined): AgentEvent[] {
  if (output?.exitCode) return [];
  return listPatchChanges(patch).map((change) => createEditEvent(callContext, change.path, change));
}

function extractFileChangeEvents(callContext: ToolCallContext, changes: JsonObject): AgentEvent[] {
  return Object.entries(changes).flatMap(([path, value]) => {
    const { type, content, unified_diff: diff, move_path: newPath } = asObject(value);
    const change =
      typeof diff === 'string'
        ? parseDiffLines(diff)
        : { addedText: type === 'delete' ? '' : asString(content), replacedText: type === 'add' ? '' : undefined };
    return asStrings([path, newPath]).map((changedPath) => createEditEvent(callContext, changedPath, change));
  });
}

export function recordUnconfirmedToolUse(
  callContext: ToolCallContext,
  { name, input }: ToolUse,
  execution: 'possible' | 'denied',
): void {
  const command = isShellTool(name) ? getCommand(input) : undefined;
  if (command) recordUnconfirmedCommand(callContext, { command }, execution);
}

/** Returns the execution that an entry records, in the legacy or the current format. */
export function parseToolExecution({ type, body }: RolloutEntry): ToolExecution | undefined {
  const id = asString(body.call_id ?? body.id) ?? '';
  switch (type) {
    case 'CommandExecution':
    case 'exec_command_end': {
      // Ignore the user's `!` commands and keystrokes sent to a running process: they are not commands run by the
      // agent.
      if (body.source === 'user_shell' || body.source === 'unified_exec_interaction') return undefined;
      const text = asString(body.aggregated_output ?? body.stdout);
      const output = {
        ...parseVisibleOutput(text ?? ''),
        exitCode: asNumber(body.exit_code),
        isRejected: body.status === 'declined',
      };
      const isSlowScriptCommand = id.startsWith('exec-') && Boolean(asObject(body.duration).secs);
      return { id, name: 'shell', input: { command: body.command, workdir: body.cwd }, output, isSlowScriptCommand };
    }
    case 'FileChange':
    case 'patch_apply_end': {
      const isRejected = body.success === false || body.status === 'failed' || body.status === 'declined';
      return { id, name: FILE_CHANGE_TOOL_NAME, input: { changes: body.changes }, output: { text: '', isRejected } };
    }
    case 'McpToolCall':
    case 'mcp_tool_call_end': {
      const { tool, arguments: input } = asObject(body.invocation ?? body);
      const result = asObject(asObject(body.result).Ok ?? body.result);
      const isRejected = !result.content || result.isError === true || body.status === 'failed';
      return {
        id,
        name: asString(tool) ?? '',
        input: asObject(input),
        output: { text: getContentText(result.content), isRejected },
      };
    }
    default:
      return undefined;
  }
}
