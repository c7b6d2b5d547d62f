import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { formatObservationsFile, getObservationsPath, type ObservationFixture } from '../support/memory';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { EditorDriver } from './support/editor';

const sandbox = new Sandbox();
sandbox.env.TZ = 'America/Los_Angeles';
const root = sandbox.createRepository(
  {
    'AGENTS.md': '# Shop\n',
    'src/cart.ts': 'total\n',
    'packages/web/page.ts': '',
    'docs/cache.md': `# Cache\n\n## Eviction\n${'Entries have a size.\n'.repeat(60)}A **stampede** follows a flush.\n`,
  },
  'work/shop',
);
const namesakeRoot = sandbox.createRepository({ 'src/cart.ts': '' }, 'play/shop');
const worktree = join(sandbox.home, 'feature');
let editor: EditorDriver;

const writeObservations = (project: string, observations: ObservationFixture[]) =>
  sandbox.writeFiles('.', { [getObservationsPath(project)]: formatObservationsFile(project, observations) });
const readHomeFile = (path: string) => readFileSync(join(sandbox.home, path), 'utf8');

beforeAll(async () => {
  sandbox.runGit(root, ['worktree', 'add', '-q', worktree]);
  sandbox.writeFiles(sandbox.claudeDirectory, {
    'memory/memory-config.json': JSON.stringify({ projects: { web: { path: join(root, 'packages/web') } } }),
  });
  sandbox.runCli(root, ['remember', 'Cart totals are cents', '--file', 'src/cart.ts', '--file', 'src/tax.ts']);
  sandbox.runCli(namesakeRoot, ['remember', 'Cart has one toy', '--file', 'src/cart.ts']);
  editor = await EditorDriver.start(sandbox, worktree);
});
afterAll(() => editor?.stop());
afterEach(({ task }) => task.result?.state === 'fail' && editor.saveScreenshot(`search-view-failure-${task.id}`));

const getView = () => editor.sidebar;
const getTexts = (selector: string) => getView().locator(selector).allInnerTexts();
const expectRows = (summaries: string[]) => expect.poll(() => getTexts('.row .summary')).toEqual(summaries);
const searchFor = (query: string) => getView().getByRole('combobox').fill(query);
const clickChip = (name: string) => getView().getByRole('button', { name }).click();
const expectToast = (text: string) =>
  expect.poll(() => editor.getToastMessages()).toContainEqual(expect.stringContaining(text));
const waitForInputMessage = (text: string) => editor.page.locator('.quick-input-message', { hasText: text }).waitFor();
const getInputValue = () => editor.page.locator('.quick-input-box input').inputValue();

async function answerPrompts(...answers: [prompt: string, text: string][]) {
  for (const [prompt, text] of answers) {
    await waitForInputMessage(prompt);
    await editor.submitInput(text);
  }
}

test("Memory for This File in a worktree lists its project's entries, and marks a file that is gone", async () => {
  await editor.openFile('src/cart.ts');
  await editor.runCommand('Dogear: Memory for This File');
  await expectRows(['Cart totals are cents']);
  expect(await getTexts('h2 .label')).toEqual(['shop (work)']);
  expect(await getTexts('.missing-files')).toEqual(['Gone from the project: src/tax.ts']);
});

test('namesakes have distinct labels, and This project does not deny that the other has memory', async () => {
  await searchFor('cart ');
  await expect.poll(() => getTexts('h2 .label')).toEqual(['shop (work)', 'shop (play)']);
  await editor.saveScreenshot('search-namesakes');
  await clickChip('This project');
  await expectRows(['Cart totals are cents']);
  await searchFor('toy ');
  await getView().getByRole('button', { name: 'Search all projects' }).click();
  await expectRows(['Cart has one toy']);
  expect(await getTexts('h2 .label')).toEqual(['shop (play)']);
});

test('Show more appends rows, and leaves the visible ones as they are', async () => {
  const createObservations = (count: number, summary: string) =>
    Array.from({ length: count }, (_, index): ObservationFixture => ['2026-07-01', 'discovery', `${summary} ${index}`]);
  writeObservations('mail', createObservations(22, 'Kafka broker'));
  writeObservations('wiki', createObservations(25, 'Kafka page'));
  await searchFor('kafka broker ');
  await expect.poll(() => getTexts('.status')).toEqual(['47 results in 2 projects']);
  for (const rowCount of [40, 47]) {
    const visibleRows = await getTexts('.row .summary');
    await getView().getByRole('button', { name: 'Show more' }).click();
    await expect.poll(() => getView().locator('.row').count()).toBe(rowCount);
    expect((await getTexts('.row .summary')).slice(0, visibleRows.length)).toEqual(visibleRows);
  }
  expect(await getTexts('h2 .label')).toEqual(['mail', 'wiki']);
});

test('Newest first orders the rows by date across projects', async () => {
  writeObservations('mail', [
    ['2026-01-01', 'discovery', 'Queue of January'],
    ['2026-03-01', 'discovery', 'Queue of March'],
  ]);
  writeObservations('wiki', [['2026-02-01', 'discovery', 'Queue of February']]);
  await searchFor('queue ');
  await clickChip('Newest first');
  await expectRows(['Queue of March', 'Queue of February', 'Queue of January']);
  expect((await getTexts('.metadata')).map((text) => text.split(' · ')[0])).toEqual(['mail', 'wiki', 'mail']);
  await editor.saveScreenshot('search-newest-first');
  await clickChip('Newest first');
});

test('a hit opens at the matching line, or at its heading if that matches', async () => {
  for (const [query, line] of [
    ['stampede ', 64],
    ['eviction ', 3],
  ] as const) {
    await searchFor(query);
    await getView().getByRole('combobox').press('Enter');
    await editor.page.getByText(`Ln ${line}, Col 1`).waitFor();
  }
});

test("offers conversations without a terminal command, and dates them by the user's calendar", async () => {
  new TranscriptBuilder(sandbox, root, Date.UTC(2026, 2, 2, 3)).addPrompt('Look at this:\nthe sockets leak');
  await searchFor('source:conversations sockets ');
  await expect.poll(() => getTexts('.result-list')).toEqual([expect.stringContaining('Nothing found')]);
  expect(await getTexts('.result-list')).toEqual([expect.not.stringContaining('dogear conversations')]);
  await editor.saveScreenshot('search-conversations-off');
  await clickChip('Keep and Search Conversations');
  await expect.poll(() => getTexts('.metadata')).toEqual(['conversation · 2026-03-01']);
  await getView().locator('.row .text').dblclick();
  await editor.page.getByText('Ln 7, Col 1').waitFor();
  await editor.page.locator('.view-line', { hasText: /2026-03-01\s19:00\sUTC-08:00/ }).waitFor();
});

test("Mark Problem Resolved lists and resolves a dossier's open problem", async () => {
  sandbox.writeFiles(sandbox.claudeDirectory, { 'memory/projects/wiki.md': '## Unresolved Problems\n- Login loops\n' });
  await editor.runCommand('Dogear: Mark Problem Resolved…');
  await editor.selectQuickPickItem('Login loops');
  await answerPrompts(['How was it resolved', 'new cookie']);
  await expectToast('Resolved a problem of wiki');
  expect(readHomeFile('.claude/memory/projects/wiki.md')).toMatch(/- \[R\] Login loops\n {2}- Resolved: .* new cookie/);
});

test('Remember rejects a long summary in its input box, and points to an identical entry', async () => {
  const previousText = readHomeFile(getObservationsPath('shop'));
  await editor.runCommand('Dogear: Remember…');
  await editor.page.locator('.quick-input-title', { hasText: 'Remember in shop (work)' }).waitFor();
  await editor.selectQuickPickItem('discovery');
  await answerPrompts(['Sum it up', 'x'.repeat(501)]);
  await waitForInputMessage('The summary has 501 characters');
  expect(await getInputValue()).toHaveLength(501);
  await editor.saveScreenshot('remember-validation');
  await editor.submitInput('Cart totals are cents');
  await answerPrompts(['Any details', ''], ['Which files', 'src/cart.ts']);
  await expectToast('Already remembered as shop (work) #1');
  expect(readHomeFile(getObservationsPath('shop'))).toBe(previousText);
});

test('a scan offers the line that tells agents about the recall index', async () => {
  await editor.runCommand('Notifications: Clear All Notifications');
  await editor.runCommand('Dogear: Scan Docs for Triggers');
  await expectToast('search for its keyword');
  await editor.saveScreenshot('recall-instruction');
  await editor.clickButton('Add the Line…');
  await editor.closeEditPreview('Apply');
  await expect.poll(() => readHomeFile('feature/AGENTS.md')).toMatch(/^# Shop\n\nTo find .*recall-index\.json`\.\n$/);
});

test("Remember in a monorepo's package writes to the CLI's file, and retains the text if that fails", async () => {
  const packageDirectory = join(root, 'packages/web');
  sandbox.writeFiles('.', { [getObservationsPath('web')]: '# Web\0\n' });
  await editor.openWorkspace(packageDirectory);
  await editor.runCommand('Dogear: Remember…');
  await editor.selectQuickPickItem('decision');
  await answerPrompts(['Sum it up', 'Render on the server'], ['Why', 'Crawlers'], ['Which files', '']);
  await expectToast('Cannot edit');

  rmSync(join(sandbox.home, getObservationsPath('web')));
  await editor.clickButton('Try Again');
  for (const prompt of ['Sum it up', 'Why', 'Which files']) {
    await waitForInputMessage(prompt);
    await editor.page.keyboard.press('Enter');
  }
  await expectToast('Remembered as web #1');
  expect(readHomeFile(getObservationsPath('web'))).toMatch(/Render on the server[^]*Crawlers/);
  expect(sandbox.runCliJson(packageDirectory, ['remember', 'Hydrate late'])).toMatchObject({
    project: 'web',
    number: 2,
  });
});
