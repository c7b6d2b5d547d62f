import type { TextChange } from '../../model/operation';
import type { AgentEvent, Step } from '../../model/events';
import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import { extractMcpFileEvents } from '../shared/mcp-filesystem';
import { asShortName } from '../shared/message-content';
import { createEditEvent, resolveToolPath, type ToolCallContext } from '../shared/tool-call-events';
import { extractReadToolEvents } from './read-tool';
import { extractGlobEvents, extractGrepEvents, extractLsEvents } from './search-tools';
import { extractShellToolEvents } from './shell-tool';

export interface ClaudeToolCall {
  name: string;
  input: JsonObject;
  /** Taken from the call's record, because the result's record has the working directory after any `cd`. */
  callContext: ToolCallContext;
  step: Omit<Step, 'events'>;
  /** The id of the call whose script made this call. */
  scriptCallId?: string;
}

export interface ClaudeToolResult {
  /** The text sent to the model. */
  text: string;
  /** The record's `toolUseResult`, which is absent in subagent logs. */
  details: JsonObject;
  isError: boolean;
  record: JsonObject;
}

export const isShellTool = (name: string): boolean => name === 'Bash' || name === 'PowerShell';

/** Returns the events of a completed call, or undefined if the input of a supported tool has an unrecognized format. */
export function extractToolEvents(call: ClaudeToolCall, result: ClaudeToolResult): AgentEvent[] | undefined {
  const { name, input, callContext } = call;
  if (isShellTool(name) && typeof input.command === 'string') return extractShellToolEvents(call, result);
  if (result.isError) return [];
  if (isShellTool(name)) return undefined;

  const path = asString(input.file_path) ?? asString(input.notebook_path);
  switch (name) {
    case 'Read':
    case 'NotebookRead':
      return path ? extractReadToolEvents(callContext, resolveToolPath(callContext, path), input, result) : undefined;
    case 'Edit':
    case 'MultiEdit':
    case 'NotebookEdit':
    case 'Write':
      return path
        ? [createEditEvent(callContext, path, callContext.operations ? getTextChange(call, result) : {})]
        : undefined;
    case 'Grep':
      return extractGrepEvents(callContext, input);
    case 'Glob':
      return extractGlobEvents(callContext, input);
    case 'LS':
      return extractLsEvents(callContext, input);
    case 'Skill': {
      const skill = asShortName(input.skill ?? input.command);
      return skill ? [{ kind: 'skill', name: skill.replace(/^\//, '') }] : undefined;
    }
    default:
      return name.startsWith('mcp__') ? extractMcpFileEvents(callContext, name, input, result.text) : [];
  }
}

function getTextChange({ name, input }: ClaudeToolCall, { text, details }: ClaudeToolResult): TextChange {
  if (name === 'NotebookEdit') return { addedText: asString(input.new_source) };
  if (name === 'Write') {
    const isNewFile = details.type === 'create' || text.startsWith('File created');
    return { addedText: asString(input.content), replacedText: isNewFile ? '' : asString(details.originalFile) };
  }
  const edits = name === 'MultiEdit' ? asArray(input.edits).map(asObject) : [input];
  const joinTexts = (key: string) => edits.map((edit) => asString(edit[key]) ?? '').join('\n');
  return { addedText: joinTexts('new_string'), replacedText: joinTexts('old_string') };
}
