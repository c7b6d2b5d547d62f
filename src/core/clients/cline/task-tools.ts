import { asObject, parseJson } from '../../util/json';
import type { AgentAction, ReadAction } from '../shared/agent-action';
import { addSkillAction, listPatchActions } from '../shared/file-actions';
import { countLines } from '../shared/message-content';
import { createUnconfirmedCommandActions, createUnmappedActions } from '../shared/tool-actions';
import { TRUNCATION_MARKER } from './definition';
import { KNOWN_TOOLS } from './known-names';
import { findNumberedRange } from './numbered-lines';
import type { TaskCall } from './task-turns';

export interface TaskResult {
  toolName: string;
  /** The main argument, such as a path or a command, which the header of the result repeats. */
  subject: string;
  output: string;
}

const FAILURE_PATTERN = /^(?:The tool execution failed|The user denied this operation|Error(?::| executing| reading))/;

export function listResultActions(
  { toolName, subject, output }: TaskResult,
  call: TaskCall | undefined,
): AgentAction[] {
  if (FAILURE_PATTERN.test(output)) {
    const deniedActions =
      toolName === 'execute_command' ? createUnconfirmedCommandActions({ command: subject }, 'denied') : [];
    return output.startsWith('The user') ? deniedActions : [{ kind: 'error', output }, ...deniedActions];
  }
  switch (toolName) {
    case 'read_file':
      return subject
        ? addSkillAction({ kind: 'read', path: subject, output, ...measureRead(output) })
        : [{ kind: 'malformed', toolName }];
    case 'execute_command':
      return [toCommandAction(subject, output)];
    case 'list_files':
    case 'list_code_definition_names':
      return [{ kind: 'search', path: subject }];
    case 'search_files':
      return [{ kind: 'search', path: call?.getArgument('path'), glob: call?.getArgument('file_pattern') }];
    case 'write_to_file':
    case 'replace_in_file': {
      const replacements = call?.getArgument('diff')?.match(/(?<=^={3,}\r?\n)[^]*?(?=^[+>]{3,} REPLACE)/gm);
      return subject
        ? [{ kind: 'edit', path: subject, addedText: call?.getArgument('content') ?? replacements?.join('') }]
        : [];
    }
    case 'apply_patch':
      return listPatchActions(call?.getArgument('input') ?? '');
    case 'use_skill':
      return [{ kind: 'skill', name: subject || call?.getArgument('skill_name') }];
    case 'subagents':
    case 'use_subagents':
      return [{ kind: 'subagent', name: undefined }];
    case 'use_mcp_tool': {
      const input = asObject(parseJson(call?.getArgument('arguments') ?? ''));
      return createUnmappedActions(
        { name: `mcp__${subject}__${call?.getArgument('tool_name')}`, input, output },
        KNOWN_TOOLS,
      );
    }
    default:
      return createUnmappedActions({ name: toolName, input: { subject }, output }, KNOWN_TOOLS);
  }
}

function measureRead(output: string): Pick<ReadAction, 'lines' | 'lineCount'> {
  const lines = findNumberedRange(output);
  const total = /\((?:Showing lines \d+-\d+ of|File has) (\d+) (?:lines )?total[^\n]*\s*$/.exec(
    output.slice(-200),
  )?.[1];
  if (lines) return { lines, lineCount: total ? Number(total) : undefined };
  // Cline replaces the text with a notice if the file is empty, too large or was read before.
  if (total || /^\(tool did not|^\[+(?:NOTE|File already|DUPLICATE)|\[FILE TRUNCATED/.test(output)) return {};
  // Older versions return the whole file, without line numbers.
  const lineCount = countLines(output);
  return lineCount > 0 ? { lines: [1, lineCount], lineCount } : {};
}

function toCommandAction(command: string, result: string): AgentAction {
  const exitCode = /^Command [^\n]*exit code (-?\d+)/.exec(result)?.[1];
  const output = /^(?:Output|Here's the output so far|Output so far):\n([^]*)/m.exec(result)?.[1] ?? '';
  return {
    kind: 'command',
    command,
    output,
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    truncated: TRUNCATION_MARKER.test(output),
  };
}
