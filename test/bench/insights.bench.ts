import { spawnSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { reportMetric, SEED, timeCli } from './measure';
import { generateDocsTree } from './workloads/docs';
import { writeHistory } from './workloads/history';

/** A clone of Hedde/trigger_tree. Without it, only Dogear is timed. */
const TRIGGER_TREE_DIRECTORY = process.env.BENCH_TRIGGER_TREE;
/** trigger-tree is terminated after this timeout, or later if more time is needed to prove the target speedup. */
const MIN_TRIGGER_TREE_TIMEOUT_MS = 40_000;
const STATS_WRAPPER_SCRIPT = `
import resource, runpy, sys
scripts = sys.argv.pop()
sys.path.insert(0, scripts)
runpy.run_path(scripts + '/tt-stats.py', run_name='__main__')
print('maxRSS', resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, file=sys.stderr)`;

interface InsightsWorkload {
  docs: number;
  events: number;
  taskKindCount?: number;
}

/** Times the whole process with no stored or cached data. */
function timeInsights({ docs, ...historyOptions }: InsightsWorkload) {
  const sandbox = new Sandbox();
  const { files, paths } = generateDocsTree(docs, SEED);
  const root = sandbox.createRepository(files);
  writeHistory(root, paths, { ...historyOptions, seed: SEED });
  const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
  return { sandbox, root, ...timeCli(sandbox, root, ['insights', '--json'], { beforeRun }) };
}

function timeTriggerTree(checkoutDirectory: string, sandbox: Sandbox, cwd: string, timeout: number) {
  const args = ['-c', STATS_WRAPPER_SCRIPT, resolve(checkoutDirectory, 'scripts')];
  const env = { ...sandbox.env, TT_PROJECT_DIR: cwd };
  const start = performance.now();
  const { status, signal, stdout, stderr } = spawnSync('python3', args, {
    cwd,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 30,
    timeout,
  });
  const ms = performance.now() - start;
  if (signal === 'SIGTERM') return { ms };
  if (status !== 0) throw new Error(`tt-stats.py failed: ${stderr}`);
  const kilobytes = Number(/maxRSS (\d+)/.exec(stderr)?.[1]) / (process.platform === 'darwin' ? 1024 : 1);
  return { ms, megabytes: kilobytes / 1024, totals: JSON.parse(stdout).totals };
}

test.for([
  { name: '2,000 docs, 10,000 events', docs: 2000, events: 10_000, minSpeedup: 20 },
  { name: '200 docs, 50,000 varied events', docs: 200, events: 50_000, taskKindCount: Infinity, minSpeedup: 10 },
  { name: '200 docs, 1,000,000 events', docs: 200, events: 1_000_000, minSpeedup: 10, minMemoryRatio: 4 },
  { name: '10,000 docs, 10,000 events', docs: 10_000, events: 10_000, minSpeedup: 40 },
])('insights on $name', ({ name, minSpeedup, minMemoryRatio, ...workload }) => {
  const { sandbox, root, ms, megabytes, stdout } = timeInsights(workload);
  reportMetric(`insights, ${name}`, ms, 'ms');
  reportMetric('  peak memory', megabytes, 'MB');
  if (!TRIGGER_TREE_DIRECTORY) return;
  const triggerTree = timeTriggerTree(
    TRIGGER_TREE_DIRECTORY,
    sandbox,
    root,
    Math.max(MIN_TRIGGER_TREE_TIMEOUT_MS, Math.ceil(ms * minSpeedup * 1.1)),
  );
  reportMetric(
    triggerTree.totals ? '  trigger-tree' : '  trigger-tree, stopped before it finished',
    triggerTree.ms,
    'ms',
  );
  reportMetric('  times faster', triggerTree.ms / ms, '×', { min: minSpeedup });
  if (!triggerTree.totals) return;
  expect(JSON.parse(stdout).totals).toMatchObject({
    reads: triggerTree.totals.reads,
    searches: triggerTree.totals.scans,
  });
  if (minMemoryRatio)
    reportMetric('  times less memory', triggerTree.megabytes / megabytes, '×', { min: minMemoryRatio });
});

test('insights on ten times the varied events', () => {
  const [baselineMs, scaledMs] = [50_000, 500_000].map(
    (events) => timeInsights({ docs: 200, events, taskKindCount: Infinity }).ms,
  );
  reportMetric('insights, 500,000 varied events against 50,000', scaledMs / baselineMs, '×', { max: 12 });
});
