import { appendFileSync, rmSync } from 'node:fs';
import { basename, delimiter, join } from 'node:path';
import { test } from 'vitest';
import { listTriggers, lookUpRecall, scanForTriggers } from '../../src/core/engine/recall';
import { Sandbox } from '../support/sandbox';
import { createRandom, getSyntheticWord, reportMetric, SEED, timeCli } from './measure';
import { generateDocsTree } from './workloads/docs';

/**
 * Paths of git repositories in which to check that each trigger phrase retrieves its doc. Each is cloned, so the
 * original is not modified.
 */
const REPOSITORIES = process.env.BENCH_REPOSITORIES?.split(delimiter) ?? [];

/** Generates synthetic words with a skewed distribution, as in real text: a few are frequent and most are rare. */
function createWordGenerator(seed: number, vocabularySize: number): () => string {
  const random = createRandom(seed);
  return () => getSyntheticWord(Math.floor(random() ** 3 * vocabularySize));
}

function timeBuild(triggerCount: number) {
  const generateWord = createWordGenerator(SEED, 2 * triggerCount);
  const triggers = Array.from({ length: triggerCount }, (_, index) => {
    const words = Array.from({ length: 5 }, generateWord);
    const samples = Array.from({ length: 5 }, () => `${generateWord()} ${generateWord()} ${generateWord()}`);
    const trigger = { phrase: words.join(' '), samples, convergence: words.slice(0, 2), confidence: 0.9, phases: 1 };
    const models = { [['sonnet', 'opus', 'haiku'][index % 3]]: trigger };
    return [`src/part-${index % 97}/file-${index}.ts`, { models, scannedAt: '2026-05-01T09:00:00.000Z' }];
  });
  const sandbox = new Sandbox();
  const text = JSON.stringify({ version: 2, triggers: Object.fromEntries(triggers) }, null, 2);
  const root = sandbox.createRepository({ '.claude/triggers.json': text });
  const build = timeCli(sandbox, root, ['recall', 'build']).ms;
  return { build, lookup: timeCli(sandbox, root, ['recall', 'lookup', generateWord()]).ms };
}

function timeScanAndVocabulary(docCount: number) {
  const generateWord = createWordGenerator(SEED, 10 * docCount);
  const texts = Object.entries(generateDocsTree(docCount, SEED).files);
  const files = texts.map(([path, text]) => [
    path,
    `${text}\nIt is ${Array.from({ length: 30 }, generateWord).join(' ')}.\n`,
  ]);
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(Object.fromEntries(files));
  const beforeRun = () =>
    [sandbox.dogearDirectory, join(root, '.claude')].forEach((path) => rmSync(path, { recursive: true, force: true }));
  const scan = timeCli(sandbox, root, ['recall', 'scan'], { beforeRun, runCount: docCount > 2000 ? 1 : 3 }).ms;
  const vocabulary = timeCli(sandbox, root, ['vocabulary']).ms;
  const appendWord = () => appendFileSync(join(root, 'CLAUDE.md'), `${generateWord()}\n`);
  return {
    scan,
    vocabulary,
    afterEdit: timeCli(sandbox, root, ['vocabulary'], { beforeRun: appendWord, runCount: 1 }).ms,
  };
}

test('the recall index', () => {
  const [baselineTimings, scaledTimings] = [10_000, 100_000].map(timeBuild);
  reportMetric('recall build, 10,000 triggers', baselineTimings.build, 'ms', { max: 500 });
  reportMetric('recall build, ten times the triggers', scaledTimings.build / baselineTimings.build, '×', { max: 12 });
  reportMetric('recall lookup, 10,000 triggers', baselineTimings.lookup, 'ms');
  reportMetric('recall lookup, ten times the triggers', scaledTimings.lookup / baselineTimings.lookup, '×', {
    max: 12,
  });
});

test('the scan and the vocabulary', () => {
  const [baselineTimings, scaledTimings] = [2000, 20_000].map(timeScanAndVocabulary);
  reportMetric('recall scan, 2,000 docs, nothing cached', baselineTimings.scan, 'ms', { max: 2000 });
  reportMetric('recall scan, ten times the docs', scaledTimings.scan / baselineTimings.scan, '×', { max: 12 });
  reportMetric('vocabulary, 2,000 docs, once indexed', baselineTimings.vocabulary, 'ms', { max: 300 });
  reportMetric('vocabulary, 2,000 docs, after one changed', baselineTimings.afterEdit, 'ms');
  reportMetric('vocabulary, ten times the docs', scaledTimings.vocabulary / baselineTimings.vocabulary, '×', {
    max: 12,
  });
});

test.each(REPOSITORIES)('trigger phrases retrieve their docs in %s', async (repository) => {
  const sandbox = new Sandbox();
  sandbox.runGit(sandbox.home, ['clone', '-q', repository, 'clone']);
  const [engine, root] = [sandbox.createEngine(), join(sandbox.home, 'clone')];
  await scanForTriggers(engine, root);
  const { triggers } = listTriggers(engine, root, { model: 'local' });
  const topRankedTriggers = triggers.filter(
    ({ path, phrase }) => lookUpRecall(engine, root, phrase).matches[0]?.files[0] === path,
  );
  const label = `docs that their own phrase puts first, of ${triggers.length} in ${basename(repository)}`;
  reportMetric(label, (100 * topRankedTriggers.length) / triggers.length, '%', { min: 95 });
});
