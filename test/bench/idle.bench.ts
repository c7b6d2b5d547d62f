import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Engine } from '../../src/core/engine/engine';
import { getStatus } from '../../src/core/engine/status';
import { watchProjects } from '../../src/core/engine/watch';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { reportMetric, SEED } from './measure';
import { generateDocsTree } from './workloads/docs';

const IDLE_MS = 5000;

/** Linux lists each inotify watch in the `fdinfo` file of its descriptor. */
function countWatches(): number {
  const countDescriptorWatches = (descriptor: string) => {
    try {
      return readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8').split('inotify wd').length - 1;
    } catch {
      return 0;
    }
  };
  return readdirSync('/proc/self/fdinfo').reduce((sum, descriptor) => sum + countDescriptorWatches(descriptor), 0);
}

function measureHeapMegabytes(): number {
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  return process.memoryUsage().heapUsed / 2 ** 20;
}

test.runIf(process.platform === 'linux')('a watching engine with 5,000 logs on disk', async () => {
  const sandbox = new Sandbox();
  const { files, paths } = generateDocsTree(200, SEED);
  const root = sandbox.createRepository(files);
  for (let index = 0; index < 5000; index++) {
    new TranscriptBuilder(sandbox, index % 2 ? root : sandbox.writeFiles(`code/other-${index % 600}`, {}))
      .addPrompt('Go')
      .addRead(paths[0]);
  }
  let readCount = 0;
  const refreshReadCount = async () => void (readCount = (await getStatus(engine, root)).totals.reads);
  const engine = new Engine({ env: sandbox.env, onEvent: ({ kind }) => kind === 'project' && refreshReadCount() });
  await watchProjects(engine, [root]);
  await expect.poll(() => readCount).toBe(2500);
  // The caches are saved after a few seconds of inactivity.
  await setTimeout(8000);

  const initialCpuUsage = process.cpuUsage();
  await setTimeout(IDLE_MS);
  const { user, system } = process.cpuUsage(initialCpuUsage);
  reportMetric('idle with 5,000 logs, share of a core', (user + system) / 10 / IDLE_MS, '%', { max: 1 });
  reportMetric('  watches', countWatches(), '', { max: 500 });

  const initialHeapMegabytes = measureHeapMegabytes();
  const log = new TranscriptBuilder(sandbox, root).addPrompt('Go');
  for (let appendedCount = 5000; appendedCount <= 100_000; appendedCount += 5000) {
    for (let index = 0; index < 5000; index++) log.addRead(paths[index % paths.length]);
    await expect.poll(() => readCount).toBe(2500 + appendedCount);
  }
  reportMetric('  heap growth over 100,000 appended events', measureHeapMegabytes() - initialHeapMegabytes, 'MB', {
    max: 10,
  });
  await engine.close();
});
