import { describe, expect, test } from 'vitest';
import * as claudeParser from '../../../src/core/clients/claude/parser';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createLogReader } from './support';

const DOC_A = '# Alpha\n\nFirst doc.\n';
const PROJECT_FILES = { 'docs/a.md': DOC_A, 'docs/b c.md': '# Beta\n', '.claude/skills/ship/SKILL.md': '# Ship\n' };
const sandbox = new Sandbox();
const { readLogs, describeEvents, listReadPaths, readMessages } = createLogReader(claudeParser, '/p', PROJECT_FILES);
const createTranscript = (cwd = '/p') => new TranscriptBuilder(sandbox, cwd);
const createUserRecord = (content: unknown, fields = {}) => ({
  type: 'user',
  message: { role: 'user', content },
  ...fields,
});
const createAttachmentRecord = (attachment: object) => ({ type: 'attachment', attachment });
const createToolUseRecord = (id: string, name: string, input: object, fields = {}) => ({
  type: 'assistant',
  message: { content: [{ type: 'tool_use', id, name, input }] },
  ...fields,
});
const createToolResultRecord = (id: string, content: string, fields = {}) =>
  createUserRecord([{ type: 'tool_result', tool_use_id: id, content }], fields);

describe('tools', () => {
  const file_path = '/p/docs/a.md';
  const createReadDetails = (startLine: number, numLines: number, content: string) => ({
    file: { startLine, numLines, totalLines: 4, content },
  });

  test.each([
    ['of a whole file', {}, '', createReadDetails(1, 4, DOC_A), '1-3 of 3'],
    ['of a line range', { limit: 1 }, '', createReadDetails(1, 1, '# Alpha'), '1-1 of 3'],
    ['without a final newline', {}, '', createReadDetails(1, 4, `${DOC_A}End`), '1-4 of 4'],
    ['in a subagent', {}, '1\t# Alpha\n2\t\n3\tFirst doc.\n4\t', undefined, '1-3 of 3'],
    [
      'before a reminder',
      { offset: 3 },
      '     3→First doc.\n     4→\n\n<system-reminder>\nx\n</system-reminder>\n',
      undefined,
      '3-3 of 3',
    ],
    ['up to an empty line', { limit: 2 }, '1\t# Alpha\n2\t', undefined, '1-2'],
    ['unchanged', {}, 'File unchanged since last read.', { type: 'file_unchanged', file: { filePath: file_path } }, ''],
  ])('Read %s', (_, input, content, details, range) => {
    expect(
      describeEvents(createTranscript().addToolCall('Read', { file_path, ...input }, { content }, details)),
    ).toEqual([`read docs/a.md ${range}`.trim()]);
  });

  test.each([
    ['Grep', { pattern: 'x', path: 'docs' }, ['search docs']],
    ['Grep', { pattern: 'x', glob: '*.{md,txt}' }, ['search . for docs']],
    ['Grep', { pattern: 'x', glob: '!*.md' }, []],
    ['Grep', { pattern: 'x', path: 'src', type: 'md' }, ['search src for docs']],
    ['Glob', { pattern: 'api/**/*.md', path: '/p/docs' }, ['search docs/api for docs']],
    ['Glob', { pattern: '**/*.ts' }, []],
    ['LS', { path: '/p/docs' }, ['search docs']],
    ['Write', { file_path }, ['edit docs/a.md']],
    ['MultiEdit', { file_path }, ['edit docs/a.md']],
    ['NotebookEdit', { notebook_path: 'n.ipynb' }, ['edit n.ipynb']],
    ['Skill', { skill: 'tools:ship' }, ['skill tools:ship']],
    ['mcp__fs__write_file', { path: file_path }, ['edit docs/a.md']],
    ['WebFetch', { url: 'docs/a.md' }, []],
  ])('%s %j, unless it fails', (name, input, expectedEvents) => {
    expect(describeEvents(createTranscript().addToolCall(name, input, { content: 'ok' }))).toEqual(expectedEvents);
    expect(
      readLogs(createTranscript().addToolCall(name, input, { content: 'no', is_error: true })).steps,
    ).toMatchObject([{ events: [] }]);
  });

  test.each([
    ['read_file', { path: 'docs/a.md' }, DOC_A, 'read docs/a.md 1-3 of 3'],
    ['read_text_file', { path: file_path, head: 2 }, '# Alpha\n', 'read docs/a.md 1-2 of 3'],
    ['read_text_file', { path: file_path, tail: 1 }, '{"content":"First doc."}', 'read docs/a.md 3-3 of 3'],
    [
      'read_multiple_files',
      { paths: ['docs/a.md', 'no.md', file_path] },
      `docs/a.md:\n${DOC_A}\n---\nno.md: Error - ENOENT`,
      'read docs/a.md',
    ],
  ])('MCP %s %j', (name, input, text, expectedEvent) => {
    expect(
      describeEvents(
        createTranscript().addToolCall(`mcp__my_files__${name}`, input, { content: [{ type: 'text', text }] }),
      ),
    ).toEqual([expectedEvent]);
  });

  test('a failed command can yield a read; a rejected command yields no events', () => {
    expect(
      listReadPaths(
        createTranscript().addBashCall('cat docs/a.md no.md', `${DOC_A}cat: no.md: No such file or directory`, 1),
      ),
    ).toEqual(['docs/a.md']);
    const rejection = { content: 'Permission to use Bash has been denied.', is_error: true };
    expect(
      describeEvents(createTranscript().addToolCall('Bash', { command: 'cat docs/a.md; npm test' }, rejection)),
    ).toEqual([]);
  });

  test('a shell read of SKILL.md is also a use of the skill', () => {
    expect(describeEvents(createTranscript().addBashCall('cat .claude/skills/ship/SKILL.md', '# Ship'))).toEqual([
      'read .claude/skills/ship/SKILL.md 1-1 of 1',
      'skill ship',
    ]);
  });

  test('a background command counts when its result arrives', () => {
    const startBackgroundCommand = (command: string) =>
      createTranscript().addBashCall(command, 'Command running in background with ID: b1');
    expect(describeEvents(startBackgroundCommand('cat docs/a.md'))).toEqual([]);
    const report = `<status>completed</status>\n<exit_code>0</exit_code>\n<output>\n${DOC_A}</output>`;
    expect(
      listReadPaths(
        startBackgroundCommand('cat docs/a.md').addToolCall('TaskOutput', { task_id: 'b1' }, { content: report }),
      ),
    ).toEqual(['docs/a.md']);
    const notice =
      '<task-notification><task-id>b1</task-id><summary>Failed with exit code 1</summary></task-notification>';
    expect(describeEvents(startBackgroundCommand('npm test').addRecord(createUserRecord(notice)))).toEqual([
      'test failed',
    ]);
  });

  test('all path formats in a Windows session resolve to the same file', () => {
    const windowsTranscript = createTranscript('c:\\p');
    for (const path of ['C:\\p\\docs\\a.md', 'c:/p/docs/a.md', '/c/p/docs/a.md', 'docs\\a.md']) {
      windowsTranscript.addToolCall('Read', { file_path: path }, { content: '1\t# Alpha' });
    }
    windowsTranscript
      .addBashCall('cat /c/p/docs/a.md', DOC_A)
      .addToolCall('PowerShell', { command: 'Get-Content -Raw docs\\a.md' }, { content: DOC_A });
    expect(createLogReader(claudeParser, 'C:/p', PROJECT_FILES).listReadPaths(windowsTranscript)).toEqual(
      Array(6).fill('docs/a.md'),
    );
  });

  test('sequential call ids do not collide across sessions', () => {
    const createSession = () =>
      createTranscript()
        .addRecord(createToolUseRecord('call_1', 'Read', { file_path }))
        .addRecord(createToolResultRecord('call_1', '1\t# Alpha'));
    expect(listReadPaths(createSession(), createSession())).toHaveLength(2);
  });

  test('an unrecognized input format of a supported tool is reported as skipped', () => {
    expect(readLogs(createTranscript().addToolCall('Read', { uri: 'secret' }, { content: 'ok' })).skipped).toEqual([
      'Read call has an unrecognized input format',
    ]);
  });

  test('a pending call blocks the checkpoint only until the next prompt or its expiry', () => {
    const createPendingTranscript = () =>
      createTranscript().addRecord(createToolUseRecord('t1', 'Read', { file_path }));
    expect(readLogs(createPendingTranscript()).checkpoints).toEqual([undefined]);
    expect(readLogs(createPendingTranscript().addPrompt('Next')).checkpoints[0]).toBeDefined();
    const longTranscript = createPendingTranscript();
    for (let count = 0; count <= 1000; count++) longTranscript.addReply('Thinking.');
    expect(readLogs(longTranscript).checkpoints[0]).toBeDefined();
  });
});

describe('mentions', () => {
  const fileAttachment = createAttachmentRecord({ type: 'file', filename: '/p/docs/a.md' });

  test('only @-references to existing files are mentions, regardless of punctuation', () => {
    const prompt =
      'Ask @sam or me@docs/a.md about @docs, @types/node, (@docs/a.md#L2-3) and @"docs/b c.md", then @docs/a.md.';
    expect(describeEvents(createTranscript().addPrompt(prompt))).toEqual([
      'prompt',
      'mention docs/a.md',
      'mention docs/b c.md',
    ]);
  });

  test('a mention in both the text and an attachment counts once per prompt', () => {
    const transcript = createTranscript()
      .addPrompt('See @docs/a.md')
      .addRecord(fileAttachment)
      .addPrompt('Again @./docs/a.md')
      .addRecord(fileAttachment);
    expect(describeEvents(transcript)).toEqual(['prompt', 'mention docs/a.md', 'prompt', 'mention docs/a.md']);
  });

  test('files attached again after a compaction are not mentions', () => {
    const compactedTranscript = createTranscript()
      .addPrompt('Go')
      .addRecord({ type: 'system', subtype: 'compact_boundary' });
    expect(
      describeEvents(compactedTranscript.addPrompt('<command-name>/compact</command-name>').addRecord(fileAttachment)),
    ).toEqual(['prompt', 'compaction']);
  });

  test('a selection in the editor is a mention; an open file is not', () => {
    const openedFileBlock = {
      type: 'text',
      text: '<ide_opened_file>The user opened the file /p/docs/b c.md</ide_opened_file>',
    };
    const session = createTranscript()
      .addRecord(createUserRecord([openedFileBlock, { type: 'text', text: 'Explain this' }]))
      .addRecord(createAttachmentRecord({ type: 'selected_lines_in_ide', filename: '/p/docs/a.md' }));
    expect(describeEvents(session)).toEqual(['prompt', 'mention docs/a.md']);
    expect(readMessages(session).map(({ text }) => text)).toEqual(['Explain this']);

    const selection =
      '<ide_selection>The user selected the lines 1 to 2 from /p/docs/b c.md:\nSee @docs/a.md now</ide_selection>';
    expect(describeEvents(createTranscript().addPrompt(`${selection}\nWhy?`))).toEqual([
      'prompt',
      'mention docs/b c.md',
    ]);
  });
});

test('messages include only user prompts and assistant text', () => {
  const session = createTranscript()
    .addPrompt('Why?')
    .addRecord({ type: 'assistant', message: { content: [{ type: 'thinking', thinking: 'Hmm' }] } })
    .addBashCall('ls', 'output')
    .addPrompt('<bash-input>ls</bash-input>')
    .addPrompt('[Request interrupted by user]')
    .addRecord(createUserRecord('Summary', { isCompactSummary: true }))
    .addRecord(createUserRecord('Instructions', { isSidechain: true }))
    .addRecord({ ...createUserRecord('Why?'), type: 'api-request-blob' })
    .addRecord({ type: 'assistant', message: { model: '<synthetic>', content: [{ type: 'text', text: 'API Error' }] } })
    .addReply('Because.');
  const [prompt, ...rest] = readMessages(session);
  const [step] = readLogs(session).steps;

  expect(prompt).toEqual({ id: step.id, at: step.at, session: session.session, role: 'user', text: 'Why?', cwd: '/p' });
  expect(rest).toMatchObject([{ role: 'agent', text: 'Because.' }]);
});

describe('subagents and forks', () => {
  const createSidechainFields = (uuid: string, parentUuid: string | null) => ({ isSidechain: true, uuid, parentUuid });

  test('concurrent inline subagents retain their types', () => {
    const session = createTranscript()
      .addRecord(createToolUseRecord('t1', 'Task', { subagent_type: 'one', prompt: 'First' }))
      .addRecord(createToolUseRecord('t2', 'Task', { subagent_type: 'two', prompt: 'Second' }))
      .addRecord(createUserRecord('First', createSidechainFields('a', null)))
      .addRecord(createUserRecord('Second', createSidechainFields('b', null)))
      .addRecord(createToolUseRecord('t3', 'LS', {}, createSidechainFields('a2', 'a')))
      .addRecord(createToolUseRecord('t4', 'LS', {}, createSidechainFields('b2', 'b')))
      .addRecord(createToolResultRecord('t3', '', createSidechainFields('a3', 'a2')))
      .addRecord(createToolResultRecord('t4', '', createSidechainFields('b3', 'b2')));
    const [, , firstStep, secondStep] = readLogs(session).steps;
    expect([firstStep.subagent, secondStep.subagent]).toEqual(['one', 'two']);
    expect(secondStep.spawnedAt! - firstStep.spawnedAt!).toBe(1000);
  });

  test.each([
    ['Look around', ['subagent']],
    ['Warmup', []],
  ])('a subagent of unknown type with the prompt "%s"', (instructions, expectedTypes) => {
    const sidechainFields = { isSidechain: true, agentId: 'a1' };
    const session = createTranscript()
      .addRecord(createUserRecord(instructions, sidechainFields))
      .addRecord(createToolUseRecord('t1', 'LS', {}, sidechainFields))
      .addRecord(createToolResultRecord('t1', '', sidechainFields));
    expect(readLogs(session).steps.map((step) => step.subagent)).toEqual(expectedTypes);
  });

  test('an SDK fork preserves the ids of copied steps', () => {
    const forkTranscript = createTranscript().addRecord(
      createUserRecord('Go', { forkedFrom: { sessionId: 's', messageUuid: 'original' } }),
    );
    expect(readLogs(forkTranscript).steps).toMatchObject([{ id: 'original', copied: true }]);
  });
});

test('docs in a persisted output count as read when the agent reads the output file', () => {
  const [outputPath, content] = ['/home/dev/.claude/tool-results/b1.txt', `${DOC_A}# Beta\n`];
  const preview = `<persisted-output>\nOutput too large (40KB). Full output saved to: ${outputPath}\n\nPreview (first 2KB):\n${DOC_A}\n...\n</persisted-output>`;
  const session = createTranscript().addBashCall('cat docs/a.md "docs/b c.md"', preview);
  expect(listReadPaths(session)).toEqual(['docs/a.md']);
  session.addToolCall(
    'Read',
    { file_path: outputPath },
    { content },
    { file: { content, startLine: 1, numLines: 5, totalLines: 5 } },
  );
  expect(listReadPaths(session).filter(Boolean)).toEqual(['docs/a.md', 'docs/a.md', 'docs/b c.md']);
});

test('a path in the preamble of a prompt is not a mention', () => {
  const text = '<ide_opened_file>x</ide_opened_file><system-reminder>see @docs/a.md now</system-reminder>hello';
  expect(describeEvents(createTranscript().addPrompt(text))).toEqual(['prompt']);
});
