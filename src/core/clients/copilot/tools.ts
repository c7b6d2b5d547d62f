import { asArray, asObject, asString, asStrings, parseJson, type JsonObject } from '../../util/json';
import type { AgentAction, ReadAction } from '../shared/agent-action';
import { addSkillAction, listPatchActions } from '../shared/file-actions';
import { asPositiveInteger, countLines } from '../shared/message-content';
import { createUnconfirmedCommandActions, createUnmappedActions } from '../shared/tool-actions';
import { KNOWN_TOOLS } from './known-names';

// The tools of Copilot CLI and of VS Code's default agent.

export interface ToolCall {
  name: string;
  /** An object, its JSON text, or the patch of `apply_patch`. */
  input: unknown;
}

export interface ToolResult {
  isSuccess: boolean;
  /** The text that the model received, or the error message. */
  output: string;
  exitCode?: number;
  telemetry?: JsonObject;
  editedPaths?: string[];
}

const isShellTool = (name: string) => name === 'bash' || name === 'powershell';
const OVERSIZED_OUTPUT_PATTERN = /^(?:File|Output) too large to read at once/;
const SHELL_STATUS_PATTERN = /^<(?:shellId: |command |exited with )[^\n]*>\s*$/;
/** For an empty file, the client logs the diff that it displays in place of the text. */
const EMPTY_FILE_PATTERN = /^\ndiff --git .*\n.*\n.*\n.*\n@@ -1,0 \+1,0 @@\s*$/;
const VIEW_TRUNCATION_PATTERN = /\n+\[Output truncated\.[^\n]*\]\s*$/;

export function listToolActions(call: ToolCall, result: ToolResult): AgentAction[] {
  const { output } = result;
  const input = asObject(typeof call.input === 'string' ? parseJson(call.input) : call.input);
  if (!result.isSuccess) return [{ kind: 'error', output }, ...createUnconfirmedCommandActions(input, 'denied')];
  const name = call.name === 'str_replace_editor' ? asString(input.command) : call.name;
  const path = asString(input.path);
  const malformedActions: AgentAction[] = [{ kind: 'malformed', toolName: call.name }];
  switch (name) {
    case 'view':
      return path ? listViewActions(path, asArray(input.view_range), result) : malformedActions;
    case 'bash':
    case 'powershell': {
      const command = asString(input.command);
      const dialect = name === 'bash' ? 'posix' : 'powershell';
      return command === undefined
        ? malformedActions
        : [{ kind: 'command', command, dialect, ...parseShellOutput(result) }];
    }
    case 'grep':
    case 'rg':
    case 'glob': {
      const glob = asString(name === 'glob' ? input.pattern : input.glob);
      const paths = asStrings([input.paths ?? path].flat());
      const fileType = asString(input.type);
      return (paths.length > 0 ? paths : [undefined]).map((path) => ({ kind: 'search', path, glob, fileType }));
    }
    case 'edit':
    case 'str_replace':
    case 'insert':
    case 'create':
      return path
        ? [
            {
              kind: 'edit',
              path,
              addedText: asString(input.new_str ?? input.file_text),
              replacedText: asString(input.old_str) ?? '',
            },
          ]
        : malformedActions;
    case 'apply_patch': {
      const patchActions = listPatchActions(asString(input.input ?? input.patch ?? call.input) ?? '');
      return patchActions.length > 0
        ? patchActions
        : (result.editedPaths ?? []).map((path) => ({ kind: 'edit', path }));
    }
    default:
      return createUnmappedActions({ name: call.name, input, output }, KNOWN_TOOLS);
  }
}

function listViewActions(path: string, range: unknown[], { output, telemetry = {} }: ToolResult): AgentAction[] {
  if (telemetry.viewType === 'directory') return [{ kind: 'search', path }];
  if (telemetry.largeOutputAvoided === 'true' || OVERSIZED_OUTPUT_PATTERN.test(output)) return [];
  return addSkillAction({ kind: 'read', path, output, ...measureView(output, range) });
}

function measureView(output: string, range: unknown[]): Pick<ReadAction, 'lines' | 'lineCount'> {
  const [first = 1, requestedLast = Infinity] = range.map(asPositiveInteger);
  const truncationNotice = VIEW_TRUNCATION_PATTERN.exec(output.slice(-500))?.[0];
  const text = truncationNotice ? output.slice(0, -truncationNotice.length) : output;
  if (text === '' || EMPTY_FILE_PATTERN.test(text)) return {};
  // The text of a range has no final line feed, so a last line that is empty is part of the range or follows the file.
  const lastPart = text.slice(text.lastIndexOf('\n') + 1);
  const last = first + countLines(text) - (lastPart === '' ? 0 : 1);
  if (truncationNotice) {
    // The text is cut inside the line before the one at which the notice says to continue.
    const nextLine = asPositiveInteger(/view_range=\[(\d+)/.exec(truncationNotice)?.[1]);
    return { lines: [first, Math.max(first, nextLine ? nextLine - 2 : last)] };
  }
  if (last >= requestedLast) return { lines: [first, requestedLast] };
  // Older versions prefix each line with its number.
  const lineCount = lastPart === '' || lastPart === `${last}. ` ? last - 1 : last;
  return { lines: [first, lineCount], lineCount };
}

/** Separates a command's output from the status line that the client appends. */
export function parseShellOutput(result: ToolResult): {
  output: string;
  exitCode: number | undefined;
  truncated: boolean;
} {
  const { text, status } = splitShellStatus(result.output);
  const statusCode = /exit code (-?\d+)/.exec(status)?.[1];
  const exitCode = result.exitCode ?? (statusCode === undefined ? undefined : Number(statusCode));
  const truncated = OVERSIZED_OUTPUT_PATTERN.test(text);
  const output = truncated ? (/^Preview.*:\r?\n([^]*)/m.exec(text)?.[1] ?? '') : text;
  return { output, exitCode, truncated };
}

/** Returns the id of the shell in which the command of `call` continues in the background, if it does. */
export function findRunningShellId({ name }: ToolCall, { output, exitCode }: ToolResult): string | undefined {
  if (!isShellTool(name) || exitCode !== undefined) return undefined;
  const { status } = splitShellStatus(output);
  return status.includes('exit code') ? undefined : /\b(?:shellId|id): ([\w-]+)/.exec(status)?.[1];
}

function splitShellStatus(output: string): { text: string; status: string } {
  const offset = output.trimEnd().lastIndexOf('\n') + 1;
  const status = output.slice(offset);
  return SHELL_STATUS_PATTERN.test(status) ? { text: output.slice(0, offset), status } : { text: output, status: '' };
}
