import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getInsights } from '../../../src/core/engine/insights';
import { RolloutBuilder } from '../../support/rollout-builder';
import { DEFAULT_FILE_DATE, Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const NOW = '2027-03-01T12:00:00Z';
const CLOCK_ARGS = ['--now', NOW];

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  '.gitignore': 'CLAUDE.local.md\n',
  'CLAUDE.md': '@AGENTS.md\n',
  'AGENTS.md': '- Never run `terraform destroy`.\n- Never run `yarn`.\n- Always write clear names.\n',
});
sandbox.writeFiles(root, { 'CLAUDE.local.md': '- Never run `kubectl`.\n' }, DEFAULT_FILE_DATE);
const sessionIds = [
  new TranscriptBuilder(sandbox, root, '2027-02-16').addPrompt('Build').addBashCall('make', ''),
  ...['2027-02-17', '2027-02-23', '2027-02-24'].map((day) =>
    new RolloutBuilder(sandbox, root, day).addPrompt('Build').addShellCall('yarn install', ''),
  ),
].map(({ session }) => session);

test('describes the built-in source globs by name, not by their extensions', async () => {
  const codeRoot = sandbox.createRepository({ 'AGENTS.md': '- Run `pnpm test` after code changes.\n' }, 'code/api');
  const { directives } = await getInsights(sandbox.createEngine(NOW), codeRoot);
  expect(directives).toMatchObject([{ description: 'Run `pnpm test` after editing a source file.' }]);
});

test('lists the most violated directive first, by client and by week, and counts unchecked lines', async () => {
  const insights = await getInsights(sandbox.createEngine(NOW), root);
  expect(insights.directives[0]).toMatchObject({
    description: 'Do not run `yarn`.',
    source: { file: 'AGENTS.md', line: 2 },
    followedCount: 1,
    violatedCount: 3,
    clients: [
      { title: 'Claude Code', followedCount: 1, violatedCount: 0 },
      { title: 'Codex', followedCount: 0, violatedCount: 3 },
    ],
    weeks: [
      { week: '2027-02-15', followedCount: 1, violatedCount: 1 },
      { week: '2027-02-22', followedCount: 0, violatedCount: 2 },
    ],
  });
  expect(insights.uncheckedLineCount).toBe(1);
  for (const sessionId of sessionIds) expect(JSON.stringify(insights)).not.toContain(sessionId);
});

test('the client filter applies to the counts and the weeks', async () => {
  const { directives } = await getInsights(sandbox.createEngine(NOW), root, 'claude');
  expect(directives.find(({ description }) => description.includes('yarn'))).toMatchObject({
    violatedCount: 0,
    weeks: [{ week: '2027-02-15', followedCount: 1, violatedCount: 0 }],
  });
});

test('the text output has the table', () => {
  const { stdout } = sandbox.runCli(root, ['insights', ...CLOCK_ARGS]);
  expect(stdout).toMatch(/1 of 4 +Do not run `yarn`\. \(AGENTS\.md:2\)\n +Claude Code 1 of 1, Codex 0 of 3\n/);
  expect(stdout).toContain('by week: 02-15 1 of 2, 02-22 0 of 2');
  expect(stdout).toContain('1 instruction could not be checked.');
});

test('the shared report has the counts, but no command and no directive of an ignored file', () => {
  expect(sandbox.runCli(root, ['insights', '--html', '../report.html', ...CLOCK_ARGS]).code).toBe(0);
  const json = /type="application\/json">(.*)<\/script>/.exec(readFileSync(join(root, '../report.html'), 'utf8'))![1];
  expect(JSON.parse(json).directives).toMatchObject([{ violatedCount: 3 }, { followedCount: 4 }]);
  expect(JSON.parse(json).findings).toContainEqual(expect.objectContaining({ rule: 'violated-directive', line: 2 }));
  expect(json).not.toMatch(/yarn|terraform|kubectl/);
});

test('the shared report omits the commands of opposite directives and undefined scripts', () => {
  const otherSandbox = new Sandbox();
  const otherRoot = otherSandbox.createRepository({
    'CLAUDE.md': '- Never run `yarn`.\n',
    'AGENTS.md': '- Run `yarn lint` before committing.\n',
    'package.json': '{}',
  });
  expect(otherSandbox.runCli(otherRoot, ['insights', '--html', '../report.html']).code).toBe(0);
  const html = readFileSync(join(otherRoot, '../report.html'), 'utf8');
  const json = /type="application\/json">(.*)<\/script>/.exec(html)![1];
  expect(json).toContain('Another file contradicts the instruction at CLAUDE.md:1.');
  expect(json).toContain('No manifest defines the command in the instruction at AGENTS.md:1.');
  expect(json).not.toMatch(/yarn|lint/);
});
