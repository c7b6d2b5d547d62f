import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const DOC_NAMES = ['one.md', 'two.md', 'three.md', 'four.md'];

const sandbox = new Sandbox();
const root = sandbox.createRepository(Object.fromEntries(DOC_NAMES.map((name) => [`docs/${name}`, '# Doc\n'])));
const otherRoot = sandbox.writeFiles('plain', { 'ideas.md': '# Ideas\n' });
const sessions = [new TranscriptBuilder(sandbox, root), new TranscriptBuilder(sandbox, root)];
for (const [index, name] of DOC_NAMES.entries()) {
  sessions[index % 2]
    .setTime(Date.now() - 600_000 + index * 10_000)
    .addRecord({ type: 'user', gitBranch: index % 2 ? 'fix/login' : 'main', message: { role: 'user', content: name } })
    .addRead(`docs/${name}`);
}
new TranscriptBuilder(sandbox, otherRoot).addPrompt('Plan it').addRead('ideas.md');

let editor: EditorDriver;
const getViewText = async () =>
  (await editor.getPane('Live Activity').locator('.monaco-list-row').allTextContents()).join('\n');
const appendEdit = (sessionIndex: number) => sessions[sessionIndex].setTime(Date.now() - 2000).addEdit('app.ts');

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, [root, otherRoot]);
});
afterAll(() => editor?.stop());

test('Live Activity shows its content when first opened by its command, without a new log line', async () => {
  await editor.runCommand('Dogear: Focus on Live Activity View');
  await expect.poll(getViewText).toContain('4 reads · 2 sessions');
});

test('Live Activity and the status bar show each running session', async () => {
  await expect.poll(() => editor.getStatusBarItem().innerText()).toMatch(/2 docs consulted$/);
  appendEdit(1);
  appendEdit(0);
  await expect.poll(() => editor.getStatusBarItem().innerText()).toContain('4 docs consulted · 2 sessions');
  await expect.poll(getViewText).toContain('Claude Codemain · one.md, three.md');
  await expect.poll(getViewText).toContain('Claude Codefix/login · four.md, two.md');
  expect(await getViewText()).toContain('four.mdread by Claude Code');
  expect(await editor.getHoverText(editor.getStatusBarItem())).toMatch(
    /running session.*\s+docs\/one\.md\s+docs\/three\.md\s+.*running session.*\s+docs\/four\.md\s+docs\/two\.md/,
  );
  await editor.saveScreenshot('activity-sessions');
});

test('Previous Task and Next Task visit each task once while both sessions write', async () => {
  const stepToTask = async (command: string, taskIndex: number) => {
    appendEdit(taskIndex % 2);
    await editor.runCommand(command);
    await expect.poll(async () => (await getViewText()).match(/\w+\.md/g)).toEqual([DOC_NAMES[taskIndex]]);
  };
  for (const taskIndex of [3, 2, 1, 0]) await stepToTask('Dogear: Previous Task', taskIndex);
  for (const taskIndex of [1, 2, 3]) await stepToTask('Dogear: Next Task', taskIndex);
});

test('the project picker selects the project of Live Activity', async () => {
  await editor.runCommand('Dogear: Select Project for Live Activity');
  await editor.selectQuickPickItem(otherRoot);
  await expect.poll(getViewText).toContain('ideas.md');

  await editor.runCommand('Dogear: Select Project for Live Activity');
  await editor.selectQuickPickItem('Follow the active editor');
  await expect.poll(getViewText).toContain('4 reads · 2 sessions');
});
