import { afterAll, beforeAll, expect, test } from 'vitest';
import { loadRecording } from '../support/recordings';
import { Sandbox } from '../support/sandbox';
import { EditorDriver } from './support/editor';

const SENTENCE = 'How do orders and refunds work';

const sandbox = new Sandbox();
const root = loadRecording(sandbox, 'basic', 'claude-2.1.358');
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
});
afterAll(() => editor?.stop());

const getEditorText = async () =>
  (await editor.page.locator('.editor-instance .view-lines').innerText()).replace(/\s+/g, ' ');

test('enabling conversations makes a recorded sentence searchable, and disabling them deletes the stored text', async () => {
  await editor.runCommand('Dogear: Search Memory');
  const view = editor.sidebar;
  const enableButton = view.getByRole('button', { name: 'Keep and Search Conversations' });
  await view.getByRole('combobox').fill(`"${SENTENCE}"`);
  await view.getByText('Nothing found.').waitFor();
  await view.getByText('tool output is never stored').waitFor();
  await editor.saveScreenshot('conversations-offer');
  await enableButton.click();

  await view.locator('.row .text').first().click();
  await expect.poll(getEditorText).toContain(SENTENCE);
  expect(await getEditorText()).toMatch(/Resume: claude --resume [\da-f-]{36}/);
  await editor.saveScreenshot('conversations-open');
  expect(sandbox.findStoredFilesContaining(SENTENCE)).not.toEqual([]);

  // A summary would only repeat the row.
  expect(await view.locator('.search-summary').count()).toBe(0);

  await editor.runCommand('Dogear: Turn Off Conversation Search');
  await editor.clickButton('Turn Off and Delete');
  await enableButton.waitFor();
  await view.getByText('Nothing found.').waitFor();
  await expect.poll(getEditorText).toContain('Conversations are off');
  expect(sandbox.findStoredFilesContaining(SENTENCE)).toEqual([]);
  await expect.poll(() => editor.listCommands('Conversation Search')).toEqual(['Dogear: Turn On Conversation Search']);
});
