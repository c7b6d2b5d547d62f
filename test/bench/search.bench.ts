import { execFileSync } from 'node:child_process';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'vitest';
import { searchMemory } from '../../src/core/engine/search';
import { hasCodeServer } from '../e2e/support/code-server';
import { EditorDriver } from '../e2e/support/editor';
import { setup as installExtension } from '../e2e/support/global-setup';
import { createSandboxWithFiles, getObservationsPath } from '../support/memory';
import { computePercentile, measureMs, reportMetric, SEED, timeCli } from './measure';
import { generateMemoryWorkload } from './workloads/memory';

/** The path of the qmd executable, for a side-by-side comparison. */
const QMD_PATH = process.env.BENCH_QMD;

async function timeSearch(entryCount: number) {
  const { files, generateQuery, generateWord } = generateMemoryWorkload(entryCount, SEED);
  const sandbox = createSandboxWithFiles(files);
  const directory = sandbox.createRepository({ 'README.md': '# Shop' });
  const args = ['search', generateWord(), generateWord()];
  const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
  const cold = timeCli(sandbox, directory, args, { beforeRun, runCount: entryCount > 10_000 ? 1 : 3 });
  const warm = timeCli(sandbox, directory, args, { runCount: 7 });

  const engine = sandbox.createEngine();
  const durationsMs = [];
  for (let run = 0; run < 600; run++)
    durationsMs.push(await measureMs(() => searchMemory(engine, generateQuery(), { directory })));
  const afterChangeDurationsMs = [];
  for (let run = 0; run < 5; run++) {
    appendFileSync(join(sandbox.home, getObservationsPath(`app-${run * 10}`)), '\n');
    engine.invalidate();
    afterChangeDurationsMs.push(await measureMs(() => searchMemory(engine, generateQuery(), { directory })));
  }
  return {
    cold,
    warm,
    p95: computePercentile(durationsMs.slice(100), 0.95),
    afterChangeMs: computePercentile(afterChangeDurationsMs, 0.5),
  };
}

test('search', async () => {
  const baselineTimings = await timeSearch(10_000);
  reportMetric('search, 10,000 entries, nothing cached', baselineTimings.cold.ms, 'ms', { max: 1400 });
  reportMetric('search, 10,000 entries, whole process', baselineTimings.warm.ms, 'ms', { max: 250 });
  reportMetric('search, 10,000 entries, running engine, p95', baselineTimings.p95, 'ms', { max: 5 });
  reportMetric('search, 10,000 entries, after one file changed', baselineTimings.afterChangeMs, 'ms');
  const scaledTimings = await timeSearch(100_000);
  reportMetric('search, ten times the entries, nothing cached', scaledTimings.cold.ms / baselineTimings.cold.ms, '×', {
    max: 12,
  });
  reportMetric('search, 100,000 entries, whole process', scaledTimings.warm.ms, 'ms', {
    max: 12 * Math.round(baselineTimings.warm.ms),
  });
  reportMetric('search, 100,000 entries, whole process, memory', scaledTimings.warm.megabytes, 'MB');
  reportMetric('search, 100,000 entries, running engine, p95', scaledTimings.p95, 'ms', { max: 30 });
  reportMetric('search, 100,000 entries, after one file changed', scaledTimings.afterChangeMs, 'ms');
});

test.runIf(QMD_PATH)('comparison with qmd, which requires one file per entry', async () => {
  const { files, observations, generateWord } = generateMemoryWorkload(10_000, SEED);
  const sandbox = createSandboxWithFiles(files);
  const notes = observations.map(([, , summary, , details], index) => [`${index}.md`, `# ${summary}\n${details}`]);
  const collection = sandbox.writeFiles('notes', Object.fromEntries(notes));
  const timeQmd = (...args: string[]) =>
    measureMs(() => execFileSync(QMD_PATH!, args, { env: sandbox.env, cwd: sandbox.home }));
  const words = `${generateWord()} ${generateWord()}`;
  const indexingMs = await timeQmd('collection', 'add', collection, '--name', 'notes');
  const queryDurationsMs = [];
  for (let run = 0; run < 7; run++) queryDurationsMs.push(await timeQmd('search', words));

  const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
  const coldMs = timeCli(sandbox, sandbox.home, ['search', words], { beforeRun }).ms;
  const warmMs = timeCli(sandbox, sandbox.home, ['search', words], { runCount: 7 }).ms;
  reportMetric('search, 10,000 entries, indexing, times faster than qmd', indexingMs / coldMs, '×', { min: 5 });
  reportMetric(
    'search, 10,000 entries, a query, times faster than qmd',
    computePercentile(queryDurationsMs, 0.5) / warmMs,
    '×',
    {
      min: 1,
    },
  );
});

test.runIf(hasCodeServer)('search latency in the editor', async () => {
  installExtension();
  const { files, generateWord } = generateMemoryWorkload(100_000, SEED);
  const sandbox = createSandboxWithFiles(files);
  const editor = await EditorDriver.start(sandbox, sandbox.createRepository({ 'README.md': '# Shop' }));
  try {
    await editor.runCommand('Dogear: Search Memory');
    await editor.sidebar.locator('.row').first().waitFor({ timeout: 300_000 });
    const typedQueries = Array.from({ length: 6 }, () => `${generateWord()} ${generateWord()}`);
    const durationsMs = await editor.sidebar
      .getByRole('combobox')
      .evaluate(async (input: HTMLInputElement, queries) => {
        const waitForResponse = () =>
          new Promise<void>((resolve) =>
            addEventListener('message', ({ data }) => data.kind === 'response' && resolve()),
          );
        const samples = [];
        for (const value of queries.flatMap((query) => [...query].map((_, index) => query.slice(0, index + 1)))) {
          const start = performance.now();
          Object.assign(input, { value }).dispatchEvent(new Event('input'));
          await waitForResponse();
          await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
          samples.push(performance.now() - start);
        }
        return samples;
      }, typedQueries);
    reportMetric('keystroke to results painted, 100,000 entries, p95', computePercentile(durationsMs, 0.95), 'ms', {
      max: 100,
    });
  } finally {
    await editor.stop();
  }
});
