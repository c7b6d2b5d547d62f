import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const TOKEN = `ghp_${'a1B2c3D4e5F6'.repeat(3)}`;
const INITIAL_MARKS = ['✗ followed in 2 of 3 sessions', '✓ followed in 3 of 3 sessions', '○ has not applied yet'];

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'CLAUDE.md': '# Shop\n\n- Never run `npm`.\n- Never run `git push --force`.\n- Do not edit `dist/`.\n- Be concise.\n',
});
const configFile = join(root, '.dogear.json');
for (const command of ['pnpm install', 'ls', `GITHUB_TOKEN=${TOKEN} npm install left-pad`])
  new TranscriptBuilder(sandbox, root, Date.now() - 7_200_000).addPrompt('Go').addBashCall(command, '');

let editor: EditorDriver;
const getEditorText = async () =>
  (await editor.page.locator('.editor-instance .view-lines:visible').first().innerText()).replace(/\s/g, ' ');
const getLine = (text: RegExp) => editor.page.locator('.editor-instance .view-line', { hasText: text });
const getLineHoverText = (text: RegExp) => editor.getHoverText(getLine(text).locator('span span').last());
const clickHoverLink = (text: string) => editor.page.locator('.monaco-hover:visible a', { hasText: text }).click();
const listMarks = () => editor.listDirectiveMarks();

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
  await editor.runCommand('Dogear: Focus on Live Activity View');
  await editor.openFile('CLAUDE.md');
});
afterAll(() => editor?.stop());

test('marks each checked line, and explains it in a hover, in three themes', async () => {
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    await editor.setTheme(theme);
    await expect.poll(listMarks).toEqual(INITIAL_MARKS);
    await editor.saveScreenshot(`directives-${theme}`);
  }
  expect(await getLineHoverText(/npm/)).toMatch(/Understood as: Do not run npm.*Claude Code, .*loaded and ignored/s);
  await editor.saveScreenshot('directives-hover');
  expect(await editor.getStatusBarItem('violations').count()).toBe(0);
});

test('a violation opens the offending call, redacted', async () => {
  await getLineHoverText(/npm/);
  await clickHoverLink('Claude Code');
  await expect.poll(getEditorText).toContain('npm install left-pad');
  expect(await getEditorText()).not.toContain(TOKEN);
  expect(sandbox.findStoredFilesContaining('left-pad')).toEqual([]);
  await editor.saveScreenshot('directives-call');
});

test('a new violation appears in the mark, the status bar and Live Activity, without a notification', async () => {
  await editor.openFile('CLAUDE.md');
  new TranscriptBuilder(sandbox, root, Date.now() - 5000).addPrompt('Go').addBashCall('git push --force origin', '');
  await expect
    .poll(listMarks)
    .toEqual(['✗ followed in 3 of 4 sessions', '✗ followed in 3 of 4 sessions', '○ has not applied yet']);
  await expect.poll(() => editor.getStatusBarItem('violations').innerText()).toContain('1 violation');
  expect(await editor.getHoverText(editor.getStatusBarItem('violations'))).toContain('Do not run git push --force');
  const row = editor.getPane('Live Activity').locator('.monaco-list-row', { hasText: 'Violated: Do not run' });
  await row.waitFor();
  await editor.saveScreenshot('directives-live');
  await row.click();
  await expect.poll(getEditorText).toContain('git push --force origin');
  expect(await editor.getToastMessages()).toEqual([]);
});

test('hides the marks while the file has unsaved changes', async () => {
  await editor.openFile('CLAUDE.md');
  await expect.poll(listMarks).toHaveLength(3);
  await getLine(/Shop/).click();
  await editor.page.keyboard.press('Enter');
  await expect.poll(listMarks).toEqual([]);
  await editor.page.keyboard.press('ControlOrMeta+z');
  await expect.poll(listMarks).toHaveLength(3);
});

test('Not a rule previews its edit, and then removes the mark', async () => {
  await getLineHoverText(/dist/);
  await clickHoverLink('Not a rule');
  await editor.editPreview.locator('.monaco-list-row').first().waitFor();
  expect(existsSync(configFile)).toBe(false);
  await editor.closeEditPreview('Apply');
  await expect.poll(() => JSON.parse(readFileSync(configFile, 'utf8')).disabledDirectives).toHaveLength(1);
  await editor.openFile('CLAUDE.md');
  await expect.poll(listMarks).toHaveLength(2);
});

test('Edit check copies the check to .dogear.json, and later opens that copy', async () => {
  await getLineHoverText(/npm/);
  await clickHoverLink('Edit check');
  await editor.closeEditPreview('Apply');
  await expect
    .poll(() => JSON.parse(readFileSync(configFile, 'utf8')).directives)
    .toMatchObject([{ type: 'command_avoided', commands: ['npm'] }]);

  await editor.openFile('CLAUDE.md');
  await expect.poll(listMarks).toHaveLength(2);
  await getLineHoverText(/npm/);
  await clickHoverLink('Edit check');
  await expect.poll(getEditorText).toContain('command_avoided');
  expect(await editor.editPreview.count()).toBe(0);
});
