import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const sandbox = new Sandbox();
const repositoryRoot = sandbox.createRepository({ 'docs/refunds.md': '# Refunds\n', 'docs/taxes.md': '# Taxes\n' });
const plainDirectory = sandbox.writeFiles('plain', { 'ideas.md': '# Ideas\n', 'plans.md': '# Plans\n' });
new TranscriptBuilder(sandbox, repositoryRoot).addPrompt('Refund it').addRead('docs/refunds.md');
new TranscriptBuilder(sandbox, plainDirectory)
  .addPrompt('Plan it')
  .addRead('ideas.md')
  .addRead('ideas.md')
  .addRead('ideas.md')
  .addRead('plans.md');

let editor: EditorDriver;
const expectBadge = (path: string) => expect.poll(() => editor.explorer.getBadgeText(path));
const expectStatusText = () => expect.poll(async () => (await editor.getStatusBarItem().innerText()).trim());

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, undefined);
});
afterAll(() => editor?.stop());

test('an empty window has no status bar item and no command that needs a project', async () => {
  await editor.runCommand('Dogear: Focus on Live Activity View');
  await expect.poll(() => editor.getPane('Live Activity').innerText()).toContain('Open a folder');
  await expect.poll(() => editor.listCommands('Dogear: ')).toContain('Dogear: Open Demo');
  expect(await editor.listCommands('Dogear: Add Timeline Note')).toEqual([]);
  expect(await editor.getStatusBarItem().count()).toBe(0);
  expect(await editor.getToastMessages()).toEqual([]);
});

test('shows badges in a directory that is not a repository', async () => {
  await editor.openWorkspace(plainDirectory);
  await expectBadge('ideas.md').toBe('▅');
  await expectStatusText().toBe('2 docs consulted');
});

test('shows badges in a subdirectory of a repository', async () => {
  await editor.openWorkspace(join(repositoryRoot, 'docs'));
  await expectBadge('refunds.md').toBe('▃');
  await expectBadge('taxes.md').toBe('○');
});

test('shows badges through a symlink to a repository', async () => {
  symlinkSync(repositoryRoot, join(sandbox.home, 'shortcut'));
  await editor.openWorkspace(join(sandbox.home, 'shortcut'));
  await editor.explorer.expandDirectories('docs');
  await expectBadge('docs/refunds.md').toBe('▃');
});

test('a worktree shares the events of its repository', async () => {
  sandbox.runGit(repositoryRoot, ['worktree', 'add', '-q', '../hotfix']);
  await editor.openWorkspace(join(repositoryRoot, '../hotfix'));
  await editor.explorer.expandDirectories('docs');
  await expectBadge('docs/refunds.md').toBe('▃');
});

test('in a multi-root workspace, a note prompts for its project and the status bar follows the active editor', async () => {
  await editor.openWorkspace([repositoryRoot, plainDirectory]);
  await editor.explorer.expandDirectories('shop', 'docs', 'plain');
  await expectBadge('docs/refunds.md').toBe('▃');
  await expectBadge('ideas.md').toBe('▅');
  await expectStatusText().toBe('1 doc consulted');

  await editor.runCommand('Dogear: Add Timeline Note');
  await editor.selectQuickPickItem('plain');
  await editor.page.getByText('Say what changed').waitFor();
  await editor.submitInput('For the plain folder');
  await expect
    .poll(() => readFileSync(join(plainDirectory, '.trigger-tree/history.jsonl'), 'utf8'))
    .toContain('For the plain');

  await editor.openFile('plans.md');
  await expectStatusText().toBe('2 docs consulted');
});

test("Memory for This File searches the clicked file's project, not the active editor's", async () => {
  sandbox.runCli(repositoryRoot, ['remember', 'Refunds are retried', '--file', 'docs/refunds.md']);
  await editor.explorer.getRow('docs/refunds.md').click({ button: 'right' });
  await editor.page.getByRole('menuitem', { name: 'Memory for This File' }).click({ delay: 300 });
  await editor.sidebar.getByText('Refunds are retried').first().waitFor();
});

test('Restricted Mode shows usage data, and offers no command that writes a note', async () => {
  await editor.stop();
  editor = await EditorDriver.start(sandbox, repositoryRoot, { restricted: true });
  await editor.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).waitFor();
  await editor.explorer.expandDirectories('docs');
  await expectBadge('docs/refunds.md').toBe('▃');
  await expectStatusText().toBe('1 doc consulted');
  expect(await editor.listCommands('Dogear: Toggle Explorer')).toEqual(['Dogear: Toggle Explorer Badges']);
  expect(await editor.listCommands('Dogear: Add Timeline Note')).toEqual([]);
});
