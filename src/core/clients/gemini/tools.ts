import { asArray, asObject, asString, type JsonObject } from '../../util/json';
import type { AgentAction } from '../shared/agent-action';
import { mapGenaiToolCall, parseFunctionResponse } from '../shared/genai-tools';
import { listContentTexts } from '../shared/message-content';
import { matchPathActions } from '../shared/tool-actions';
import { TRUNCATION_MARKER } from './definition';
import { KNOWN_TOOLS } from './known-names';

const DISCOVERED_CONTEXT_HEADER = '\n\n--- Newly Discovered Project Context ---\n';
const CONTEXT_PATH_PATTERN = /^--- Context from: (.+) ---$/gm;

export const listContextLoads = (text: string): AgentAction[] => matchPathActions('load', text, CONTEXT_PATH_PATTERN);

/** Returns the type of the subagent that the entry of `toolCalls` starts, or undefined if it starts none. */
export function getSubagentType({ name, args, agentId }: JsonObject): unknown {
  if (name === 'invoke_agent' || name === 'delegate_to_agent') return asObject(args).agent_name ?? name;
  // Older versions have one tool per subagent.
  return agentId ? name : undefined;
}

/** Maps an entry of `toolCalls` that has its final status. */
export function mapToolCall(name: string, toolCall: JsonObject): AgentAction[] {
  const subagentType = getSubagentType(toolCall);
  if (subagentType) return [{ kind: 'subagent', name: subagentType }];

  const input = asObject(toolCall.args);
  const parts = asArray(toolCall.result);
  const response = parseFunctionResponse(asObject(parts[0]).functionResponse);
  const isError = response.isError || toolCall.status !== 'success';
  const output =
    name === 'read_many_files' ? [response.output, ...listContentTexts(parts)].join('\n') : response.output;
  if (name === 'activate_skill' && !isError) {
    const directory = /loaded from `([^`\n]+)`/.exec(asString(toolCall.resultDisplay) ?? '')?.[1];
    return [{ kind: 'skill', name: input.name, directory }];
  }
  // The client appends the instruction files of the accessed directory.
  const contextIndex = output.endsWith('--- End Project Context ---')
    ? output.lastIndexOf(DISCOVERED_CONTEXT_HEADER)
    : -1;
  if (contextIndex < 0) return mapGenaiToolCall({ name, input, output, isError }, TRUNCATION_MARKER, KNOWN_TOOLS);
  return [
    ...mapGenaiToolCall(
      { name, input, output: output.slice(0, contextIndex), isError },
      TRUNCATION_MARKER,
      KNOWN_TOOLS,
    ),
    ...listContextLoads(output.slice(contextIndex)),
  ];
}
