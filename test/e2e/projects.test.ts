import { execFileSync } from 'node:child_process';
import { closeSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'package.json': '{"dependencies":{"next":"15","pg":"8","stripe":"20","zod":"4"}}',
  '.claude/rules/money.md': 'Use cents.',
});
new TranscriptBuilder(sandbox, root)
  .addEdit('src/billing/invoice.ts')
  .addBashCall('npm test', 'ETIMEDOUT', 1)
  .addBashCall('npm test', 'ETIMEDOUT', 1);
new TranscriptBuilder(
  sandbox,
  sandbox.createRepository({ 'Store.swift': 'import SwiftData' }, 'code/diary'),
  '2026-02-01',
).addPrompt('Go');
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root, { settings: { 'chat.disableAIFeatures': false } });
});
afterAll(() => editor?.stop());

const getQuickPickTexts = () => editor.quickPickRows.allInnerTexts();
const getDialogText = () => editor.page.locator('.monaco-dialog-box').innerText();

test('indexes only on demand, and lists the projects', async () => {
  await editor.getStatusBarItem().waitFor();
  expect(sandbox.findStoredFilesContaining('graph.json')).toEqual([]);
  await editor.runCommand('Dogear: Index Projects');
  await expect
    .poll(getQuickPickTexts)
    .toEqual([
      expect.stringMatching(/shop.*active.*Next\.js.*invoice.*Timeout.*money.*zod/s),
      expect.stringMatching(/diary.*dormant.*SwiftData/s),
    ]);
  await editor.saveScreenshot('projects-list');
  await editor.page.keyboard.press('Escape');
});

test('asks for confirmation before re-indexing all projects', async () => {
  new TranscriptBuilder(sandbox, sandbox.createRepository({ Gemfile: "gem 'rails'" }, 'code/blog')).addPrompt('Go');
  await editor.runCommand('Dogear: Index Projects');
  expect(await getDialogText()).toMatch(/Re-index 3 projects\?.*lacks 1 project/s);
  await editor.saveScreenshot('projects-ask');
  await editor.clickButton('Index New Only');
  await expect.poll(getQuickPickTexts).toContainEqual(expect.stringMatching(/blog.*Rails/s));
  await editor.page.keyboard.press('Escape');
});

test('cancellation stops after the current project and stores its result', async () => {
  // Git blocks on a FIFO that its configuration includes, which pauses indexing at the first project.
  const fifoPath = join(sandbox.home, 'pipe');
  for (const name of ['wiki', 'chat', 'mail']) {
    const repository = sandbox.createRepository({}, `code/${name}`);
    new TranscriptBuilder(sandbox, repository).addPrompt('Go');
    sandbox.runGit(repository, ['config', 'include.path', fifoPath]);
  }
  await expect.poll(() => editor.getToastMessages()).toEqual([]);
  await editor.runCommand('Dogear: Index Projects');
  expect(await getDialogText()).toContain('lacks 3 projects');
  execFileSync('mkfifo', [fifoPath]);
  await editor.clickButton('Index New Only');
  await editor.page.locator('.notification-toast').getByRole('button', { name: 'Cancel' }).click();
  // The extension handles messages in order, so it has received the cancellation by the time it shows the log.
  await editor.runCommand('Dogear: Show Log');
  await editor.page.locator('.panel .view-lines').waitFor();
  const fileDescriptor = openSync(fifoPath, 'r+');
  rmSync(fifoPath);
  closeSync(fileDescriptor);
  await expect.poll(() => editor.getToastMessages()).toEqual(['Indexing stopped after 1 project.']);
  expect(sandbox.findStoredFilesContaining('graph.json')).toHaveLength(4);
});

test('warns that results reach the model before allowing agents to search all projects', async () => {
  await editor.runCommand('Dogear: Choose Which Projects Agents Can Search');
  expect(await getDialogText()).toContain("reaches the agent's model");
  await editor.saveScreenshot('mcp-access');
  await editor.clickButton('Allow All Projects');
  await expect
    .poll(() => JSON.parse(readFileSync(join(sandbox.dogearDirectory, 'settings.json'), 'utf8')))
    .toEqual({ mcpAllProjects: true });
});

test('VS Code starts the MCP server and finds its tools', async () => {
  await editor.runCommand('MCP: List Servers');
  await editor.selectQuickPickItem(/^Dogear/);
  await editor.selectQuickPickItem('Start Server');
  const getOutputText = async () =>
    (await editor.page.locator('.panel .view-lines').innerText()).replaceAll('\u00a0', ' ');
  await expect.poll(getOutputText).toMatch(/Discovered\s+7\s+tools/);
  await editor.saveScreenshot('mcp-started');
});

test('explains an exclusion, shows it without a warning, and reverses it', async () => {
  const statusItem = editor.page.locator('.statusbar-item', { has: editor.page.locator('.codicon-eye-closed') });
  await editor.runCommand('Dogear: Forget This Project…');
  expect(await getDialogText()).toContain('"Forget and Exclude" also stops Dogear');
  await editor.saveScreenshot('forget-dialog');
  await editor.clickButton('Forget and Exclude');
  await editor.clickButton('OK');
  await statusItem.click();
  await editor.saveScreenshot('include-project');
  await editor.selectQuickPickItem(/code/);
  await expect.poll(() => statusItem.count()).toBe(0);
  expect(sandbox.createEngine().settings.exclude).toEqual([]);
});
