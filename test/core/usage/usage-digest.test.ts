import { existsSync, globSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { createStatusReport } from '../../../src/core/engine/services/status-report';
import { getStatus } from '../../../src/core/engine/status';
import { DAY_MS } from '../../../src/core/util/time';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const START = Date.parse('2026-06-01T00:00:00Z');
const HOUR_MS = DAY_MS / 24;
const DOC_TEXT = '# Doc\n\nIntro.\n\n## Part\n\nText.\n';
const PATHS = ['docs/a.md', 'docs/b.md', 'notes/c.md'];

function createProject() {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(Object.fromEntries(PATHS.map((path) => [path, `${DOC_TEXT}${path}\n`])));
  for (const ageDays of [0, 6.5, 29.5, 89.5]) {
    const log = new TranscriptBuilder(sandbox, root, START - ageDays * DAY_MS).addPrompt('Go').addGrep('x', 'notes');
    for (const path of PATHS) log.addRead(path, { numLines: 3, totalLines: 8 });
  }
  const clock = { now: START };
  const createEngine = () => sandbox.createEngine(new Date(clock.now).toISOString());
  const loadStatus = async () => {
    const engine = createEngine();
    return getStatus(engine, root).finally(() => engine.close());
  };
  const findEventsCache = () => globSync(join(sandbox.dogearDirectory, 'cache/projects/*/events'))[0];
  return { sandbox, root, clock, createEngine, loadStatus, findEventsCache };
}

type TestProject = ReturnType<typeof createProject>;

function damageCachedRows({ findEventsCache }: TestProject) {
  const bytes = readFileSync(findEventsCache());
  bytes[bytes.length - 20] ^= 1;
  writeFileSync(findEventsCache(), bytes);
}

const OPERATIONS: Record<string, (project: TestProject, path: string) => unknown> = {
  advanceMinutes: ({ clock }) => (clock.now += 4 * 60_000),
  advanceHours: ({ clock }) => (clock.now += 7 * HOUR_MS),
  rewindDay: ({ clock }) => (clock.now -= DAY_MS),
  readDoc: ({ sandbox, root, clock }, path) =>
    new TranscriptBuilder(sandbox, root, clock.now).addPrompt('Go').addRead(path).addRead(path),
  editDoc: ({ sandbox, root }, path) => sandbox.writeFiles(root, { [path]: `${DOC_TEXT}Changed.\n` }),
  moveDoc: ({ root }, path) =>
    existsSync(join(root, path)) && renameSync(join(root, path), join(root, path.replace('.md', '-moved.md'))),
  addSourceFiles: ({ sandbox, root }) => sandbox.writeFiles(root, { 'notes/a.ts': '', 'notes/b.ts': '' }),
  ignoreDoc: ({ sandbox, root }, path) =>
    sandbox.writeFiles(root, { '.trigger-tree/config.sh': `TT_SCOPE_IGNORE='${path}'\n` }),
  stage: ({ sandbox, root }) => sandbox.runGit(root, ['add', '-A']),
  commit: ({ sandbox, root, clock }) => sandbox.commitAll(root, 'Change', new Date(clock.now)),
  damageCachedRows,
};

test('a status from the caches equals one from the event table, and one without any cache', async () => {
  const operation = fc.tuple(fc.constantFrom(...Object.keys(OPERATIONS)), fc.constantFrom(...PATHS));
  await fc.assert(
    fc.asyncProperty(fc.array(operation, { minLength: 8, maxLength: 10 }), async (operations) => {
      const project = createProject();
      await project.loadStatus();
      for (const [name, path] of operations) {
        OPERATIONS[name](project, path);
        const status = await project.loadStatus();
        const engine = project.createEngine();
        expect(status).toEqual(
          createStatusReport(await engine.openProject(project.root).getSnapshot(), engine.settings),
        );
      }
      const cachedStatus = await project.loadStatus();
      rmSync(join(project.sandbox.dogearDirectory, 'cache'), { recursive: true });
      expect(cachedStatus).toEqual(await project.loadStatus());
    }),
    { seed: 25, numRuns: 6 },
  );
});

test('a later status of the same day does not load the rows, and counts reads that age during the day', async () => {
  const project = createProject();
  expect((await project.loadStatus()).docs[0]).toMatchObject({ reads7d: 2, reads30d: 3, reads90d: 4 });
  project.clock.now += 23 * HOUR_MS;
  const engine = project.createEngine();
  const { docs } = await getStatus(engine, project.root);
  expect(docs[0]).toMatchObject({ reads: 4, reads7d: 1, reads30d: 2, reads90d: 3 });
  const expectedHeat = [0, 6.5, 29.5, 89.5].reduce((sum, ageDays) => sum + 0.5 ** ((ageDays + 23 / 24) / 30), 0);
  expect(docs[0].heat).toBeCloseTo(expectedHeat, 4);
  expect((await engine.openProject(project.root).storeEvents()).tableHeader).not.toHaveProperty('columns');
});

test('a new read is counted if another process replaces the cached rows before they are loaded', async () => {
  const project = createProject();
  await project.loadStatus();
  const engine = project.createEngine();
  await getStatus(engine, project.root);
  new TranscriptBuilder(project.sandbox, project.root, START).addPrompt('Go').addRead('docs/a.md');
  await project.loadStatus();
  engine.invalidate();
  expect(await getStatus(engine, project.root)).toMatchObject({ totals: { reads: 13 }, skipped: [] });
});
