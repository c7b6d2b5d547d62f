import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { CLAUDE_SETTINGS, CLAUDE_STATE, CODEX_CONFIG, createSetupFixture } from '../core/setup/support';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const USER_SETTINGS_TEXT = '{\n  // Mine\n  "model": "opus"\n}\n';
const { sandbox, root, readHomeFile } = createSetupFixture({ [CLAUDE_SETTINGS]: USER_SETTINGS_TEXT });
const launcherPath = join(sandbox.dogearDirectory, 'bin/dogear');
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
});
afterAll(() => editor?.stop());

const getEditorText = async () =>
  (await editor.page.locator('.editor-instance .view-lines').allInnerTexts()).join().replaceAll('\u00a0', ' ');
const expectToast = (text: string) =>
  expect.poll(() => editor.getToastMessages()).toContainEqual(expect.stringContaining(text));
const clickOk = () => editor.page.locator('.quick-input-widget').getByRole('button', { name: 'OK' }).click();

test('the doctor\'s "Evidence" check passes only after an agent has read a doc', async () => {
  await editor.runCommand('Dogear: Run Doctor');
  await expect.poll(getEditorText).toContain('knows of no agent session');
  await editor.saveScreenshot('doctor-no-evidence');
  new TranscriptBuilder(sandbox, root).addPrompt('go').addRead('docs/a.md');
  await editor.runCommand('Dogear: Run Doctor');
  await expect.poll(getEditorText).toContain('✓ Evidence: 1 read in 1 session');
  expect(existsSync(launcherPath)).toBe(false);
});

test('setup previews the changes and applies the selected ones, and the launcher runs without node on PATH', async () => {
  await editor.runCommand('Dogear: Set Up…');
  await editor.selectQuickPickItem('Add: Project settings');
  await clickOk();
  await editor.selectQuickPickItem('All projects');
  await expect.poll(getEditorText).toContain('+ .trigger-tree/history*.jsonl');
  expect(readHomeFile(CLAUDE_SETTINGS)).toBe(USER_SETTINGS_TEXT);
  await editor.saveScreenshot('setup-plan');
  await editor.selectQuickPickItem('Make these changes');
  await expectToast('Made 5 changes');

  expect(existsSync(join(root, '.trigger-tree'))).toBe(false);
  expect(readHomeFile(CODEX_CONFIG)).toContain('--all-projects');
  const statusOutput = execFileSync(launcherPath, ['status', '--json'], {
    cwd: root,
    env: { HOME: sandbox.home, PATH: root },
  });
  expect(JSON.parse(String(statusOutput)).totals.reads).toBe(1);
});

test('updates a launcher that refers to an old version when the editor starts', async () => {
  const originalScript = readFileSync(launcherPath, 'utf8');
  expect(originalScript).toContain(editor.profileDirectory);
  writeFileSync(launcherPath, originalScript.replaceAll('dogear.dogear-', 'dogear.dogear-old-'));
  await editor.openWorkspace(root);
  await expect.poll(() => readFileSync(launcherPath, 'utf8')).toBe(originalScript);
});

test('Limit to Current Project turns the setting off, and removes the flag from the registrations', async () => {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{ "mcpAllProjects": true }' });
  await editor.runCommand('Dogear: Choose Which Projects Agents Can Search');
  expect(await editor.page.locator('.monaco-dialog-box').innerText()).toContain(
    'Codex is registered with --all-projects',
  );
  await editor.clickButton('Limit to Current Project');
  await expect.poll(() => readHomeFile(CODEX_CONFIG) + readHomeFile(CLAUDE_STATE)).not.toContain('--all-projects');
  expect(readHomeFile(CODEX_CONFIG)).toContain(launcherPath);
  expect(sandbox.createEngine().settings.mcpAllProjects).toBe(false);
});

test('undo restores every file', async () => {
  await editor.runCommand('Dogear: Undo Setup…');
  await editor.quickPickRows.filter({ hasText: 'Remove: MCP server in Codex' }).waitFor();
  await clickOk();
  await editor.selectQuickPickItem('Make these changes');
  await expect.poll(getEditorText).toContain('MCP server in Codex: not set up');
  expect(readHomeFile(CLAUDE_SETTINGS)).toBe(USER_SETTINGS_TEXT);
  expect([launcherPath, join(root, '.gitignore'), join(sandbox.home, CODEX_CONFIG)].filter(existsSync)).toEqual([]);
});

test.each([
  ['Dogear: Set Up…', 'Made'],
  ['Dogear: Undo Setup…', 'Took back'],
])("%s reports an error if one client's settings do not parse", async (command, verb) => {
  sandbox.writeFiles(sandbox.home, { [CODEX_CONFIG]: 'model = [' });
  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.runCommand(command);
  await editor.quickPickRows.filter({ hasText: 'MCP server in Claude Code' }).waitFor();
  await clickOk();
  if (verb === 'Made') await editor.selectQuickPickItem('Only the project');
  await editor.selectQuickPickItem('Make these changes');
  await expectToast(`Could not change: MCP server in Codex. ${verb}`);
  expect(await editor.page.locator('.notification-toast .codicon-error').count()).toBe(1);
  await editor.saveScreenshot('setup-failure');
});

test('a walkthrough step is completed only when its command succeeds', async () => {
  const stepSelector = '.getting-started-step[data-step-id$="#insights"]';
  const runStep = async () => {
    await editor.runCommand('Dogear: Get Started');
    // The page is rendered again shortly after it opens, which collapses the step.
    const clickStepButton = async () => {
      await editor.page.locator(`${stepSelector} .step-title`).click();
      await editor.page.locator(stepSelector).getByText('Show Insights', { exact: true }).click({ timeout: 3000 });
    };
    await vi.waitFor(clickStepButton, { timeout: 60_000 });
  };
  const countCheckMarks = () => editor.page.locator(`${stepSelector} .codicon.complete`).count();
  await editor.openWorkspace(undefined);
  await runStep();
  await expectToast('Open a folder first');
  expect(await countCheckMarks()).toBe(0);

  await editor.openWorkspace(root);
  await runStep();
  await editor.page.locator('.tab', { hasText: 'Insights: shop' }).waitFor();
  await editor.runCommand('Dogear: Get Started');
  await expect.poll(countCheckMarks).toBe(1);
});
