import { afterEach, expect, test } from 'vitest';
import { getFindings } from '../../src/core/engine/findings';
import { getStatus } from '../../src/core/engine/status';
import { DAY_MS } from '../../src/core/util/time';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { computePercentile, createRandom, measureMs, reportMetric, SEED, timeCli, timeNode } from './measure';
import { generateDocsTree } from './workloads/docs';

const READS_PER_DOC = 20;
const READS_PER_SESSION = 20;

afterEach(() => Sandbox.removeAll());

/**
 * Creates a fresh checkout in which every doc references a source directory. Agents read the first lines of most docs,
 * and edit files in all source directories.
 */
function createWorkload(docCount: number) {
  const random = createRandom(SEED);
  const getRandomInteger = (limit: number) => Math.floor(random() * limit);
  const { files, paths } = generateDocsTree(docCount, SEED);
  paths.forEach((path, index) => {
    files[path] += `\nThe code is in \`src/part-${index}/\`.\n`;
    files[`src/part-${index}/index.ts`] = '';
  });
  const sandbox = new Sandbox();
  const root = sandbox.writeFiles(sandbox.createRepository(files), files);
  const readDocStart = (log: TranscriptBuilder) => {
    const path = paths[getRandomInteger(paths.length * 0.8)];
    log.addRead(path, { numLines: 2 + getRandomInteger(10), totalLines: files[path].split('\n').length });
  };
  for (let session = 0; session < (docCount * READS_PER_DOC) / READS_PER_SESSION; session++) {
    const log = new TranscriptBuilder(sandbox, root, Date.now() - (1 + getRandomInteger(60)) * DAY_MS).addPrompt('Go');
    for (let read = 0; read < READS_PER_SESSION; read++) readDocStart(log);
    for (let edit = 0; edit < 4; edit++) log.addEdit(`src/part-${getRandomInteger(paths.length)}/index.ts`);
  }
  return { sandbox, root, readDocStart };
}

test.each([200, 2000])('sections and missed docs of %i docs', async (docCount) => {
  const { sandbox, root, readDocStart } = createWorkload(docCount);
  const warmRun = timeCli(sandbox, root, ['status', '--json'], { runCount: 7 });
  const nodeStartup = timeNode(sandbox, root, ['-e', '0'], { runCount: 7 });
  reportMetric(`warm status, ${docCount} docs with ${docCount * READS_PER_DOC} ranged reads`, warmRun.ms, 'ms');
  reportMetric(`  against Node's start (${nodeStartup.ms.toFixed(0)} ms)`, warmRun.ms / nodeStartup.ms, '×');
  reportMetric('  doc', timeCli(sandbox, root, ['doc', 'docs/README.md']).ms, 'ms');

  const engine = sandbox.createEngine();
  const rules = (await getFindings(engine, root)).findings.map(({ rule }) => rule);
  expect(rules).toEqual(expect.arrayContaining(['unread-section', 'missed-doc']));
  const log = new TranscriptBuilder(sandbox, root).addPrompt('Go');
  const [statusDurationsMs, findingsDurationsMs]: number[][] = [[], []];
  for (let append = 0; append < 9; append++) {
    readDocStart(log);
    engine.catalog.refreshFile(log.file);
    engine.changes.emit('projectEvents', root);
    statusDurationsMs.push(await measureMs(() => getStatus(engine, root)));
    findingsDurationsMs.push(await measureMs(() => getFindings(engine, root)));
  }
  reportMetric('  status after an appended read', computePercentile(statusDurationsMs, 0.5), 'ms');
  reportMetric('  findings after an appended read', computePercentile(findingsDurationsMs, 0.5), 'ms');
});
