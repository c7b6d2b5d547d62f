import { afterAll, beforeAll, expect, test } from 'vitest';
import { contributes } from '../../package.json';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const sandbox = new Sandbox();
const root = sandbox.createRepository({ 'docs/refunds.md': '# Refunds\n' });
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
  await editor.getStatusBarItem().waitFor();
});
afterAll(() => editor?.stop());

test('each step of the walkthrough shows its page', async () => {
  await editor.runCommand('Dogear: Get Started');
  const expectedHeadings = ['What the badges say', 'From a cold doc', 'Ask in your own words', 'Local, and yours'];
  for (const [index, { title }] of contributes.walkthroughs[0]!.steps.entries()) {
    await editor.page.locator('.step-title', { hasText: title }).click();
    await expect.poll(() => editor.panel.locator('h1').innerText()).toContain(expectedHeadings[index]);
  }
  await editor.saveScreenshot('walkthrough');
  await editor.runCommand('View: Close All Editors');
});

test('both views show their empty state', async () => {
  await editor.runCommand('Dogear: Search Memory');
  await expect.poll(() => editor.sidebar.locator('body').innerText()).toContain('No memory yet');
  await expect.poll(() => editor.getPane('Live Activity').innerText()).toContain('knows of no agent session');
});

test('the task commands become available after the first session', async () => {
  expect(await editor.listCommands('Dogear: Replay Session')).toEqual([]);
  new TranscriptBuilder(sandbox, root).addPrompt('Refund it').addRead('docs/refunds.md');
  await expect.poll(() => editor.listCommands('Dogear: Replay Session')).toEqual(['Dogear: Replay Session']);
});
