import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { indexProjects } from '../../../src/core/engine/projects';
import { searchMemory } from '../../../src/core/engine/search';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const NOW = '2026-07-01T00:00:00Z';

/** `diary` is dormant; `recipes` and `site` are active. */
function createSummaryFixture() {
  const sandbox = new Sandbox();
  const createProject = (name: string, files: Record<string, string>, lastSession: string) => {
    const root = sandbox.createRepository(files, `code/${name}`);
    new TranscriptBuilder(sandbox, root, lastSession).addPrompt('Go');
    return root;
  };
  const roots = {
    diary: createProject('diary', { 'App/Store.swift': 'import SwiftData' }, '2026-02-01'),
    recipes: createProject('recipes', { 'App/Model.swift': 'import SwiftUI\nimport SwiftData' }, '2026-06-30'),
    site: createProject('site', { 'package.json': '{"dependencies":{"next":"15"}}' }, '2026-06-29'),
  };
  const projects = Object.fromEntries(Object.entries(roots).map(([name, path]) => [name, { path }]));
  sandbox.writeFiles(sandbox.claudeDirectory, {
    'memory/memory-config.json': JSON.stringify({ projects }),
    'memory/projects/diary.observations.md':
      '## Details\n### [1] 2026-01-20 | decision | Scroll animation\n**Why:** Calm',
    'memory/projects/recipes.observations.md':
      '## Details\n### [1] 2026-06-02 | problem | The list stutters on scroll\n**Status:** Open',
    'skills/scroll-patterns/SKILL.md': '# Scroll animation patterns\n\nUse transforms.',
    'global-observation/improvement-ledger.json':
      '{"entries":[{"id":"IMP-012","title":"Scroll animation skill","status":"tested"}]}',
  });
  const getSearchSummary = async (query: string) => (await searchMemory(sandbox.createEngine(NOW), query)).summary;
  return { sandbox, roots, getSearchSummary, indexAllProjects: () => indexProjects(sandbox.createEngine(NOW), 'all') };
}

test('suggests no next step from an entry that matches only one of several words', async () => {
  const { getSearchSummary } = createSummaryFixture();
  expect(await getSearchSummary('scroll animation patterns transforms')).toMatchObject({
    projects: [{ name: 'diary' }],
    nextStep: { text: expect.stringContaining('the decision in diary') },
  });
});

test('summarizes projects, skills, ledger entries and a next step, each with its source', async () => {
  const { sandbox, getSearchSummary, indexAllProjects } = createSummaryFixture();
  await indexAllProjects();
  const createExpectedSource = (path: string) => ({ fullPath: join(sandbox.claudeDirectory, path) });
  const recipesSource = createExpectedSource('memory/projects/recipes.observations.md');
  expect(await getSearchSummary('what have I learned about scroll animation?')).toMatchObject({
    projects: [
      { name: 'recipes', status: 'active', text: 'problem: The list stutters on scroll (open)', source: recipesSource },
      { name: 'diary', status: 'dormant', text: 'decision: Scroll animation' },
    ],
    guidance: [{ source: createExpectedSource('skills/scroll-patterns/SKILL.md') }],
    ledger: [{ text: expect.stringMatching(/^IMP-012.*Scroll animation skill \(tested\)$/) }],
    nextStep: { text: expect.stringContaining('still open in recipes'), source: recipesSource },
  });
});

test("the summary ranks a dormant project's memory above an active project's docs", async () => {
  const { sandbox, roots, indexAllProjects } = createSummaryFixture();
  sandbox.writeFiles(roots.site, { 'README.md': '# Calm animation' });
  await indexAllProjects();
  const { summary } = await searchMemory(sandbox.createEngine(NOW), 'calm animation', { directory: roots.site });
  expect(summary?.projects.map(({ name }) => name)).toEqual(['diary', 'site']);
});

test('among equal hits, those of a dormant project rank lower, and those of a deleted one last', async () => {
  const { sandbox, roots, indexAllProjects } = createSummaryFixture();
  for (const name of Object.keys(roots))
    sandbox.writeFiles(sandbox.claudeDirectory, { [`memory/projects/${name}.md`]: '- Haptics' });
  await indexAllProjects();
  rmSync(roots.recipes, { recursive: true });
  const { results } = await searchMemory(sandbox.createEngine(NOW), 'haptics');
  expect(results.map(({ project }) => project)).toEqual(['site', 'diary', 'recipes']);
});

test('labels a project as deleted only if it was indexed on this machine', async () => {
  const { sandbox, roots, indexAllProjects } = createSummaryFixture();
  await indexAllProjects();
  rmSync(roots.diary, { recursive: true });
  sandbox.writeFiles(sandbox.claudeDirectory, {
    'memory/memory-config.json': JSON.stringify({ projects: { diary: { path: roots.diary }, far: { path: '~/far' } } }),
    'memory/projects/far.md': '- Calm colours',
  });
  const { stdout } = sandbox.runCli(roots.site, ['search', 'calm']);
  expect(stdout.match(/^- .*/gm)).toEqual(['- diary (deleted)']);
});

test('includes a project matched only by the graph, and returns null if nothing matches', async () => {
  const { getSearchSummary, indexAllProjects } = createSummaryFixture();
  await indexAllProjects();
  expect((await getSearchSummary('Next.js'))?.projects).toMatchObject([
    { name: 'site', text: 'uses Next.js', source: { file: 'package.json' } },
  ]);
  expect(await getSearchSummary('Next.js kubernetes')).toBeNull();
  expect(await getSearchSummary('kubernetes')).toBeNull();
});

test('lists the projects that use a library before and after indexing, and a search indexes nothing', async () => {
  const { sandbox, getSearchSummary, indexAllProjects } = createSummaryFixture();
  const searchProjectNames = async (query: string) => (await getSearchSummary(query))?.projects.map(({ name }) => name);
  expect((await searchProjectNames('uses:swiftdata'))?.sort()).toEqual(['diary', 'recipes']);
  expect(sandbox.findStoredFilesContaining('graph.json')).toEqual([]);
  await indexAllProjects();
  expect(await searchProjectNames('Which projects use SwiftData?')).toEqual(['recipes', 'diary']);
  expect(await searchProjectNames('uses:swiftdata uses:swiftui')).toEqual(['recipes']);
  expect((await getSearchSummary('uses:rails'))?.overview).toBe('No project that was searched uses rails.');
});

test('a corrupt graph.json does not fail a search, and is reported and not overwritten', async () => {
  const { sandbox, getSearchSummary, indexAllProjects } = createSummaryFixture();
  await indexAllProjects();
  const [file] = sandbox.findStoredFilesContaining('"name": "next"');
  sandbox.writeFiles(sandbox.dogearDirectory, { [file]: '{"format":' });
  expect((await getSearchSummary('uses:next'))?.projects).toMatchObject([{ name: 'site', status: null }]);
  expect(await indexAllProjects()).toMatchObject({
    indexed: 2,
    skipped: [{ reason: expect.stringMatching(/Cannot parse .*graph\.json/) }],
  });
});
