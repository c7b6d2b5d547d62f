import { inspect } from 'node:util';
import { describe, expect, test } from 'vitest';
import * as claudeParser from '../../../src/core/clients/claude/parser';
import * as codexParser from '../../../src/core/clients/codex/parser';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createLogReader } from './support';

const generateLines = (name: string, first = 1, last = 20) =>
  Array.from(
    { length: last - first + 1 },
    (_, index) => `Rule ${first + index} of "${name}" isn't <b> & \`c\`.\n`,
  ).join('');
const [DOC_A, DOC_B, DOC_C] = ['a', 'b', 'c'].map((name) => generateLines(name));
const FILES = { 'a.md': DOC_A, 'b.md': DOC_B, 'c.md': DOC_C };
const sandbox = new Sandbox();

describe('a Codex script whose output is truncated', () => {
  const { describeEvents } = createLogReader(codexParser, '/p', FILES);
  const startScript = () => new RolloutBuilder(sandbox, '/p').startScript('text(await work())');
  const truncatedText = `${DOC_A}${generateLines('b', 1, 5)}Rul…90 tokens truncated….\n${generateLines('c', 11)}`;
  const expectedReads = ['read a.md 1-20 of 20', 'read b.md 1-5 of 20', 'read c.md 11-20 of 20'];

  test.each([
    ['as text', truncatedText],
    ['as JSON after a label', `result: ${JSON.stringify({ output: truncatedText })}`],
    ['as nested JSON', JSON.stringify([JSON.stringify({ output: truncatedText })])],
  ])('counts the head and the tail, %s', (_, printedText) => {
    const singleCommand = startScript().addExecution('cat a.md b.md c.md; ls', `${DOC_A}${DOC_B}${DOC_C}a.md\n`);
    expect(describeEvents(singleCommand.endScript([printedText]))).toEqual(expectedReads);
    const separateCommands = startScript();
    for (const [path, text] of Object.entries(FILES)) separateCommands.addExecution(`cat ${path}`, text);
    expect(describeEvents(separateCommands.endScript([printedText]))).toEqual(expectedReads);
  });

  test('counts no doc that lies within the omitted part', () => {
    const script = startScript().addExecution('cat a.md b.md c.md', DOC_A + DOC_B + DOC_C);
    expect(describeEvents(script.endScript([`…90 tokens truncated…${DOC_C}`]))).toEqual(['read c.md 1-20 of 20']);
  });

  test('counts printed text that the size limit of the record removed', () => {
    const recordedOutput = `${DOC_A}\n... command output truncated for persistence ...\n${DOC_C}`;
    const script = startScript().addExecution('cat a.md b.md c.md', recordedOutput);
    expect(describeEvents(script.endScript([DOC_B]))).toEqual(['read b.md 1-20 of 20']);
  });
});

describe("Claude Code's Code Mode", () => {
  const { describeEvents, readLogs } = createLogReader(claudeParser, '/p', FILES);
  const escapeEntities = (text: string) =>
    text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  const formatResult = (value: unknown) => `<result>${escapeEntities(inspect(value))}</result>`;

  function runScript(content: string, transcript = new TranscriptBuilder(sandbox, '/p')) {
    return transcript.addToolCall('REPL', { code: 'work()' }, { content });
  }

  /** Adds a script's Read of `a.md` and its `cat b.md`. */
  function addInnerCalls(transcript: TranscriptBuilder) {
    const calls = [
      ['Read', { file_path: '/p/a.md' }, { file: { content: DOC_A, startLine: 1, numLines: 21, totalLines: 21 } }],
      ['Bash', { command: 'cat b.md && git commit -qm Fix' }, { stdout: DOC_B.trimEnd(), stderr: '' }],
    ] as const;
    for (const [name, input, toolUseResult] of calls) {
      const id = `toolu_${name}`;
      const callContent = [{ type: 'tool_use', id, name, input }];
      transcript.addRecord({ type: 'assistant', isVirtual: true, message: { content: callContent } });
      const content = [{ type: 'tool_result', tool_use_id: id, content: '' }];
      transcript.addRecord({ type: 'user', isVirtual: true, message: { content }, toolUseResult });
    }
    return transcript;
  }

  test.each([
    [{ a: DOC_A, b: DOC_B }, ['read a.md 1-20 of 20', 'read b.md 1-20 of 20', 'commit']],
    [DOC_B, ['read b.md 1-20 of 20', 'commit']],
    [
      [generateLines('a', 6, 9), generateLines('b', 1, 3)],
      ['read a.md 6-9 of 20', 'read b.md 1-3 of 20', 'commit'],
    ],
    [{ lineCount: 40 }, ['commit']],
  ])('only the text in the result is read (%#)', (value, expected) => {
    const transcript = addInnerCalls(runScript(`<repl-output>\n${formatResult(value)}\n</repl-output>`));
    expect(readLogs(transcript)).toMatchObject({ eventDescriptions: expected, skipped: [] });
  });

  test("a background script's result can precede or follow its calls", () => {
    const event = `<event kind="repl-eval" eval="1" status="settled">\n${formatResult(DOC_A)}\n</event>`;
    const attachment = { type: 'poll_events', envelopes: [event] };
    const resultFirst = addInnerCalls(runScript('(dispatched #1)').addRecord({ type: 'attachment', attachment }));
    expect(describeEvents(resultFirst)).toEqual(['read a.md 1-20 of 20', 'commit']);
    const callsFirst = addInnerCalls(runScript('(dispatched #1)')).addToolCall('Poll', {}, { content: event });
    expect(describeEvents(callsFirst)).toEqual(['commit', 'read a.md 1-20 of 20']);
  });
});
