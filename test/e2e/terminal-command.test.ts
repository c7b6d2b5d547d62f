import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { version } from '../../package.json';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const sandbox = new Sandbox();
const root = sandbox.createRepository({ 'docs/refunds.md': '# Refunds\n' });
let editor: EditorDriver;
let outputCount = 0;

beforeAll(async () => {
  new TranscriptBuilder(sandbox, root).addPrompt('How do refunds work?').addRead('docs/refunds.md');
  editor = await EditorDriver.start(sandbox, root);
});
afterAll(() => editor?.stop());

/** Types `command` in a new integrated terminal, and returns its output. */
async function runInTerminal(command: string): Promise<string> {
  const outputFile = join(sandbox.home, `output-${++outputCount}`);
  await editor.runCommand('Terminal: Create New Terminal');
  await editor.page.locator('.terminal-wrapper.active .xterm.focus').waitFor();
  await editor.page.keyboard.type(`(${command}) >~/partial 2>&1; mv ~/partial ~/output-${outputCount}; exit\n`);
  await expect.poll(() => existsSync(outputFile)).toBe(true);
  await editor.page.locator('.terminal-wrapper.active').waitFor({ state: 'detached' });
  return readFileSync(outputFile, 'utf8');
}

test('the integrated terminal has the dogear command, which needs no node on PATH and no setup', async () => {
  await expect.poll(() => runInTerminal('dogear --version'), { timeout: 60_000 }).toBe(`${version}\n`);
  const statusJson = await runInTerminal('PATH=$(dirname "$(command -v dogear)") dogear status --json');
  expect(JSON.parse(statusJson).docs).toMatchObject([{ path: 'docs/refunds.md', reads: 1 }]);
  expect(await runInTerminal('command -v dogear')).toContain(editor.profileDirectory);
  expect(existsSync(join(sandbox.dogearDirectory, 'bin'))).toBe(false);
});

test("the command uses the terminal's DOGEAR_HOME", async () => {
  await runInTerminal('DOGEAR_HOME=~/other dogear sync');
  expect(existsSync(join(sandbox.home, 'other/projects'))).toBe(true);
});

test('dogear.terminalCommand removes the command', async () => {
  sandbox.writeFiles(editor.profileDirectory, { 'data/Machine/settings.json': '{"dogear.terminalCommand":false}' });
  await expect
    .poll(() => runInTerminal('command -v dogear'), { timeout: 60_000 })
    .not.toContain(editor.profileDirectory);
});
