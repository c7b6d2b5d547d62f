import { expect, onTestFinished, test } from 'vitest';
import { writeHistory } from '../bench/workloads/history';
import { Sandbox } from '../support/sandbox';
import { EditorDriver } from './support/editor';

test('a long first import shows its progress and partial badges, and then the complete ones', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'read.md': '# Read\n', 'unread.md': '# Unread\n' });
  writeHistory(root, ['read.md'], { events: 1_500_000, seed: 1, end: Date.now() - 3_600_000 });
  const editor = await EditorDriver.start(sandbox, root);
  onTestFinished(() => editor.stop());
  const getTooltip = (path: string) => editor.explorer.getLabel(path).getAttribute('aria-label');

  await expect.poll(() => getTooltip('read.md'), { interval: 20 }).toMatch(/Heat[^]*Counts are partial/);
  expect(await getTooltip('unread.md')).not.toContain('Untouched');
  expect(await editor.getStatusBarItem().innerText()).toMatch(/Dogear \d+%/);
  await editor.saveScreenshot('first-import');

  await expect.poll(() => getTooltip('unread.md'), { timeout: 120_000 }).toContain('Untouched');
  await expect.poll(() => getTooltip('read.md')).not.toContain('partial');
  expect(await editor.getStatusBarItem().innerText()).toContain('consulted');
});
