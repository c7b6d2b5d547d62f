import { posix } from 'node:path';
import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { applyFix, getFindings } from '../../../src/core/engine/findings';
import { includesFindingId } from '../../../src/core/findings/rules/rule';
import { computeHealth } from '../../../src/core/insights/health';
import { DAY_MS } from '../../../src/core/util/time';
import { DEFAULT_FILE_DATE, Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createPageFiles, formatPageList } from '../docs/support';

/** Records 30 reads in 3 sessions, the minimum to leave the `cold-start` maturity. */
function recordMinimumUsage(sandbox: Sandbox, root: string, doc: string): TranscriptBuilder {
  const logs = [1, 2, 3].map(() => new TranscriptBuilder(sandbox, root).addPrompt('Go'));
  for (const log of logs) for (let count = 0; count < 10; count++) log.addRead(doc);
  return logs[0];
}

const getHealth = async (sandbox: Sandbox, root: string) =>
  computeHealth(await sandbox.createEngine().openProject(root).getSnapshot());

const directoryArbitrary = fc.constantFrom(
  '',
  'docs',
  'docs',
  'docs/api',
  'docs/api/v 2',
  'docs/ops',
  'notes',
  'src/app',
);
const nameArbitrary = fc.constantFrom(
  'README.md',
  'index.md',
  'AGENTS.md',
  'a.md',
  'b.md',
  'c.md',
  'd e.md',
  'f.mdx',
  'main.ts',
);
const linkArbitrary = fc.record({ targetIndex: fc.nat(), isMoved: fc.constantFrom(false, false, false, true) });
const fileArbitrary = fc.record({
  directory: directoryArbitrary,
  name: nameArbitrary,
  links: fc.array(linkArbitrary, { maxLength: 2 }),
  bullet: fc.constantFrom('- ', '1. ', ''),
});
const treeArbitrary = fc.record({
  files: fc.array(fileArbitrary, { minLength: 6, maxLength: 30, size: 'max' }),
  hasEntry: fc.nat(4),
  searchedDirectory: directoryArbitrary,
});

it('removes a finding with its fix, creates none, and never lowers health', async () => {
  let appliedFixCount = 0;
  const property = fc.property(
    treeArbitrary,
    fc.array(fc.nat(), { minLength: 3, maxLength: 3 }),
    async (scenario, fixIndexes) => {
      const files = scenario.hasEntry
        ? [...scenario.files, { ...scenario.files[0], directory: '', name: 'CLAUDE.md' }]
        : scenario.files;
      const paths = files.map(({ directory, name }) => posix.join(directory, name));
      const texts = files.map(({ directory, links, bullet }) =>
        links.map(({ targetIndex, isMoved }) => {
          const target = posix.relative(`/${directory}`, `/${paths[targetIndex % paths.length]}`);
          return `${bullet}[x](${encodeURI(isMoved ? `old/${posix.basename(target)}` : target)})\n`;
        }),
      );
      const sandbox = new Sandbox();
      const root = sandbox.writeFiles(
        'shop',
        { 'README.md': '', ...Object.fromEntries(paths.map((path, index) => [path, texts[index].join('')])) },
        DEFAULT_FILE_DATE,
      );
      const log = recordMinimumUsage(sandbox, root, 'README.md');
      for (let count = 0; count < 5; count++) log.addGrep('x', scenario.searchedDirectory);

      const engine = sandbox.createEngine();
      const getScore = async () => computeHealth(await engine.openProject(root).getSnapshot())!.score;
      for (const fixIndex of fixIndexes) {
        const [findingsBefore, scoreBefore] = [(await getFindings(engine, root)).findings, await getScore()];
        const fixableFindings = findingsBefore.filter(({ fixTitle }) => fixTitle);
        if (fixableFindings.length === 0) return;
        const { id } = fixableFindings[fixIndex % fixableFindings.length];
        await applyFix(engine, root, id);
        appliedFixCount++;
        const allowedIds = new Set(findingsBefore.map((finding) => finding.id).filter((otherId) => otherId !== id));
        expect(
          (await getFindings(engine, root)).findings.filter((finding) => !includesFindingId(allowedIds, finding.id)),
          id,
        ).toEqual([]);
        expect(await getScore(), id).toBeGreaterThanOrEqual(scoreBefore);
      }
    },
  );
  await fc.assert(property, { seed: 6, numRuns: 25, endOnFailure: true });
  expect(appliedFixCount).toBeGreaterThan(30);
});

it('gives no grade at cold start, a provisional one until mature, and an A to a large, well-routed tree', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({
    'CLAUDE.md': 'docs/README.md',
    'docs/README.md': formatPageList(300),
    ...createPageFiles('docs', 300),
  });
  const earlySession = new TranscriptBuilder(sandbox, root, Date.now() - 8 * DAY_MS)
    .addPrompt('Go')
    .addRead('docs/page-0.md');
  expect(await getHealth(sandbox, root)).toBeNull();
  recordMinimumUsage(sandbox, root, 'docs/page-0.md');
  expect(await getHealth(sandbox, root)).toMatchObject({
    provisional: true,
    scope: '302 docs, 31 reads in 4 sessions',
  });
  for (let count = 0; count < 70; count++) earlySession.addRead(`docs/page-${count % 10}.md`);
  expect(await getHealth(sandbox, root)).toMatchObject({ provisional: false, grade: 'A', score: 95 });
});

it("gives no routing points for pages that only a site's navigation lists", async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({
    'CLAUDE.md': 'docs/start.md',
    'mkdocs.yml': '',
    'docs/start.md': '',
    ...createPageFiles('docs/api', 4),
  });
  recordMinimumUsage(sandbox, root, 'docs/start.md');
  expect((await getHealth(sandbox, root))!.parts[0]).toMatchObject({
    points: 7,
    detail: expect.stringMatching(/^1 of 5 /),
  });
  await applyFix(sandbox.createEngine(), root, 'unreachable:docs/api');
  expect((await getHealth(sandbox, root))!.parts[0].points).toBe(35);
});

it('never lowers health for a read, and lowers it for a search', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'CLAUDE.md': 'docs/page-0.md [x](gone.md)', ...createPageFiles('docs', 4) });
  const log = recordMinimumUsage(sandbox, root, 'docs/page-0.md');
  const scores = [(await getHealth(sandbox, root))!.score];
  for (const path of ['CLAUDE.md', 'docs/page-0.md', 'docs/page-1.md', 'docs/deleted.md', 'docs/page-2.md']) {
    log.addRead(path);
    scores.push((await getHealth(sandbox, root))!.score);
  }
  expect(scores).toEqual(scores.toSorted((a, b) => a - b));
  expect(scores.at(-1)).toBeGreaterThan(scores[0]);
  for (let count = 0; count < 10; count++) log.addGrep('x', 'docs');
  expect((await getHealth(sandbox, root))!.score).toBeLessThan(scores.at(-1)!);
});
