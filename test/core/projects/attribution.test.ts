import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { beforeEach, describe, expect, test } from 'vitest';
import { linkProject } from '../../../src/core/engine/projects';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, loadReadCounts, loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));

describe('attribution of sessions to projects', () => {
  test('two projects that share a log directory are counted separately', async () => {
    const [dashedRoot, nestedRoot] = [
      sandbox.createRepository(DEFAULT_PROJECT_FILES, 'w/a-b'),
      sandbox.createRepository(DEFAULT_PROJECT_FILES, 'w/a/b'),
    ];
    new TranscriptBuilder(sandbox, dashedRoot).addRead('docs/a.md');
    new TranscriptBuilder(sandbox, nestedRoot).addRead('docs/b.md');
    expect(fs.readdirSync(join(sandbox.claudeDirectory, 'projects'))).toHaveLength(1);
    expect(await loadReadCounts(sandbox, dashedRoot)).toEqual({ 'docs/a.md': 1 });
    expect(await loadReadCounts(sandbox, nestedRoot)).toEqual({ 'docs/b.md': 1 });
  });

  test('a session in a parent directory contributes to each project only the tasks that accessed it', async () => {
    const [shop, blog, idle] = ['shop', 'blog', 'idle'].map((name) =>
      sandbox.createRepository(DEFAULT_PROJECT_FILES, `code/${name}`),
    );
    const log = new TranscriptBuilder(sandbox, join(sandbox.home, 'code'))
      .addPrompt('First')
      .addToolCall('Skill', { skill: 'release' }, { content: 'ok' });
    await loadStatus(sandbox, shop);
    log.addRead('shop/docs/a.md').addPrompt('Second').addRead('blog/docs/b.md');
    expect((await loadStatus(sandbox, shop)).totals).toEqual({ reads: 1, searches: 0, skillUses: 1, sessions: 1 });
    expect((await loadStatus(sandbox, blog)).totals).toEqual({ reads: 1, searches: 0, skillUses: 0, sessions: 1 });
    expect((await loadStatus(sandbox, idle)).totals.sessions).toBe(0);
    const { usageSummary } = await sandbox.createEngine().openProject(shop).getSnapshot();
    expect([...usageSummary.iterateTasks()].map(({ hash }) => hash)).toEqual([expect.stringMatching(/^\w{10}$/)]);
  });

  test('a nested repository is a separate project', async () => {
    const outer = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    const inner = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/shop/libs/inner');
    new TranscriptBuilder(sandbox, outer).addRead('libs/inner/docs/a.md');
    expect((await loadStatus(sandbox, outer)).totals.reads).toBe(0);
    expect(await loadReadCounts(sandbox, inner)).toEqual({ 'docs/a.md': 1 });
  });

  test('a symbolic link, a subdirectory and the real path resolve to one project, even with [x] in the name', async () => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/[x] shop');
    const link = join(sandbox.home, 'link');
    fs.symlinkSync(root, link, 'junction');
    new TranscriptBuilder(sandbox, link).addRead('docs/a.md');
    new TranscriptBuilder(sandbox, root).addRead(join(link, 'docs/a.md'));
    for (const directory of [root, link, join(link, 'src')])
      expect(await loadReadCounts(sandbox, directory)).toEqual({ 'docs/a.md': 2 });
  });

  test('a non-git directory is a project', async () => {
    const root = sandbox.writeFiles('notes', DEFAULT_PROJECT_FILES);
    new TranscriptBuilder(sandbox, join(root, 'docs')).addRead('a.md');
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test('NFC and NFD names refer to the same doc', async () => {
    const root = sandbox.createRepository({ ['guía.md'.normalize('NFD')]: '# G\n' }, 'café'.normalize('NFD'));
    new TranscriptBuilder(sandbox, root.normalize('NFC')).addRead('guía.md').addRead('guía.md'.normalize('NFD'));
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'guía.md': 2 });
  });

  test('all notations of a Windows path refer to the same doc', async () => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    const log = new TranscriptBuilder(sandbox, 'c:\\p');
    for (const file_path of [
      'C:\\p\\docs\\a.md',
      'c:\\P\\docs\\a.md',
      'c:/p/docs/a.md',
      '/c/p/docs/a.md',
      'docs\\a.md',
    ]) {
      log.addToolCall('Read', { file_path }, { content: '1\t# A' });
    }
    await linkProject(sandbox.createEngine(), root, 'C:\\p');
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 5 });
  });

  test("resolves paths when a session's working directory is in Git Bash notation", async () => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    const log = new TranscriptBuilder(sandbox, 'C:\\p\\shop').addPrompt('Go');
    log.cwd = '/c/p/shop';
    log.addBashCall('cat docs/a.md', '# A').addRead('docs/b.md');
    sandbox.runCli(root, ['projects', 'link', 'C:\\p\\shop']);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  });

  test('reads the log directories listed in the settings', async () => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    new TranscriptBuilder({ claudeDirectory: join(sandbox.home, 'work-profile') }, root).addRead('docs/a.md');
    sandbox.writeFiles(sandbox.dogearDirectory, {
      'settings.json': '{ "claudeFolders": ["~/work-profile"], /* second profile */ }',
    });
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });
});

describe('a removed worktree', () => {
  test.each(['../shop-hotfix', '.claude/worktrees/feat', '.worktrees/feat'])(
    'is counted even if it was never synced: %s',
    async (worktreePath) => {
      const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
      sandbox.runGit(root, ['worktree', 'add', '-q', worktreePath]);
      new TranscriptBuilder(sandbox, join(root, worktreePath)).addRead('docs/a.md').addBashCall('cat docs/b.md', '# B');
      sandbox.runGit(root, ['worktree', 'remove', worktreePath]);
      expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
    },
  );

  test.each([
    ['a fast-forward', ['merge', 'fix/refund']],
    ['a pull request', ['commit', '--allow-empty', '-m', 'Merge pull request #7 from acme/fix/refund']],
    ['a remote', ['update-ref', 'refs/remotes/origin/fix/refund', 'fix/refund']],
  ])('is counted after its branch is deleted, if %s names the branch', async (_, command) => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    sandbox.runGit(root, ['worktree', 'add', '-q', '-b', 'fix/refund', `${root}-2`]);
    sandbox.commitAll(`${root}-2`, 'Fix');
    new TranscriptBuilder(sandbox, `${root}-2`)
      .addRecord({ type: 'system', gitBranch: 'fix/refund' })
      .addRead('docs/a.md');
    sandbox.runGit(root, command);
    sandbox.runGit(root, ['worktree', 'remove', `${root}-2`]);
    sandbox.runGit(root, ['branch', '-D', 'fix/refund']);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test('is counted at any location once it has been synced', async () => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    const worktree = join(sandbox.home, 'elsewhere');
    sandbox.runGit(root, ['worktree', 'add', '-q', '--detach', worktree]);
    const log = new TranscriptBuilder(sandbox, worktree).addRead('docs/a.md');
    await loadStatus(sandbox, root);
    log.addRead('docs/b.md');
    sandbox.runGit(root, ['worktree', 'remove', worktree]);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  });

  test('is not inferred from a deleted sibling directory with a similar name', async () => {
    const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    new TranscriptBuilder(sandbox, `${root}-old`).addRead('docs/a.md');
    expect(await loadReadCounts(sandbox, root)).toEqual({});
  });
});

describe('a fork whose copy of a call has a different working directory', () => {
  function forkTranscript(original: TranscriptBuilder, cwd: string): TranscriptBuilder {
    const copy = new TranscriptBuilder(sandbox, cwd).addRecord({
      type: 'queue-operation',
      cwd: undefined,
      uuid: undefined,
    });
    for (const line of fs.readFileSync(original.file, 'utf8').trim().split('\n')) {
      copy.appendRaw(`${JSON.stringify({ ...JSON.parse(line), cwd, sessionId: copy.session })}\n`);
    }
    return copy;
  }

  test('is superseded by the original, even if it was synced first', async () => {
    const root = sandbox.createRepository({ 'README.md': '# Same\n', 'docs/README.md': '# Same\n' });
    const original = new TranscriptBuilder(sandbox, root, '2026-12-01')
      .addPrompt('Go')
      .addBashCall('cat README.md', '# Same');
    forkTranscript(original, join(root, 'docs'));
    fs.renameSync(original.file, `${original.file}.away`);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/README.md': 1 });
    fs.renameSync(`${original.file}.away`, original.file);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'README.md': 1 });
    fs.rmSync(original.file);
    fs.rmSync(join(sandbox.dogearDirectory, 'cache'), { recursive: true });
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'README.md': 1 });
  });

  test('is superseded when the only indication of a copy is that the file is missing from its directory', async () => {
    const root = sandbox.createRepository({ 'README.md': '# Shop\nThe root.\n' });
    const copy = new TranscriptBuilder(sandbox, join(root, 'docs')).appendRaw('');
    await setTimeout(20);
    const original = new TranscriptBuilder(sandbox, root)
      .addPrompt('Go')
      .addBashCall('cat README.md', '# Shop\nThe root.');
    for (const line of fs.readFileSync(original.file, 'utf8').trim().split('\n')) {
      copy.appendRaw(`${JSON.stringify({ ...JSON.parse(line), cwd: copy.cwd, sessionId: copy.session })}\n`);
    }
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'README.md': 1 });
  });

  test('adds no copied reads to another project', async () => {
    const [shop, blog] = [
      sandbox.createRepository(DEFAULT_PROJECT_FILES),
      sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/blog'),
    ];
    forkTranscript(
      new TranscriptBuilder(sandbox, shop, '2026-12-01').addPrompt('Go').addBashCall('cat README.md', '# Shop'),
      blog,
    ).addRead('docs/a.md');
    expect(await loadReadCounts(sandbox, blog)).toEqual({ 'docs/a.md': 1 });
    expect(await loadReadCounts(sandbox, shop)).toEqual({ 'README.md': 1 });
  });
});
