import { asObject, asString, asStrings, isObject, parseJson, type JsonObject } from '../../util/json';
import type { AgentAction } from '../shared/agent-action';
import { addSkillAction, listPatchActions } from '../shared/file-actions';
import { getContentText } from '../shared/message-content';
import { createUnconfirmedCommandActions, createUnmappedActions } from '../shared/tool-actions';
import { TRUNCATION_MARKER } from './definition';
import { KNOWN_TOOLS } from './known-names';
import { findNumberedRange } from './numbered-lines';

const MAX_SENT_OUTPUT_LENGTH = 8000;
/** The oldest version that is known to have that limit. */
const LIMITED_OUTPUT_VERSION = '3.0.76';

/** Maps a `tool_use` block and its `tool_result`. A call can be a batch, with one result item for each input. */
export function listToolActions(
  call: JsonObject,
  { content, is_error: isError }: JsonObject,
  clientVersion: string | undefined,
): AgentAction[] {
  const toolName = asString(call.name) ?? '';
  const input = asObject(call.input);
  const output = getContentText(content);
  const items = [/^[[{]/.test(output) ? parseJson(output) : content]
    .flat()
    .filter(isObject)
    .filter((item) => 'query' in item || 'error' in item);
  const commands = toolName === 'run_commands' ? [input.commands ?? call.input].flat() : [];
  // A rejected batch has one result for all of its commands.
  const listDeniedActions = (index?: number) =>
    commands
      .filter((_, commandIndex) => commands.length !== items.length || commandIndex === index)
      .flatMap((command) => createUnconfirmedCommandActions(isObject(command) ? command : { command }, 'denied'));
  if (isError && items.length === 0) return [{ kind: 'error', output }, ...listDeniedActions()];
  const mapItems = (listActions: (item: JsonObject, index: number) => AgentAction[]): AgentAction[] =>
    items.length === 0
      ? [{ kind: 'malformed', toolName }]
      : items.flatMap((item, index) =>
          item.success === true || parseExitCode(item) !== undefined
            ? listActions(item, index)
            : [{ kind: 'error', output: asString(item.error) ?? '' }, ...listDeniedActions(index)],
        );

  switch (toolName) {
    case 'read_files':
      return mapItems(listReadActions);
    case 'run_commands':
      return mapItems((item, index) => [
        toCommandAction(item, commands.length === items.length ? commands[index] : undefined, clientVersion),
      ]);
    case 'editor': {
      const path = asString(input.path);
      return mapItems(() => [
        path
          ? { kind: 'edit', path, addedText: asString(input.new_text), replacedText: asString(input.old_text) }
          : { kind: 'malformed', toolName },
      ]);
    }
    case 'apply_patch':
      return mapItems(() => listPatchActions(asString(input.input ?? call.input) ?? ''));
    case 'skills':
      return output.includes('<command-name>') ? [{ kind: 'skill', name: input.skill }] : [{ kind: 'error', output }];
    case 'spawn_agent':
      return [{ kind: 'subagent', name: undefined }];
    default:
      return createUnmappedActions({ name: toolName, input, output }, KNOWN_TOOLS);
  }
}

/** The input has many spellings, but `query` is always the path, followed by `:first-last` for a range. */
function listReadActions({ query, result }: JsonObject): AgentAction[] {
  const [, path, requestedLast] = /^(.+?)(?::\d+-(\d+|EOF))?$/s.exec(asString(query) ?? '') ?? [];
  if (!path) return [{ kind: 'malformed', toolName: 'read_files' }];
  const output = asString(result) ?? '';
  if (output === '' && requestedLast) return [];
  const lines = findNumberedRange(output);
  const requestedLastLine = Number(requestedLast) || Infinity;
  // The total in the notice is at most the last line that was requested, and is approximate if it ends in `+`.
  const notice = /\n\[Showing lines \d+-\d+ of (\d+)(\+)?[^\n]*\]$/.exec(output.slice(-200));
  const lastAvailableLine = notice ? (notice[2] ? Infinity : Number(notice[1])) : (lines?.[1] ?? Infinity);
  const lineCount = lastAvailableLine < requestedLastLine ? lastAvailableLine : undefined;
  return addSkillAction({ kind: 'read', path, lines, lineCount, output });
}

function parseExitCode({ error }: JsonObject): number | undefined {
  const code = /Command exited with code (-?\d+)/.exec(asString(error) ?? '')?.[1];
  return code === undefined ? undefined : Number(code);
}

/** `input` is preferred to the item's `query`, in which a long command is truncated. */
function toCommandAction(item: JsonObject, input: unknown, clientVersion: string | undefined): AgentAction {
  const { command: program, cmd, args } = asObject(input);
  const argumentList = asStrings(args);
  const commandLine = asString(program ?? cmd ?? input) ?? asString(item.query) ?? '';
  const output = applyRequestLimit(asString(item.result) ?? '', clientVersion)
    .replace(/^\[Command exited with code -?\d+\]\n/, '')
    .replace(/^\[stderr\]\n/m, '');
  return {
    kind: 'command',
    command: argumentList.length > 0 ? [commandLine, ...argumentList] : commandLine,
    output,
    exitCode: parseExitCode(item) ?? 0,
    truncated: TRUNCATION_MARKER.test(output),
  };
}

/** Returns what the model received of a command's `output`. Cline logs more, and omits the middle in each request. */
function applyRequestLimit(output: string, clientVersion = ''): string {
  if (output.length <= MAX_SENT_OUTPUT_LENGTH) return output;
  if (clientVersion.localeCompare(LIMITED_OUTPUT_VERSION, 'en', { numeric: true }) < 0) return output;
  const marker = `\n\n...[truncated ${output.length - MAX_SENT_OUTPUT_LENGTH} chars]...\n\n`;
  const partLength = Math.floor((MAX_SENT_OUTPUT_LENGTH - marker.length) / 2);
  return output.slice(0, partLength) + marker + output.slice(-partLength);
}
