import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { createObservation } from '../../../src/core/engine/observations';
import { getAutoMemoryDirectory, getSearchResults, getSearchSummaries } from '../../support/memory';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, loadReadCounts } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));

const listKnownRoots = () =>
  sandbox
    .createEngine()
    .listKnownProjects()
    .map(({ project }) => project.mainRoot);

test('a .bare repository and its worktrees are one project, named after their parent directory', async () => {
  const origin = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'origin');
  const parent = sandbox.writeFiles('work/shop', { '.git': 'gitdir: ./.bare\n' });
  sandbox.runGit(parent, ['clone', '-q', '--bare', origin, '.bare']);
  sandbox.runGit(parent, ['worktree', 'add', '-q', 'main']);
  const worktree = join(parent, 'main');
  new TranscriptBuilder(sandbox, worktree).addRead('docs/a.md');
  new TranscriptBuilder(sandbox, parent).addRead('main/docs/a.md');
  expect(await loadReadCounts(sandbox, worktree)).toEqual({ 'docs/a.md': 2 });
  expect(sandbox.createEngine().listKnownProjects()).toMatchObject([
    { project: { name: 'shop', mainRoot: parent, root: worktree } },
  ]);
  await createObservation(sandbox.createEngine(), worktree, { summary: 'Prices are in cents' });
  expect(await getSearchResults(sandbox, 'cents')).toMatchObject([{ project: 'shop', projectRoot: parent }]);
});

test('search finds the observations of a project whose name starts with a dot', async () => {
  const directory = sandbox.createRepository(DEFAULT_PROJECT_FILES, '.emacs.d');
  await createObservation(sandbox.createEngine(), directory, { summary: 'Packages load lazily' });
  expect(await getSearchResults(sandbox, 'lazily', { directory, onlyThisProject: true })).toMatchObject([
    { project: '.emacs.d' },
  ]);
});

test('a dotfiles repository in the home directory does not contain the directories below it', async () => {
  sandbox.createRepository({ '.gitignore': '*\n!.gitignore\n' }, '.');
  const [first, second] = ['work/a', 'work/b'].map((path) => sandbox.writeFiles(path, DEFAULT_PROJECT_FILES));
  const deletedRoot = join(sandbox.home, 'deleted');
  for (const root of [first, deletedRoot]) new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  sandbox.writeFiles(getAutoMemoryDirectory(sandbox, first), { 'fact.md': 'Discount\n' });
  const searchProject = (directory: string) =>
    getSearchSummaries(sandbox, 'discount', { directory, onlyThisProject: true });
  expect(await searchProject(first)).toEqual(['Discount']);
  expect(await searchProject(second)).toEqual([]);
  expect(await searchProject(sandbox.home)).toEqual([]);
  expect(await loadReadCounts(sandbox, first)).toEqual({ 'docs/a.md': 1 });
  expect(listKnownRoots()).toEqual([first, deletedRoot]);
});
