import { expect, it } from 'vitest';
import { searchMemory } from '../../../src/core/engine/search';
import { getReadCounts, loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, createPageFiles } from './support';

const MARKUP_FILES = {
  'AGENTS.md': '# Shop\n',
  'docs/guide.rst':
    '=====\nGuide\n=====\n\nIntro::\n\n  Code\n  ----\n\n----\n\nThe ``tax`` rate\n================\n\nZebras.\n\n# Comment\n[x](gone.md)\n',
  'docs/setup.adoc': '= Setup\n\n----\n== Code\n----\n\n== Install\n\nGiraffes.\n',
};

it('finds the headings of reStructuredText and AsciiDoc, and reports no routing finding for them', async () => {
  const project = createDocProject(MARKUP_FILES);
  expect(await project.getFieldByPath('headings')).toMatchObject({
    'docs/guide.rst': [
      { text: 'Guide', level: 1, line: 2 },
      { text: 'The tax rate', level: 2, line: 12 },
    ],
    'docs/setup.adoc': [
      { text: 'Setup', level: 1, line: 1 },
      { text: 'Install', level: 2, line: 7 },
    ],
  });
  expect(await project.listFindingLabels()).toEqual([]);
});

it('counts reads of reStructuredText and AsciiDoc, and searches their sections', async () => {
  const { sandbox, root } = createDocProject(MARKUP_FILES);
  new TranscriptBuilder(sandbox, root).addRead('docs/guide.rst').addBashCall('head -1 docs/setup.adoc', '= Setup\n');
  expect(getReadCounts(await loadStatus(sandbox, root))).toEqual({ 'docs/guide.rst': 1, 'docs/setup.adoc': 1 });
  const search = async (query: string) =>
    JSON.stringify(await searchMemory(sandbox.createEngine(), query, { directory: root }));
  expect(await search('zebras')).toContain('"summary":"The tax rate"');
  expect(await search('giraffes')).toContain('"summary":"Install"');
});

it('counts a read through a symbolic link for its target', async () => {
  const links = { 'STYLE.md': 'docs/style.md', STYLE: 'docs/style.md', 'vendor/style.md': '../docs/style.md' };
  const { sandbox, root } = createDocProject({ 'docs/style.md': '# Style\n' }, links);
  const log = new TranscriptBuilder(sandbox, root);
  for (const path of Object.keys(links)) log.addRead(path);
  expect(getReadCounts(await loadStatus(sandbox, root))).toEqual({ 'docs/style.md': 3 });
});

it.each([
  ['docs/guide', ['index.html', 'api/a.html', 'search.js', 'site.css'], 1],
  ['manual', ['page-0.html', 'page-1.html'], 1],
  ['templates', ['a.html', 'b.html', 'c.html'], 0],
  ['docs/site', ['a.tsx', 'b.tsx', 'c.tsx'], 0],
])('counts a search of %s, which also holds %j, %i times', async (directory, names, expected) => {
  const otherFiles = Object.fromEntries(names.map((name) => [`${directory}/${name}`, '']));
  const { sandbox, root } = createDocProject({ ...createPageFiles(directory, 2), ...otherFiles });
  new TranscriptBuilder(sandbox, root).addGrep('Page', directory);
  expect((await loadStatus(sandbox, root)).totals.searches).toBe(expected);
});
