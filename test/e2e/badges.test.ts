import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DAY_MS } from '../../src/core/util/time';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const PATH_WITH_MARKUP = 'docs/<b>bold<b> [x](y) &lt;.md';
const DOC_NAMES = ['blazing', 'hot', 'warm', 'mild', 'cold', 'mentioned', 'untouched', 'unread'];

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'CLAUDE.md': '# Shop\n',
  'src/cart.ts': '',
  [PATH_WITH_MARKUP]: '# Markup\n',
  ...Object.fromEntries(DOC_NAMES.map((name) => [`docs/${name}.md`, `# ${name}\n`])),
});
let editor: EditorDriver;
let session: TranscriptBuilder;

const expectBadge = (path: string) => expect.poll(() => editor.explorer.getBadgeText(path));
const expectStatusText = () => expect.poll(async () => (await editor.getStatusBarItem().innerText()).trim());

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
  await editor.explorer.expandDirectories('docs');
});
afterAll(() => editor?.stop());

test('marks no doc as cold without sessions, and lists the log directories in the status bar tooltip', async () => {
  await expectStatusText().toBe('0 docs consulted');
  await expectBadge('CLAUDE.md').toBe('↧');
  expect(await editor.explorer.getBadgeText('docs/untouched.md')).toBe('');
  const tooltip = await editor.getHoverText(editor.getStatusBarItem());
  expect(tooltip).toContain(`Claude Code in ${join(sandbox.claudeDirectory, 'projects')}`);
  expect(tooltip).toContain(`Codex in ${join(sandbox.codexDirectory, 'sessions')}`);
});

test('shows badges for logs in a directory that is created after startup', async () => {
  new TranscriptBuilder(sandbox, root, Date.now() - 60 * DAY_MS).addPrompt('Long ago').addRead('docs/cold.md');
  const earlierSession = new TranscriptBuilder(sandbox, root, Date.now() - 3_600_000).addPrompt(
    'See @docs/mentioned.md',
  );
  earlierSession.addRecord({
    type: 'attachment',
    attachment: { type: 'file', filename: join(root, 'docs/mentioned.md') },
  });
  for (const [name, readCount] of Object.entries({ blazing: 12, hot: 6, warm: 3, mild: 1 })) {
    for (let readIndex = 0; readIndex < readCount; readIndex++) earlierSession.addRead(`docs/${name}.md`);
  }

  await expect
    .poll(() => Promise.all(DOC_NAMES.map((name) => editor.explorer.getBadgeText(`docs/${name}.md`))))
    .toEqual(['█', '▆', '▅', '▃', 'zz', '@', '○', '○']);
  await expectBadge('docs').toBe('█');
  expect(await editor.explorer.getBadgeText('src')).toBe('');
  expect(await editor.explorer.getTooltip('docs/warm.md')).toMatch(
    /^Heat 3\.0, 3 reads in all\n3 in 7 days, 3 in 30, 3 in 90\nLast read .+ by Claude Code\nAbout 3 tokens read\n2 reads of text that the agent already had$/,
  );
  expect(await editor.explorer.getTooltip('docs')).toMatch(/^9 docs, 3 untouched\nHeat 22\.2, 23 reads in all/);
  await expectStatusText().toBe('4 docs consulted');
});

test('updates the badge and the status bar count when a read is appended', async () => {
  session = new TranscriptBuilder(sandbox, root).addPrompt('Now').addRead('docs/hot.md');
  await expectStatusText().toBe('1 doc consulted');
  session.addRead('docs/unread.md');
  await expectBadge('docs/unread.md').toBe('▃');
  await expectStatusText().toBe('2 docs consulted');
});

test('lists the docs in the status bar tooltip as escaped links that open them', async () => {
  session.addRead(PATH_WITH_MARKUP);
  await expectStatusText().toBe('3 docs consulted');
  expect(await editor.getHoverText(editor.getStatusBarItem())).toContain(
    `${PATH_WITH_MARKUP}\ndocs/hot.md\ndocs/unread.md`,
  );
  expect(await editor.getHoverText(editor.getStatusBarItem())).toMatch(/latest session \(Claude Code, \d{4}-/);
  await editor.saveScreenshot('status-tooltip');
  await editor.page.locator('.monaco-hover a', { hasText: 'docs/hot.md' }).click();
  await expect.poll(() => editor.page.locator('.tab.active').innerText()).toContain('hot.md');
});

test('shows the same badges in the light, high-contrast and dark themes', async () => {
  for (const theme of ['light', 'high-contrast', 'dark'] as const) {
    await editor.setTheme(theme);
    await expectBadge('docs/blazing.md').toBe('█');
    expect(await editor.getHoverText(editor.explorer.getLabel('docs/cold.md'))).toContain('Cold: not read lately');
    await editor.saveScreenshot(`badges-${theme}`);
  }
});

test('a command toggles the badges', async () => {
  await editor.runCommand('Dogear: Toggle Explorer Badges');
  await expectBadge('docs/hot.md').toBe('');
  await editor.runCommand('Dogear: Toggle Explorer Badges');
  await expectBadge('docs/hot.md').toBe('▆');
});

test('writes a timeline note to a file that git ignores', async () => {
  expect(sandbox.runGit(root, ['status', '--porcelain', '--ignored'])).toBe('');
  await editor.runCommand('Dogear: Add Timeline Note');
  await editor.submitInput('Sharpened the router');
  await expect.poll(() => readFileSync(join(root, '.trigger-tree/history.jsonl'), 'utf8')).toContain('Sharpened');
  expect(sandbox.runGit(root, ['status', '--porcelain'])).toBe('');
});

test('shows a badge for a new doc', async () => {
  sandbox.writeFiles(root, { 'docs/new.md': '# New\n' });
  await expect.poll(() => editor.explorer.getTooltip('docs/new.md')).toContain('Untouched: no agent has read it');
});

test('opens the insights when the status bar item is clicked', async () => {
  await editor.getStatusBarItem().click();
  await expect.poll(() => editor.page.locator('.tab.active').innerText()).toContain('Insights');
});

test('reports invalid settings in the status bar, without a notification, until they are fixed', async () => {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{ "exclude": ' });
  await expectStatusText().toBe('Dogear');
  expect(await editor.getHoverText(editor.getStatusBarItem())).toContain('settings.json is not valid JSON');
  expect(await editor.getToastMessages()).toEqual([]);

  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{}' });
  await expectStatusText().toBe('3 docs consulted');
});

test("shows a doc's badge under a symlinked directory", async () => {
  symlinkSync('docs', join(root, 'manual'));
  await editor.explorer.expandDirectories('manual');
  await expectBadge('manual/blazing.md').toBe('█');
});
