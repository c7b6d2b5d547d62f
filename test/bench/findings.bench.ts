import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, it } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { computePercentile, measureMs, reportMetric, SEED, timeCli } from './measure';
import { generateDocsTree } from './workloads/docs';
import { writeHistory } from './workloads/history';

/** A checkout of Hedde/trigger_tree, for a side-by-side comparison. */
const TRIGGER_TREE_DIRECTORY = process.env.BENCH_TRIGGER_TREE;

async function measureCheck(docCount: number) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(generateDocsTree(docCount, SEED).files);
  const beforeRun = () => rmSync(join(sandbox.dogearDirectory, 'cache'), { recursive: true, force: true });
  const coldRun = timeCli(sandbox, root, ['check'], { beforeRun });
  expect(coldRun.stdout).toContain('router-gap');
  reportMetric(`check, ${docCount} docs, no cache`, coldRun.ms, 'ms');
  reportMetric(`check, ${docCount} docs, cached`, timeCli(sandbox, root, ['check']).ms, 'ms');
  reportMetric(`suggestions, ${docCount} docs, cached`, timeCli(sandbox, root, ['suggestions']).ms, 'ms');

  const engine = sandbox.createEngine();
  const project = engine.openProject(root);
  const reloadDurationsMs = [];
  for (let run = 0; run < 7; run++)
    reloadDurationsMs.push(await measureMs(() => (engine.changes.emit('projectFiles', root), project.getDocs())));
  reportMetric(
    `doc graph reload in a running engine, ${docCount} docs`,
    computePercentile(reloadDurationsMs, 0.5),
    'ms',
  );
  return { sandbox, root, ms: coldRun.ms };
}

it('checks a docs tree in time linear in its size', async () => {
  const baseline = await measureCheck(2000);
  if (TRIGGER_TREE_DIRECTORY) {
    const options = {
      cwd: baseline.root,
      env: { ...baseline.sandbox.env, CLAUDE_PROJECT_DIR: baseline.root },
      maxBuffer: 1 << 28,
    };
    const runGate = () =>
      expect(
        spawnSync('python3', [join(TRIGGER_TREE_DIRECTORY, 'scripts/tt-gate.py')], options).stdout,
      ).not.toHaveLength(0);
    reportMetric(
      'duration ratio of tt-gate.py to uncached dogear check, 2000 docs',
      (await measureMs(runGate)) / baseline.ms,
      '×',
      {
        min: 10,
      },
    );
  }
  reportMetric('check with no cache, ten times the docs', (await measureCheck(20_000)).ms / baseline.ms, '×', {
    max: 12,
  });
});

function measureSuggestionsAfterMove(movedCount: number): number {
  const sandbox = new Sandbox();
  const { files, paths } = generateDocsTree(Math.ceil(movedCount * 1.1), SEED);
  const root = sandbox.createRepository(files);
  writeHistory(root, paths, { events: 10_000, seed: SEED });
  const movedPaths = paths.filter((path) => basename(path) !== 'README.md').slice(0, movedCount);
  mkdirSync(join(root, 'docs/moved'));
  for (const [index, path] of movedPaths.entries())
    renameSync(join(root, path), join(root, 'docs/moved', `${index}-${basename(path)}`));
  sandbox.commitAll(root, 'Move the docs');
  const { ms } = timeCli(sandbox, root, ['suggestions']);
  expect(sandbox.runCli(root, ['suggestions', '--all']).stdout).toContain('docs/moved/');
  return ms;
}

it('suggests fixes in time linear in the number of moved docs', () => {
  const baselineMs = measureSuggestionsAfterMove(500);
  reportMetric('suggestions after moving 500 docs', baselineMs, 'ms', { max: 1000 });
  reportMetric('  after moving ten times as many', measureSuggestionsAfterMove(5000) / baselineMs, '×', { max: 10 });
});
