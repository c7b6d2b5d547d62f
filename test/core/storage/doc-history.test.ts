import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { ingestEvent } from '../../../src/core/engine/timeline';
import { notifyFileRenamed } from '../../../src/core/engine/watch';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, formatHistoryLines, loadReadCounts, loadStatus } from '../../support/status';
import { deleteCache, deleteLogsAndCache, removePath } from '../../support/stored-files';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
let root: string;
beforeEach(() => {
  sandbox = new Sandbox();
  root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  new TranscriptBuilder(sandbox, root).addRead('docs/a.md', { numLines: 1, totalLines: 1 });
});

test('a shallow clone retains renames and section coverage', async () => {
  sandbox.runGit(root, ['mv', 'docs/a.md', 'docs/c.md']);
  sandbox.commitAll(root, 'Rename');
  sandbox.commitAll(root, 'Continue');
  const loadDoc = async () => (await loadStatus(sandbox, root)).docs.find(({ path }) => path === 'docs/c.md');
  const expectedDoc = { reads: 1, coverage: { reads: 1 } };
  expect(await loadDoc()).toMatchObject(expectedDoc);
  fs.renameSync(root, `${root}-origin`);
  sandbox.runGit(sandbox.home, ['clone', '-q', '--no-local', '--depth', '1', `${root}-origin`, root]);
  deleteLogsAndCache(sandbox);
  expect(await loadDoc()).toMatchObject(expectedDoc);
});

test('a staged rename still applies after it is committed with a rewrite', async () => {
  sandbox.runGit(root, ['mv', 'docs/a.md', 'docs/c.md']);
  await loadStatus(sandbox, root);
  sandbox.commitAll(sandbox.writeFiles(root, { 'docs/c.md': '# Rewritten\n\nOther text\n' }), 'Rewrite');
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/c.md': 1 });
});

test('a rename that is reset no longer applies', async () => {
  sandbox.runGit(root, ['mv', 'docs/a.md', 'docs/c.md']);
  await loadStatus(sandbox, root);
  sandbox.runGit(root, ['reset', '-q', '--hard']);
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
});

test('a rename in the editor applies outside git', async () => {
  removePath(root, '.git');
  for (const [from, to] of [
    ['docs', 'guide'],
    ['guide/a.md', 'guide/c.md'],
  ]) {
    fs.renameSync(join(root, from), join(root, to));
    await notifyFileRenamed(sandbox.createEngine(), root, from, to);
  }
  deleteLogsAndCache(sandbox);
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'guide/c.md': 1 });
});

test('a doc that becomes ignored remains in the totals, and the report does not name it', async () => {
  await loadStatus(sandbox, root);
  sandbox.runGit(root, ['rm', '-q', '--cached', 'docs/a.md']);
  sandbox.writeFiles(root, { '.gitignore': 'docs/a.md\n' });
  deleteCache(sandbox);
  expect((await loadStatus(sandbox, root)).totals.reads).toBe(1);
  expect(await loadReadCounts(sandbox, root)).toEqual({});
  sandbox.runCli(root, ['insights', '--html', '../report.html']);
  expect(fs.readFileSync(join(root, '../report.html'), 'utf8')).not.toContain('docs/a.md');
});

test('ingested events count once and survive "git clean"', async () => {
  const releasedRecord = { path: 'README.md', agent: 'external', client: 'external' };
  sandbox.writeFiles(root, { '.trigger-tree/history.jsonl': formatHistoryLines(releasedRecord, releasedRecord) });
  const ingestRead = () => ingestEvent(sandbox.createEngine(), root, { t: 'read', path: 'docs/b.md' });
  await ingestRead();
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'README.md': 2, 'docs/a.md': 1, 'docs/b.md': 1 });
  deleteCache(sandbox);
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'README.md': 2, 'docs/a.md': 1, 'docs/b.md': 1 });
  await ingestRead();
  sandbox.runGit(root, ['clean', '-fdxq']);
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'README.md': 2, 'docs/a.md': 1, 'docs/b.md': 2 });
});

test("a deleted project's name outlives its logs and the cache", () => {
  const deletedRoot = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/my.app');
  const { file } = new TranscriptBuilder(sandbox, deletedRoot).addRead('docs/a.md');
  sandbox.writeFiles(dirname(file), { 'memory/fact.md': 'Refunds use cents\n' });
  const countHits = () => sandbox.runCliJson(root, ['search', 'project:my.app refunds']).total;
  expect(countHits()).toBe(1);
  for (const path of [file, deletedRoot]) removePath(path);
  deleteCache(sandbox);
  expect(countHits()).toBe(1);
});
