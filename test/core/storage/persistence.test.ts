import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { hashPrompt } from '../../../src/core/clients/shared/prompt-hash';
import { RolloutBuilder } from '../../support/rollout-builder';
import { CLI_PATH, Sandbox } from '../../support/sandbox';
import {
  DEFAULT_PROJECT_FILES,
  formatHistoryLines,
  getReadCounts,
  loadReadCounts,
  loadStatus,
} from '../../support/status';
import { deleteLogsAndCache, listStoredFiles, removePath } from '../../support/stored-files';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
let root: string;
let log: TranscriptBuilder;
beforeEach(() => {
  sandbox = new Sandbox();
  root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  log = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('docs/a.md');
});

const startSync = () => spawn(process.execPath, [CLI_PATH, 'sync'], { cwd: root, env: sandbox.env, stdio: 'ignore' });

describe('event persistence', () => {
  test('events persist after the logs and the cache are deleted, and nothing is written to the project', async () => {
    const initialStatus = await loadStatus(sandbox, root, '2027-03-01');
    deleteLogsAndCache(sandbox);
    expect(await loadStatus(sandbox, root, '2027-03-01')).toEqual(initialStatus);
    expect(initialStatus.totals.reads).toBe(1);
    expect(sandbox.runGit(root, ['status', '--porcelain', '--ignored'])).toBe('');
  });

  test('many small syncs are compacted into few segments', async () => {
    for (let count = 0; count < 40; count++) {
      log.addRead('docs/b.md');
      await loadStatus(sandbox, root);
    }
    expect(listStoredFiles(sandbox, /\.jsonl$/).length).toBeLessThan(20);
    deleteLogsAndCache(sandbox);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 40 });
  });

  test('no events are lost when a sync is killed or syncs run concurrently', async () => {
    const startTime = performance.now();
    await once(startSync(), 'exit');
    const durationMs = performance.now() - startTime;
    for (let round = 0; round < 10; round++) {
      for (let count = 0; count < 100; count++) log.addRead('docs/b.md');
      const [killedProcess, ...otherProcesses] = [startSync(), ...(round % 3 === 0 ? [startSync(), startSync()] : [])];
      setTimeout(() => killedProcess.kill('SIGKILL'), durationMs * (0.6 + round / 10));
      const exits = await Promise.all([killedProcess, ...otherProcesses].map((child) => once(child, 'exit')));
      expect(exits.slice(1).map(([code]) => code)).toEqual(otherProcesses.map(() => 0));
    }
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1000 });
    deleteLogsAndCache(sandbox);
    expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 1001 }, skipped: [] });
  });

  test.skipIf(process.platform === 'win32')(
    'a write that exceeds the file size limit is reported and loses no events',
    async () => {
      await loadStatus(sandbox, root);
      for (let count = 0; count < 100; count++) log.addRead('docs/b.md');
      const limitedArgs = ['-c', 'ulimit -f 4; exec "$@"', 'sh', process.execPath, CLI_PATH, 'status'];
      const { status, stderr } = spawnSync('sh', limitedArgs, { cwd: root, env: sandbox.env, encoding: 'utf8' });
      expect(stderr).toMatch(/^dogear: Cannot write .*: the file size limit was reached\.\n$/);
      expect(status).toBe(2);
      expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 101 }, skipped: [] });
    },
  );

  test('a running engine recovers from a temporary write failure', async () => {
    const engine = sandbox.createEngine();
    sandbox.writeFiles(sandbox.dogearDirectory, { projects: 'a file where the directory should be' });
    await expect(engine.openProject(root).getSnapshot()).rejects.toThrow(/^Cannot write/);
    removePath(sandbox.dogearDirectory, 'projects');
    await engine.openProject(root).getSnapshot();
    deleteLogsAndCache(sandbox);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test.each([/project\.json$/, /events.*\.jsonl$/])(
    'data with a newer format version is rejected and not modified: %s',
    async (pattern) => {
      await loadStatus(sandbox, root);
      removePath(sandbox.dogearDirectory, 'cache');
      const [file] = listStoredFiles(sandbox, pattern);
      const newerContent = fs.readFileSync(file, 'utf8').replace(/"format": ?2/, '"format":3');
      fs.writeFileSync(file, newerContent);
      expect(sandbox.runCli(root, ['status'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining('format version 3'),
      });
      expect(fs.readFileSync(file, 'utf8')).toBe(newerContent);
    },
  );

  test('sync --all stores the events of every project', async () => {
    const blog = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/blog');
    new TranscriptBuilder(sandbox, join(blog, 'docs')).addRead('b.md');
    const { projects } = sandbox.runCliJson(sandbox.home, ['sync', '--all']);
    expect(projects.map(({ path }) => path).sort()).toEqual([blog, root]);
    deleteLogsAndCache(sandbox);
    expect([await loadReadCounts(sandbox, root), await loadReadCounts(sandbox, blog)]).toEqual([
      { 'docs/a.md': 1 },
      { 'docs/b.md': 1 },
    ]);
  });

  test('sync --all includes repositories that were only accessed from a parent directory', async () => {
    const [blog, secret] = [
      sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/blog'),
      sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/secret'),
    ];
    sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [secret] }) });
    new TranscriptBuilder(sandbox, join(sandbox.home, 'code'))
      .addBashCall('cat blog/docs/b.md', '# B')
      .addRead('secret/docs/b.md');
    await loadStatus(sandbox, join(sandbox.home, 'code'));
    const { projects } = sandbox.runCliJson(sandbox.home, ['sync', '--all']);
    expect(projects.map(({ name }) => name).sort()).toEqual(['blog', 'code', 'shop']);
    deleteLogsAndCache(sandbox);
    expect(await loadReadCounts(sandbox, blog)).toEqual({ 'docs/b.md': 1 });
  });

  test('sync --all continues when the data of one project is corrupt', async () => {
    await loadStatus(sandbox, root);
    fs.writeFileSync(listStoredFiles(sandbox, /project\.json$/)[0], '');
    new TranscriptBuilder(sandbox, sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/blog')).addRead('docs/b.md');
    expect(sandbox.runCli(sandbox.home, ['sync', '--all'])).toMatchObject({
      code: 2,
      stdout: expect.stringMatching(/^blog: kept/),
      stderr: expect.stringMatching(/shop: Cannot parse/),
    });
  });

  test('a truncated segment is reported', async () => {
    await loadStatus(sandbox, root);
    deleteLogsAndCache(sandbox);
    const [file] = listStoredFiles(sandbox, /events.*\.jsonl$/);
    fs.truncateSync(file, fs.statSync(file).size - 20);
    expect((await loadStatus(sandbox, root)).skipped).toEqual([{ file, line: 3, reason: 'the file is truncated' }]);
  });

  test.each(['..', 'docs'])('"projects link %s" rejects a parent directory or a subdirectory', (oldPath) => {
    new TranscriptBuilder(sandbox, join(root, oldPath)).addRead('a.md');
    const expectedError = { code: 2, stderr: expect.stringContaining('an ancestor or a subdirectory of') };
    expect(sandbox.runCli(root, ['projects', 'link', oldPath])).toMatchObject(expectedError);
  });

  test('a copy of a deleted repository regains its history after "projects link"', async () => {
    sandbox.runCli(root, ['note', 'Before the move']);
    await loadStatus(sandbox, root);
    removePath(log.file);
    removePath(root, '.trigger-tree');
    new TranscriptBuilder(sandbox, root).addRead('docs/b.md');
    const newRoot = join(sandbox.home, 'moved');
    fs.cpSync(root, newRoot, { recursive: true });
    removePath(root);
    expect(await loadReadCounts(sandbox, newRoot)).toEqual({});
    expect(sandbox.runCli(newRoot, ['projects', 'link', `${root}-typo`]).code).toBe(2);
    expect(sandbox.runCli(newRoot, ['projects', 'link', root]).code).toBe(0);
    expect(await loadReadCounts(sandbox, newRoot)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
    expect((await sandbox.createEngine().openProject(newRoot).getSnapshot()).notes).toMatchObject([
      { text: 'Before the move' },
    ]);
  });
});

describe('renamed and deleted docs', () => {
  test('a doc retains its history across several git renames, staged or committed', async () => {
    sandbox.runGit(root, ['mv', 'docs/a.md', 'docs/c.md']);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/c.md': 1 });
    sandbox.commitAll(root, 'Rename');
    sandbox.runGit(root, ['mv', 'docs', 'guide']);
    sandbox.commitAll(root, 'Move');
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'guide/c.md': 1 });
  });

  test('a doc renamed without git retains its history after its content changes', async () => {
    fs.renameSync(join(root, 'docs/a.md'), join(root, 'docs/c.md'));
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/c.md': 1 });
    sandbox.writeFiles(root, { 'docs/c.md': '# Something else\n' });
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/c.md': 1 });
  });

  test('search counts follow a renamed directory, but not a single doc that moved out of it', async () => {
    const getSearchCounts = async () =>
      (await loadStatus(sandbox, root)).folders.flatMap(({ path, searches }) =>
        searches > 0 ? [[path, searches]] : [],
      );
    log.addGrep('tax', 'docs').addGrep('tax', 'docs/b.md');
    sandbox.runGit(sandbox.writeFiles(root, { 'notes/.keep': '' }), ['mv', 'docs/a.md', 'notes/a.md']);
    expect(await getSearchCounts()).toEqual([['docs', 2]]);
    sandbox.runGit(root, ['mv', 'notes/a.md', 'docs/a.md']);
    sandbox.runGit(root, ['mv', 'docs', 'guide']);
    expect(await getSearchCounts()).toEqual([['guide', 2]]);
  });

  test('a new doc at a previously used path starts with no history', async () => {
    sandbox.runGit(root, ['mv', 'docs/a.md', 'docs/c.md']);
    sandbox.commitAll(root, 'Rename');
    sandbox.writeFiles(root, { 'docs/a.md': '# Another\n' });
    log
      .setTime(Date.now() + 5000)
      .addRead('docs/a.md')
      .addRead('docs/a.md');
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 2, 'docs/c.md': 1 });
  });

  test('a deleted doc is not listed, but its reads remain in the totals', async () => {
    removePath(root, 'docs/a.md');
    const report = await loadStatus(sandbox, root);
    expect(report.docs.map(({ path }) => path)).toEqual(['README.md', 'docs/b.md']);
    expect(report.totals.reads).toBe(1);
  });
});

describe('forget', () => {
  test('does nothing until it is confirmed', async () => {
    expect(sandbox.runCli(root, ['forget'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test('erases one project, lists the files that it does not delete, and counts only later events', async () => {
    const blog = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/blog');
    new TranscriptBuilder(sandbox, blog).addRead('README.md');
    sandbox.writeFiles(root, {
      '.trigger-tree/history.jsonl': formatHistoryLines({}, { t: 'note', text: 'Private plan' }),
    });
    sandbox.runCli(root, ['sync', '--all']);
    expect(sandbox.runCli(root, ['forget', '--yes']).stdout).toMatch(/own logs[^]*history\.jsonl/);
    for (const text of ['shop', 'docs/a.md', 'Private plan', log.session])
      expect(sandbox.findStoredFilesContaining(text)).toEqual([]);

    expect(sandbox.runCliJson(root, ['sync', '--all']).projects).toMatchObject([{ name: 'blog' }]);
    for (const text of ['shop', log.session]) expect(sandbox.findStoredFilesContaining(text)).toEqual([]);
    expect((await loadStatus(sandbox, root)).totals).toEqual({ reads: 0, searches: 0, skillUses: 0, sessions: 0 });
    log.setTime(Date.now()).addRead('docs/b.md');
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/b.md': 1 });
    expect(await loadReadCounts(sandbox, blog)).toEqual({ 'README.md': 1 });
  });

  test('is not undone by a running engine or concurrent syncs', async () => {
    for (let count = 0; count < 3000; count++) log.setTime(Date.now() - 60_000).addRead('docs/a.md');
    const engine = sandbox.createEngine();
    await engine.openProject(root).getSnapshot();
    removePath(sandbox.dogearDirectory);
    const syncs = [startSync(), startSync()].map((child) => once(child, 'exit'));
    expect(sandbox.runCli(root, ['forget', '--yes']).code).toBe(0);
    expect((await Promise.all(syncs)).map(([code]) => code)).toEqual([0, 0]);
    await engine.close();
    expect(sandbox.findStoredFilesContaining('docs/a.md')).toEqual([]);
    engine.invalidate();
    expect((await engine.openProject(root).getSnapshot()).usageSummary.totals.reads).toBe(0);
  });

  test('is not undone by a log with future timestamps', async () => {
    log.setTime('2099-01-01').addRead('docs/b.md');
    sandbox.runCli(root, ['forget', '--yes']);
    expect(await loadReadCounts(sandbox, root)).toEqual({});
  });

  test.each(['2020-01-01', '2099-01-01'])(
    'with --now %s, erases all existing events and no later events',
    async (now) => {
      sandbox.runCli(root, ['note', 'Private plan']);
      sandbox.runCli(root, ['forget', '--yes', '--now', now]);
      log.setTime(Date.now()).addRead('docs/b.md');
      expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/b.md': 1 });
      expect(sandbox.findStoredFilesContaining('Private plan')).toEqual([]);
    },
  );

  test("does not erase another project at this project's previous path", async () => {
    const newRoot = join(sandbox.home, 'moved');
    fs.renameSync(root, newRoot);
    sandbox.runCli(newRoot, ['projects', 'link', root]);
    removePath(log.file);
    new TranscriptBuilder(sandbox, sandbox.createRepository(DEFAULT_PROJECT_FILES), Date.now()).addRead('docs/b.md');
    await loadStatus(sandbox, root);
    deleteLogsAndCache(sandbox);
    sandbox.runCli(newRoot, ['forget', '--yes']);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/b.md': 1 });
  });

  test('includes a removed worktree that was never synced', () => {
    sandbox.runGit(root, ['branch', 'shop-hotfix']);
    new TranscriptBuilder(sandbox, `${root}-hotfix`).addRead('docs/b.md');
    sandbox.runCli(root, ['forget', '--yes']);
    expect(sandbox.runCliJson(sandbox.home, ['sync', '--all']).projects).toEqual([]);
  });

  test('works on a project whose directory was deleted', async () => {
    await loadStatus(sandbox, root);
    removePath(root);
    expect(sandbox.runCli(sandbox.home, ['forget', '--yes', '--project', root]).code).toBe(0);
    expect(sandbox.runCliJson(sandbox.home, ['sync', '--all']).projects).toEqual([]);
  });

  test('a session above an excluded non-git directory stores none of its paths', () => {
    const clientDirectory = sandbox.writeFiles('code/client', { 'merger.md': '# Plan\n' });
    sandbox.runCli(clientDirectory, ['forget', '--yes', '--exclude']);
    new TranscriptBuilder(sandbox, join(sandbox.home, 'code'), Date.now()).addPrompt('Go').addRead('client/merger.md');
    sandbox.runCli(sandbox.home, ['sync', '--all']);
    expect(sandbox.findStoredFilesContaining('merger')).toEqual([]);
  });

  test('--exclude preserves the text of existing exclusions', () => {
    sandbox.writeFiles(sandbox.dogearDirectory, {
      'settings.json': '{ "exclude": [\n  // clients\n  "~/clients"\n] }',
    });
    sandbox.runCli(root, ['forget', '--yes', '--exclude']);
    expect(fs.readFileSync(join(sandbox.dogearDirectory, 'settings.json'), 'utf8')).toMatch(
      /clients\s+"~\/clients",\s+"[^"]+shop"\s+\]/,
    );
  });

  test('with --exclude, nothing of the project is read or stored again', () => {
    expect(sandbox.runCli(root, ['forget', '--yes', '--exclude']).stdout).toContain('left out from now on');
    log.setTime(Date.now()).addRead('docs/b.md');
    sandbox.runCli(sandbox.home, ['sync', '--all']);
    expect(sandbox.runCli(root, ['status'])).toMatchObject({ code: 2, stderr: expect.stringContaining('"exclude"') });
    expect(sandbox.findStoredFilesContaining('shop')).toEqual(['settings.json']);
  });
});

test('no prompt, command or output is stored, including those of a pending call or an invalid line', () => {
  log.addPrompt('PLANTED prompt about @PLANTED').addReply('PLANTED prose').addGrep('PLANTED', 'docs');
  log.addBashCall('rg PLANTED docs; cat docs/b.md; npm test -- PLANTED; git commit -m PLANTED', '# B\nPLANTED output');
  log.appendRaw('{"broken":"PLANTED\n');
  const content = [{ type: 'tool_use', id: 'toolu_open', name: 'Bash', input: { command: 'cat docs/a.md # PLANTED' } }];
  log.addRecord({ type: 'assistant', message: { content } });
  sandbox.writeFiles(root, {
    '.trigger-tree/history.jsonl': formatHistoryLines({ t: 'prompt', prompt: 'PLANTED by a hook' }),
  });
  const report = sandbox.runCliJson(root, ['status']);
  expect(getReadCounts(report)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  expect(JSON.stringify(report)).not.toContain('PLANTED');
  expect(sandbox.findStoredFilesContaining('PLANTED')).toEqual([]);
  expect(sandbox.findStoredFilesContaining('docs/b.md')).not.toEqual([]);
  if (process.platform !== 'win32') expect(fs.statSync(sandbox.dogearDirectory).mode & 0o777).toBe(0o700);
});

test('with TT_LOG_PROMPTS=off, no prompt hash is stored', async () => {
  sandbox.writeFiles(root, { '.trigger-tree/config.sh': 'TT_LOG_PROMPTS=off' });
  new RolloutBuilder(sandbox, root).addPrompt('Fix the refund').addShellCall('cat docs/b.md', '# B\n');
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  for (const text of ['Go', 'Fix the refund']) expect(sandbox.findStoredFilesContaining(hashPrompt(text))).toEqual([]);
});
