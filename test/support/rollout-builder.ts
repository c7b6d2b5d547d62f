import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Sandbox } from './sandbox';

/**
 * Writes a Codex rollout in the format of the recordings. Each record is appended immediately, with a timestamp one
 * second after the previous one.
 */
export class RolloutBuilder {
  readonly session = randomUUID();
  readonly file: string;
  private time: number;
  private callCount = 0;

  /** `metadata` is merged into the `session_meta` record, as for a fork or a subagent. */
  constructor(
    sandbox: Pick<Sandbox, 'codexDirectory'>,
    readonly cwd: string,
    startTime: string | number = Date.now() - 600_000,
    metadata: object = {},
  ) {
    this.time = new Date(startTime).getTime();
    const fileTimestamp = new Date(startTime).toISOString().slice(0, 19).replaceAll(':', '-');
    this.file = join(
      sandbox.codexDirectory,
      'sessions',
      ...fileTimestamp.slice(0, 10).split('-'),
      `rollout-${fileTimestamp}-${this.session}.jsonl`,
    );
    this.addRecord('session_meta', { id: this.session, cwd, cli_version: '0.144.0', source: 'cli', ...metadata });
  }

  addPrompt(text: string): this {
    return this.addInjectedText(text).addEvent({ type: 'user_message', message: text });
  }

  /** Adds text that the client injects as a user message. */
  addInjectedText(text: string): this {
    return this.addResponseItem({ type: 'message', role: 'user', content: [{ type: 'input_text', text }] });
  }

  addReply(text: string): this {
    this.addEvent({ type: 'agent_message', message: text });
    return this.addResponseItem({ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] });
  }

  addShellCall(cmd: string, output: string, exitCode = 0): this {
    const header = `Chunk ID: 1b53b5\nWall time: 0.0 seconds\nProcess exited with code ${exitCode}\nOutput:\n`;
    return this.addToolCall('exec_command', { cmd }).addToolOutput(header + output);
  }

  /** Adds a code-mode call with one element of `printedTexts` per print call, and no execution records. */
  addScript(source: string, ...printedTexts: string[]): this {
    return this.startScript(source).endScript(printedTexts);
  }

  startScript(input: string): this {
    return this.addResponseItem({ type: 'custom_tool_call', name: 'exec', call_id: `call_${++this.callCount}`, input });
  }

  endScript(printedTexts: string[], status = 'Script completed'): this {
    const texts = [`${status}\nWall time 0.1 seconds\nOutput:\n`, ...printedTexts];
    const output = texts.map((text) => ({ type: 'input_text', text }));
    return this.addResponseItem({ type: 'custom_tool_call_output', call_id: `call_${this.callCount}`, output });
  }

  /** Adds the client's execution record of a command. */
  addExecution(cmd: string, output: string, fields: object = {}): this {
    const item = { type: 'CommandExecution', id: `exec-${randomUUID()}`, command: ['/bin/bash', '-lc', cmd] };
    const outcome = { cwd: pathToFileURL(this.cwd).href, aggregated_output: output, exit_code: 0, ...fields };
    return this.addEvent({ type: 'item_completed', item: { ...item, ...outcome } });
  }

  /** Calls are numbered `call_1`, `call_2` and so on. */
  addToolCall(name: string, input: object): this {
    return this.addResponseItem({
      type: 'function_call',
      name,
      arguments: JSON.stringify(input),
      call_id: `call_${++this.callCount}`,
    });
  }

  addToolOutput(output: unknown, callId = `call_${this.callCount}`): this {
    return this.addResponseItem({ type: 'function_call_output', call_id: callId, output });
  }

  addResponseItem(payload: object): this {
    return this.addRecord('response_item', payload);
  }

  addEvent(payload: object): this {
    return this.addRecord('event_msg', payload);
  }

  addRecord(type: string, payload: object): this {
    const timestamp = new Date((this.time += 1000)).toISOString();
    mkdirSync(dirname(this.file), { recursive: true });
    appendFileSync(this.file, `${JSON.stringify({ timestamp, type, payload })}\n`);
    return this;
  }
}
