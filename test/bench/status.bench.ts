import { rmSync } from 'node:fs';
import { afterEach, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { reportMetric, SEED, timeCli, timeNode } from './measure';
import { generateDocsTree } from './workloads/docs';
import { writeHistory } from './workloads/history';
import { writeRecordedCopies } from './workloads/recorded';
import { writeTranscripts } from './workloads/transcripts';

const PARSE_ALL_LINES_SCRIPT = `
  const fs = require('fs'), directory = process.argv[1];
  for (const name of fs.readdirSync(directory, { recursive: true }))
    if (name.endsWith('.jsonl'))
      for (const line of fs.readFileSync(directory + '/' + name, 'utf8').split('\\n')) if (line) JSON.parse(line);`;

afterEach(() => Sandbox.removeAll());

function reportWarmStatus(sandbox: Sandbox, root: string, workload: string, target: { max?: number }) {
  const warmRun = timeCli(sandbox, root, ['status', '--json'], { runCount: 7 });
  const nodeStartup = timeNode(sandbox, root, ['-e', '0'], { runCount: 7 });
  reportMetric(`warm status, ${workload}`, warmRun.ms, 'ms');
  reportMetric(`  against Node's start (${nodeStartup.ms.toFixed(0)} ms)`, warmRun.ms / nodeStartup.ms, '×', target);
}

function reportColdStatus(sandbox: Sandbox, root: string, logDirectory: string, workload: string) {
  const parseOnlyRun = timeNode(sandbox, root, ['-e', PARSE_ALL_LINES_SCRIPT, logDirectory]);
  const beforeRun = () => rmSync(sandbox.dogearDirectory, { recursive: true, force: true });
  const coldRun = timeCli(sandbox, root, ['status', '--json'], { beforeRun });
  expect(JSON.parse(coldRun.stdout).totals.reads).toBeGreaterThan(2000);
  reportMetric(`first status, ${workload}`, coldRun.ms, 'ms');
  reportMetric(
    `  against a loop that parses every line (${parseOnlyRun.ms.toFixed(0)} ms)`,
    coldRun.ms / parseOnlyRun.ms,
    '×',
    { max: 2 },
  );
  reportMetric('  memory', coldRun.megabytes, 'MB', { max: 200 });
  reportWarmStatus(sandbox, root, workload, { max: 3.5 });
}

test.each([200, 2000])('status over %i MB of transcripts', (megabytes) => {
  const sandbox = new Sandbox();
  const { files } = generateDocsTree(200, SEED);
  const root = sandbox.createRepository(files);
  writeTranscripts(sandbox, root, files, megabytes, SEED);
  reportColdStatus(sandbox, root, sandbox.claudeDirectory, `${megabytes} MB of transcripts`);
});

test.each(['claude-2.1.358', 'codex-0.177.4'])('status over copies of logs recorded from %s', (client) => {
  const sandbox = new Sandbox();
  const root = writeRecordedCopies(sandbox, client, 200);
  reportColdStatus(
    sandbox,
    root,
    client.startsWith('claude') ? sandbox.claudeDirectory : sandbox.codexDirectory,
    `200 MB recorded from ${client}`,
  );
});

test.each([100_000, 1_000_000])('status over %i history events', (events) => {
  const sandbox = new Sandbox();
  const { files, paths } = generateDocsTree(200, SEED);
  const root = sandbox.createRepository(files);
  writeHistory(root, paths, { events, seed: SEED });
  reportWarmStatus(sandbox, root, `${events.toLocaleString('en')} history events`, { max: 3.5 });
});

test('sync --all over 300 unchanged projects', () => {
  const sandbox = new Sandbox();
  const files = { 'docs/a.md': '# A\n', 'AGENTS.md': '- Never run `npm install`.\n' };
  for (let index = 0; index < 300; index++) {
    const root = sandbox.createRepository(files, `code/p${index}`);
    for (let session = 0; session < 3; session++)
      new TranscriptBuilder(sandbox, root).addPrompt('Go').addBashCall('cat docs/a.md', '# A').addEdit('src/a.ts');
  }
  const runSync = () => timeCli(sandbox, sandbox.home, ['sync', '--all', '--json'], { runCount: 1 });
  runSync();
  const { stdout, cpuMs } = runSync();
  expect(JSON.parse(stdout).projects).toHaveLength(300);
  reportMetric('sync --all with nothing changed, 300 projects: CPU time', cpuMs, 'ms', { max: 500 });
});
