import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { formatResumeCommand } from '../../../src/core/clients/resume-command';
import { runDiagnostics } from '../../../src/core/engine/doctor';
import { searchMemory } from '../../../src/core/engine/search';
import { getHostRuntime } from '../../../src/core/setup/host';
import { createCursorCall, createCursorPrompt, writeCursorTranscript } from '../../support/cursor-transcript';
import { CLI_PATH, Sandbox } from '../../support/sandbox';
import { loadReadCounts, loadStatus } from '../../support/status';
import { readAllSessions } from './session-reader';

const START_TIME = Date.parse('2026-11-02T10:00:00Z');
const USER_DIRECTORY = '.local/share/code-server/User';
const toJsonLines = (records: object[]) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

function createProject() {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(
    { 'AGENTS.md': '# Rules\n', 'docs/a.md': '1\n2\n3\n4\n', 'docs/b.md': '# B\n' },
    'my_shop',
  );
  sandbox.writeFiles(USER_DIRECTORY, {
    'workspaceStorage/w1/workspace.json': JSON.stringify({ folder: pathToFileURL(root) }),
  });
  const listEvents = async () =>
    (await readAllSessions(sandbox, root)).events.map(({ kind, path, name, lines, step }) =>
      [kind, path ?? name, lines?.[0].join('-'), step.subagent && `by ${step.subagent}`].filter(Boolean).join(' '),
    );
  return { sandbox, root, listEvents };
}

describe('Copilot Chat', () => {
  const createPart = (idDigit: number, toolId: string, fields: object) => ({
    kind: 'toolInvocationSerialized',
    toolId,
    toolCallId: String(idDigit).repeat(8),
    isConfirmed: { type: 1 },
    ...fields,
  });
  const createRead = (idDigit: number, path: string, fields: object = {}, fragment?: string) => {
    const link = `file://${path}${fragment ? `#${fragment}` : ''}`;
    const value = fragment ? `Zeilen 2 bis 3 von [](${link}) gelesen` : `[](${link}) gelesen`;
    const pastTenseMessage = { value, uris: { [link]: { scheme: 'file', path, fragment } } };
    return createPart(idDigit, 'copilot_readFile', { pastTenseMessage, ...fields });
  };
  const createRequest = (index: number, response: object[], fields: object = {}) => ({
    requestId: `request_${index}`,
    timestamp: START_TIME + index * 1000,
    message: { text: 'Why?' },
    response,
    modelState: { value: 1 },
    ...fields,
  });
  const writeChat = (sandbox: Sandbox, name: string, text: string) =>
    sandbox.writeFiles(`${USER_DIRECTORY}/workspaceStorage/w1/chatSessions`, { [name]: text });

  test('maps attachments, ranges, subagents, commands and edits, but no denied or failed call', async () => {
    const { sandbox, root, listEvents } = createProject();
    const toUri = (path: string) => ({ scheme: 'file', path: `${root}/${path}` });
    const variables = [
      { kind: 'promptFile', automaticallyAdded: true, value: toUri('AGENTS.md') },
      { kind: 'file', id: 'vscode.implicit.selection', value: { uri: toUri('docs/a.md') } },
      { kind: 'file', id: 'b', value: toUri('docs/b.md') },
    ];
    const terminal = { commandLine: { original: 'cat b.md' }, terminalCommandOutput: { text: '# B\r\n' } };
    const response = [
      createRead(1, `${root}/docs/a.md`, {}, '2-2'),
      createRead(2, `${root}/docs/a.md`, { isConfirmed: { type: 0 } }),
      createRead(3, `${root}/docs/a.md`, { resultDetails: { isError: true } }),
      createPart(4, 'runSubagent', { toolSpecificData: { kind: 'subagent', agentName: 'Explore' } }),
      createRead(5, `${root}/docs/a.md`, { subAgentInvocationId: '44444444' }),
      createPart(6, 'run_in_terminal', { toolSpecificData: { kind: 'terminal', cwd: toUri('docs'), ...terminal } }),
      { kind: 'textEditGroup', uri: toUri('docs/b.md'), edits: [] },
    ];
    const requests = [
      createRequest(0, response, { variableData: { variables } }),
      createRequest(1, [], { variableData: { variables: variables.slice(0, 1) } }),
      createRequest(2, [], { isSystemInitiated: true }),
    ];
    writeChat(sandbox, 's1.json', JSON.stringify({ requests }));
    expect(await listEvents()).toEqual([
      ...['prompt', 'load AGENTS.md', 'mention docs/b.md', 'read docs/a.md 2-3', 'subagent Explore'],
      ...['read docs/a.md 1-4 by Explore', 'read docs/b.md 1-1', 'edit docs/b.md', 'prompt'],
    ]);
  });

  test('a retry, a compacted log and a fork lose no read and repeat none', async () => {
    const { sandbox, root } = createProject();
    const [first, retried] = [1, 2].map((index) => createRequest(index, [createRead(index, `${root}/docs/a.md`)]));
    const patches: object[] = [
      { kind: 0, v: { requests: [] } },
      { kind: 2, k: ['requests'], v: [first] },
    ];
    writeChat(sandbox, 's1.jsonl', toJsonLines(patches));
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
    patches.push({ kind: 2, k: ['requests'], i: 0, v: [retried] });
    writeChat(sandbox, 's1.jsonl', `${toJsonLines(patches)}{"kind":1,"k":["requ`);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 2 });

    writeChat(sandbox, 's1.jsonl', toJsonLines([{ kind: 0, v: { requests: [retried] } }]));
    const copy = createRequest(9, retried.response, { modelState: { value: 1, completedAt: START_TIME + 9000 } });
    writeChat(sandbox, 's2.jsonl', toJsonLines([{ kind: 0, v: { requests: [copy] } }]));
    expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 2, sessions: 1 }, skipped: [] });
  });

  test('a chat of an empty window belongs to the project of its files', async () => {
    const { sandbox, root } = createProject();
    const requests = [createRequest(0, [createRead(1, `${root}/docs/a.md`)])];
    sandbox.writeFiles(USER_DIRECTORY, {
      'globalStorage/emptyWindowChatSessions/s1.json': JSON.stringify({ requests }),
    });
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test("a repository's memory is searched", async () => {
    const { sandbox } = createProject();
    const path = 'workspaceStorage/w1/GitHub.copilot-chat/memory-tool/memories/repo/build.md';
    sandbox.writeFiles(USER_DIRECTORY, { [path]: '# Build\nThe zeppelin target needs a clean tree.\n' });
    expect(JSON.stringify((await searchMemory(sandbox.createEngine(), 'zeppelin')).results)).toMatch(/my_shop/);
  });

  test('the doctor says that chats are out of reach, on a remote host only', async () => {
    const { sandbox, root } = createProject();
    const getCheckText = async () => {
      const { checks } = await runDiagnostics(sandbox.createEngine(), root, getHostRuntime(CLI_PATH));
      return JSON.stringify(checks.find(({ id }) => id === 'copilot'));
    };
    expect(await getCheckText()).not.toContain('out of reach');
    sandbox.writeFiles('.vscode-server/data/User', {});
    expect(await getCheckText()).toContain('container window are out of reach');
  });
});

describe('Cursor', () => {
  test('a rewound transcript loses no read, and a repeated prompt counts once', async () => {
    const { sandbox, root, listEvents } = createProject();
    const read = createCursorCall('Read', { path: `${root}/docs/a.md`, offset: -2 });
    writeCursorTranscript(sandbox, root, 's1/s1.jsonl', [createCursorPrompt('Why?', '9:05 AM'), read]);
    await loadStatus(sandbox, root);
    const prompt = createCursorPrompt('Why, given @docs/b.md and @example.com?', '9:06 AM');
    writeCursorTranscript(sandbox, root, 's1/s1.jsonl', [
      prompt,
      prompt,
      read,
      createCursorCall('Shell', { command: 'npm test' }),
    ]);
    expect(await listEvents()).toEqual(['prompt', 'mention docs/b.md', 'read docs/a.md 3-4']);
    expect((await loadStatus(sandbox, root)).docs.find(({ path }) => path === 'docs/a.md')).toMatchObject({
      unconfirmedReadsByClient: { cursor: 2 },
      lastRead: '2026-11-02T15:06:00.001Z',
    });
  });

  test('reads the text form, and finds its workspace on disk if no path is absolute', async () => {
    const { sandbox, root, listEvents } = createProject();
    const call = '[Tool call] Read\n  path: docs/a.md\n  offset: 2\n  limit: 2\n[Tool result] Read\n';
    writeCursorTranscript(sandbox, root, 's1.txt', `user:\n<user_query>\nWhy?\n</user_query>\n\nassistant:\n${call}`);
    expect(await listEvents()).toEqual(['prompt', 'read docs/a.md 2-3']);
  });
});

test("Cline's tasks give the same events for XML and native calls", async () => {
  const { sandbox, root, listEvents } = createProject();
  const createMessage = (role: string, ...texts: string[]) => ({
    role,
    content: texts.map((text) => ({ type: 'text', text })),
  });
  const environment = `<environment_details>\n# Current Working Directory (${root}) Files\n</environment_details>`;
  const messages = [
    createMessage(
      'user',
      '<task>\nWhy?\n</task>\n\n<file_content path="docs/b.md">\n# B\n</file_content>',
      environment,
    ),
    createMessage('assistant', '<search_files>\n<path>docs</path>\n</search_files>'),
    createMessage('user', "[search_files for 'x'] Result:", 'Found 0 results.'),
    createMessage('user', "[read_file for 'docs/b.md'] Result:", '<task>A text in a doc</task>\n'),
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c1', name: 'search_files', input: { path: 'docs' } }] },
    { role: 'user', content: [{ type: 'tool_result', content: "[search_files for 'x'] Result:\nFound 0 results." }] },
    createMessage('user', "[read_file for 'docs/a.md'] Result:\n2 | 2\n3 | 3\n\n(Showing lines 2-3 of 4 total.)"),
    createMessage('user', "[read_file for 'docs/a.md'] Result:\nThe user denied this operation."),
  ];
  sandbox.writeFiles(`${USER_DIRECTORY}/globalStorage/saoudrizwan.claude-dev/tasks/${START_TIME}`, {
    'api_conversation_history.json': JSON.stringify(messages),
    'ui_messages.json': '[]',
  });
  expect(await listEvents()).toEqual([
    'prompt',
    'mention docs/b.md',
    'search docs',
    'read docs/b.md 1-1',
    'search docs',
    'read docs/a.md 2-3',
  ]);
});

test('only a session that a command can open has a resume command', () => {
  expect(formatResumeCommand('copilot', 's1')).toBe('copilot --resume=s1');
  expect(formatResumeCommand('copilot', 's1-chat')).toBeNull();
  expect(formatResumeCommand('cline', '1_abc')).toBe('cline --id 1_abc');
  expect(formatResumeCommand('cline', String(START_TIME))).toBeNull();
});
