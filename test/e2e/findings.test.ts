import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, it, vi } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

/** Has trailing spaces, which an ordinary save would remove. */
const ROUTER_TEXT = '# Docs  \r\n\r\n- [Guide](guide.md)\r\n';
const SKILL_TEXT = '---\nname: ship\ndescription: Ships a release\n---\nTag it.\n';
const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'CLAUDE.md': 'Start at docs/README.md.\n',
  '.claude/skills/ship.md': SKILL_TEXT,
  'docs/README.md': ROUTER_TEXT,
  'docs/guide.md': '# Guide\n\nSee [the old notes](gone.md).\n',
  'docs/refunds.md': '# Refunds\n\nHow to test and change the refund code.\n',
});
const readProjectFile = (path: string) => readFileSync(join(root, path), 'utf8');
let editor: EditorDriver;

const getProblemsText = async () => (await editor.getProblemRowTexts()).join('\n');
const listNotes = () => sandbox.runCliJson(root, ['insights']).notes;
const getCodeLensTexts = () => editor.page.locator('.codelens-decoration:visible').allInnerTexts();

async function applyQuickFix(problem: string, title: string) {
  const action = editor.page.locator('.action-widget .monaco-list-row', { hasText: title });
  // The menu lists only the actions of the diagnostics that the editor has at that moment.
  await vi.waitFor(
    async () => {
      await editor.runCommand('Problems: Focus on Problems View');
      await editor.page.locator('.markers-panel .monaco-list-row', { hasText: problem }).dblclick();
      await editor.runCommand('Quick Fix...');
      await action.waitFor({ timeout: 10_000 });
    },
    { timeout: 90_000 },
  );
  await editor.saveScreenshot('findings-quick-fix');
  // The widget ignores a click until the pointer has moved over it.
  await action.hover({ force: true });
  await action.click({ force: true });
}

async function undoInActiveEditor() {
  await editor.page.locator('.editor-instance .view-lines:visible').first().click();
  await editor.page.keyboard.press('ControlOrMeta+z');
}

beforeAll(async () => {
  new TranscriptBuilder(sandbox, root).addPrompt('Help').addRead('docs/guide.md').addRead('docs/guide.md');
  editor = await EditorDriver.start(sandbox, root, {
    settings: { 'editor.formatOnSave': true, 'files.trimTrailingWhitespace': true },
  });
  await editor.runCommand('Problems: Focus on Problems View');
});
afterAll(() => editor.stop());

it('shows read counts, inbound links and findings only for the open doc', async () => {
  await editor.openFile('docs/guide.md');
  await expect
    .poll(async () => (await getCodeLensTexts()).join().replace(/\s/g, ' '))
    .toMatch(/2 agent reads.*Linked from 1 doc/);
  await expect.poll(getProblemsText).toContain('gone.md, which does not exist');
  expect(await getProblemsText()).not.toContain('refunds');
});

it('follows unsaved edits', async () => {
  await editor.page.keyboard.press('Control+Home');
  await editor.page.keyboard.insertText('See `docs/lost.md`.\n');
  await expect.poll(getProblemsText).toMatch(/lost\.md, which does not exist.*Ln 1, Col 6/s);
  await editor.runCommand('File: Revert File');
  await expect.poll(getProblemsText).not.toContain('lost.md');
});

it('dismisses a finding for every front end', async () => {
  await applyQuickFix('gone.md', 'Dismiss');
  await expect.poll(getProblemsText).not.toContain('gone.md');
  expect(sandbox.runCliJson(root, ['suggestions']).dismissed).toBe(1);
});

it('previews a fix, and changes nothing when it is discarded', async () => {
  await editor.openFile('docs/refunds.md');
  await applyQuickFix('docs/refunds.md', 'Link docs/refunds.md from docs/README.md');
  await expect.poll(() => editor.editPreview.innerText()).toContain('refunds.md');
  await editor.editPreview.locator('.monaco-list-row').last().click();
  await editor.page.locator('.monaco-diff-editor:visible').first().waitFor();
  await editor.saveScreenshot('findings-preview');
  await editor.closeEditPreview('Discard');
  expect(readProjectFile('docs/README.md')).toBe(ROUTER_TEXT);
  expect(listNotes()).toEqual([]);
});

it('applies a fix without format-on-save, and removes its note when the editor undoes it', async () => {
  await editor.openFile('docs/refunds.md');
  await applyQuickFix('docs/refunds.md', 'Link docs/refunds.md from docs/README.md');
  await editor.closeEditPreview('Apply');
  await expect.poll(() => readProjectFile('docs/README.md')).toContain('(refunds.md)');
  expect(readProjectFile('docs/README.md').startsWith(ROUTER_TEXT)).toBe(true);
  await expect.poll(listNotes).toMatchObject([{ text: expect.stringContaining('refunds.md') }]);
  await undoInActiveEditor();
  await editor.runCommand('File: Save without Formatting');
  await expect.poll(() => readProjectFile('docs/README.md')).toBe(ROUTER_TEXT);
  expect(listNotes()).toEqual([]);
});

it('turns a rule off for the team, and one Undo removes the file that this created', async () => {
  await editor.openFile('docs/refunds.md');
  await applyQuickFix('docs/refunds.md', 'Turn off router-gap');
  await editor.closeEditPreview('Apply');
  await expect.poll(() => JSON.parse(readProjectFile('.dogear.json'))).toEqual({ rules: { 'router-gap': 'off' } });
  await editor.runCommand('Problems: Focus on Problems View');
  await expect.poll(getProblemsText).not.toContain('refunds.md');
  await editor.openFile('.dogear.json');
  await undoInActiveEditor();
  await expect.poll(() => existsSync(join(root, '.dogear.json'))).toBe(false);
});

it('does not report missing inbound links for an instruction file', async () => {
  await editor.openFile('CLAUDE.md');
  await expect.poll(async () => (await getCodeLensTexts()).join().replace(/\s/g, ' ')).toBe('Loaded at launch');
});

it('previews the move of a flat skill into its directory, and applies it', async () => {
  await editor.openFile('.claude/skills/ship.md');
  await applyQuickFix('does not find the skill', 'Move .claude/skills/ship.md');
  await expect.poll(() => editor.editPreview.innerText()).toMatch(/ship\.md.*SKILL\.md/s);
  await editor.saveScreenshot('findings-move-preview');
  expect(existsSync(join(root, '.claude/skills/ship'))).toBe(false);
  await editor.closeEditPreview('Apply');
  // The note is added after the moved file has taken the focus.
  await expect.poll(listNotes).toMatchObject([{ text: expect.stringContaining('SKILL.md') }]);
  expect(readProjectFile('.claude/skills/ship/SKILL.md')).toBe(SKILL_TEXT);
  expect(existsSync(join(root, '.claude/skills/ship.md'))).toBe(false);
  await editor.runCommand('Problems: Focus on Problems View');
  await expect.poll(getProblemsText).not.toContain('does not find the skill');
});
