import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { getStatus } from '../../src/core/engine/status';
import { CLI_PATH, Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

test('forget --json prints JSON and erases nothing if the confirmation is declined', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'a.md': '# A\n' });
  new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('a.md');
  const preloadPath = join(sandbox.writeFiles('.', { 'tty.mjs': 'process.stdin.isTTY = true;' }), 'tty.mjs');
  const args = ['--import', pathToFileURL(preloadPath).href, CLI_PATH, 'forget', '--json'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: root, env: sandbox.env, input: 'n\n', encoding: 'utf8' });
  const { project, totals } = await getStatus(sandbox.createEngine(), root);
  expect(JSON.parse(stdout)).toEqual({ name: project.name, cancelled: true });
  expect(totals.reads).toBe(1);
});
