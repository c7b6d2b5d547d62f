import { asNumber, asObject, asString, isObject, parseJson } from '../../../util/json';
import { getContentText } from '../../shared/message-content';
import { TRUNCATION_MARKER } from '../definition';

/** A tool's output, without the header that the client adds. */
export interface ToolOutput {
  text: string;
  exitCode?: number;
  truncated?: boolean;
  /** Set while the process is still running. */
  processId?: string;
  /** The tool was rejected or aborted. */
  isRejected?: boolean;
}

const HEADER_START_PATTERN =
  /^(Command(?=:)|Chunk ID|Wall time|Exit code|Process (exited|running)|Original token count)\b/;
const HEADER_END_PATTERN =
  /^(?:Wall time|Exit code|Process |Original token count|Total output lines).*\r?\nOutput:(?:\r?\n|$)/m;
const REJECTION_PATTERN =
  /^(aborted\b|(exec command|patch) rejected|failed to parse function|(exec_command|write_stdin|apply_patch verification) failed|execution error|unsupported call|Rejected\(|approval policy is \w|Command blocked by|`[^]*` rejected: )/;
const TRUNCATION_NOTICE_PATTERN = /^(Warning: truncated output.*\n)?(Total output lines: \d+\n\n?)?/;

export function parseToolOutput(rawOutput: unknown): ToolOutput {
  const text = getContentText(isObject(rawOutput) ? (rawOutput.content ?? rawOutput.output) : rawOutput);
  if (text.startsWith('{')) {
    const { output, metadata } = asObject(parseJson(text));
    if (isObject(metadata))
      return { ...parseVisibleOutput(asString(output) ?? ''), exitCode: asNumber(metadata.exit_code) };
  }
  if (!HEADER_START_PATTERN.test(text))
    return { ...parseVisibleOutput(text), isRejected: REJECTION_PATTERN.test(text) };

  const headerEndMatch = HEADER_END_PATTERN.exec(text) ?? /^Output:(?:\r?\n|$)/m.exec(text);
  const headerLength = headerEndMatch ? headerEndMatch.index + headerEndMatch[0].length : text.length;
  const header = text.slice(0, headerLength);
  const exitCode = /^(?:Exit code:|Process exited with code) (-?\d+)/m.exec(header)?.[1];
  return {
    ...parseVisibleOutput(text.slice(headerLength)),
    exitCode: exitCode === undefined ? undefined : Number(exitCode),
    processId: /^Process running with session ID (\d+)/m.exec(header)?.[1],
  };
}

/** Parses a command's output as the model received it. The client removes the middle of a long output. */
export function parseVisibleOutput(text: string): ToolOutput {
  const notice = TRUNCATION_NOTICE_PATTERN.exec(text)?.[0] ?? '';
  return { text: text.slice(notice.length), truncated: notice !== '' || TRUNCATION_MARKER.test(text) };
}
