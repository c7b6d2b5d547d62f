import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { resolveProblem } from '../../../src/core/engine/observations';
import { indexProjects } from '../../../src/core/engine/projects';
import { getProjectFilterValue, searchMemory } from '../../../src/core/engine/search';
import { createSandboxWithFiles, getSearchResults, getSearchSummaries } from '../../support/memory';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const formatMemoryConfig = (roots: Record<string, string>) => ({
  'memory/memory-config.json': JSON.stringify({
    projects: Object.fromEntries(Object.entries(roots).map(([name, path]) => [name, { path }])),
  }),
});

test('uses: sees a changed or added manifest at once', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'package.json': '{"dependencies":{"vue":"3"}}', 'a/b/c.txt': '' });
  new TranscriptBuilder(sandbox, root).addPrompt('Go');
  const engine = sandbox.createEngine();
  await indexProjects(engine, 'all');
  const countUsers = async (library: string) => (await searchMemory(engine, `uses:${library}`)).total;
  expect(await countUsers('vue')).toBe(1);
  sandbox.writeFiles(root, { 'package.json': '{"dependencies":{"svelte":"5"}}' });
  expect([await countUsers('vue'), await countUsers('svelte')]).toEqual([0, 1]);
  sandbox.writeFiles(root, { 'a/b/requirements.txt': 'flask\n' });
  expect(await countUsers('flask')).toBe(1);
  sandbox.writeFiles(root, { 'package.json': '{' });
  expect((await searchMemory(engine, 'uses:svelte')).skipped).toMatchObject([{ file: join(root, 'package.json') }]);
});

const sandbox = new Sandbox();
const directory = sandbox.writeFiles('code/api', { 'requirements.txt': 'flask\npytest\n' });
const siteRoot = sandbox.writeFiles('code/site', { 'requirements.txt': 'django\npytest\n' });
sandbox.writeFiles(sandbox.claudeDirectory, {
  ...formatMemoryConfig({ site: siteRoot }),
  'memory/projects/site.md': '- Calm colours',
});

test.each([
  ['which projects use flask or django', ['api', 'site']],
  ['which projects use either rails, flask or vue?', ['api']],
  ['which projects use pytest and django or rails', ['site']],
  ['which projects use pytest, flask', ['api']],
  ['uses:flask,django', ['api', 'site']],
])('%s lists %j, which have no logs', async (query, projects) => {
  const hits = await getSearchResults(sandbox, query, { directory });
  expect(hits.map(({ project }) => project).sort()).toEqual(projects);
});

test.each(['which projects use django', 'uses:django', 'project:site calm'])(
  '%s denies nothing about other projects when only this one is searched',
  async (query) => {
    const { notices, summary } = await searchMemory(sandbox.createEngine(), query, {
      directory,
      onlyThisProject: true,
    });
    const text = [...notices, summary?.overview].join(' ');
    expect(text).toMatch(/Other projects were not searched|Only api is searched/);
    expect(text).not.toMatch(/No project|no memory of a project/);
  },
);

test("the project filter for a file selects a worktree's project, and no namesake", async () => {
  const sandbox = new Sandbox();
  const [root, namesakeRoot] = ['work/shop', 'play/shop'].map((path) => sandbox.createRepository({ 'a.ts': '' }, path));
  const worktree = join(sandbox.home, 'feature');
  execFileSync('git', ['worktree', 'add', '-q', worktree], { cwd: root, env: sandbox.env });
  sandbox.writeFiles(sandbox.claudeDirectory, {
    ...formatMemoryConfig({ shop: root }),
    'memory/projects/shop.md': '- Ours',
  });
  expect(await getProjectFilterValue(sandbox.createEngine(), worktree)).toBe('shop');
  sandbox.writeFiles(sandbox.claudeDirectory, {
    ...formatMemoryConfig({ shop: root, toy: namesakeRoot }),
    'memory/projects/toy.md': '- Theirs',
  });
  const value = await getProjectFilterValue(sandbox.createEngine(), worktree);
  expect(await getSearchSummaries(sandbox, `project:"${value}"`, { directory: worktree })).toEqual(['Ours']);
});

test.each([
  [
    '- Login loops\n  on Safari\n- Other\n',
    '- [R] Login loops\n  on Safari\n  - Resolved: 2026-07-01 - café\n- Other\n',
  ],
  ['1. [ ] Login loops\r\n', '1. [x] Login loops\r\n   - Resolved: 2026-07-01 - café\r\n'],
  ['Login loops', '[R] Login loops\n\nResolved: 2026-07-01 - café\n'],
])("resolves a dossier's problem: %j", async (text, expectedText) => {
  const path = '.claude/memory/projects/shop.md';
  const heading = `## Open problems${text.includes('\r') ? '\r' : ''}\n`;
  const sandbox = createSandboxWithFiles({ [path]: heading + text });
  const [{ id }] = await getSearchResults(sandbox, 'status:open login');
  const engine = sandbox.createEngine('2026-07-01T11:00:00Z');
  await resolveProblem(engine, undefined, id, 'café');
  expect(readFileSync(join(sandbox.home, path), 'utf8')).toBe(heading + expectedText);
  expect(await getSearchResults(sandbox, 'login')).toMatchObject([{ id, status: 'resolved' }]);
  await expect(resolveProblem(engine, undefined, id)).rejects.toThrow('already resolved');
});
