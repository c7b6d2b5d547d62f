import { hash } from 'node:crypto';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { Engine } from '../../../src/core/engine/engine';
import { getStatus } from '../../../src/core/engine/status';
import { watchProjects } from '../../../src/core/engine/watch';
import { parseJsonc } from '../../../src/core/util/jsonc';
import { loadHomeRecording } from '../../support/client-recordings';
import { getSearchResults } from '../../support/memory';
import { getProjectSlug } from '../../support/project-slug';
import { Sandbox } from '../../support/sandbox';
import { getReadCounts, loadReadCounts } from '../../support/status';
import { createSetupFixture } from '../setup/support';

const DATABASE_PATH = '.local/share/opencode/opencode.db';

test.each<[string, string, string, Record<string, string>, Record<string, string>?]>([
  ['copilot-1.0.102', '.copilot', 'moved', { COPILOT_HOME: '~/moved' }],
  ['copilot-1.0.102', '.copilot', 'moved', {}, { '.dogear/settings.json': '{"copilotFolders":["~/moved"]}' }],
  ['cline-3.0.76', '.cline', 'moved', { CLINE_DIR: '~/moved' }],
  ['cline-3.0.76', '.cline/data', 'moved', { CLINE_DATA_DIR: '~/moved' }],
  ['cline-3.0.76', '.cline/data/sessions', 'moved', { CLINE_SESSION_DATA_DIR: '~/moved' }],
  ['cline-3.0.76', '.cline', 'moved', {}, { '.dogear/settings.json': '{"clineFolders":["~/moved"]}' }],
  ['gemini-0.72.0', '.gemini', 'moved', {}, { '.dogear/settings.json': '{"geminiFolders":["~/moved"]}' }],
  ['qwen-0.35.1', '.qwen', 'moved', { QWEN_HOME: '~/moved' }],
  ['pi-1.12.0', '.pi/agent', 'moved', { PI_CODING_AGENT_DIR: '~/moved' }],
  ['gemini-0.72.0', '.gemini', 'moved/.gemini', { GEMINI_CLI_HOME: '~/moved' }],
  ['qwen-0.35.1', '.qwen', 'moved', { QWEN_RUNTIME_DIR: '~/moved' }],
  ['qwen-0.35.1', '.qwen', 'moved', {}, { '.qwen/settings.json': '{"advanced":{"runtimeOutputDir":"~/moved"}}' }],
  ['pi-1.12.0', '.pi/agent/sessions', 'moved', { PI_CODING_AGENT_SESSION_DIR: '~/moved' }],
  ['opencode-2.2.5', DATABASE_PATH, 'moved/opencode/opencode-dev.db', { XDG_DATA_HOME: '~/moved' }],
  ['opencode-2.2.5', DATABASE_PATH, '.local/share/opencode/work.sqlite', { OPENCODE_DB: 'work.sqlite' }],
  [
    'opencode-2.2.5',
    DATABASE_PATH,
    'moved/opencode.db',
    {},
    { '.dogear/settings.json': '{"opencodeFolders":["~/moved"]}' },
  ],
])('finds the logs of %s after moving %s to %s with %o', async (name, oldPath, newPath, env, files = {}) => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, name);
  mkdirSync(dirname(join(sandbox.home, newPath)), { recursive: true });
  renameSync(join(sandbox.home, oldPath), join(sandbox.home, newPath));
  Object.assign(sandbox.env, env);
  sandbox.writeFiles('.', files);
  expect(await loadReadCounts(sandbox, root)).toMatchObject({ 'docs/architecture.md': 2 });
});

test('a row in the write-ahead log of an open OpenCode database changes the watched status', async () => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, 'opencode-1.19.6');
  using database = new DatabaseSync(join(sandbox.home, DATABASE_PATH));
  database.exec('PRAGMA journal_mode = WAL; PRAGMA wal_autocheckpoint = 0');
  let readCounts: Record<string, number> = {};
  const refreshCounts = async () => void (readCounts = getReadCounts(await getStatus(engine, root)));
  const engine: Engine = new Engine({ env: sandbox.env, onEvent: ({ kind }) => kind === 'project' && refreshCounts() });
  const writePart = (id: string, status: string, filePath: string) =>
    database
      .prepare(
        "REPLACE INTO part SELECT ?, id, session_id, 1, 1, ? FROM message WHERE data ->> 'role' = 'assistant' LIMIT 1",
      )
      .run(
        id,
        JSON.stringify({
          type: 'tool',
          tool: 'read',
          callID: id,
          state: { status, input: { filePath }, output: 'text' },
        }),
      );
  try {
    await watchProjects(engine, [root]);
    writePart('prt_z1', 'running', 'docs/glossary.md');
    writePart('prt_z2', 'completed', 'docs/onboarding.md');
    await expect.poll(() => readCounts['docs/onboarding.md'], { timeout: 20_000 }).toBe(1);
    expect(readCounts['docs/glossary.md']).toBeUndefined();
    writePart('prt_z1', 'completed', 'docs/glossary.md');
    await expect
      .poll(() => readCounts, { timeout: 20_000 })
      .toMatchObject({ 'docs/glossary.md': 1, 'docs/onboarding.md': 1, 'docs/architecture.md': 2 });
  } finally {
    await engine.close();
  }
});

test("reads Gemini CLI's older format from a hashed directory, and counts its resumed copy once", async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'docs/a.md': '# A\n' });
  const header = { sessionId: 'abc', startTime: '2026-06-01T00:00:00Z' };
  const result = [{ functionResponse: { response: { output: '# A\n' } } }];
  const toolCalls = [
    { id: 'c1', name: 'read_file', args: { absolute_path: join(root, 'docs/a.md') }, status: 'success', result },
  ];
  const message = { id: 'm1', timestamp: '2026-06-01T00:00:01Z', type: 'gemini', content: '', toolCalls };
  const chatsDirectory = `.gemini/tmp/${hash('sha256', root)}/chats`;
  sandbox.writeFiles(chatsDirectory, { 'session-1.json': JSON.stringify({ ...header, messages: [message] }, null, 2) });
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  rmSync(sandbox.dogearDirectory, { recursive: true });
  sandbox.writeFiles(chatsDirectory, { 'session-1.jsonl': `${JSON.stringify(header)}\n${JSON.stringify(message)}\n` });
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
});

test('assigns the memory of Gemini CLI and Qwen Code to its project', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({});
  sandbox.writeFiles('.', {
    '.gemini/tmp/shop-1/.project_root': root,
    '.gemini/tmp/shop-1/memory/MEMORY.md': '# Refunds\nRefunds are retried.\n',
    [`.qwen/projects/${getProjectSlug(root)}-${hash('sha256', root).slice(0, 16)}/memory/MEMORY.md`]:
      '# Refunds\nRefunds are logged.\n',
    '.qwen/memories/style.md': '# Refunds\nRefunds are reviewed.\n',
  });
  expect((await getSearchResults(sandbox, 'refunds')).map(({ project }) => project).sort()).toEqual([
    'global',
    'shop',
    'shop',
  ]);
});

test.each([
  ['opencode.jsonc', '{\n  // Mine\n  "theme": "dark"\n}\n', 'mcp.dogear'],
  ['opencode.json', '{ "mcp": { "servers": { "other": {} } } }\n', 'mcp.servers.dogear'],
])("setup adds the MCP server to OpenCode's %s, and undo removes it", async (fileName, text, entryPath) => {
  const file = `.config/opencode/${fileName}`;
  const { sandbox, readHomeFile, runSetup } = createSetupFixture({ [file]: text });
  sandbox.env.XDG_DATA_HOME = join(sandbox.home, 'data');
  await runSetup({ integrationNames: ['mcp-opencode'] });
  const registeredText = readHomeFile(file);
  expect(parseJsonc(registeredText, file)).toHaveProperty(entryPath, {
    type: 'local',
    command: expect.arrayContaining([expect.stringContaining(sandbox.dogearDirectory), 'mcp']),
    environment: { XDG_DATA_HOME: sandbox.env.XDG_DATA_HOME },
  });
  await runSetup({ integrationNames: ['mcp-opencode'] });
  expect(readHomeFile(file)).toBe(registeredText);
  await runSetup({ integrationNames: ['mcp-opencode'], undo: true });
  expect(readHomeFile(file)).toBe(text);
});
