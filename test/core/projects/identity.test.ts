import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { beforeEach, describe, expect, test } from 'vitest';
import { forgetProject } from '../../../src/core/engine/forget';
import { createObservation } from '../../../src/core/engine/observations';
import { linkProject } from '../../../src/core/engine/projects';
import { addNote } from '../../../src/core/engine/timeline';
import { getAutoMemoryDirectory, getSearchSummaries } from '../../support/memory';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, loadReadCounts, loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

const ALL_MEMORY = ['Walrus conversation', 'Walrus memory', 'Walrus note', 'Walrus observation'];
const UNRELATED_FILES = { 'docs/a.md': '# Unrelated\n', 'docs/b.md': '# Other\n' };

let sandbox: Sandbox;
let root: string;
beforeEach(() => void (sandbox = new Sandbox()));

const removePath = (path: string) => fs.rmSync(path, { recursive: true });
const searchProject = async (directory: string) =>
  (await getSearchSummaries(sandbox, 'walrus', { directory, onlyThisProject: true })).sort();

async function expectFullHistory(directory: string) {
  expect(await searchProject(directory)).toEqual(ALL_MEMORY);
  const { docs, skipped } = await loadStatus(sandbox, directory);
  expect(docs.find(({ path }) => path === 'docs/a.md')?.reads).toBe(1);
  expect(skipped).toEqual([]);
}

describe('a repository with history', () => {
  let log: TranscriptBuilder;
  beforeEach(async () => {
    root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{ "conversations": true }' });
    log = new TranscriptBuilder(sandbox, root).addPrompt('Walrus conversation').addRead('docs/a.md');
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, root), { 'fact.md': 'Walrus memory\n' });
    addNote(sandbox.createEngine(), root, 'Walrus note');
    await createObservation(sandbox.createEngine(), root, { summary: 'Walrus observation' });
    await expectFullHistory(root);
  });

  test('is archived when an unrelated repository replaces it, and restored by linking', async () => {
    removePath(root);
    sandbox.createRepository(UNRELATED_FILES);
    new TranscriptBuilder(sandbox, root, Date.now() + 1000).addRead('docs/b.md');
    expect(await searchProject(root)).toEqual([]);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/b.md': 1 });
    expect((await loadStatus(sandbox, root)).skipped).toMatchObject([
      { reason: expect.stringContaining('dogear projects link') },
    ]);
    await createObservation(sandbox.createEngine(), root, { summary: 'Walrus successor' });
    expect(await searchProject(root)).toEqual(['Walrus successor']);
    expect(await getSearchSummaries(sandbox, 'walrus')).toHaveLength(5);

    removePath(log.file);
    await linkProject(sandbox.createEngine(), root, '.');
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
    expect(await searchProject(root)).toEqual([...ALL_MEMORY, 'Walrus successor']);
    expect((await loadStatus(sandbox, root)).skipped).toEqual([]);
  });

  test('can be erased once archived, and its successor still gets none of its memory', async () => {
    removePath(root);
    sandbox.createRepository(UNRELATED_FILES);
    const [notice] = (await loadStatus(sandbox, root)).skipped;
    expect(sandbox.runCli(root, ['forget', '--yes', '--project', notice.file]).code).toBe(0);
    expect(sandbox.findStoredFilesContaining('Walrus')).toEqual([]);
    expect(await searchProject(root)).toEqual([]);
    expect(await loadReadCounts(sandbox, root)).toEqual({});
  });

  test.each([
    ['a full clone', []],
    ['a shallow clone of a later commit', ['--depth', '1']],
  ])('loses nothing to %s', async (_, options) => {
    removePath(log.file);
    fs.renameSync(root, `${root}-origin`);
    sandbox.writeFiles(`${root}-origin`, { 'src/new.js': '1\n' });
    sandbox.commitAll(`${root}-origin`, 'Later');
    sandbox.runGit(sandbox.home, ['clone', '-q', ...options, pathToFileURL(`${root}-origin`).href, root]);
    expect(await loadReadCounts(sandbox, `${root}-origin`)).toEqual({});
    await expectFullHistory(root);
  });

  test('is identified by its remote, in any notation, when no commit or file remains', async () => {
    sandbox.runGit(root, ['remote', 'add', 'origin', 'git@example.com:acme/shop.git']);
    await loadStatus(sandbox, root);
    removePath(root);
    sandbox.createRepository(UNRELATED_FILES);
    sandbox.runGit(root, ['remote', 'add', 'origin', 'https://token@example.com/acme/shop']);
    await expectFullHistory(root);
  });

  test('loses nothing at any stage of recreating its git directory', async () => {
    removePath(join(root, '.git'));
    await expectFullHistory(root);
    sandbox.runGit(root, ['init', '-q']);
    await expectFullHistory(root);
    sandbox.commitAll(root, 'Squashed');
    await expectFullHistory(root);
  });

  test('is restored when a clone fills the empty directory that replaced it', async () => {
    fs.renameSync(root, `${root}-origin`);
    fs.mkdirSync(root);
    expect(await searchProject(root)).toEqual([]);
    sandbox.runGit(root, ['clone', '-q', `${root}-origin`, '.']);
    await expectFullHistory(root);
  });

  test('is recognised after a move, and after moving back', async () => {
    removePath(log.file);
    fs.renameSync(root, `${root}-moved`);
    await expectFullHistory(`${root}-moved`);
    fs.renameSync(`${root}-moved`, root);
    await expectFullHistory(root);
  });

  test.each(['before', 'after'])('retains its history if its former path is reused %s it is opened', async (order) => {
    fs.renameSync(root, `${root}-moved`);
    if (order === 'after') await loadStatus(sandbox, `${root}-moved`);
    sandbox.createRepository(UNRELATED_FILES);
    await expectFullHistory(`${root}-moved`);
    expect(await searchProject(root)).toEqual([]);
    expect(await loadReadCounts(sandbox, root)).toEqual({});
  });

  test('is not merged into a namesake with the same commit after its deletion', async () => {
    const namesake = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'other/shop');
    removePath(root);
    expect(await searchProject(namesake)).toEqual([]);
    expect(await loadReadCounts(sandbox, namesake)).toEqual({});
  });
});

test('git init in a parent directory moves the history to the repository, where it can be erased', async () => {
  root = sandbox.writeFiles('code/mono/app', DEFAULT_PROJECT_FILES);
  const log = new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  await loadStatus(sandbox, root);
  removePath(log.file);
  sandbox.createRepository({ 'docs/a.md': '# Parent\n' }, dirname(root));
  expect(await loadReadCounts(sandbox, root)).toEqual({ 'app/docs/a.md': 1 });
  await forgetProject(sandbox.createEngine(), root);
  expect(sandbox.findStoredFilesContaining('docs/a.md')).toEqual([]);
});

test('git init in a parent directory does not restore an erased history', async () => {
  root = sandbox.writeFiles('code/mono/app', DEFAULT_PROJECT_FILES);
  new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  await forgetProject(sandbox.createEngine(), root);
  sandbox.createRepository({}, dirname(root));
  expect(await loadReadCounts(sandbox, root)).toEqual({});
});
