import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { formatObservationsFile, getObservationsPath, type ObservationFixture } from '../support/memory';
import { Sandbox } from '../support/sandbox';
import { EditorDriver } from './support/editor';

const UNTRUSTED_MARKUP =
  '<img src="https://example.invalid/x.png"> <script>document.title=1</script> [run](command:dogear.remember)';

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'src/cart.ts': 'invoices\n',
  'docs/cache.md': '# Cache\n\n## Eviction\nRedis evicts old carts.\n',
});
let editor: EditorDriver;

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
});
afterAll(() => editor?.stop());
afterEach(({ task }) => task.result?.state === 'fail' && editor.saveScreenshot('search-failure'));

const getView = () => editor.sidebar;
const getInput = () => getView().getByRole('combobox');
const pressKey = (key: string) => editor.page.keyboard.press(key);
const expectRows = (summaries: string[]) =>
  expect.poll(() => getView().locator('.row .summary').allInnerTexts()).toEqual(summaries);

test('lists the searched locations when there is no memory, and shows entries as soon as they are written', async () => {
  await editor.runCommand('Dogear: Search Memory');
  await getView().getByText('Where Dogear looked').click();
  await getView().getByText(join(sandbox.codexDirectory, 'memories')).waitFor();
  await editor.saveScreenshot('search-empty');
  sandbox.writeFiles('.', {
    [getObservationsPath('shop')]: formatObservationsFile('shop', [
      [
        '2026-05-02',
        'decision',
        'Keep sessions in Redis',
        'session.ts',
        '**Before:** In memory\n**After:** Redis, with a TTL of a day',
      ],
      ['2026-05-04', 'problem', 'Totals drift by a cent', 'cart.ts', '**Symptoms:** Invoices differ\n**Status:** Open'],
    ]),
    [getObservationsPath('blog')]: formatObservationsFile('blog', [
      [
        '2026-06-01',
        'bugfix',
        'Drafts <b>leaked</b>',
        '-',
        `**After:** Redis is flushed on publish\n${UNTRUSTED_MARKUP}`,
      ],
    ]),
  });
  await expectRows(['Drafts <b>leaked</b>', 'Totals drift by a cent', 'Keep sessions in Redis', 'Eviction']);
});

test('supports typing, navigating, expanding and opening at the line by keyboard', async () => {
  await editor.runCommand('Dogear: Search Memory');
  await expect
    .poll(() => getInput().evaluate((element) => document.hasFocus() && element === document.activeElement))
    .toBe(true);
  await editor.page.keyboard.type('what do we know about redi');
  await expectRows(['Keep sessions in Redis', 'Eviction', 'Drafts <b>leaked</b>']);
  expect(await getView().locator('.summary mark').allInnerTexts()).toEqual(['Redis']);
  await pressKey('ArrowDown');
  await pressKey('ArrowRight');
  await getView().getByText('with a TTL of a day').waitFor();
  await editor.saveScreenshot('search-results');
  await pressKey('Enter');
  await editor.page.locator('.tab.active', { hasText: 'shop.observations.md' }).waitFor();
  await editor.page.getByText('Ln 11, Col 1').waitFor();
});

test('preserves its state while hidden', async () => {
  await editor.runCommand('View: Show Explorer');
  await editor.runCommand('Dogear: Search Memory');
  await getView().getByText('with a TTL of a day').waitFor();
  expect(await getInput().inputValue()).toBe('what do we know about redi');
});

test('restores its state after the webview is reloaded', async () => {
  await getView()
    .locator('main')
    .evaluate((main) => main.replaceChildren());
  await editor.runCommand('Developer: Reload Webviews');
  await expect.poll(() => getView().locator('.details').allInnerTexts()).toEqual([expect.stringContaining('TTL')]);
});

test('the toggle buttons change the sort order and the scope', async () => {
  await getView().getByRole('button', { name: 'Newest first' }).click();
  await expectRows(['Drafts <b>leaked</b>', 'Keep sessions in Redis', 'Eviction']);
  await getView().getByRole('button', { name: 'This project' }).click();
  await expectRows(['Keep sessions in Redis', 'Eviction']);
  await getView().getByRole('button', { name: 'This project' }).click();
});

test('completes a filter value, and lists the allowed values for an invalid one', async () => {
  await getInput().fill('type:b');
  await expect.poll(() => getView().locator('[role=option] .label').allInnerTexts()).toEqual(['bugfix', 'problem']);
  await editor.saveScreenshot('search-completion');
  await pressKey('Enter');
  await expectRows(['Drafts <b>leaked</b>']);
  await getInput().fill('status:shut');
  await expect
    .poll(() => getView().getByRole('alert').allInnerTexts())
    .toEqual([expect.stringContaining('open, resolved')]);
});

test('displays HTML, a command link and a remote image literally', async () => {
  await getInput().fill('drafts');
  await expectRows(['Drafts <b>leaked</b>']);
  await getView().locator('.twistie').click();
  await expect.poll(() => getView().locator('.details').innerText()).toContain(UNTRUSTED_MARKUP);
  expect(await getView().locator('main :is(img, script, a)').count()).toBe(0);
});

test('commands search for a file, a selection and open problems', async () => {
  await editor.openFile('src/cart.ts');
  await editor.runCommand('Dogear: Search Memory for Selection');
  await expect.poll(() => getInput().inputValue()).toBe('invoices');
  await editor.runCommand('Dogear: Memory for This File');
  await expect.poll(() => getInput().inputValue()).toBe('project:shop file:src/cart.ts ');
  await expectRows(['Totals drift by a cent']);
  await editor.runCommand('Dogear: Open Problems');
  await expect.poll(() => getInput().inputValue()).toBe('type:problem status:open ');
});

test('records a problem, and resolves another from its row', async () => {
  await editor.runCommand('Dogear: Remember…');
  await editor.selectQuickPickItem('problem');
  for (const [prompt, text] of [
    ['Sum it up', 'Refunds time out'],
    ['symptoms', 'After 30 s'],
    ['Which files', 'refund.ts'],
  ]) {
    await editor.page.locator('.quick-input-message', { hasText: prompt }).waitFor();
    await editor.submitInput(text);
  }
  await expectRows(['Refunds time out', 'Totals drift by a cent']);
  await getView().locator('.twistie').last().click();
  await editor.setTheme('light');
  await editor.saveScreenshot('search-light');
  await getView().getByRole('button', { name: 'Mark resolved' }).click();
  await editor.submitInput('integer cents');
  await expectRows(['Refunds time out']);
  expect(readFileSync(join(sandbox.home, getObservationsPath('shop')), 'utf8')).toContain('| [R] Totals drift');
});

test("collapses a project's many matches so that the next project is visible", async () => {
  const createObservation = (summary: string): ObservationFixture => ['2026-07-01', 'discovery', summary];
  const summaries = Array.from({ length: 8 }, (_, index) => `Kafka ${index}`);
  sandbox.writeFiles('.', {
    [getObservationsPath('mail')]: formatObservationsFile('mail', summaries.map(createObservation)),
    [getObservationsPath('wiki')]: formatObservationsFile('wiki', [
      createObservation('Kafka is too much for a small site'),
    ]),
  });
  await getView().getByRole('button', { name: 'Newest first', pressed: true }).click();
  await getInput().fill('kafka');
  await expect.poll(() => getView().locator('.row').count()).toBe(6);
  await editor.saveScreenshot('search-folded');
  await getInput().focus();
  for (let rowIndex = 0; rowIndex < 6; rowIndex++) await pressKey('ArrowDown');
  await pressKey('Enter');
  await expect.poll(() => getView().locator('.row').count()).toBe(9);
});
