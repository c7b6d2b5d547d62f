import { rmSync } from 'node:fs';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { formatClientNames } from '../../src/core/clients/definitions';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const PATH_WITH_MARKUP = 'docs/<i>odd/<img src=x> $(zap).md';

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'docs/api/auth.md': '# Auth\n',
  'docs/api/errors.md': '# Errors\n',
  'docs/design/colours.md': '# Colours\n',
  'docs/runbooks/deploy.md': '# Deploy\n',
  'docs/runbooks/rollback.md': '# Rollback\n',
  [PATH_WITH_MARKUP]: '# Odd\n',
});
let editor: EditorDriver;
let session: TranscriptBuilder;

const getPane = () => editor.getPane('Live Activity');
const getRowTexts = async () => {
  const indexedRows = await getPane()
    .locator('.monaco-list-row')
    .evaluateAll((elements) => elements.map((row) => [Number(row.dataset.index), row.textContent!.trim()] as const));
  return indexedRows.sort(([a], [b]) => a - b).map(([, text]) => text);
};
const getDirectoryLabels = async () =>
  (await getRowTexts()).slice(2).flatMap((row) => /^docs\/\w+\//.exec(row)?.[0] ?? []);
const getViewText = async () => (await getRowTexts()).join('\n');

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
  await editor.runCommand('Dogear: Focus on Live Activity View');
});
afterAll(() => editor?.stop());

test('shows a welcome message before the first session', async () => {
  await expect.poll(() => getPane().innerText()).toContain(`Start ${formatClientNames()} here`);
  await editor.saveScreenshot('activity-welcome');
});

test('counts searches and unread docs separately, and groups inactive directories in one row', async () => {
  session = new TranscriptBuilder(sandbox, root)
    .addPrompt('Why does login fail?')
    .addRead('docs/api/auth.md')
    .addRead('docs/api/auth.md');
  session.addPrompt('Ship it').addToolCall('Skill', { skill: 'release' }, { content: 'Launching skill: release' });
  session.addGrep('deploy', 'docs/runbooks');
  await expect
    .poll(getRowTexts)
    .toEqual([
      'Live2 reads · 1 search · 1 skill use · 1 session',
      'docs/runbooks/searched by Claude Code',
      'docs/api/▰▰▰▱▱ · 1 unread',
      'auth.md▰▰▰▱▱ 2.0 · 2×',
      'errors.mdunread',
      'docs/runbooks/1 search · 2 unread',
      '2 unread',
      '2 quiet folders2 docs',
    ]);
});

test('moves a directory to the top after a read, and back when the highlight expires', async () => {
  session.setTime(Date.now() - 2000).addRead('docs/runbooks/deploy.md');
  await expect.poll(getDirectoryLabels).toEqual(['docs/runbooks/', 'docs/api/']);
  expect(await getPane().locator('.highlight').allInnerTexts()).toContain('deploy.md');
  await editor.saveScreenshot('activity-live');
  await expect.poll(getDirectoryLabels).toEqual(['docs/api/', 'docs/runbooks/']);
  expect(await getPane().locator('.highlight').count()).toBe(0);
});

test('lists unread directories when sorted by coldest', async () => {
  await editor.runCommand('Dogear: Sort Live Activity');
  await editor.selectQuickPickItem('Coldest');
  await expect.poll(getDirectoryLabels).toEqual(['docs/design/', 'docs/runbooks/', 'docs/api/']);
});

test("shows only the selected task's actions, and Show Prompt stores no prompt text", async () => {
  await editor.runCommand('Dogear: Previous Task');
  await expect
    .poll(getViewText)
    .toMatch(/#[0-9a-f]{10} · Claude Code\nreleaseskill used\ndocs\/runbooks\/.*1 search · 1 unread\ndeploy\.md/);
  expect(await getViewText()).not.toContain('auth.md');
  await editor.saveScreenshot('activity-task');

  await editor.runCommand('Dogear: Previous Task');
  await expect.poll(getViewText).toMatch(/auth\.md.*2×/);
  expect(await getViewText()).not.toContain('deploy.md');
  await editor.runCommand('Dogear: Show Prompt');
  await expect.poll(() => editor.page.locator('.editor-instance .view-lines').innerText()).toMatch(/Why\sdoes\slogin/);
  expect(sandbox.findStoredFilesContaining('Why does login')).toEqual([]);

  await editor.runCommand('Dogear: Next Task');
  await expect.poll(getViewText).toContain('deploy.md');
  await editor.runCommand('Dogear: Return to Live');
  await expect.poll(getViewText).toMatch(/^Live/);
});

test('replays a session one action at a time and stops at its last task', async () => {
  await editor.runCommand('Dogear: Replay Session');
  await editor.selectQuickPickItem('2 prompts, 2 docs read');
  await expect.poll(getViewText, { interval: 20 }).toMatch(/auth\.md.*1×/);
  await expect.poll(getViewText, { interval: 20 }).toMatch(/auth\.md.*2×/);
  await expect.poll(() => getPane().locator('.pane-header .description').textContent()).toBe('task 2 of 2');
  expect(await getViewText()).toContain('deploy.md');
});

test('retains the task after its log is deleted, and Show Prompt reports the missing prompt', async () => {
  rmSync(session.file);
  await editor.runCommand('Dogear: Show Prompt');
  await expect.poll(() => editor.page.locator('.editor-instance .view-lines').innerText()).toMatch(/no\slonger\sholds/);
});

test('displays markup in a file name literally, in the row and in its tooltip', async () => {
  await editor.runCommand('Dogear: Return to Live');
  new TranscriptBuilder(sandbox, root, Date.now()).addPrompt('Odd').addRead(PATH_WITH_MARKUP);
  await expect.poll(getViewText).toContain('<img src=x> $(zap).mdread by Claude Code');
  const row = getPane().locator('.monaco-list-row .monaco-icon-label', { hasText: /^<img/ }).last();
  expect(await editor.getHoverText(row)).toContain(PATH_WITH_MARKUP);
  expect(await editor.page.locator('img[src="x"]').count()).toBe(0);
});
