import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { DEFAULT_FILE_DATE, Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

/** With the two `app` repositories, these fill the number that is loaded at startup. */
const FILLER_COUNT = 8;

const sandbox = new Sandbox();
const homeRoot = sandbox.createRepository({ 'garden.md': '# Garden\n' }, 'code/home/app');
const workRoot = sandbox.createRepository(
  { 'docs/orders.md': '# Orders\n', 'web/page.md': '# Page\n' },
  'code/work/app',
);
for (let index = 0; index < FILLER_COUNT; index++) sandbox.createRepository({}, `code/archive/old-${index}`);
sandbox.createRepository({ 'CLAUDE.md': '# Wiki\n' }, 'code/wiki');
const homeSession = new TranscriptBuilder(sandbox, homeRoot)
  .addPrompt('Plant')
  .addRead('garden.md')
  .addRead('garden.md');
utimesSync(homeSession.file, DEFAULT_FILE_DATE, DEFAULT_FILE_DATE);
const workSession = new TranscriptBuilder(sandbox, workRoot).addPrompt('Order').addRead('docs/orders.md');

let editor: EditorDriver;
const expectBadge = (path: string) => expect.poll(() => editor.explorer.getBadgeText(path));
const expectStatusText = () => expect.poll(async () => (await editor.getStatusBarItem().innerText()).trim());
const getDialogText = () => editor.page.locator('.monaco-dialog-box').innerText();

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, join(sandbox.home, 'code'));
});
afterAll(() => editor?.stop());

test('a directory of repositories shows the badges of each, and the usage of the latest', async () => {
  await editor.explorer.expandDirectories('home', 'home/app', 'work', 'work/app', 'work/app/docs');
  await expectBadge('home/app/garden.md').toBe('▅');
  await expectBadge('work/app/docs/orders.md').toBe('▃');
  await expectBadge('work/app').toBe('▃');
  await expectStatusText().toBe('1 doc consulted');
  expect(await editor.getHoverText(editor.getStatusBarItem())).toContain('Project: app (work)');
  await editor.saveScreenshot('repositories');
});

test('a repository beyond the preloaded ones is loaded when it is expanded', async () => {
  await editor.explorer.expandDirectories('wiki');
  await expectBadge('wiki/CLAUDE.md').toBe('↧');
});

test('a repository that is created later gets badges', async () => {
  const root = sandbox.createRepository({ 'posts.md': '# Posts\n' }, 'code/blog');
  new TranscriptBuilder(sandbox, root).addPrompt('Post').addRead('posts.md');
  sandbox.writeFiles(root, { 'drafts.md': '# Drafts\n' });
  await editor.explorer.expandDirectories('blog');
  await expectBadge('blog/posts.md').toBe('▃');
});

test('two projects with one name are distinguished in the pickers, the Forget dialog and Insights', async () => {
  await editor.openWorkspace([workRoot, homeRoot]);
  await editor.runCommand('Dogear: Select Project for Live Activity');
  await editor.selectQuickPickItem('app (home)');
  await expect.poll(() => editor.getPane('Live Activity').textContent()).toMatch(/app \(home\).*garden\.md/);

  await editor.runCommand('Dogear: Forget This Project…');
  await editor.selectQuickPickItem('app (work)');
  expect(await getDialogText()).toContain('holds about app (work)?');
  expect(await getDialogText()).toContain(workRoot);
  await editor.saveScreenshot('forget-namesake');
  await editor.clickButton('Cancel');

  await editor.runCommand('Dogear: Show Insights');
  await editor.selectQuickPickItem('app (home)');
  await expect.poll(() => editor.panel.locator('h1').innerText()).toBe('app (home)');
  expect(await editor.page.locator('.tab.active').innerText()).toContain('Insights: app (home)');
});

test('with a subdirectory open, the read of a new doc outside it is counted', async () => {
  await editor.openWorkspace(join(workRoot, 'web'));
  workSession.addRead('web/page.md');
  await expectStatusText().toBe('2 docs consulted');
  sandbox.writeFiles(workRoot, { 'docs/refunds.md': '# Refunds\n' });
  workSession.addRead('docs/refunds.md');
  await expectStatusText().toBe('3 docs consulted');
});

test('a doc that is renamed in the editor retains its counts, although git does not know it', async () => {
  sandbox.writeFiles(workRoot, { 'web/draft.md': '# Draft\n' });
  workSession.addRead('web/draft.md').addRead('web/draft.md').addRead('web/draft.md');
  await expectBadge('draft.md').toBe('▅');
  await editor.explorer.getRow('draft.md').click();
  await editor.page.locator('.tab.active', { hasText: 'draft.md' }).waitFor();
  await editor.page.keyboard.press('F2');
  const nameInput = editor.page.locator('.explorer-folders-view input');
  await nameInput.fill('final.md');
  await nameInput.press('Enter');
  await expect.poll(() => editor.explorer.getTooltip('final.md')).toContain('3 reads in all');
  const { docs } = sandbox.runCliJson(workRoot, ['status']);
  expect(docs).toContainEqual(expect.objectContaining({ path: 'web/final.md', reads: 3 }));
});

test('a setting without effect is reported in the status bar tooltip and in Insights', async () => {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{ "exclued": [] }' });
  await editor.getStatusBarItem().click();
  await expect.poll(() => editor.panel.locator('p.warning').innerText()).toContain('"exclued" is not a setting');
  expect(await editor.getHoverText(editor.getStatusBarItem())).toContain('"exclued" is not a setting');
  await editor.saveScreenshot('settings-warning');
});

test('a settings file that does not parse is reported in the status bar and in Insights', async () => {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{ "exclude": ' });
  await editor.getStatusBarItem().locator('.codicon-warning').waitFor();
  await expect.poll(() => editor.panel.getByRole('alert').innerText()).toContain('settings.json is not valid JSON');
});

test('Live Activity shows an exclusion without a warning, and a click reverses it', async () => {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [workRoot] }) });
  await editor.runCommand('Dogear: Focus on Live Activity View');
  const pane = editor.getPane('Live Activity');
  await pane.getByText('You excluded app').click();
  expect(await pane.locator('.codicon-warning').count()).toBe(0);
  await editor.selectQuickPickItem(workRoot);
  await expect.poll(() => pane.innerText()).toContain('orders.md');
});
