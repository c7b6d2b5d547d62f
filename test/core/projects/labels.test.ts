import { expect, test } from 'vitest';
import { indexProjects, listProjects } from '../../../src/core/engine/projects';
import { getProjectLabels } from '../../../src/core/engine/workspace';
import { createObservation } from '../../../src/core/engine/observations';
import { searchMemory } from '../../../src/core/engine/search';
import { Sandbox } from '../../support/sandbox';

test('a project has one label in every list, even in a list without its namesake', async () => {
  const sandbox = new Sandbox();
  const workRoot = sandbox.createRepository({ 'package.json': '{"dependencies":{"redis":"5"}}' }, 'work/api');
  const homeRoot = sandbox.createRepository({}, 'home/api');
  const engine = sandbox.createEngine();
  await createObservation(engine, workRoot, { summary: 'Retry the webhook' });
  await createObservation(engine, homeRoot, { summary: 'Water the plants' });
  await indexProjects(engine, 'all', workRoot);

  const results = [await searchMemory(engine, 'webhook'), await searchMemory(engine, 'which projects use redis')];
  const lists = [listProjects(engine), ...results.flatMap(({ projects, summary }) => [projects, summary!.projects])];
  expect(lists.map((projects) => projects.map(({ label }) => label))).toEqual(Array(5).fill(['api (work)']));
  expect(getProjectLabels(engine, [workRoot])).toEqual(['api (work)']);
});

test("a namesake's observations have its label, which a project filter accepts", async () => {
  const sandbox = new Sandbox();
  const engine = sandbox.createEngine();
  await createObservation(engine, sandbox.createRepository({}, 'work/api'), { summary: 'Ours' });
  const location = await createObservation(engine, sandbox.createRepository({}, 'home/api'), { summary: 'Theirs' });
  expect(location.label).toBe('api (home)');
  expect(await searchMemory(engine, 'project:"api (home)"')).toMatchObject({
    projects: [{ label: 'api (home)' }],
    results: [{ summary: 'Theirs' }],
  });
});

test('a label has only as many parent directories as distinguish the projects', () => {
  expect(
    getProjectLabels(new Sandbox().createEngine(), [
      '/a/x/code/api',
      '/a/y/code/api',
      '/a/x/code/web',
      '/a/x/code/web',
    ]),
  ).toEqual(['api (x/code)', 'api (y/code)', 'web', 'web']);
});
