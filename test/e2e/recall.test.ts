import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import {
  createRecallFixture,
  createTriggerEntry,
  INDEX_FILE,
  serializeTriggers,
  TRIGGERS_FILE,
} from '../core/recall/support';
import { EditorDriver } from './support/editor';

const { sandbox, root, readProjectFile } = createRecallFixture(undefined, {
  'docs/refunds.md': '# Refunds\n\nA refund is idempotent, as PostgreSQL keeps it once. We like PostgreSQL.',
  'docs/queue.md': '# Retry queue\n\nJobs wait in RabbitMQ, with backoff.',
});
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
});
afterAll(() => editor?.stop());

const expectToast = (pattern: RegExp) =>
  expect.poll(() => editor.getToastMessages()).toContainEqual(expect.stringMatching(pattern));
const getEditorText = async () =>
  (await editor.page.locator('.editor-instance .view-lines').innerText()).replaceAll('\u00a0', ' ');

test('a rebuild without triggers offers a scan, whose report can be opened', async () => {
  await editor.runCommand('Dogear: Rebuild Recall Index');
  await expectToast(/no triggers to index/);
  expect(existsSync(join(root, '.claude'))).toBe(false);
  await editor.clickButton('Scan Docs');
  await expectToast(/^Scanned 2 docs\. Built recall index: \d+ words → 2 files across 1 model/);
  await editor.clickButton('Show Report');
  await expect.poll(getEditorText).toContain('refund → docs/refunds.md (0.95)');
  await editor.saveScreenshot('recall-report');
});

test('looking up a term by prefix opens its file', async () => {
  await editor.runCommand('Dogear: Look Up Term');
  await expect.poll(() => editor.quickPickRows.allInnerTexts()).toHaveLength(2);
  await editor.saveScreenshot('recall-lookup');
  await editor.page.keyboard.type('rabbit');
  await expect.poll(() => editor.quickPickRows.allInnerTexts()).toEqual([expect.stringContaining('docs/queue.md')]);
  await editor.page.keyboard.press('Enter');
  await expect.poll(getEditorText).toContain('# Retry queue');
});

test('newer triggers show the index as stale, and a click rebuilds it', async () => {
  const staleItem = editor.getStatusBarItem('recallStale');
  expect(await staleItem.count()).toBe(0);
  sandbox.writeFiles(root, {
    [TRIGGERS_FILE]: serializeTriggers({ 'docs/refunds.md': createTriggerEntry('chargeback window') }),
  });
  await expect.poll(() => staleItem.allInnerTexts()).toEqual([expect.stringContaining('Recall index is stale')]);
  await editor.saveScreenshot('recall-stale');
  await staleItem.click();
  await expectToast(/^Built recall index: 2 words → 1 file/);
  await expect.poll(() => staleItem.count()).toBe(0);
  expect(readProjectFile(INDEX_FILE)).toContain('chargeback');
});

test("rejects another tool's triggers file and leaves the index unchanged", async () => {
  sandbox.writeFiles(root, { [TRIGGERS_FILE]: '{"triggers":[{"cron":"0 9 * * *"}]}' });
  await editor.runCommand('Dogear: Rebuild Recall Index');
  await expectToast(/seems to belong to another tool/);
  expect(readProjectFile(INDEX_FILE)).toContain('chargeback');
});

test('copies the vocabulary to the clipboard in the selected format', async () => {
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.runCommand('Dogear: Copy Vocabulary');
  await editor.quickPickRows.filter({ hasText: 'speech-to-text' }).waitFor();
  await editor.saveScreenshot('vocabulary-copy');
  await editor.selectQuickPickItem('speech-to-text');
  await expectToast(/^Copied \d terms/);
  expect(await editor.page.evaluate(() => navigator.clipboard.readText())).toMatch(/^PostgreSQL, RabbitMQ, /);
});
