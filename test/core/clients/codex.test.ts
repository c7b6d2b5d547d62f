import { writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import * as codexParser from '../../../src/core/clients/codex/parser';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { createLogReader, readRecords } from './support';

const DOC_A = '# Alpha\n\nFirst doc.\n';
const PROJECT_FILES = {
  'docs/a.md': DOC_A,
  'docs/b.md': '# Beta\n',
  'AGENTS.md': '# Root\n',
  'docs/AGENTS.md': '# Docs\n',
  'docs/AGENTS.override.md': '# Mine\n',
};
const sandbox = new Sandbox();
const { readLogs, describeEvents, listReadPaths, readMessages } = createLogReader(codexParser, '/p', PROJECT_FILES);
const createRollout = (cwd = '/p', metadata = {}) => new RolloutBuilder(sandbox, cwd, undefined, metadata);
const createCatCall = () => createRollout().addToolCall('exec_command', { cmd: 'cat docs/a.md' });
const RUNNING_HEADER = 'Chunk ID: 1\nWall time: 10.0 seconds\nProcess running with session ID 7\nOutput:\n';
const EXITED_HEADER =
  'Chunk ID: 2\nWall time: 0.1 seconds\nProcess exited with code 0\nOriginal token count: 9\nOutput:\n';
const COMMAND_END_EVENT = {
  type: 'exec_command_end',
  call_id: 'call_1',
  command: ['/bin/zsh', '-lc', 'cat docs/a.md'],
  cwd: '/p',
  exit_code: 0,
  aggregated_output: DOC_A,
};

describe('shell calls', () => {
  test.each([
    [
      'a Command line',
      () => createCatCall().addToolOutput(`Command: /bin/zsh -lc 'cat docs/a.md'\n${EXITED_HEADER}${DOC_A}`),
    ],
    ['no exit code', () => createCatCall().addToolOutput(`Wall time: 0.1 seconds\nOutput:\n${DOC_A}`)],
    ['no header', () => createCatCall().addToolOutput(DOC_A)],
    [
      'an end event before the output',
      () =>
        createCatCall()
          .addEvent(COMMAND_END_EVENT)
          .addToolOutput(EXITED_HEADER + DOC_A),
    ],
    [
      'an end event after the output',
      () =>
        createCatCall()
          .addToolOutput(EXITED_HEADER + DOC_A)
          .addEvent(COMMAND_END_EVENT),
    ],
    [
      'an item of the same id',
      () =>
        createCatCall()
          .addExecution('cat docs/a.md', DOC_A, { id: 'call_1' })
          .addToolOutput(EXITED_HEADER + DOC_A),
    ],
    ['only an item', () => createRollout().addExecution('cat docs/a.md', DOC_A)],
    [
      'output returned by a later write_stdin call',
      () =>
        createCatCall()
          .addToolOutput(RUNNING_HEADER)
          .addToolCall('write_stdin', { session_id: 7 })
          .addToolOutput(EXITED_HEADER + DOC_A),
    ],
    [
      'an end event after the call returned',
      () =>
        createCatCall()
          .addToolOutput(RUNNING_HEADER)
          .addEvent(COMMAND_END_EVENT)
          .addToolCall('write_stdin', { session_id: 7 })
          .addToolOutput(EXITED_HEADER + DOC_A),
    ],
    [
      'output of a running process, then an end event',
      () =>
        createCatCall()
          .addToolOutput(RUNNING_HEADER + DOC_A)
          .addEvent(COMMAND_END_EVENT),
    ],
    [
      'a rollback',
      () =>
        createCatCall()
          .addToolOutput(EXITED_HEADER + DOC_A)
          .addEvent({ type: 'thread_rolled_back', num_turns: 1 }),
    ],
    [
      'another workdir',
      () =>
        createRollout('/elsewhere')
          .addToolCall('shell_command', { command: 'cat a.md', workdir: '/p/docs' })
          .addToolOutput(`Exit code: 0\nWall time: 0 seconds\nOutput:\n${DOC_A}`),
    ],
    [
      'a local shell',
      () =>
        createRollout()
          .addResponseItem({ type: 'local_shell_call', call_id: 'c', action: { command: ['cat', 'docs/a.md'] } })
          .addToolOutput(DOC_A, 'c'),
    ],
    [
      'guards and separators',
      () =>
        createRollout().addShellCall(
          `test -f docs/a.md && sed -n '1,220p' docs/a.md; printf '\\n--\\n'; sed -n '1,9p' no.md 2>/dev/null || true`,
          `${DOC_A}\n--\n`,
        ),
    ],
  ])('one read with %s', (_, writeRollout) => {
    expect(readLogs(writeRollout())).toMatchObject({
      eventDescriptions: ['read docs/a.md 1-3 of 3'],
      skipped: [],
      checkpoints: [expect.anything()],
    });
  });

  test.each([
    ['no output', () => createCatCall().addEvent({ type: 'turn_aborted' })],
    ['a rejection', () => createCatCall().addToolOutput('exec command rejected by user')],
    ["the user's own command", () => createRollout().addEvent({ ...COMMAND_END_EVENT, source: 'user_shell' })],
    ['a listing', () => createRollout().addShellCall("rg --files -g 'a.md'", 'docs/a.md\n')],
    ['git add', () => createRollout().addShellCall('git add docs/a.md', '')],
  ])('no read with %s', (_, writeRollout) => {
    const session = writeRollout();
    expect(listReadPaths(session)).toEqual([]);
    expect(readLogs(session).checkpoints[0]).toBeDefined();
  });

  test('a running process yields reads immediately, and test results when it exits', () => {
    const session = createRollout()
      .addToolCall('exec_command', { cmd: 'cat docs/a.md && npm test' })
      .addToolOutput(RUNNING_HEADER + DOC_A);
    expect(describeEvents(session)).toEqual(['read docs/a.md 1-3 of 3']);
    expect(
      describeEvents(session.addToolCall('write_stdin', { session_id: 7 }).addToolOutput(`${EXITED_HEADER}ok\n`)),
    ).toEqual(['read docs/a.md 1-3 of 3', 'test passed']);
  });

  test('PowerShell on Windows', () => {
    const session = createRollout('c:\\my p')
      .addToolCall('shell_command', {
        command: 'if (Test-Path docs\\a.md) { Get-Content -LiteralPath docs\\a.md -TotalCount 1 }',
        workdir: 'C:\\my p',
      })
      .addToolOutput('Exit code: 0\nWall time: 0.2 seconds\nOutput:\n# Alpha\r\n')
      .addExecution('', '# Beta\r\n', {
        command: ['powershell.exe', '-Command', 'Get-Content -Raw b.md'],
        cwd: 'file:///c:/my%20p/docs',
      })
      .addShellCall('Select-String -Path docs\\a.md -Pattern Alpha', 'docs\\a.md:1:# Alpha');
    expect(createLogReader(codexParser, 'C:/my p', PROJECT_FILES).describeEvents(session)).toEqual([
      'read docs/a.md 1-1 of 3',
      'read docs/b.md 1-1 of 1',
      'search docs/a.md',
    ]);
  });
});

test('patches are edits, unless they fail', () => {
  const input = '*** Begin Patch\n*** Update File: docs/a.md\n*** Move to: docs/c.md\n*** End Patch';
  expect(describeEvents(createRollout().addToolCall('apply_patch', { input }).addToolOutput('Success.'))).toEqual([
    'edit docs/a.md',
    'edit docs/c.md',
  ]);
  expect(describeEvents(createRollout().addShellCall(`apply_patch <<'EOF'\n${input}\nEOF`, 'Success.'))).toEqual([
    'edit docs/a.md',
    'edit docs/c.md',
  ]);
  expect(
    describeEvents(
      createRollout().addToolCall('apply_patch', { input }).addToolOutput('apply_patch verification failed: no match'),
    ),
  ).toEqual([]);
});

test.each([
  [{ Ok: { content: [{ type: 'text', text: DOC_A }] } }, ['read docs/a.md 1-3 of 3']],
  [{ Ok: { content: [{ type: 'text', text: 'No' }], isError: true } }, []],
  [{ Err: 'closed' }, []],
])('an MCP read that ends in %j', (result, expectedEvents) => {
  const invocation = { server: 'fs', tool: 'read_text_file', arguments: { path: 'docs/a.md' } };
  const session = createRollout()
    .addToolCall('mcp__fs__read_text_file', invocation.arguments)
    .addEvent({ type: 'mcp_tool_call_end', call_id: 'call_1', invocation, result })
    .addToolOutput(`Wall time: 0.1 seconds\nOutput:\n${JSON.stringify(result.Ok?.content)}`);
  expect(describeEvents(session)).toEqual(expectedEvents);
});

test('instruction files are loaded from the root down to the working directory', () => {
  const session = createRollout('/p/docs').addInjectedText(
    '# AGENTS.md instructions for /p/docs\n\n<INSTRUCTIONS>\n# Root\n\n# Mine\n</INSTRUCTIONS>',
  );
  expect(describeEvents(session)).toEqual(['load docs/AGENTS.override.md', 'load AGENTS.md']);
  expect(readMessages(session)).toEqual([]);
});

test('editor context yields mentions and is excluded from the prompt', () => {
  const editorContext =
    '# Context from my IDE setup:\n\n## Active file: docs/b.md\n\n# Files mentioned by the user:\n\n## a.md: /p/docs/a.md\n\n';
  const session = createRollout()
    .addPrompt(`${editorContext}## My request for Codex:\nWhy @docs/b.md?\n`)
    .addReply('Because.');
  expect(describeEvents(session)).toEqual(['prompt', 'mention docs/a.md']);
  expect(readMessages(session)).toMatchObject([
    { text: 'Why @docs/b.md?', at: readLogs(session).steps[0].at },
    { role: 'agent', text: 'Because.' },
  ]);
});

test('a corrupt first line skips only that line', () => {
  const isolatedSandbox = new Sandbox();
  const root = isolatedSandbox.createRepository(PROJECT_FILES);
  const session = new RolloutBuilder(isolatedSandbox, root);
  writeFileSync(session.file, '{"timestamp":"20\n');
  session.addRecord('turn_context', { cwd: root }).addShellCall('cat docs/a.md', DOC_A);
  expect(isolatedSandbox.runCliJson(root, ['status'])).toMatchObject({
    totals: { reads: 1, sessions: 1 },
    skipped: [{ line: 1 }],
  });
});

describe('ids', () => {
  const addReadTask = (session: RolloutBuilder) => session.addPrompt('Go').addShellCall('cat docs/a.md', DOC_A);
  const replayParent = (parent: RolloutBuilder, metadata: object) =>
    readRecords(parent.file).reduce<RolloutBuilder>(
      (copy, { type, payload }) => copy.addRecord(type, payload),
      createRollout('/p', metadata),
    );

  test('sequential call ids do not collide across sessions or within one session', () => {
    expect(listReadPaths(addReadTask(createRollout()), addReadTask(createRollout()))).toHaveLength(2);
    const repeatedCallRollout = addReadTask(createRollout()).addResponseItem({
      type: 'function_call',
      name: 'exec_command',
      call_id: 'call_1',
      arguments: '{"cmd":"cat docs/a.md"}',
    });
    expect(listReadPaths(repeatedCallRollout.addToolOutput(DOC_A))).toHaveLength(2);
  });

  test('a fork that replays its parent adds no duplicate steps', () => {
    const parent = addReadTask(createRollout());
    const fork = replayParent(parent, { forked_from_id: parent.session })
      .addPrompt('Go')
      .addShellCall('cat docs/b.md', '# Beta\n');
    expect(describeEvents(parent, fork)).toEqual([
      'prompt',
      'read docs/a.md 1-3 of 3',
      'prompt',
      'read docs/b.md 1-1 of 1',
    ]);
  });

  test('a subagent that replays its parent adds only its new steps, to the parent session', () => {
    const parent = addReadTask(createRollout());
    const source = { subagent: { thread_spawn: { parent_thread_id: parent.session, agent_role: 'explorer' } } };
    const child = replayParent(parent, { source })
      .addPrompt('Look')
      .addShellCall('cat docs/b.md', '# Beta\n')
      .addReply('Found.');
    const { steps, eventDescriptions } = readLogs(parent, child);

    expect(eventDescriptions).toEqual([
      'prompt',
      'read docs/a.md 1-3 of 3',
      'subagent explorer',
      'read docs/b.md 1-1 of 1',
    ]);
    expect(steps.at(-1)).toMatchObject({ session: parent.session, subagent: 'explorer', spawnedAt: steps.at(-2)!.at });
    expect(readMessages(child)).toEqual([]);
  });
});

test.each([
  'approval policy is Never; reject command',
  "`bash -lc 'cat docs/a.md'` rejected: blocked by policy",
  'Command blocked by PreToolUse hook: not here',
])('a call with the output %j is treated as rejected', (output) => {
  expect(
    describeEvents(
      createRollout().addToolCall('exec_command', { cmd: 'cat docs/a.md; echo x > docs/b.md' }).addToolOutput(output),
    ),
  ).toEqual([]);
});

test('a command after a patch in the same call also yields events', () => {
  const command = "apply_patch <<'EOF'\n*** Begin Patch\n*** Delete File: docs/b.md\n*** End Patch\nEOF\ncat docs/a.md";
  expect(describeEvents(createRollout().addShellCall(command, `Success.\n${DOC_A}`))).toEqual([
    'read docs/a.md 1-3 of 3',
    'edit docs/b.md',
  ]);
});
