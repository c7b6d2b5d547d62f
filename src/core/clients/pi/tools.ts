import { getBaseName, getParentDirectory, normalizePath } from '../../fs/paths';
import { asArray, asObject, asString } from '../../util/json';
import type { AgentAction, ReadAction } from '../shared/agent-action';
import { asPositiveInteger } from '../shared/message-content';
import {
  createEditActions,
  createUnconfirmedCommandActions,
  createReadToEndAction,
  createSearchActions,
  createUnmappedActions,
  requireArgument,
  type CompletedCall,
} from '../shared/tool-actions';
import { TRUNCATION_MARKER } from './definition';
import { KNOWN_TOOLS } from './known-names';

const TRUNCATED_READ_FOOTER_PATTERN = /^\[Showing lines (\d+)-(\d+) of (\d+)\b.*\]$/;
const RANGE_READ_FOOTER_PATTERN = /^\[(\d+) more lines in file\. Use offset=(\d+) to continue\.?\]$/;
const OVERSIZED_LINE_PATTERN = /^\[Line \d+ is .* exceeds .*\]$/;
const COMMAND_STATUS_PATTERN = /^Command (?:exited with code (-?\d+)|timed out.*|aborted)$/;

export function mapToolCall(call: CompletedCall): AgentAction[] {
  const { name, input, output } = call;
  if (name === 'bash' || name === 'powershell') return mapShellCall(call);
  if (call.isError) return [{ kind: 'error', output }];
  // The client strips the `@` that a model copies from a prompt.
  const path = asString(input.path ?? input.file_path)?.replace(/^@/, '');
  switch (name) {
    case 'read':
      return requireArgument(call, path, (path) => mapReadCall(call, path));
    case 'grep':
      return createSearchActions(path, input.glob);
    case 'find':
      return createSearchActions(path, input.pattern);
    case 'ls':
      return createSearchActions(path);
    case 'edit': {
      const joinTexts = (key: string) =>
        [input, ...asArray(input.edits)].flatMap((edit) => asString(asObject(edit)[key]) ?? []).join('\n');
      return createEditActions(call, path, joinTexts('newText'), joinTexts('oldText'));
    }
    case 'write':
      return createEditActions(call, path, input.content);
    default:
      return createUnmappedActions(call, KNOWN_TOOLS);
  }
}

/** The client has no skill tool: the model uses a skill by reading its file. */
function mapReadCall(call: CompletedCall, path: string): AgentAction[] {
  if (OVERSIZED_LINE_PATTERN.test(call.output)) return [];
  const read = parseReadOutput(call, path);
  if (!/[/\\]SKILL\.md$/.test(path)) return [read];
  return [read, { kind: 'skill', name: getBaseName(getParentDirectory(normalizePath(path))) }];
}

function parseReadOutput({ input, output }: CompletedCall, path: string): ReadAction {
  const firstLine = asPositiveInteger(input.offset) ?? 1;
  const [text, footer] = splitFooter(output);
  const [, start, end, total] = TRUNCATED_READ_FOOTER_PATTERN.exec(footer) ?? [];
  if (total)
    return { kind: 'read', path, lines: [Number(start), Number(end)], splitLength: Number(total), output: text };
  const [, remainingCount, nextOffset] = RANGE_READ_FOOTER_PATTERN.exec(footer) ?? [];
  if (!nextOffset) return createReadToEndAction(path, output, firstLine);
  const lastLine = Number(nextOffset) - 1;
  return {
    kind: 'read',
    path,
    lines: [firstLine, lastLine],
    splitLength: lastLine + Number(remainingCount),
    output: text,
  };
}

function mapShellCall(call: CompletedCall): AgentAction[] {
  const [textBeforeStatus, statusLine] = splitFooter(call.output);
  const status = call.isError ? COMMAND_STATUS_PATTERN.exec(statusLine) : undefined;
  // An error without a status means that an extension blocked the command, or that it could not start.
  if (status === null)
    return [{ kind: 'error', output: call.output }, ...createUnconfirmedCommandActions(call.input, 'denied')];
  const fullText = status ? textBeforeStatus : call.output;
  const [text, footer] = splitFooter(fullText);
  const truncated = TRUNCATION_MARKER.test(footer);
  // The client retains the end of a long output, so the marker is moved to the position of the omitted text.
  const output = truncated ? `${footer}\n${text}` : fullText === '(no output)' ? '' : fullText;
  const exitCode = !status ? 0 : status[1] ? Number(status[1]) : undefined;
  const dialect = call.name === 'bash' ? 'posix' : 'powershell';
  return requireArgument(call, call.input.command, (command) => [
    { kind: 'command', command, dialect, output, exitCode, truncated },
  ]);
}

/** Splits `output` at its last blank line. */
function splitFooter(output: string): [text: string, footer: string] {
  const index = output.lastIndexOf('\n\n');
  return index < 0 ? ['', output] : [output.slice(0, index), output.slice(index + 2)];
}
