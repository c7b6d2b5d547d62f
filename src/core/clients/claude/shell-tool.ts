import { normalizePath } from '../../fs/paths';
import type { AgentEvent } from '../../model/events';
import type { ShellCall } from '../../shell/runtime/shell-call';
import { asObject, asString } from '../../util/json';
import { extractTagContent } from '../shared/message-content';
import { extractCommandEvents, recordUnconfirmedCommand, requiresVisibleOutput } from '../shared/tool-call-events';
import { TRUNCATION_MARKER } from './definition';
import type { ClaudeToolCall, ClaudeToolResult } from './tools';

type CommandOutcome = Pick<ShellCall, 'output' | 'exitCode' | 'truncated'>;

const EXIT_CODE_PATTERN = /^(?:Error: )?Exit code:? (-?\d+)\r?\n?/;
const REJECTION_PATTERN =
  /^(<tool_use_error>|The user doesn't want|Claude requested|Permission |\[Request interrupted)|\bhook\b/;
const PREVIEW_HEADER_PATTERN = /\nPreview \(first [^)\n]*\):\n/;

export function extractShellToolEvents(call: ClaudeToolCall, result: ClaudeToolResult): AgentEvent[] {
  const isInBackground = getBackgroundTaskId(result) !== undefined;
  const outcome = isInBackground ? undefined : parseCommandOutcome(result);
  if (outcome) return extractOutcomeEvents(call, outcome);
  // The events of a background command are counted when it ends, but its operations start now.
  if (!isInBackground) recordUnconfirmedShellCall(call, 'denied');
  else if (call.callContext.operations) extractOutcomeEvents(call, { output: undefined, exitCode: undefined });
  return [];
}

export function recordUnconfirmedShellCall(call: ClaudeToolCall, execution: 'possible' | 'denied'): void {
  if (typeof call.input.command === 'string') recordUnconfirmedCommand(call.callContext, getCommand(call), execution);
}

const getCommand = ({ name, input }: ClaudeToolCall): Pick<ShellCall, 'command' | 'dialect'> => ({
  command: asString(input.command) ?? '',
  dialect: name === 'PowerShell' ? 'powershell' : 'posix',
});

/** Returns the task id of a command that continues in the background. The model receives its output only on request. */
export function getBackgroundTaskId({ text, details }: ClaudeToolResult): string | undefined {
  return asString(details.backgroundTaskId) ?? /^Command [^\n]{0,80}background[^\n]{0,80} ID: (\w+)/.exec(text)?.[1];
}

/**
 * Returns the events of a background command from `report`, which the agent polled or was sent. Returns undefined while
 * the command is running.
 */
export function extractBackgroundEvents(call: ClaudeToolCall, report: string): AgentEvent[] | undefined {
  const exitCode =
    extractTagContent(report, 'exit_code') ?? /exit code (\d+)/.exec(extractTagContent(report, 'summary') ?? '')?.[1];
  if (exitCode === undefined) return undefined;
  const streams = ['output', 'stdout', 'stderr'].flatMap(
    (name) => extractTagContent(report, name)?.replace(/^\n/, '') ?? [],
  );
  const output = streams.length > 0 ? streams.join('') : undefined;
  const events = extractOutcomeEvents(call, { output, exitCode: Number(exitCode) });
  return output ? events : events.filter((event) => !requiresVisibleOutput(event));
}

/** Returns the file to which the client wrote an output that exceeded its size limit. */
export function getPersistedOutputPath({ text }: ClaudeToolResult): string | undefined {
  const file = /^<persisted-output>\n[^\n]*saved to: ([^\n]+)/.exec(text)?.[1];
  return file && normalizePath(file);
}

/** Returns the read and skill events that result from reading a command's persisted output from line 1. */
export function extractPersistedOutputEvents(call: ClaudeToolCall, { details }: ClaudeToolResult): AgentEvent[] {
  const { content, startLine, numLines, totalLines } = asObject(details.file);
  if (typeof content !== 'string' || startLine !== 1) return [];
  return extractOutcomeEvents(call, {
    output: content,
    exitCode: undefined,
    truncated: numLines !== totalLines,
  }).filter(requiresVisibleOutput);
}

export function extractOutcomeEvents(call: ClaudeToolCall, outcome: CommandOutcome): AgentEvent[] {
  return extractCommandEvents(call.callContext, { ...getCommand(call), ...outcome });
}

/** Returns undefined if the command was not executed. */
function parseCommandOutcome({ text, details, isError, record }: ClaudeToolResult): CommandOutcome | undefined {
  if (!isError) {
    // A search without matches exits with 1; the client then sets `returnCodeInterpretation` instead of reporting an
    // error.
    const exitCode = details.interrupted ? undefined : details.returnCodeInterpretation ? 1 : 0;
    return parseVisibleOutput(text, exitCode);
  }
  const header = EXIT_CODE_PATTERN.exec(text);
  if (header) return parseVisibleOutput(text.slice(header[0].length), Number(header[1]));
  // Claude Code 1.x logs no exit code, so only the text distinguishes a failed command from a rejected one.
  const wasExecuted = asString(record.version)?.startsWith('1.') && !REJECTION_PATTERN.test(text.slice(0, 200));
  return wasExecuted ? parseVisibleOutput(text, 1) : undefined;
}

function parseVisibleOutput(text: string, exitCode: number | undefined): CommandOutcome {
  if (text.startsWith('<persisted-output>')) {
    const preview = PREVIEW_HEADER_PATTERN.exec(text);
    const output = preview ? text.slice(preview.index + preview[0].length) : '';
    return { output: output.replace(/(\n\.\.\.)?\n<\/persisted-output>\s*$/, ''), exitCode, truncated: true };
  }
  if (/^\(\w+ completed with no output\)$/.test(text)) return { output: '', exitCode };
  return { output: text, exitCode, truncated: text.includes(' truncated') && TRUNCATION_MARKER.test(text) };
}
