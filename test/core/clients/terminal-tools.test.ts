import { expect, test } from 'vitest';
import { listToolActions as mapClineCall } from '../../../src/core/clients/cline/session-tools';
import { listToolActions as mapCopilotCall } from '../../../src/core/clients/copilot/tools';
import { mapToolCall as mapGeminiCall } from '../../../src/core/clients/gemini/tools';
import { findInlineFile } from '../../../src/core/clients/opencode/prompts';
import { mapToolCall as mapOpenCodeCall } from '../../../src/core/clients/opencode/tools';
import { mapToolCall as mapPiCall } from '../../../src/core/clients/pi/tools';
import { mapToolCall as mapQwenCall } from '../../../src/core/clients/qwen/tools';
import type { AgentAction } from '../../../src/core/clients/shared/agent-action';
import { StepBuilder } from '../../../src/core/clients/shared/step-builder';
import type { AgentEvent } from '../../../src/core/model/events';
import { createFileTree } from './support';

const ROOT = '/code/shop';
const LINES = Array.from({ length: 6 }, (_, index) => `This is line number ${index + 1} of the document.`);
const LONG_TEXT = Array.from(
  { length: 400 },
  (_, index) => `Line ${1001 + index} of the long document.`.padEnd(39, '.') + '\n',
).join('');
const fileTree = createFileTree(ROOT, {
  'docs/long.md': LONG_TEXT,
  'docs/a.md': `${LINES.join('\n')}\n`,
  'docs/b.md': '',
  'src/b.md': '',
});

function buildEvents(actions: AgentAction[] = []): AgentEvent[] {
  const events: AgentEvent[] = [];
  const builder = new StepBuilder(
    { steps: { fileTree, home: '/home', emit: (step) => events.push(...step.events) } },
    () => {},
  );
  builder.add({ id: '1', at: Date.parse('2026-06-01'), session: 's', client: 'test', cwd: ROOT }, actions);
  return events;
}

const mapGeminiCommand = (command: string, output: string, status = 'success') =>
  mapGeminiCall('run_shell_command', {
    args: { command },
    status,
    result: [{ functionResponse: { response: { output } } }],
  });
const mapPiCommand = (command: string, output: string, isError = false) =>
  mapPiCall({ name: 'bash', input: { command }, output, isError });
const mapOpenCodeCommand = (command: string, output: string, exit: number) =>
  mapOpenCodeCall('bash', { status: 'completed', input: { command }, output, metadata: { exit } });

test.each([
  [
    'pi',
    mapPiCommand('cat docs/a.md', `${LINES.slice(3).join('\n')}\n\n[Showing lines 4-6 of 6. Full output: /tmp/log]`),
  ],
  [
    'OpenCode',
    mapOpenCodeCommand(
      'cat docs/a.md',
      `...output truncated...\n\nFull output saved to: /tmp/log\n\n${LINES.slice(3).join('\n')}\n`,
      0,
    ),
  ],
  [
    'OpenCode 2',
    mapOpenCodeCommand(
      'cat docs/a.md',
      `document.\n${LINES.slice(3).join('\n')}\n\n\n[showing lines 3-6 of 6; full output saved to /tmp/log]`,
      0,
    ),
  ],
])('a command whose output %s truncated at the start reads only the last lines', (_, actions) => {
  expect(buildEvents(actions)).toMatchObject([{ kind: 'read', lines: [[4, 6]] }]);
});

test.each([
  ['Gemini CLI', mapGeminiCommand('npm test', 'Output: 1 failing\nExit Code: 1\nProcess Group PGID: 5')],
  [
    'an older Gemini CLI',
    mapGeminiCommand(
      'npm test',
      'Command: npm test\nOutput: (empty)\nError: (none)\nExit Code: 1\nSignal: (none)\nBackground PIDs: (none)\nProcess Group PGID: 5',
    ),
  ],
  ['pi', mapPiCommand('npm test', 'Command exited with code 1', true)],
  ['OpenCode', mapOpenCodeCommand('npm test', '(no output)', 1)],
])('the exit code that %s logs fails a test run', (_, actions) => {
  expect(buildEvents(actions)).toEqual([{ kind: 'test', passed: false }]);
});

test.each([
  ['Gemini CLI', mapGeminiCommand('cat docs/a.md && git commit', 'User did not allow tool call', 'cancelled')],
  ['pi', mapPiCommand('cat docs/a.md && git commit', 'Blocked by an extension', true)],
  ['OpenCode', mapOpenCodeCall('bash', { status: 'error', input: { command: 'cat docs/a.md' }, error: 'Rejected' })],
])('a command that %s rejected has no events', (_, actions) => {
  expect(buildEvents(actions)).toEqual([]);
});

test("a patch in OpenCode edits each of its files with that file's added lines", () => {
  const patchText = '*** Begin Patch\n*** Add File: a.ts\n+one\n*** Update File: b.ts\n@@\n-two\n+three\n*** End Patch';
  expect(mapOpenCodeCall('apply_patch', { status: 'completed', input: { patchText }, output: '' })).toEqual([
    { kind: 'edit', path: 'a.ts', addedText: 'one', replacedText: '' },
    { kind: 'edit', path: 'b.ts', addedText: 'three', replacedText: 'two' },
  ]);
});

test('a file that OpenCode logs by name is resolved only if it is unambiguous', () => {
  expect(findInlineFile('a.md', 'Review this', ROOT, fileTree)).toBe(`${ROOT}/docs/a.md`);
  expect(findInlineFile('b.md', 'Review @src/b.md now', ROOT, fileTree)).toBe(`${ROOT}/src/b.md`);
  expect(findInlineFile('b.md', 'Review this', ROOT, fileTree)).toBeUndefined();
});

const mapQwenOutput = (name: string, input: Record<string, unknown>, output: string) =>
  mapQwenCall({ name, input, output, isError: false }, ROOT, fileTree);
const mapGeminiOutput = (name: string, args: object, output: string) =>
  mapGeminiCall(name, { args, status: 'success', result: [{ functionResponse: { response: { output } } }] });
const mapCopilotView = (viewRange: number[] | undefined, output: string) =>
  mapCopilotCall({ name: 'view', input: { path: 'docs/a.md', view_range: viewRange } }, { isSuccess: true, output });

test('a command whose output Qwen Code cut inside two lines reads the complete lines around them', () => {
  const output = `Output: ${LINES[0]}\n${LINES[1]}\nThis is...\n\n---\n... [CONTENT TRUNCATED] ...\n---\n\n...document.\n${LINES[4]}\n${LINES[5]}\nExit Code: 0\nProcess Group PGID: 5`;
  expect(buildEvents(mapQwenOutput('run_shell_command', { command: 'cat docs/a.md' }, output))).toMatchObject([
    {
      lines: [
        [1, 2],
        [5, 6],
      ],
    },
  ]);
});

test.each([
  [
    '3.0.76',
    [
      [1, 99],
      [302, 400],
    ],
  ],
  [undefined, [[1, 400]]],
])('of a long output, Cline %s sends the model the lines %j', (clientVersion, lines) => {
  const call = { name: 'run_commands', input: { commands: ['cat docs/long.md'] } };
  const content = [{ query: 'cat docs/long.md', result: LONG_TEXT, success: true }];
  expect(buildEvents(mapClineCall(call, { content }, clientVersion))).toMatchObject([{ lines }]);
});

const CUT_TEXT = `${LINES[1]}\n${LINES[2]}\nThis is`;
const SIZE_LIMIT_NOTICE = '\n... [Tool output truncated to conserve memory. For full output see: /tmp/log]';

test.each([
  [
    'Copilot',
    mapCopilotView([2, 6], `${CUT_TEXT}\n\n[Output truncated. Use view_range=[5, ...] to continue.]`),
    [2, 3],
    undefined,
  ],
  [
    'Gemini CLI, of a range,',
    mapGeminiOutput(
      'read_file',
      { file_path: 'docs/a.md' },
      `Showing lines 2-6 of 7 total lines.\n\n${CUT_TEXT}${SIZE_LIMIT_NOTICE}`,
    ),
    [2, 3],
    6,
  ],
  [
    'Gemini CLI, of a whole file,',
    mapGeminiOutput('read_file', { file_path: 'docs/a.md' }, `${LINES[0]}\n${CUT_TEXT}${SIZE_LIMIT_NOTICE}`),
    [1, 3],
    undefined,
  ],
])('a read that %s cut inside a line ends before that line', (_, actions, range, expectedLineCount) => {
  const [{ lines, lineCount }]: any[] = buildEvents(actions);
  expect([lines, lineCount]).toEqual([[range], expectedLineCount]);
});

test.each([
  [
    'Copilot',
    mapCopilotView(undefined, '\ndiff --git a/a.md b/a.md\nindex 0..0\n--- a/a.md\n+++ b/a.md\n@@ -1,0 +1,0 @@\n\n'),
  ],
  ['Qwen Code', mapQwenOutput('read_file', { file_path: 'docs/a.md' }, '(read_file completed with no output)')],
])('the placeholder that %s logs for an empty file has no lines', (_, actions) => {
  const [{ kind, lines, lineCount }]: any[] = buildEvents(actions);
  expect([kind, lines, lineCount]).toEqual(['read', undefined, undefined]);
});

test('a read that starts after the end of the file in Qwen Code has no event', () => {
  const output = 'Read 0 lines at offset 49 (EOF, 7 total lines).';
  expect(buildEvents(mapQwenOutput('read_file', { file_path: 'docs/a.md', offset: 49 }, output))).toEqual([]);
});

const A_TEXT = `${LINES.join('\n')}\n`;
const A_INPUT = { path: 'docs/a.md' };

test.each([
  ['Copilot', mapCopilotCall({ name: 'my-fs-read_text_file', input: A_INPUT }, { isSuccess: true, output: A_TEXT })],
  [
    'Gemini CLI',
    mapGeminiOutput('mcp_my-fs_read_text_file', A_INPUT, `<untrusted_context>\n${A_TEXT}\n</untrusted_context>`),
  ],
  ['OpenCode', mapOpenCodeCall('my-fs_read_text_file', { status: 'completed', input: A_INPUT, output: A_TEXT })],
  [
    'Qwen Code',
    mapQwenOutput('mcp__my-fs__read_text_file', A_INPUT, `${JSON.stringify({ content: A_TEXT })}\n${A_TEXT}`),
  ],
  ['pi', mapPiCall({ name: 'mcp__my_fs__read_text_file', input: A_INPUT, output: A_TEXT, isError: false })],
])('a read through a filesystem MCP server counts under the tool name that %s gives it', (_, actions) => {
  expect(buildEvents(actions)).toMatchObject([{ kind: 'read', lines: [[1, 6]], lineCount: 6 }]);
});
