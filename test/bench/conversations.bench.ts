import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { searchMemory } from '../../src/core/engine/search';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { computePercentile, measureMs, reportMetric, SEED, timeCli } from './measure';
import { generateDocsTree } from './workloads/docs';
import { generateMemoryWorkload } from './workloads/memory';
import { writeTranscripts } from './workloads/transcripts';

/** The executable of vshulcz/deja-vu, for a side-by-side comparison. */
const DEJA_PATH = process.env.BENCH_DEJA;
const RARE_WORD = 'quokkafish';

/** Returns the median duration of a search, after one that builds the index. */
async function timeDeja(executable: string, sandbox: Sandbox, cwd: string): Promise<number> {
  const runSearch = () => spawnSync(executable, [RARE_WORD], { cwd, env: sandbox.env, encoding: 'utf8' }).stdout;
  expect(runSearch()).toContain(RARE_WORD);
  const durationsMs = [];
  for (let run = 0; run < 7; run++) durationsMs.push(await measureMs(runSearch));
  return computePercentile(durationsMs, 0.5);
}

afterEach(() => Sandbox.removeAll());

test.for([200, 2000])('conversations in %i MB of logs', async (megabytes) => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({});
  // The generated docs have a small vocabulary, so the prose comes from the memory workload, whose vocabulary size
  // matches English.
  const memoryText = Object.values(generateMemoryWorkload(5000, SEED).files).join('\n');
  const docs = Object.keys(generateDocsTree(50, SEED).files).map((path, index) => [
    path,
    memoryText.slice(index * 20_000, (index + 1) * 20_000),
  ]);
  writeTranscripts(sandbox, root, Object.fromEntries(docs), megabytes * 0.96, SEED);
  // Sessions without tool calls raise the share of prose to 5% of the logs.
  for (let session = 0; session < megabytes; session++) {
    const conversationLog = new TranscriptBuilder(sandbox, root);
    for (let iteration = 0; iteration < 20; iteration++) {
      const start = ((session * 20 + iteration) * 1500) % (memoryText.length - 1500);
      conversationLog
        .addPrompt(memoryText.slice(start, start + 200))
        .addReply(memoryText.slice(start + 200, start + 1500));
    }
  }
  new TranscriptBuilder(sandbox, root).addPrompt('Why?').addReply(`The ${RARE_WORD} setting fixes it.`);

  const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
  const firstRun = timeCli(sandbox, root, ['conversations', 'on', '--json'], { beforeRun, runCount: 1 });
  const proseMegabytes = (JSON.parse(firstRun.stdout).characters / 1e6).toFixed(1);
  reportMetric(`store and index ${megabytes} MB of logs, ${proseMegabytes} MB of prose`, firstRun.ms, 'ms', {
    max: megabytes * 15,
  });
  reportMetric('  memory', firstRun.megabytes, 'MB');

  const words = memoryText.match(/\b[a-z]{5,}\b/g)!;
  const createQuery = (index: number) => words.slice(index * 50, index * 50 + 4).join(' ');
  const warmRun = timeCli(sandbox, root, ['search', createQuery(1)]);
  reportMetric('  whole CLI search, nothing new', warmRun.ms, 'ms');
  reportMetric('  memory', warmRun.megabytes, 'MB');
  const rareWordRun = timeCli(sandbox, root, ['search', RARE_WORD], { runCount: 7 });
  reportMetric('  whole CLI search for a rare word', rareWordRun.ms, 'ms');
  if (DEJA_PATH)
    reportMetric('  against deja-vu', rareWordRun.ms / (await timeDeja(DEJA_PATH, sandbox, root)), '×', { max: 1 });
  const log = new TranscriptBuilder(sandbox, root);
  reportMetric(
    '  after a new message',
    timeCli(sandbox, root, ['search', createQuery(1)], { beforeRun: () => log.addReply(createQuery(2)) }).ms,
    'ms',
  );

  const engine = sandbox.createEngine();
  const durationsMs: number[] = [];
  for (let index = 0; index < 41; index++)
    durationsMs.push(await measureMs(() => searchMemory(engine, createQuery(index))));
  reportMetric('  a search in a running engine, p95', computePercentile(durationsMs.slice(1), 0.95), 'ms', {
    max: 100,
  });
});
