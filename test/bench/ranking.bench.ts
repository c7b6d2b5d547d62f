import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import MiniSearch from 'minisearch';
import { test } from 'vitest';
import { searchMemory } from '../../src/core/engine/search';
import { stemWord } from '../../src/core/text/stem';
import { isStopWord } from '../../src/core/text/stop-words';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getObservationsPath,
  type ObservationFixture,
} from '../support/memory';
import { reportMetric } from './measure';

/**
 * A directory with `cran.all.1400`, `cran.qry` and `cranqrel`: Cleverdon's Cranfield collection and its relevance
 * judgements.
 */
const CRANFIELD_DIRECTORY = process.env.BENCH_CRANFIELD;

const extractTerms = (text: string) =>
  (text.match(/[a-z\d]+/g) ?? []).filter((word) => !isStopWord(word)).map(stemWord);

function readCranfield(directory: string) {
  const readText = (name: string) => readFileSync(join(directory, name), 'utf8');
  const readRecords = (name: string) =>
    readText(name)
      .split(/^\.I .*$/m)
      .slice(1);
  const getField = (record: string, marker: string) =>
    (record.split(new RegExp(`^\\.${marker}\\s*$`, 'm'))[1] ?? '')
      .split(/^\.[A-Z]\s*$/m)[0]
      .replace(/\s+/g, ' ')
      .trim();
  const judgements = readText('cranqrel')
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number));
  return {
    docs: readRecords('cran.all.1400').map((record, index) => ({
      id: index + 1,
      title: getField(record, 'T'),
      text: getField(record, 'W'),
    })),
    // The judgements identify queries by their order in the file, not by their `.I` field.
    queries: readRecords('cran.qry').map((record, index) => ({
      text: getField(record, 'W'),
      relevantIds: new Set(
        judgements.filter(([query, , grade]) => query === index + 1 && grade > 0 && grade < 5).map(([, doc]) => doc),
      ),
    })),
  };
}

function createReferenceBm25(texts: string[]): (query: string) => number[] {
  const docs = texts.map(extractTerms);
  const meanLength = docs.flat().length / docs.length;
  return (query) => {
    const scores = docs.map(() => 0);
    for (const term of extractTerms(query)) {
      const counts = docs.map((doc) => doc.filter((docTerm) => docTerm === term).length);
      const documentFrequency = counts.filter(Boolean).length;
      const idf = Math.log(1 + (docs.length - documentFrequency + 0.5) / (documentFrequency + 0.5));
      counts.forEach((count, index) => {
        scores[index] += (idf * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * docs[index].length) / meanLength));
      });
    }
    return [...scores.keys()].sort((a, b) => scores[b] - scores[a]).map((index) => index + 1);
  };
}

function computeNdcgAt10(rankedIds: number[], relevantIds: Set<number>): number {
  const computeDcg = (ids: number[]) =>
    ids.slice(0, 10).reduce((sum, id, index) => sum + +relevantIds.has(id) / Math.log2(index + 2), 0);
  return computeDcg(rankedIds) / computeDcg([...relevantIds]);
}

test.runIf(CRANFIELD_DIRECTORY)('ranking on Cranfield', async () => {
  const { docs, queries } = readCranfield(CRANFIELD_DIRECTORY!);
  const computeMeanNdcg = async (rankDocs: (query: string) => number[] | Promise<number[]>) => {
    let sum = 0;
    for (const { text, relevantIds } of queries) sum += computeNdcgAt10(await rankDocs(text), relevantIds);
    return (100 * sum) / queries.length;
  };
  const observations = docs.map(({ title, text }): ObservationFixture => [
    '2026-01-01',
    'discovery',
    title || '-',
    '-',
    text,
  ]);
  const engine = createSandboxWithFiles({
    [getObservationsPath('cranfield')]: formatObservationsFile('cranfield', observations),
  }).createEngine();
  const miniSearch = new MiniSearch({ fields: ['title', 'text'], tokenize: extractTerms });
  miniSearch.addAll(docs);

  const referenceScore = await computeMeanNdcg(createReferenceBm25(docs.map(({ title, text }) => `${title} ${text}`)));
  reportMetric('Cranfield nDCG@10, textbook BM25', referenceScore, '%');
  reportMetric(
    "Cranfield nDCG@10, MiniSearch's own scores",
    await computeMeanNdcg((query) => miniSearch.search(query).map(({ id }) => id)),
    '%',
  );
  // Cranfield queries write a dash as `-dash-`, which Dogear would parse as an excluded term.
  const dogearScore = await computeMeanNdcg(async (query) =>
    (await searchMemory(engine, query.replaceAll(' -', ' '))).results.map((hit) => hit.number!),
  );
  reportMetric('Cranfield nDCG@10, Dogear', dogearScore, '%', { min: Math.floor(referenceScore * 10) / 10 });
});
