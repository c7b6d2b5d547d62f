import { expect, test } from 'vitest';
import { searchMemory } from '../../../src/core/engine/search';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getObservationsPath,
  getSearchResults,
  getSearchSummaries,
} from '../../support/memory';
import { TranscriptBuilder } from '../../support/transcript-builder';

const sandbox = createSandboxWithFiles({
  [getObservationsPath('shop')]: formatObservationsFile('shop', [['2026-05-02', 'decision', 'Auth in middleware']]),
  [getObservationsPath('blog')]: formatObservationsFile('blog', [
    ['2026-05-03', 'problem', 'Slow middleware for websockets'],
  ]),
  '.claude/rules/web.md':
    '# Middleware\nKeep it thin.\n## Order\nLog first.\n## Errors\nCatch last.\n## Names\nUse verbs.',
});
const shopRoot = sandbox.createRepository({ 'package.json': '{"dependencies":{"express":"5"}}' }, 'code/shop');
const blogRoot = sandbox.createRepository({ 'package.json': '{"dependencies":{"vue":"3"}}' }, 'code/blog');
for (const root of [shopRoot, blogRoot]) new TranscriptBuilder(sandbox, root).addPrompt('hi');

test('prints a summary with source citations before the hits', () => {
  expect(sandbox.runCli(shopRoot, ['search', 'middleware']).stdout).toMatch(
    /Projects with evidence[^]*- shop — decision: Auth in middleware \(.*shop.observations.md:10\)[^]*Relevant rules[^]*web.md:1[^]*next step[^]*### /,
  );
});

test('prints no summary that would repeat a few rows', () => {
  const { stdout } = sandbox.runCli(shopRoot, ['search', 'auth']);
  expect(stdout.match(/Auth in middleware|evidence|next step/g)).toEqual(['Auth in middleware']);
});

test.each(['uses:express', 'Which projects use Express?'])('%s is answered from the graph', async (query) => {
  expect(await getSearchResults(sandbox, query)).toMatchObject([
    { project: 'shop', source: 'graph', file: `${shopRoot}/package.json` },
  ]);
});

test('uses: narrows a search to the projects with that library', async () => {
  expect(await getSearchSummaries(sandbox, 'uses:express middleware')).toEqual(['Auth in middleware']);
  expect(await getSearchSummaries(sandbox, '-uses:express source:observations')).toEqual([
    'Slow middleware for websockets',
  ]);
});

test('searches memory for a library that no manifest lists', async () => {
  expect(await getSearchResults(sandbox, 'which projects use websockets')).toMatchObject([{ project: 'blog' }]);
});

test('a project-scoped search exposes no graph data of other projects', async () => {
  const result = await searchMemory(sandbox.createEngine(), 'uses:vue', { directory: shopRoot, onlyThisProject: true });
  expect(JSON.stringify(result)).not.toContain('blog');
});
