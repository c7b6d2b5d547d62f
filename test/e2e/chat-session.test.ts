import { afterAll, beforeAll, expect, test } from 'vitest';
import { createCursorCall, createCursorPrompt, writeCursorTranscript } from '../support/cursor-transcript';
import { Sandbox } from '../support/sandbox';
import { writeChatExtension } from './support/chat-extension';
import { EditorDriver } from './support/editor';

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'docs/refunds.md': '# Refunds\nThey take five days.\nThey can be partial.\nThey need a receipt.\n',
  'docs/shipping.md': '# Shipping\n',
});
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, undefined, { settings: { 'chat.disableAIFeatures': false } });
  await editor.openWorkspace(root, writeChatExtension(sandbox));
  await editor.explorer.expandDirectories('docs');
});
afterAll(() => editor?.stop());

test('a read in a chat that VS Code stores changes the badge, and the CLI finds it too', async () => {
  expect(await editor.explorer.getBadgeText('docs/refunds.md')).toBe('');
  await editor.runCommand('Ask the Scripted Model');
  await editor.page.getByText('Refunds take five days.').first().waitFor();
  await expect.poll(() => editor.explorer.getBadgeText('docs/refunds.md'), { timeout: 90_000 }).toBe('▃');
  expect(await editor.explorer.getTooltip('docs/refunds.md')).toMatch(/1 read in all[^]*by GitHub Copilot/);
  await editor.saveScreenshot('chat-session');

  const { docs, skipped } = sandbox.runCliJson(root, ['status']);
  expect(docs.find(({ path }: any) => path === 'docs/refunds.md').readsByClient).toEqual({ copilot: 1 });
  expect(skipped).toEqual([]);
});

test("the tooltip says that Cursor's reads are unconfirmed", async () => {
  writeCursorTranscript(sandbox, root, 's1/s1.jsonl', [
    createCursorPrompt('How do we ship?'),
    createCursorCall('Read', { path: `${root}/docs/shipping.md` }),
  ]);
  await expect
    .poll(() => editor.explorer.getTooltip('docs/shipping.md'))
    .toContain('1 read unconfirmed: Cursor logs no results');
  expect(await editor.explorer.getTooltip('docs/refunds.md')).not.toContain('unconfirmed');
});
