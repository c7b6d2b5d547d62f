import { afterAll, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { reportMetric, SEED, timeCli } from './measure';
import { createIndexedHome } from './workloads/indexed-home';

const COMMANDS = [
  ['context'],
  ['doctor'],
  ['setup', '--dry-run'],
  ['sync'],
  ['remember', 'Refunds are retried'],
  ['note', 'Split the refund docs'],
  ['ingest', '{"t":"read","path":"docs/README.md"}'],
];

afterAll(() => Sandbox.removeAll());

test('CLI commands without a dedicated benchmark, at two input sizes', () => {
  const [baselineDurationsMs, scaledDurationsMs] = [1, 10].map((scale) => {
    const { sandbox, root } = createIndexedHome(scale, SEED);
    return COMMANDS.map((args) => timeCli(sandbox, root, args).ms);
  });
  COMMANDS.forEach(([name], index) => {
    reportMetric(`dogear ${name}`, baselineDurationsMs[index], 'ms');
    reportMetric('  with ten times the input', scaledDurationsMs[index], 'ms', {
      max: Math.ceil(12 * baselineDurationsMs[index]),
    });
  });
});
