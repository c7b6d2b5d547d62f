import type { AgentEvent } from '../../model/events';
import { asObject, asString, parseJson } from '../../util/json';
import type { ToolCallContext } from '../shared/tool-call-events';
import { parseToolOutput, type ToolOutput } from './payloads/outputs';
import type { RolloutEntry } from './payloads/records';
import {
  extractToolEvents,
  isShellTool,
  recordUnconfirmedToolUse,
  type ToolExecution,
  type ToolUse,
} from './payloads/tools';
import { extractScriptEvents, getRunningCellId } from './script/script-events';

/** A tool call by the model, with the executions and outputs logged for it so far. */
export interface CodexToolCall extends ToolUse {
  callId: string;
  stepId: string;
  namespace?: unknown;
  callContext: ToolCallContext;
  executions: ToolExecution[];
  /** Has several elements if the call continued running and the model polled it. */
  outputs: unknown[];
  /** The events emitted in the call's first step. */
  emittedEvents?: AgentEvent[];
}

export const isScriptCall = ({ name }: ToolUse): boolean => name === 'exec';

/** Returns the tool that an entry calls. A free-form input is returned as `input.input`. */
export function parseToolUse({ type, body }: RolloutEntry): ToolUse {
  if (type === 'local_shell_call') return { name: 'local_shell', input: asObject(body.action) };
  const name = asString(body.name) ?? '';
  if (type === 'custom_tool_call') return { name, input: { input: body.input } };
  return { name, input: asObject(typeof body.arguments === 'string' ? parseJson(body.arguments) : body.arguments) };
}

/** Returns the key of the process or script cell that is still running after `output`. */
export function getRunningTaskKey(call: CodexToolCall, output: unknown): string | undefined {
  const id = isScriptCall(call)
    ? getRunningCellId(output)
    : isShellTool(call.name) && parseToolOutput(output).processId;
  return id ? `${isScriptCall(call) ? 'cell' : 'process'} ${id}` : undefined;
}

/** Returns the key of the process or script cell that the call polls for more output. */
export function getPolledTaskKey({ name, input }: CodexToolCall): string | undefined {
  const id = name === 'write_stdin' ? input.session_id : name === 'wait' ? input.cell_id : undefined;
  if (typeof id !== 'string' && typeof id !== 'number') return undefined;
  return `${name === 'wait' ? 'cell' : 'process'} ${id}`;
}

/** Returns the events of `call` from the executions and outputs logged so far. */
export function extractCallEvents(call: CodexToolCall): AgentEvent[] {
  const { callContext, executions, outputs } = call;
  if (isScriptCall(call))
    return extractScriptEvents(callContext, asString(call.input.input) ?? '', executions, outputs);

  const [execution] = executions;
  const visibleOutput = concatenateOutputs(outputs.map(parseToolOutput));
  // Without an output or an execution record, the call may never have run.
  if (!visibleOutput && !execution) return skipUnconfirmedCall(call);
  let output = visibleOutput && !(visibleOutput.processId && execution) ? visibleOutput : execution?.output;
  if (output && execution) {
    const { exitCode, isRejected } = execution.output;
    output = { ...output, exitCode: output.exitCode ?? exitCode, isRejected: output.isRejected || isRejected };
  }
  if (output?.processId && output.text === '') return skipUnconfirmedCall(call);
  // Prefer the execution record, which has the actual shell and working directory.
  const events =
    (execution && extractToolEvents(callContext, execution, output)) ?? extractToolEvents(callContext, call, output);
  if (!events) callContext.reportSkipped('shell call has no command');
  // The result of a test or commit is known only after the process exits.
  return (output?.processId ? events?.filter(({ kind }) => kind !== 'test' && kind !== 'commit') : events) ?? [];
}

function skipUnconfirmedCall(call: CodexToolCall): AgentEvent[] {
  recordUnconfirmedToolUse(call.callContext, call, 'possible');
  return [];
}

function concatenateOutputs(outputs: ToolOutput[]): ToolOutput | undefined {
  if (outputs.length < 2) return outputs[0];
  const acceptedOutputs = outputs.filter(({ isRejected }) => !isRejected);
  const text = acceptedOutputs.map((output) => output.text).join('');
  return { ...acceptedOutputs.at(-1), text, truncated: acceptedOutputs.some(({ truncated }) => truncated) };
}
