import { isAbsolutePath } from '../../fs/paths';
import type { LineRange } from '../../model/line-ranges';
import { asArray, asObject, asString } from '../../util/json';
import type { AgentAction } from './agent-action';
import { asPositiveInteger, countLines, getContentText, listContentTexts } from './message-content';
import {
  createEditActions,
  createUnconfirmedCommandActions,
  createReadToEndAction,
  createSearchActions,
  createUnmappedActions,
  requireArgument,
  type CompletedCall,
  type KnownTools,
} from './tool-actions';

// The message parts of Google's GenAI SDK, and the built-in tools of Gemini CLI and its forks.

const RANGE_HEADER_PATTERN =
  /^(?:\nIMPORTANT: .*\nStatus: )?Showing lines (\d+)-(\d+) of (at least )?(\d+) total lines\.\n(?:Action: .*\n)?\n(?:---.*\n\n?)?/;
const UNCHANGED_FILE_PATTERN = /^(?:Wasted call\b|\[File ).* unchanged since .*$/;
const END_OF_FILE_PATTERN = /^(?:Read 0 lines|No text returned) at offset \d+.*$/;
const EMPTY_OUTPUT_PLACEHOLDER = '(read_file completed with no output)';
/** Follows the first 64 KB of any longer result. */
const SIZE_LIMIT_NOTICE = '\n... [Tool output truncated to conserve memory';
const UNTRUSTED_OUTPUT_PATTERN = /^<untrusted_context>\n([^]*)\n<\/untrusted_context>$/;
const OUTPUT_HEADER_PATTERN = /^Output(?: \(stdout and stderr combined\))?: /m;
/** The optional fields between a command's output and its process group, from last to first. */
const FOOTER_FIELD_PATTERNS = [
  /^Background PIDs: /,
  /^Signal: /,
  /^Exit Code: (-?\d+|\(none\))$/,
  /^(Execution Error: |Error: \(none\)$)/,
];
const ATTACHMENTS_HEADER = '--- Content from referenced files ---';

/** Maps a call of a tool that these clients have in common. `truncationMarker` is that of the client's definition. */
export function mapGenaiToolCall(call: CompletedCall, truncationMarker: RegExp, knownTools: KnownTools): AgentAction[] {
  const { name, input, output } = call;
  if (name === 'run_shell_command') return mapShellCall(call, truncationMarker);
  if (call.isError) return [{ kind: 'error', output }];
  const filePath = input.file_path ?? input.absolute_path;
  const directory = input.dir_path ?? input.path;
  switch (name) {
    case 'read_file':
      return requireArgument(call, filePath, (path) =>
        END_OF_FILE_PATTERN.test(output) ? [] : [parseReadOutput(call, path)],
      );
    case 'read_many_files':
      return parseConcatenatedFiles(output);
    case 'grep_search':
    case 'search_file_content':
      return createSearchActions(directory, input.include_pattern ?? input.include ?? input.glob);
    case 'glob':
      return createSearchActions(directory, input.pattern);
    case 'list_directory':
      return createSearchActions(directory);
    case 'replace':
    case 'edit':
      return createEditActions(call, filePath, input.new_string, input.old_string);
    case 'write_file':
      return createEditActions(
        call,
        filePath,
        input.content,
        /^Successfully created/.test(call.output) ? '' : undefined,
      );
    default:
      return createUnmappedActions(
        { name, input, output: UNTRUSTED_OUTPUT_PATTERN.exec(output)?.[1] ?? output },
        knownTools,
      );
  }
}

function parseReadOutput({ input, output }: CompletedCall, path: string): AgentAction {
  const header = RANGE_HEADER_PATTERN.exec(output);
  const lastLineOffset = output.lastIndexOf('\n');
  if (output.startsWith(SIZE_LIMIT_NOTICE, lastLineOffset)) {
    // The header still has the requested range, and the last line of the text is incomplete.
    const [headerText = '', firstLine = 1, , lowerBound, total] = header ?? [];
    const text = output.slice(headerText.length, output.lastIndexOf('\n', lastLineOffset - 1) + 1);
    const lines: LineRange = [Number(firstLine), Number(firstLine) + Math.max(0, countLines(text) - 1)];
    return { kind: 'read', path, lines, splitLength: lowerBound ? undefined : asPositiveInteger(total), output: text };
  }
  if (header) {
    const [headerText, firstLine, lastLine, lowerBound, total] = header;
    // The header also counts a last line of which only the start was returned.
    const isLastLinePartial = output.endsWith('... [truncated]') && lastLine !== firstLine;
    const splitLength = lowerBound ? undefined : Number(total);
    return {
      kind: 'read',
      path,
      lines: [Number(firstLine), Number(lastLine) - Number(isLastLinePartial)],
      splitLength,
      output: output.slice(headerText.length),
    };
  }
  if (output === EMPTY_OUTPUT_PLACEHOLDER) return { kind: 'read', path };
  if (!UNCHANGED_FILE_PATTERN.test(output)) return createReadToEndAction(path, output);
  const [offset, limit] = [asPositiveInteger(input.offset) ?? 0, asPositiveInteger(input.limit)];
  return { kind: 'read', path, lines: limit ? [offset + 1, offset + limit] : undefined, output };
}

function parseConcatenatedFiles(output: string): AgentAction[] {
  const paths = Array.from(output.matchAll(/^--- (.+) ---$/gm), ([, path = '']) => path);
  return paths.filter(isAbsolutePath).map((path) => ({ kind: 'read', path }));
}

function mapShellCall(call: CompletedCall, truncationMarker: RegExp): AgentAction[] {
  const header = OUTPUT_HEADER_PATTERN.exec(call.output);
  // The command was rejected, cancelled or moved to the background.
  if (!header && !call.isError) return createUnconfirmedCommandActions(call.input, 'possible');
  if (!header)
    return [{ kind: 'error', output: call.output }, ...createUnconfirmedCommandActions(call.input, 'denied')];
  const body = call.output.slice(header.index + header[0].length);
  const footerIndex = body.lastIndexOf('\nProcess Group PGID: ');
  let output = footerIndex < 0 ? body.replace(/\n<\/untrusted_context>\s*$/, '') : body.slice(0, footerIndex);
  let exitCode = call.isError ? undefined : 0;
  for (const pattern of FOOTER_FIELD_PATTERNS) {
    const lineFeedIndex = output.lastIndexOf('\n');
    const line = output.slice(lineFeedIndex + 1);
    if (lineFeedIndex < 0 || !pattern.test(line)) continue;
    output = output.slice(0, lineFeedIndex);
    if (/^Signal: [^(]|^Exit Code: \(/.test(line)) exitCode = undefined;
    else if (line.startsWith('Exit Code: ')) exitCode = Number(line.slice('Exit Code: '.length));
  }
  return requireArgument(call, call.input.command, (command) => [
    {
      kind: 'command',
      command,
      cwd: asString(call.input.dir_path ?? call.input.directory),
      output: output === '(empty)' ? '' : output,
      exitCode,
      truncated: truncationMarker.test(output),
    },
  ]);
}

/** Returns the text of a `functionResponse` object, and whether it reports an error. */
export function parseFunctionResponse(functionResponse: unknown): Pick<CompletedCall, 'output' | 'isError'> {
  const { output, error } = asObject(asObject(functionResponse).response);
  return { output: getContentText(error ?? output), isError: Boolean(error) };
}

/** Separates the texts of a user message from the paths of the files that the client attached to it. */
export function splitAttachments(parts: unknown): { texts: string[]; mentions: AgentAction[] } {
  const texts = listContentTexts(parts);
  const headerIndex = texts.findIndex((text) => text.trim() === ATTACHMENTS_HEADER);
  if (headerIndex < 0) return { texts, mentions: [] };
  const mentions = texts.slice(headerIndex).flatMap((text): AgentAction[] => {
    const path = /^\nContent from @?(.+):\n$/.exec(text)?.[1];
    return path ? [{ kind: 'mention', path }] : [];
  });
  return { texts: texts.slice(0, headerIndex), mentions };
}

/** Returns the text of a model message without its reasoning. */
export const getReplyText = (parts: unknown): string =>
  asString(parts) ?? getContentText(asArray(parts).filter((part) => !asObject(part).thought));
