import type { FileTree } from '../../model/file-tree';
import { asObject, asString, asStrings, type JsonObject } from '../../util/json';
import type { AgentAction } from '../shared/agent-action';
import { addSkillAction, inferReadAction, listPatchActions } from '../shared/file-actions';
import { asPositiveInteger } from '../shared/message-content';
import { createUnmappedActions } from '../shared/tool-actions';
import { resolveToolPath } from '../shared/tool-call-events';
import { KNOWN_TOOLS } from './known-names';

export interface CallContext {
  cwd: string;
  home: string;
  timestamp: number;
  fileTree: FileTree | undefined;
}

export function getCallPath(input: JsonObject | string): string | undefined {
  const { path, file_path: filePath, target_file: targetFile, target_directory: directory } = asObject(input);
  return asString(path ?? filePath ?? targetFile ?? directory);
}

/** Maps a tool call. A transcript has no results, so every call is assumed to have succeeded. */
export function listToolActions(name: string, rawInput: JsonObject | string, context: CallContext): AgentAction[] {
  const input = asObject(rawInput);
  const path = getCallPath(input);
  const malformedActions: AgentAction[] = [{ kind: 'malformed', toolName: name }];
  switch (name) {
    case 'Read':
    case 'ReadFile':
      return path ? listReadActions(resolveToolPath(context, path), input, context) : malformedActions;
    case 'Shell': {
      const [command, cwd] = [asString(input.command), asString(input.working_directory)];
      if (command === undefined) return malformedActions;
      return [{ kind: 'command', command, cwd, output: undefined, exitCode: undefined }];
    }
    case 'Grep':
    case 'rg':
    case 'Glob':
    case 'LS':
      return [
        { kind: 'search', path, glob: asString(input.glob_pattern ?? input.glob), fileType: asString(input.type) },
      ];
    case 'SemanticSearch':
      return asStrings(input.target_directories).map((path) => ({ kind: 'search', path }));
    case 'StrReplace':
    case 'Write':
    case 'Delete':
      return path
        ? [
            {
              kind: 'edit',
              path,
              addedText: asString(input.new_string ?? input.contents),
              replacedText: asString(input.old_string),
            },
          ]
        : malformedActions;
    case 'ApplyPatch':
      return listPatchActions(asString(input.patch ?? input.input ?? rawInput) ?? '');
    case 'Task':
      return [{ kind: 'subagent', name: input.subagent_type }];
    case 'EditNotebook': {
      const notebookPath = asString(input.target_notebook);
      return notebookPath
        ? [{ kind: 'edit', path: notebookPath, addedText: asString(input.new_string) }]
        : malformedActions;
    }
    case 'CallDynamicTool':
    case 'CallMcpTool': {
      const toolName = asString(input.toolName) ?? '';
      const isBuiltIn = input.namespace === 'cursor';
      return listToolActions(isBuiltIn ? toolName : `mcp__${toolName}`, asObject(input.arguments), context);
    }
    default:
      return createUnmappedActions({ name, input, output: '' }, KNOWN_TOOLS);
  }
}

function listReadActions(
  path: string,
  { offset, limit }: JsonObject,
  { fileTree, timestamp }: CallContext,
): AgentAction[] {
  if (fileTree?.getEntry(path)?.isDirectory !== false && fileTree?.isInProject(path)) return [];
  const first = (typeof offset === 'number' || typeof offset === 'string') && Math.trunc(Number(offset));
  return addSkillAction(
    inferReadAction(fileTree, timestamp, { path, first: first || 1, count: asPositiveInteger(limit) }),
  );
}
