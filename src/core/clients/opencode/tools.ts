import { asNumber, asObject, asString, asStrings, type JsonObject } from '../../util/json';
import type { AgentAction } from '../shared/agent-action';
import { listPatchActions } from '../shared/file-actions';
import { getContentText, listContentTexts } from '../shared/message-content';
import {
  createEditActions,
  createSearchActions,
  createUnconfirmedCommandActions,
  createUnmappedActions,
  requireArgument,
  type CompletedCall,
} from '../shared/tool-actions';
import { TRUNCATION_MARKER } from './definition';
import { KNOWN_TOOLS } from './known-names';

// A migrated call has the name, arguments and output of version 1 in the envelope of version 2, so both are accepted.

const DIRECTORY_OUTPUT_PATTERN = /^(Read directory |<path>.*\n<type>directory<)/;
const READ_HEADER_PATTERN = /^Read file .*, lines (\d+)-(\d+)$/m;
const FIRST_NUMBERED_LINE_PATTERN = /^(?:<path>.*\n<type>file<\/type>\n<content>\n?|<file>\n)(\d+)[:|]/;
const READ_FOOTER_PATTERN =
  /\n\n\((?:End of file - total (\d+) lines?|.*Showing lines \d+-(\d+)(?: of (\d+))?\..*)\)\n<\/(?:content|file)>/;

/** Returns the actions of a call whose status is in `state`, or undefined if it has none yet. */
export function mapToolCall(name: string, state: JsonObject): AgentAction[] | undefined {
  const { status } = state;
  const isFinished = status === 'completed' || status === 'error';
  const input = asObject(state.input);
  if ((name === 'task' || name === 'subagent') && (isFinished || status === 'running'))
    return [{ kind: 'subagent', name: input.subagent_type ?? input.agent }];
  if (!isFinished) return undefined;
  if (status === 'error')
    return [
      { kind: 'error', output: asString(state.error) ?? asString(asObject(state.error).message) ?? '' },
      ...createUnconfirmedCommandActions(input, 'denied'),
    ];

  const metadata = asObject(state.metadata);
  const call = { name, input, output: asString(state.output) ?? getContentText(state.content), isError: false };
  const path = input.filePath ?? input.path;
  switch (name) {
    case 'read':
      return requireArgument(call, path, (path) => [
        parseReadOutput(call.output, path, metadata),
        ...asStrings(metadata.loaded).map((path): AgentAction => ({ kind: 'load', path })),
      ]);
    case 'bash':
    case 'shell':
      return mapShellCall(call, state, metadata);
    case 'grep':
      return createSearchActions(path, input.include);
    case 'glob':
      return createSearchActions(path, input.pattern);
    case 'list':
      return createSearchActions(path);
    case 'edit':
    case 'multiedit':
      return createEditActions(call, path, input.newString, input.oldString);
    case 'write':
      return createEditActions(call, path, input.content, metadata.exists === false ? '' : undefined);
    case 'apply_patch':
    case 'patch':
      return requireArgument(call, input.patchText ?? input.patch, listPatchActions);
    case 'skill':
      return [{ kind: 'skill', name: input.name ?? input.id, directory: asString(metadata.dir ?? metadata.directory) }];
    default:
      return createUnmappedActions(call, KNOWN_TOOLS);
  }
}

function parseReadOutput(output: string, path: string, metadata: JsonObject): AgentAction {
  if (DIRECTORY_OUTPUT_PATTERN.test(output)) return { kind: 'search', path };
  const header = output.startsWith('Read file ') && READ_HEADER_PATTERN.exec(output);
  if (header) {
    const lastLine = Number(header[2]);
    return {
      kind: 'read',
      path,
      lines: [Number(header[1]), lastLine],
      lineCount: metadata.truncated === false ? lastLine : undefined,
      output,
    };
  }
  // `metadata.display.totalLines` is wrong after a truncation by size, and the footer then has no total.
  const firstLine = FIRST_NUMBERED_LINE_PATTERN.exec(output)?.[1];
  const footer = READ_FOOTER_PATTERN.exec(output);
  if (!firstLine || !footer) return { kind: 'read', path, output };
  const [, totalAtEnd, lastLine = totalAtEnd, total = totalAtEnd] = footer;
  const lineCount = total ? Number(total) : undefined;
  return {
    kind: 'read',
    path,
    lines: [Number(firstLine), Number(lastLine)],
    lineCount,
    output: output.slice(0, footer.index),
  };
}

function mapShellCall(call: CompletedCall, state: JsonObject, metadata: JsonObject): AgentAction[] {
  // The command continues in the background.
  if (metadata.status === 'running') return createUnconfirmedCommandActions(call.input, 'possible');
  // In version 2, a further text block states a failure. Version 1 appends a tag to the output.
  const text = (listContentTexts(state.content)[0] ?? call.output).replace(
    /\n\n<(bash|shell)_metadata>\n[^<]*<\/\1_metadata>$/,
    '',
  );
  const output = /^(\(no output\)|Exited with code \d+)$/.test(text) ? '' : moveFooterToStart(text);
  const truncated = metadata.truncated === true || TRUNCATION_MARKER.test(output);
  const cwd = asString(call.input.workdir);
  return requireArgument(call, call.input.command, (command) => [
    { kind: 'command', command, cwd, output, exitCode: asNumber(metadata.exit), truncated },
  ]);
}

/** Version 2 retains the end of a long output but appends its marker, which belongs at the position of the omitted text. */
function moveFooterToStart(output: string): string {
  const offset = output.lastIndexOf('\n') + 1;
  const footer = output.slice(offset);
  return footer.startsWith('[showing ') && TRUNCATION_MARKER.test(footer) ? footer + output.slice(0, offset) : output;
}
