import { appendFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

/** The number of docs. It exceeds the number of URIs that VS Code accepts in one file decoration change event. */
const DOC_COUNT = 300;
const ROW_HEIGHT_PX = 22;

const sandbox = new Sandbox();
const root = sandbox.createRepository(
  Object.fromEntries(Array.from({ length: DOC_COUNT }, (_, index) => [`page-${index}.md`, '# Page\n'])),
);
const crashTriggerDirectory = sandbox.writeFiles('crash-trigger', {});
let editor: EditorDriver;

const expectBadge = (path: string) => expect.poll(() => editor.explorer.getBadgeText(path));
const expectStatusText = () => expect.poll(async () => (await editor.getStatusBarItem().innerText()).trim());
const expectUntouchedCount = () =>
  expect.poll(() => editor.page.locator('.explorer-folders-view .monaco-icon-label[aria-label*=Untouched]').count());

/** Patches this editor's copy of the worker to crash when a file is created in `crashTriggerDirectory`. */
function injectWorkerCrash() {
  const extensionsDirectory = join(editor.profileDirectory, 'extensions');
  const extensionName = readdirSync(extensionsDirectory).find((name) => name.startsWith('dogear.'))!;
  const crashScript = `\nrequire('node:fs').watch(${JSON.stringify(crashTriggerDirectory)}, () => { throw new Error('Injected crash'); });`;
  appendFileSync(join(extensionsDirectory, extensionName, 'dist/worker.js'), crashScript);
}

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, undefined);
  injectWorkerCrash();
  // Load the workbench at a size that shows every row, so that no test depends on the timing of a resize.
  await editor.page.setViewportSize({ width: 1000, height: 900 + DOC_COUNT * ROW_HEIGHT_PX });
  await editor.openWorkspace(root);
  await editor.getStatusBarItem().getByText('0 docs consulted').waitFor();
});
afterAll(() => editor?.stop());

test('the first read updates the badge of every visible doc, beyond the limit of one change event', async () => {
  await editor.explorer.getLabel(`page-${DOC_COUNT - 1}.md`).waitFor();
  new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('page-0.md');
  await expectUntouchedCount().toBe(DOC_COUNT - 1);
});

test('logs an engine crash, restarts the engine, and resumes watching the logs', async () => {
  sandbox.writeFiles(crashTriggerDirectory, { trigger: '' });
  await editor.runCommand('Dogear: Show Log');
  await expect.poll(() => editor.page.locator('.panel .view-lines').innerText()).toMatch(/The\sengine\sstopped/);
  const session = new TranscriptBuilder(sandbox, root, Date.now() - 60_000).addPrompt('Again').addRead('page-1.md');
  await expectBadge('page-1.md').toBe('▃');
  session.addRead('page-2.md');
  await expectStatusText().toBe('2 docs consulted');
  expect(await editor.getToastMessages()).toEqual([]);
});

test('Forget This Project asks for confirmation, erases the events, and counts only later ones', async () => {
  await editor.runCommand('Dogear: Forget This Project…');
  await editor.clickButton('Cancel');
  expect(sandbox.runCliJson(root, ['status']).totals.reads).toBe(3);

  await editor.runCommand('Dogear: Forget This Project…');
  await editor.clickButton('Forget');
  await editor.page.getByText('Dogear forgot shop.').waitFor();
  await editor.clickButton('OK');
  await expectStatusText().toBe('0 docs consulted');
  await expectBadge('page-1.md').toBe('');
  expect(sandbox.runCliJson(root, ['status']).totals.reads).toBe(0);

  new TranscriptBuilder(sandbox, root, Date.now()).addPrompt('Afresh').addRead('page-3.md');
  await expectBadge('page-3.md').toBe('▃');
  await expectBadge('page-1.md').toBe('○');
});
