import { afterAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { EditorDriver } from './support/editor';

let editor: EditorDriver;
afterAll(() => editor?.stop());

test('Open Demo plays a synthetic session and stores none of it with the real history', async () => {
  const sandbox = new Sandbox();
  editor = await EditorDriver.start(sandbox, undefined);
  await editor.runCommand('Dogear: Open Demo');

  await expect.poll(() => editor.getStatusBarItem('demo').innerText(), { timeout: 90_000 }).toContain('Demo data');
  const getActivityText = () => editor.getPane('Live Activity').innerText();
  await expect.poll(getActivityText, { timeout: 60_000 }).toContain('storm-cancellation.md');
  await editor.saveScreenshot('demo');
  expect(sandbox.findStoredFilesContaining('ferry-booking')).toEqual([]);
});

test("the demo's instruction file shows its verdicts beside the badges", async () => {
  await editor.runCommand('View: Show Explorer');
  await editor.explorer.getRow('CLAUDE.md').dblclick();
  await editor.runCommand('View: Move Editor into Group Above');
  await editor.explorer.expandDirectories('docs', 'docs/runbooks', 'docs/payments');
  await expect.poll(() => editor.explorer.getBadgeText('docs/payments/refunds.md')).toBe('█');
  await expect.poll(() => editor.listDirectiveMarks()).toContainEqual(expect.stringContaining('followed in'));
  await editor.saveScreenshot('demo-directives');
});
