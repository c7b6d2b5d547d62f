import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Engine } from '../../../src/core/engine/engine';
import { forgetProject } from '../../../src/core/engine/forget';
import { cancelIndexing, getProjectGraphState, indexProjects, listProjects } from '../../../src/core/engine/projects';
import { getProjectSlug } from '../../support/project-slug';
import { loadRecording } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const getDayTimestamp = (dayNumber: number) => new Date(Date.UTC(2026, 5, dayNumber)).toISOString();
const REACT_PROJECT_FILES = { 'package.json': '{"dependencies":{"react":"19"}}' };

async function indexAndListProjects(sandbox: Sandbox, now?: string) {
  const engine = sandbox.createEngine(now);
  await indexProjects(engine, 'due');
  return listProjects(engine);
}

function createProjectWithSession(
  sandbox: Sandbox,
  directory: string,
  timestamp: string | undefined = getDayTimestamp(1),
) {
  const root = sandbox.createRepository(REACT_PROJECT_FILES, directory);
  new TranscriptBuilder(sandbox, root, timestamp).addPrompt('Hello');
  return root;
}

test('lists a project with its stack, themes, errors and rules, and stores no transcript text', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(
    { ...REACT_PROJECT_FILES, '.claude/rules/money.md': 'Use cents.' },
    'code/my.shop-v2',
  );
  sandbox.commitAll(root, `fix: round invoices, password=${'swordfish'}`, new Date(getDayTimestamp(1)));
  sandbox.writeFiles(sandbox.claudeDirectory, {
    [`projects/${getProjectSlug(root)}/memory/tax.md`]: '---\ndescription: Invoice vouchers\n---\nText',
  });
  const userRule = join(sandbox.claudeDirectory, 'rules/git-flow.md');
  new TranscriptBuilder(sandbox, root, getDayTimestamp(2))
    .addRecord({
      type: 'attachment',
      attachment: { type: 'instructions', files: [{ path: userRule, type: 'User', content: 'x' }] },
    })
    .addPrompt('The zanzibar merger')
    .addEdit('src/billing/InvoiceList.tsx')
    .addBashCall('npm start', "Error: Cannot find module 'zanzibar'", 1)
    .addBashCall('npm test', "Error: Cannot find module 'zanzibar'", 1)
    .addBashCall('npm run dev', 'EADDRINUSE', 1)
    .addBashCall('cat errors.log', 'EADDRINUSE');

  const [project, ...otherProjects] = sandbox.runCliJson(sandbox.home, [
    'projects',
    '--now',
    getDayTimestamp(3),
  ]).projects;
  expect(otherProjects).toEqual([]);
  expect(project).toMatchObject({
    name: 'my.shop-v2',
    path: root,
    status: 'active',
    techStack: ['Node.js', 'React'],
    errorClasses: [{ name: 'Missing module', count: 2 }],
    rules: [{ name: 'money' }, { name: 'git-flow' }],
    indexedAt: getDayTimestamp(3),
  });
  expect(project.themes).toEqual(['invoice', 'billing']);
  expect([...sandbox.findStoredFilesContaining('zanzibar'), ...sandbox.findStoredFilesContaining('swordfish')]).toEqual(
    [],
  );
  expect(sandbox.runCli(sandbox.home, ['projects', '--now', getDayTimestamp(3)]).stdout).toMatch(
    /my.shop-v2 {2}active.*\n {2}stack {3}Node.js, React/,
  );
});

test.each([
  ['claude-2.1.358', ['runbooks', 'payments', 'orders', 'deploy']],
  ['codex-0.177.4', ['runbooks', 'deploy']],
  // This session reads ten unrelated files.
  ['codex-0.29.0', []],
])('merges the worktrees and subdirectories of %s into one project', async (client, expectedThemes) => {
  const sandbox = new Sandbox();
  const root = loadRecording(sandbox, 'basic', client);
  const projects = await indexAndListProjects(sandbox);
  expect(projects).toMatchObject([{ path: root, agents: [client.split('-')[0]], lastSession: expect.any(String) }]);
  expect(projects[0].themes).toEqual(expectedThemes);
});

test('counts a failed Codex command once, and samples the tail of a long log', async () => {
  const sandbox = new Sandbox();
  const cwd = sandbox.createRepository(REACT_PROJECT_FILES);
  const formatLogLine = (type: string, payload: object) =>
    `${JSON.stringify({ timestamp: getDayTimestamp(1), type, payload })}\n`;
  const formatFailedCall = (id: string, text: string) =>
    formatLogLine('event_msg', { type: 'exec_command_end', call_id: id, exit_code: 1, aggregated_output: text }) +
    formatLogLine('response_item', {
      type: 'function_call_output',
      call_id: id,
      output: `Exit code: 1\nOutput:\n${text}`,
    });
  const filler = formatLogLine('event_msg', { type: 'agent_message', message: 'x'.repeat(1000) }).repeat(1200);
  const [earlyFailures, lateFailures] = [
    formatFailedCall('a', 'ENOENT') + formatFailedCall('b', 'ENOENT'),
    formatFailedCall('c', 'EACCES') + formatFailedCall('d', 'EACCES'),
  ];
  sandbox.writeFiles(sandbox.codexDirectory, {
    'sessions/rollout-1.jsonl':
      formatLogLine('session_meta', { id: 's', cwd }) + filler + earlyFailures + filler + lateFailures,
  });
  expect((await indexAndListProjects(sandbox))[0].errorClasses).toEqual([{ name: 'Permission denied', count: 2 }]);
});

test('distinguishes same-named projects, and ranks dormant and deleted ones lower', async () => {
  const sandbox = new Sandbox();
  const [deletedRoot, dormantRoot, committedRoot] = ['old/gone', 'home/api', 'work/api'].map((directory) =>
    createProjectWithSession(sandbox, directory),
  );
  await indexAndListProjects(sandbox, getDayTimestamp(2));
  rmSync(deletedRoot, { recursive: true });
  rmSync(sandbox.claudeDirectory, { recursive: true });
  sandbox.commitAll(committedRoot, 'Tune', new Date(getDayTimestamp(20)));
  expect(await indexAndListProjects(sandbox, getDayTimestamp(40))).toMatchObject([
    { label: 'api (work)', path: committedRoot, status: 'active' },
    { label: 'api (home)', path: dormantRoot, status: 'dormant' },
    { label: 'gone', exists: false, status: 'dormant', techStack: ['Node.js', 'React'] },
  ]);
});

describe('freshness', () => {
  const listIndexTimes = async (sandbox: Sandbox, now: string) =>
    (await indexAndListProjects(sandbox, now)).map(({ indexedAt }) => indexedAt);

  test('expires after seven days, or when a new project appears', async () => {
    const sandbox = new Sandbox();
    createProjectWithSession(sandbox, 'a');
    expect(await listIndexTimes(sandbox, getDayTimestamp(2))).toEqual([getDayTimestamp(2)]);
    expect(await listIndexTimes(sandbox, getDayTimestamp(8))).toEqual([getDayTimestamp(2)]);
    expect(await listIndexTimes(sandbox, getDayTimestamp(9))).toEqual([getDayTimestamp(9)]);
    createProjectWithSession(sandbox, 'b');
    expect(getProjectGraphState(sandbox.createEngine(getDayTimestamp(10)))).toMatchObject({
      projectCount: 2,
      unindexedCount: 1,
      isFresh: false,
    });
    expect(await listIndexTimes(sandbox, getDayTimestamp(10))).toEqual([getDayTimestamp(10), getDayTimestamp(10)]);
  });

  test('reindexes a dormant project after a new session', async () => {
    const sandbox = new Sandbox();
    const root = createProjectWithSession(sandbox, 'a');
    expect(await indexAndListProjects(sandbox, getDayTimestamp(50))).toMatchObject([{ status: 'dormant' }]);
    new TranscriptBuilder(sandbox, root, getDayTimestamp(51)).addPrompt('Back');
    expect(await indexAndListProjects(sandbox, getDayTimestamp(52))).toMatchObject([{ status: 'active' }]);
  });
});

test('cancelling retains the projects that are already indexed', async () => {
  const sandbox = new Sandbox();
  for (const name of 'abc') createProjectWithSession(sandbox, name);
  const engine: Engine = new Engine({
    env: sandbox.env,
    onEvent: ({ kind }) => kind === 'progress' && cancelIndexing(engine),
  });
  expect(await indexProjects(engine, 'all')).toMatchObject({ indexed: 1, cancelled: true });
  expect(await indexProjects(sandbox.createEngine(), 'new')).toMatchObject({ indexed: 2, cancelled: false });
});

test('omits an excluded project, and the activity of an erased project before its erasure', async () => {
  const sandbox = new Sandbox();
  const [excludedRoot, erasedRoot] = ['client', 'shop'].map((directory) =>
    createProjectWithSession(sandbox, directory),
  );
  const log = new TranscriptBuilder(sandbox, erasedRoot, getDayTimestamp(1)).addEdit('src/zanzibar.ts');
  expect(await indexAndListProjects(sandbox)).toHaveLength(2);
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [excludedRoot] }) });
  await forgetProject(sandbox.createEngine(), erasedRoot);
  expect(await indexAndListProjects(sandbox)).toEqual([]);

  await new Promise((resolve) => setTimeout(resolve, 20));
  log.setTime(Date.now()).addEdit('src/checkout.ts');
  expect(await indexAndListProjects(sandbox)).toMatchObject([{ name: 'shop', themes: ['checkout'] }]);
});

test('links a project to its previous directory', () => {
  const sandbox = new Sandbox();
  const oldRoot = createProjectWithSession(sandbox, 'old-shop');
  sandbox.runCliJson(sandbox.home, ['projects']);
  const movedRoot = join(sandbox.home, 'shop');
  renameSync(oldRoot, movedRoot);
  expect(sandbox.runCli(movedRoot, ['projects', 'link', oldRoot])).toMatchObject({ code: 0, stderr: '' });
  expect(sandbox.runCliJson(movedRoot, ['projects']).projects).toMatchObject([
    { path: movedRoot, agents: ['claude'], exists: true },
  ]);
});
