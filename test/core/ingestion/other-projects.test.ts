import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { CLIENT_ADAPTERS } from '../../../src/core/clients/registry';
import { syncAllProjects } from '../../../src/core/engine/sync';
import { Sandbox } from '../../support/sandbox';
import { loadReadCounts, loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

function createSiblingProjects() {
  const sandbox = new Sandbox();
  const handbook = sandbox.createRepository({ 'docs/a.md': '# Alpha\n', 'docs/b.md': '# Beta\n' }, 'code/handbook');
  const api = sandbox.createRepository({ 'README.md': '# API\n' }, 'code/api');
  return { sandbox, handbook, api, log: new TranscriptBuilder(sandbox, api).addPrompt('Go').addRead('README.md') };
}

test('counts the tasks of a session in another repository that access the project, as its log grows', async () => {
  const { sandbox, handbook, api, log } = createSiblingProjects();
  expect((await loadStatus(sandbox, handbook)).totals.sessions).toBe(0);
  log.addPrompt('Follow the handbook').addBashCall('cd ../handbook && cat docs/a.md', '# Alpha\n');
  expect(await loadReadCounts(sandbox, handbook)).toEqual({ 'docs/a.md': 1 });
  log.addRead(join(handbook, 'docs/b.md'));
  expect(await loadReadCounts(sandbox, handbook)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  expect(await loadReadCounts(sandbox, api)).toEqual({ 'README.md': 1 });
});

test('counts a read through a symbolic link in another repository', async () => {
  const { sandbox, handbook, api, log } = createSiblingProjects();
  symlinkSync('../handbook/docs/a.md', join(api, 'STYLE.md'));
  log.addRead('STYLE.md');
  expect(await loadReadCounts(sandbox, handbook)).toEqual({ 'docs/a.md': 1 });
});

test('parses an unrelated log at most once for all projects, and a large one only if it names the project', async () => {
  const { sandbox, handbook, api } = createSiblingProjects();
  const wiki = sandbox.createRepository({ 'a.md': '' }, 'code/wiki');
  const largeLog = new TranscriptBuilder(sandbox, api).addReply('x'.repeat(2 << 20)).addRead(join(wiki, 'a.md'));
  const readSession = vi.spyOn(CLIENT_ADAPTERS[0]!, 'readSession');
  const listParsedLogs = async (root: string) => {
    readSession.mockClear();
    await loadStatus(sandbox, root);
    return readSession.mock.calls.map(([{ file }]) => (file === largeLog.file ? 'large' : 'small'));
  };
  expect(await listParsedLogs(handbook)).toEqual(['small']);
  expect(await listParsedLogs(handbook)).toEqual([]);
  expect(await listParsedLogs(wiki)).toEqual(['large', 'large']);
  expect(await listParsedLogs(wiki)).toEqual([]);
  readSession.mockRestore();
  expect(await loadReadCounts(sandbox, wiki)).toEqual({ 'a.md': 1 });
});

test('sync --all stores the reads of a repository in which no session started', async () => {
  const { sandbox, handbook, log } = createSiblingProjects();
  log.addRead(join(handbook, 'docs/a.md'));
  const { projects } = await syncAllProjects(sandbox.createEngine());
  expect(projects.map(({ name }) => name)).toEqual(['api', 'handbook']);
  rmSync(log.file);
  expect(await loadReadCounts(sandbox, handbook)).toEqual({ 'docs/a.md': 1 });
});

test('ignores a session in a worktree of an excluded project', async () => {
  const { sandbox, handbook, api } = createSiblingProjects();
  const worktree = join(api, '../feature');
  sandbox.runGit(api, ['worktree', 'add', worktree]);
  new TranscriptBuilder(sandbox, worktree).addRead(join(handbook, 'docs/a.md'));
  const { dataDirectory } = sandbox.createEngine().appPaths;
  sandbox.writeFiles(dataDirectory, { 'settings.json': JSON.stringify({ exclude: [api] }) });
  expect(await loadReadCounts(sandbox, handbook)).toEqual({});
});

test.each(['api', 'handbook'])('stores nothing about %s if it is excluded', async (name) => {
  const { sandbox, handbook, log } = createSiblingProjects();
  const third = sandbox.createRepository({ 'a.md': '' }, 'code/third');
  new TranscriptBuilder(sandbox, third).addPrompt('Go');
  log.addRead(join(handbook, 'docs/a.md')).addBashCall(`cd ${handbook}`, '');
  const engine = sandbox.createEngine();
  const settings = JSON.stringify({ exclude: [join(handbook, '..', name)] });
  sandbox.writeFiles(engine.appPaths.dataDirectory, { 'settings.json': settings });
  sandbox.runCli(third, ['sync', '--all']);
  expect(sandbox.findStoredFilesContaining('docs/a.md')).toEqual([]);
  expect(sandbox.findStoredFilesContaining(`code/${name}`).filter((file) => /accessed-directories/.test(file))).toEqual(
    [],
  );
  if (name === 'api') expect(await loadReadCounts(sandbox, handbook)).toEqual({});
});
