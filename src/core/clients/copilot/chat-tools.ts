import { stripVTControlCharacters } from 'node:util';
import { normalizePath } from '../../fs/paths';
import type { FileTree } from '../../model/file-tree';
import { asArray, asNumber, asObject, asString, parseJson, type JsonObject } from '../../util/json';
import type { AgentAction } from '../shared/agent-action';
import { parseUriPath } from '../shared/editor-workspaces';
import { addSkillAction, inferReadAction } from '../shared/file-actions';
import { asPositiveInteger, asShortName, DEFAULT_SUBAGENT_TYPE } from '../shared/message-content';
import { createUnconfirmedCommandActions, createUnmappedActions } from '../shared/tool-actions';
import type { ToolCallRounds } from './chat-rounds';
import { KNOWN_TOOLS } from './known-names';
import { listToolActions } from './tools';

// Maps the `toolInvocationSerialized` parts of a chat response. Their messages are localised, so only their URIs and
// numbers are used.

export interface PartContext {
  rounds: ToolCallRounds;
  timestamp: number;
  fileTree: FileTree | undefined;
}

/** The values of `isConfirmed.type` for a call that was denied or skipped. */
const REJECTED_CONFIRMATION_TYPES = new Set<unknown>([0, 5]);

/** Returns the type of the subagent that `part` starts, if it starts one. */
export function getSubagentName({ toolId, toolSpecificData }: JsonObject): string | undefined {
  const { kind, agentName } = asObject(toolSpecificData);
  const isSubagent = kind === 'subagent' || toolId === 'runSubagent' || asString(toolId)?.endsWith('_subagent');
  return isSubagent ? (asShortName(agentName) ?? DEFAULT_SUBAGENT_TYPE) : undefined;
}

/** For a response that is still running. `isComplete` does not tell, because it is always true. */
export function hasFinalResult({ isConfirmed, toolSpecificData }: JsonObject, hasNextPart: boolean): boolean {
  const { kind, terminalCommandState } = asObject(toolSpecificData);
  return kind === 'terminal' ? asObject(terminalCommandState).exitCode !== undefined : !!isConfirmed && hasNextPart;
}

export function listPartActions(part: JsonObject, context: PartContext): AgentAction[] {
  const toolData = asObject(part.toolSpecificData);
  if (!part.isConfirmed || REJECTED_CONFIRMATION_TYPES.has(asObject(part.isConfirmed).type))
    return createUnconfirmedCommandActions({ command: getCommandLine(toolData) }, 'denied');
  if (toolData.kind === 'terminal') return listTerminalActions(toolData);
  const details = asObject(part.resultDetails);
  if (details.isError || part.resultError) return [{ kind: 'error', output: getDetailsText(details) }];
  const subagentName = getSubagentName(part);
  if (subagentName) return [{ kind: 'subagent', name: subagentName }];

  const toolName = asString(part.toolId) ?? '';
  const message = parseMessage(part.pastTenseMessage ?? part.invocationMessage);
  const takeSearchInput = (name: string, getText: (input: JsonObject) => unknown) =>
    context.rounds.takeCall(part.toolCallId, name, (input) => message.text.includes(String(getText(input))))?.input;
  switch (toolName) {
    case 'copilot_readFile':
      return listReadActions(part, message, context);
    case 'copilot_listDirectory':
      return [{ kind: 'search', path: message.path }];
    case 'copilot_findFiles':
      return [toSearchAction(takeSearchInput('file_search', ({ query }) => query)?.query)];
    case 'copilot_findTextInFiles':
      return [toSearchAction(takeSearchInput('grep_search', ({ query }) => query)?.includePattern)];
    default: {
      // The user chooses the extensions, so their tools indicate no change of the format.
      const isExtensionTool = asObject(part.source).type === 'extension' && !toolName.startsWith('copilot_');
      if (isExtensionTool) return [];
      if (typeof details.input === 'string') return listGenericActions(toolName, details);
      return isMappedTool(toolName)
        ? []
        : createUnmappedActions({ name: toolName, input: {}, output: '' }, KNOWN_TOOLS);
    }
  }
}

/** The tools of the default agent that `listToolActions` maps, whose part can lack its arguments. */
const isMappedTool = (name: string) => /^(view|bash|powershell|grep|rg|glob|edit|create|apply_patch)$/.test(name);

/** A pattern without a wildcard is the path of a file or directory. */
function toSearchAction(pattern: unknown): AgentAction {
  const glob = asString(pattern);
  return glob?.includes('/') && !/[*?[{]/.test(glob) ? { kind: 'search', path: glob } : { kind: 'search', glob };
}

/** Returns a message's text without its links, and the path and fragment of its first file link. */
function parseMessage(message: unknown): { text: string; path: string | undefined; fragment: string | undefined } {
  const markdown = asString(asObject(message).value ?? message) ?? '';
  const [link = /\]\((file:\/\/\S*)\)/.exec(markdown)?.[1], uri = link] =
    Object.entries(asObject(asObject(message).uris))[0] ?? [];
  const text = link ? markdown.replace(/\[[^\]]*\]\(/, '').replace(link, '') : markdown;
  return { text, path: parseUriPath(uri), fragment: asString(asObject(uri).fragment) ?? link?.split('#')[1] };
}

function listReadActions(
  part: JsonObject,
  message: ReturnType<typeof parseMessage>,
  context: PartContext,
): AgentAction[] {
  const { path, fragment = '', text } = message;
  if (!path) return [{ kind: 'malformed', toolName: 'read_file' }];
  // The fragment is `first-first`; only the text has the last line. Without a fragment, the whole file was read.
  const first = asPositiveInteger(/\d+/.exec(fragment)?.[0]);
  const lineNumbers = `${fragment} ${text}`.match(/\d+/g)?.map(Number) ?? [];
  const count = first && Math.max(...lineNumbers) - first + 1;
  const hasSameArguments = ({ filePath, startLine = 1 }: JsonObject) =>
    normalizePath(asString(filePath) ?? '') === path && startLine === (first ?? 1);
  const call = part.subAgentInvocationId
    ? undefined
    : context.rounds.takeCall(part.toolCallId, 'read_file', hasSameArguments);
  if (call?.output.startsWith('ERROR while calling tool')) return [{ kind: 'error', output: call.output }];
  const read = inferReadAction(context.fileTree, context.timestamp, { path, first, count });
  return addSkillAction({ ...read, output: call?.output || read.output });
}

function getCommandLine(toolData: JsonObject): string | undefined {
  const { original, toolEdited, userEdited } = asObject(toolData.commandLine);
  // `toolEdited` may lack a leading `cd`, but `cwd` is the directory before `original` runs.
  return asString(userEdited ?? original ?? toolEdited ?? toolData.command);
}

function listTerminalActions(toolData: JsonObject): AgentAction[] {
  const command = getCommandLine(toolData);
  if (command === undefined) return [{ kind: 'malformed', toolName: 'run_in_terminal' }];
  const { text, truncated } = asObject(toolData.terminalCommandOutput);
  return [
    {
      kind: 'command',
      command,
      dialect: /^(pwsh|powershell)$/.test(asString(toolData.language) ?? '') ? 'powershell' : undefined,
      cwd: parseUriPath(toolData.cwd),
      output: typeof text === 'string' ? stripVTControlCharacters(text).replaceAll('\r\n', '\n') : undefined,
      truncated: truncated === true,
      exitCode: asNumber(asObject(toolData.terminalCommandState).exitCode),
    },
  ];
}

const getDetailsText = ({ output }: JsonObject) =>
  asArray(output)
    .map((item) => asString(asObject(item).value) ?? '')
    .join('\n');

/** Maps a call of an MCP tool, or of a tool of the default agent, whose arguments are in `details.input`. */
function listGenericActions(toolName: string, details: JsonObject): AgentAction[] {
  const input = asObject(parseJson(details.input as string));
  if (toolName === 'skill') return [{ kind: 'skill', name: input.skill }];
  // An edit has its own part.
  if (/^(edit|create|apply_patch)$/.test(toolName)) return [];
  const actions = listToolActions({ name: toolName, input }, { isSuccess: true, output: getDetailsText(details) });
  if (toolName !== 'view') return actions;
  // The output of `view` is formatted for display, so it does not tell which lines the model received.
  const [first, last] = asArray(input.view_range).map(asPositiveInteger);
  return actions.map((action) =>
    action.kind === 'read'
      ? { kind: 'read', path: action.path, lines: first && last ? [first, last] : undefined }
      : action,
  );
}
