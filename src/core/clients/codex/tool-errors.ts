import { asString, type JsonObject } from '../../util/json';
import { parseToolOutput } from './payloads/outputs';
import { parseRolloutEntry } from './payloads/records';
import { parseToolExecution } from './payloads/tools';

/** Returns the output of the failed command in `record`, by call id. Two records can describe the same call. */
export function extractToolErrors(record: JsonObject): [id: string, output: string][] {
  const entry = parseRolloutEntry(record);
  const { type, body } = entry;
  const isOutput = type === 'function_call_output' || type === 'custom_tool_call_output';
  const output = isOutput
    ? parseToolOutput(body.output)
    : entry.isEvent
      ? parseToolExecution(entry)?.output
      : undefined;
  const hasFailed = output && (output.exitCode || output.text.startsWith('Script failed'));
  return hasFailed ? [[asString(body.call_id ?? body.id) ?? '', output.text]] : [];
}
