import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { getProjectSlug } from './project-slug';
import type { Sandbox } from './sandbox';

/**
 * Writes a Claude Code transcript in the format of the recordings. Each record is appended immediately, with a
 * timestamp one second after the previous one.
 */
export class TranscriptBuilder {
  readonly session = randomUUID();
  readonly file: string;
  private time: number;

  constructor(
    sandbox: Pick<Sandbox, 'claudeDirectory'>,
    public cwd: string,
    startTime: string | number = Date.now() - 600_000,
  ) {
    this.file = join(sandbox.claudeDirectory, 'projects', getProjectSlug(cwd), `${this.session}.jsonl`);
    this.time = new Date(startTime).getTime();
  }

  setTime(time: string | number): this {
    this.time = new Date(time).getTime();
    return this;
  }

  addPrompt(text: string): this {
    return this.addRecord({ type: 'user', promptId: randomUUID(), message: { role: 'user', content: text } });
  }

  addReply(text: string): this {
    return this.addRecord({ type: 'assistant', message: { role: 'assistant', content: [{ type: 'text', text }] } });
  }

  /** Adds a Read call for the whole file, or for `numLines` lines from `startLine`. */
  addRead(path: string, { startLine = 1, numLines = 3, totalLines = 3 } = {}): this {
    const filePath = resolve(this.cwd, path);
    const input = numLines < totalLines ? { offset: startLine, limit: numLines } : {};
    const content = Array.from({ length: numLines }, (_, index) => `${startLine + index}\ttext`).join('\n');
    const toolUseResult = { type: 'text', file: { filePath, content: 'text', startLine, numLines, totalLines } };
    return this.addToolCall('Read', { file_path: filePath, ...input }, { content }, toolUseResult);
  }

  addEdit(path: string): this {
    const input = { file_path: resolve(this.cwd, path), old_string: 'a', new_string: 'b' };
    return this.addToolCall('Edit', input, { content: 'The file has been updated.' });
  }

  addGrep(pattern: string, path: string): this {
    return this.addToolCall('Grep', { pattern, path }, { content: 'No files found' });
  }

  addBashCall(command: string, output: string, exitCode = 0): this {
    const content = exitCode ? `Exit code ${exitCode}\n${output}` : output;
    return this.addToolCall('Bash', { command }, { content, is_error: exitCode !== 0 });
  }

  addToolCall(name: string, input: object, result: object, toolUseResult?: object): this {
    const id = `toolu_${randomUUID()}`;
    this.addRecord({
      type: 'assistant',
      message: { role: 'assistant', content: [{ type: 'tool_use', id, name, input }] },
    });
    const content = [{ type: 'tool_result', tool_use_id: id, ...result }];
    return this.addRecord({ type: 'user', message: { role: 'user', content }, toolUseResult });
  }

  addRecord(fields: object): this {
    const timestamp = new Date((this.time += 1000)).toISOString();
    const commonFields = { isSidechain: false, uuid: randomUUID(), timestamp, cwd: this.cwd, sessionId: this.session };
    return this.appendRaw(`${JSON.stringify({ ...commonFields, version: '2.1.358', gitBranch: 'main', ...fields })}\n`);
  }

  appendRaw(text: string | Uint8Array): this {
    mkdirSync(dirname(this.file), { recursive: true });
    appendFileSync(this.file, text);
    return this;
  }
}
