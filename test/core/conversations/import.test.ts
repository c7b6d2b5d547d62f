import { existsSync, readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectSessionsToIndex } from '../../../src/core/conversations/index-inputs';
import {
  getConversation,
  getConversationsStatus,
  setConversationsEnabled,
} from '../../../src/core/engine/conversations';
import { Engine } from '../../../src/core/engine/engine';
import { forgetProject } from '../../../src/core/engine/forget';
import { linkProject } from '../../../src/core/engine/projects';
import { searchMemory } from '../../../src/core/engine/search';
import { getConversationIndex } from '../../../src/core/engine/services/conversation-index';
import { syncAllProjects, syncProject } from '../../../src/core/engine/sync';
import { eraseProjects } from '../../../src/core/storage/erasure';
import { connectToDogear } from '../../support/mcp-client';
import { getSearchResults } from '../../support/memory';
import { loadRecording } from '../../support/recordings';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createConversationsSandbox, writeSettings } from './support';

const searchSessionIds = async (sandbox: Sandbox, query: string) =>
  (await getSearchResults(sandbox, query)).map(({ session }) => session);
const deleteCache = (sandbox: Sandbox) => rmSync(join(sandbox.dogearDirectory, 'cache'), { recursive: true });
const readConversationText = async (sandbox: Sandbox, session: string) =>
  (await getConversation(sandbox.createEngine(), session)).text;

test('stores nothing until conversations are enabled, and erases everything when they are disabled', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({});
  const { session } = new TranscriptBuilder(sandbox, root)
    .addPrompt('Why is the zeppelin late?')
    .addReply('A headwind.');
  sandbox.runCli(root, ['sync', '--all']);
  expect(sandbox.runCliJson(root, ['search', 'source:conversations'])).toMatchObject({
    total: 0,
    notices: [expect.stringContaining('Conversations are off')],
  });
  expect(sandbox.findStoredFilesContaining('zeppelin')).toEqual([]);

  expect(sandbox.runCli(root, ['conversations', 'on']).stdout).toContain('1 session in 1 project');
  const { stdout } = sandbox.runCli(root, ['search', 'headwind']);
  expect(stdout).toContain('Claude Code: A headwind.');
  expect(stdout).toContain(`Resume: claude --resume ${session}`);
  expect(sandbox.runCli(root, ['conversations', 'show', session]).stdout).toContain('Why is the zeppelin late?');

  sandbox.runCli(root, ['conversations', 'off']);
  expect(sandbox.runCliJson(root, ['search', 'headwind']).total).toBe(0);
  expect(sandbox.runCli(root, ['conversations', 'show', session])).toMatchObject({ code: 2, stdout: '' });
  expect([...sandbox.findStoredFilesContaining('zeppelin'), ...sandbox.findStoredFilesContaining('headwind')]).toEqual(
    [],
  );
  expect(sandbox.runCliJson(root, ['status']).totals.sessions).toBe(1);
});

test('stores only prompts and agent replies', async () => {
  const { sandbox, root } = createConversationsSandbox();
  new TranscriptBuilder(sandbox, root).addPrompt('alpha').addBashCall('echo walrus', 'narwhal').addReply('bravo');
  new RolloutBuilder(sandbox, root)
    .addInjectedText('<environment_context>manatee</environment_context>')
    .addPrompt('charlie')
    .addShellCall('ls', 'dugong');
  expect(await searchSessionIds(sandbox, 'alpha bravo charlie')).toHaveLength(2);
  expect(['walrus', 'narwhal', 'manatee', 'dugong'].flatMap((word) => sandbox.findStoredFilesContaining(word))).toEqual(
    [],
  );
});

test.each(['claude-2.1.358', 'codex-0.177.4'])(
  'imports the recorded sessions of %s with no skipped line',
  async (client) => {
    const sandbox = new Sandbox();
    loadRecording(sandbox, 'basic', client);
    const status = await setConversationsEnabled(sandbox.createEngine(), true);
    expect(status).toMatchObject({ projects: 1, skipped: [] });
    expect(status.sessions).toBeGreaterThan(3);
  },
);

test('attributes the copied messages of a recorded fork to the original session, whichever file is older', async () => {
  const { sandbox } = createConversationsSandbox();
  loadRecording(sandbox, 'basic', 'claude-2.1.358');
  expect(await searchSessionIds(sandbox, '"How do orders and refunds work"')).toEqual([
    '5cebc5f4-f63b-4570-af43-b99da9d676bc',
  ]);
});

test('a fork stores only its own messages, even after the original log and the cache are deleted', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const original = new TranscriptBuilder(sandbox, root).addPrompt('Plan the zeppelin').addReply('Moor it first.');
  await searchSessionIds(sandbox, 'zeppelin');
  const fork = new TranscriptBuilder(sandbox, sandbox.createRepository({}, 'code/blog'), Date.now());
  fork
    .appendRaw(readFileSync(original.file, 'utf8').replaceAll(original.session, fork.session))
    .addPrompt('Try a balloon');
  expect(await searchSessionIds(sandbox, 'zeppelin')).toEqual([original.session]);
  rmSync(original.file);
  deleteCache(sandbox);
  expect(await searchSessionIds(sandbox, 'zeppelin')).toEqual([original.session]);
  expect(await searchSessionIds(sandbox, 'balloon')).toEqual([fork.session]);
});

test.each([
  ['sync', (sandbox: Sandbox, root: string) => syncProject(sandbox.createEngine(), root)],
  ['sync --all', (sandbox: Sandbox) => syncAllProjects(sandbox.createEngine())],
])('after %s, conversations survive the deletion of their logs', async (_, sync) => {
  const { sandbox, root } = createConversationsSandbox();
  const { session } = new RolloutBuilder(sandbox, root).addPrompt('Plan the zeppelin');
  await sync(sandbox, root);
  rmSync(sandbox.codexDirectory, { recursive: true });
  deleteCache(sandbox);
  expect(await getSearchResults(sandbox, 'zeppelin')).toMatchObject([
    { session, resume: `codex resume ${session}`, project: 'shop' },
  ]);
});

test('a session imported over many syncs gives the same single result as a full import', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const log = new TranscriptBuilder(sandbox, root);
  const engines = [sandbox.createEngine(), sandbox.createEngine()];
  for (let turn = 0; turn < 40; turn++) {
    log.addPrompt(`zeppelin step${turn}`);
    engines[turn % 2].invalidate();
    expect((await searchMemory(engines[turn % 2], `step${turn} `)).total).toBe(1);
  }
  const [project] = readdirSync(join(sandbox.dogearDirectory, 'projects'));
  expect(readdirSync(join(sandbox.dogearDirectory, 'projects', project, 'conversations')).length).toBeLessThan(33);
  const incrementalResults = await getSearchResults(sandbox, 'zeppelin step3 ');
  expect((await readConversationText(sandbox, log.session)).match(/zeppelin/g)).toHaveLength(40);
  await setConversationsEnabled(sandbox.createEngine(), false);
  await setConversationsEnabled(sandbox.createEngine(), true);
  expect(await getSearchResults(sandbox, 'zeppelin step3 ')).toEqual(incrementalResults);
});

test('two engines that import the same log concurrently return each message once', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const { session } = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  await Promise.all([getConversationsStatus(sandbox.createEngine()), getConversationsStatus(sandbox.createEngine())]);
  deleteCache(sandbox);
  expect((await readConversationText(sandbox, session)).match(/zeppelin/g)).toHaveLength(1);
});

test('secrets appear in no stored file and in no output', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const createSecretBody = (length: number) => 'Zq7Xw2Lm9Rt4Vb8Nc3Kd6Hf1Jg5Ps0Ya'.repeat(4).slice(0, length);
  const secrets = [
    `AKIA${createSecretBody(16).toUpperCase()}`,
    `ghp_${createSecretBody(36)}`,
    `xoxb-1234567890-1234567890-${createSecretBody(24)}`,
    `sk-ant-api03-${createSecretBody(93)}AA`,
    `sk_live_${createSecretBody(24)}`,
    `hf_${createSecretBody(34)}`,
    `\x1b[32mghp_${createSecretBody(36)}\x1b[0m`,
    `gh\u200bp_${createSecretBody(36)}`,
    `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.${createSecretBody(43)}`,
    `-----BEGIN RSA PRIVATE KEY-----\n${createSecretBody(64)}\n${createSecretBody(64)}\n-----END RSA PRIVATE KEY-----`,
    `postgres://app:${createSecretBody(12)}@db/shop`,
    `DB_PASSWORD=${createSecretBody(12)}`,
    `${'long '.repeat(19_994)}ghp_${createSecretBody(36)} ${'tail '.repeat(20)}`,
  ];
  const log = new TranscriptBuilder(sandbox, root);
  for (const secret of secrets) log.addPrompt(`Deploy with ${secret}`).addReply(`Deploying with ${secret} now`);
  const { callTool } = await connectToDogear(sandbox, root);
  const response = await callTool('search', { query: 'deploy' });
  const outputs = [
    sandbox.runCli(root, ['search', 'deploy']).stdout,
    sandbox.runCli(root, ['search', 'deploy', '--json']).stdout,
    sandbox.runCli(root, ['conversations', 'show', log.session]).stdout,
    JSON.stringify([response, await callTool('get_details', { ids: [response.results[0].id] })]),
  ];
  for (const output of outputs) {
    expect(output).toContain('[redacted]');
    expect(output).not.toMatch(/Zq7Xw2/i);
  }
  expect(outputs[2]).toContain('more characters not kept');
  expect(['Zq7Xw2', 'ZQ7XW2', 'zq7xw2'].flatMap((fragment) => sandbox.findStoredFilesContaining(fragment))).toEqual([]);
});

test.each([
  ['off', (sandbox: Sandbox) => setConversationsEnabled(sandbox.createEngine(), false)],
  ['forget', (sandbox: Sandbox, root: string) => forgetProject(sandbox.createEngine(), root)],
])('%s erases all text, even during a sync in a running engine', async (_, erase) => {
  const { sandbox, root } = createConversationsSandbox();
  const log = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  let erasure: unknown;
  // Progress is reported after the messages are stored and before they are indexed.
  const engine = new Engine({
    env: sandbox.env,
    onEvent: () => void (shouldErase && (erasure ??= erase(sandbox, root))),
  });
  let shouldErase = false;
  expect((await searchMemory(engine, 'zeppelin')).total).toBe(1);
  log.addReply('The zeppelin again');
  shouldErase = true;
  engine.invalidate();
  expect((await searchMemory(engine, 'zeppelin')).total).toBe(0);
  await erasure;
  await engine.close();
  expect(sandbox.findStoredFilesContaining('zeppelin')).toEqual([]);
});

test('editing the setting by hand erases nothing, even during a sync', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const oldLog = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  await searchSessionIds(sandbox, 'zeppelin');
  rmSync(oldLog.file);
  const recentLog = new TranscriptBuilder(sandbox, root).addPrompt('balloon');
  const engine = new Engine({ env: sandbox.env, onEvent: () => writeSettings(sandbox, { conversations: false }) });
  expect((await searchMemory(engine, 'zeppelin')).total).toBe(0);
  await engine.close();
  writeSettings(sandbox, { conversations: true });
  expect((await searchSessionIds(sandbox, 'zeppelin balloon')).sort()).toEqual(
    [oldLog.session, recentLog.session].sort(),
  );
});

test('off removes the record of a project that stored only conversations', async () => {
  const { sandbox, root } = createConversationsSandbox();
  new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  await searchSessionIds(sandbox, 'zeppelin');
  await setConversationsEnabled(sandbox.createEngine(), false);
  expect(readdirSync(join(sandbox.dogearDirectory, 'projects'))).toEqual([]);
  expect(existsSync(join(sandbox.dogearDirectory, 'cache', 'conversations'))).toBe(false);
});

test('forget leaves other projects intact, and only later messages are stored', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const log = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  const otherLog = new TranscriptBuilder(sandbox, sandbox.createRepository({}, 'code/blog')).addPrompt('balloon');
  await searchSessionIds(sandbox, 'zeppelin');
  await forgetProject(sandbox.createEngine(), root);
  log.setTime(Date.now() + 60_000).addPrompt('glider');
  expect((await searchSessionIds(sandbox, 'zeppelin balloon glider')).sort()).toEqual(
    [log.session, otherLog.session].sort(),
  );
  expect(sandbox.findStoredFilesContaining('zeppelin')).toEqual([]);
});

test('messages in an excluded directory are not stored, and previously stored ones are hidden', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const excludedRoot = sandbox.createRepository({}, 'code/client');
  const { session } = new TranscriptBuilder(sandbox, excludedRoot).addPrompt('zeppelin');
  await searchSessionIds(sandbox, 'zeppelin');
  writeSettings(sandbox, { conversations: true, exclude: [excludedRoot] });
  new TranscriptBuilder(sandbox, excludedRoot).addPrompt('balloon');
  Object.assign(new TranscriptBuilder(sandbox, root).addPrompt('kite'), { cwd: excludedRoot }).addPrompt('glider');
  expect(await searchSessionIds(sandbox, 'zeppelin balloon glider')).toEqual([]);
  expect(await searchSessionIds(sandbox, 'kite')).toHaveLength(1);
  expect([...sandbox.findStoredFilesContaining('balloon'), ...sandbox.findStoredFilesContaining('glider')]).toEqual([]);
  await expect(readConversationText(sandbox, session)).rejects.toThrow('No conversation');
});

test('conversations follow a project that was moved and linked', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const { session } = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  await searchSessionIds(sandbox, 'zeppelin');
  const movedRoot = join(sandbox.home, 'code/store');
  renameSync(root, movedRoot);
  await linkProject(sandbox.createEngine(), movedRoot, root);
  expect(await getSearchResults(sandbox, 'zeppelin')).toMatchObject([{ session, project: 'store' }]);
});

test('an invalid line is reported, and an unreadable store does not fail the memory search', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const log = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin').appendRaw('{oops\n').addReply('balloon');
  expect(await searchMemory(sandbox.createEngine(), 'balloon')).toMatchObject({
    total: 1,
    skipped: [{ file: log.file, line: 2 }],
  });
  const [{ fullPath }] = await getSearchResults(sandbox, 'balloon');
  sandbox.writeFiles(fullPath, { 'newer.jsonl': '{"format":99}\n' });
  expect((await searchMemory(sandbox.createEngine(), 'balloon')).notices).toEqual([
    expect.stringContaining('Update Dogear'),
  ]);
});

test('above the character limit, only the newest sessions are indexed and a notice is returned', async () => {
  const { sandbox, root } = createConversationsSandbox();
  new TranscriptBuilder(sandbox, root, '2026-03-01').addPrompt('older');
  const newerLog = new TranscriptBuilder(sandbox, root, '2026-04-01').addPrompt('newer');
  const engine = sandbox.createEngine();
  expect(
    await getConversationIndex(engine).withStoredConversations((stored) => selectSessionsToIndex(stored, engine, 9)),
  ).toMatchObject({
    inputs: [{ file: expect.stringContaining(newerLog.session) }],
    notices: [expect.stringContaining('Kept but not searched: the oldest 1 session.')],
  });
});

test('an operation during which the project is erased every time fails after five attempts', async () => {
  const { sandbox, root } = createConversationsSandbox();
  new TranscriptBuilder(sandbox, root).addPrompt('hello');
  const engine = sandbox.createEngine();
  const { id } = engine.openProject(root).project;
  let attemptCount = 0;
  const result = getConversationIndex(engine).withStoredConversations(() => {
    eraseProjects(engine.appPaths, [id], ++attemptCount, []);
    new TranscriptBuilder(sandbox, root, Date.now() + 60_000).addPrompt('again');
    engine.invalidate();
  });
  await expect(result).rejects.toThrow('during each of 5 attempts');
  expect(attemptCount).toBe(5);
});
