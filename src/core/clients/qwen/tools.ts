import { listAncestorDirectories, resolvePath } from '../../fs/paths';
import type { FileTree } from '../../model/file-tree';
import { asObject, asString, parseJson, type JsonObject } from '../../util/json';
import type { AgentAction } from '../shared/agent-action';
import { mapGenaiToolCall } from '../shared/genai-tools';
import { createEditActions, type CompletedCall } from '../shared/tool-actions';
import { TRUNCATION_MARKER } from './definition';
import { KNOWN_TOOLS } from './known-names';

const RULES_HEADER = '\n\n<system-reminder>\n--- Rule from: ';
const RULE_PATH_PATTERN = /^--- Rule from: (.+) ---$/gm;

export const isSubagentTool = (name: string): boolean => name === 'agent' || name === 'task';

/** A deferred tool is called through the tool `tool_call`. */
export function unwrapDeferredCall(name: string, input: JsonObject): Pick<CompletedCall, 'name' | 'input'> {
  if (name !== 'tool_call' || typeof input.name !== 'string') return { name, input };
  const { arguments: deferredInput } = input;
  return {
    name: input.name,
    input: asObject(typeof deferredInput === 'string' ? parseJson(deferredInput) : deferredInput),
  };
}

export function mapToolCall(call: CompletedCall, cwd: string, fileTree: FileTree | undefined): AgentAction[] {
  const { name, input, output } = call;
  if (name === 'skill' && !call.isError) {
    const directory = /^Base directory for this skill: (.+)/.exec(output)?.[1];
    return [{ kind: 'skill', name: asString(input.skill), directory }];
  }
  if (name === 'notebook_edit' && !call.isError) return createEditActions(call, input.notebook_path, input.new_source);
  // The client appends the rules whose `paths` match the accessed file.
  const rulesIndex = output.endsWith('</system-reminder>') ? output.lastIndexOf(RULES_HEADER) : -1;
  if (rulesIndex < 0) return mapGenaiToolCall(call, TRUNCATION_MARKER, KNOWN_TOOLS);
  return [
    ...mapGenaiToolCall({ ...call, output: output.slice(0, rulesIndex) }, TRUNCATION_MARKER, KNOWN_TOOLS),
    ...Array.from(output.slice(rulesIndex).matchAll(RULE_PATH_PATTERN), ([, path = '']): AgentAction => ({
      kind: 'load',
      path: resolveRulePath(path, cwd, fileTree),
    })),
  ];
}

/** `path` is relative to the repository's root, which is not logged. */
const resolveRulePath = (path: string, cwd: string, fileTree: FileTree | undefined): string =>
  [cwd, ...listAncestorDirectories(cwd)]
    .map((directory) => resolvePath(directory, path))
    .find((file) => fileTree?.getEntry(file)) ?? path;
