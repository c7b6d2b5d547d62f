import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { getAutoMemoryDirectory } from '../support/memory';
import { RolloutBuilder } from '../support/rollout-builder';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { TriggerTreeHistoryBuilder } from '../support/trigger-tree-history';
import { EditorDriver } from './support/editor';

const DAY_MS = 86_400_000;
const MARKUP = '<img src=x onerror=alert(1)>';
const PATH_WITH_MARKUP = `docs/${MARKUP}/<b>bold.md`;

const sandbox = new Sandbox();
const root = sandbox.createRepository({
  'CLAUDE.md': 'Start at [the index](docs/README.md).\n\n- Never run `yarn`.\n- Always write clear names.\n',
  'docs/README.md': '# Docs\n\n- [Orders](orders.md)\n- [Refunds](refunds.md)\n- [Tax](tax.md)\n',
  'docs/orders.md': '# Orders\n',
  'docs/refunds.md': '# Refunds\n',
  'docs/tax.md': '# Tax\n',
  'docs/orphan.md': '# Orphan\n',
  [PATH_WITH_MARKUP]: '# Marked\n',
});
const history = new TriggerTreeHistoryBuilder(0);
for (const daysAgo of [9, 6, 3]) {
  history
    .setSession(`${daysAgo} days ago`)
    .setTime(Date.now() - daysAgo * DAY_MS)
    .addSearch(`docs/${MARKUP}`);
  for (let task = 0; task < 6; task++) history.addTask('docs/orders.md', PATH_WITH_MARKUP);
}
sandbox.writeFiles(
  root,
  history.addRead('docs/refunds.md').addEvent({ t: 'note', text: MARKUP }).addEvent({ t: 'skill', skill: MARKUP })
    .files,
);
new RolloutBuilder(sandbox, root, Date.now() - DAY_MS).addPrompt('Build').addShellCall('yarn install', '');
sandbox.writeFiles(getAutoMemoryDirectory(sandbox, root), { 'MEMORY.md': '- Money is cents\n' });

let editor: EditorDriver;
const getSection = (name: string) => editor.panel.getByRole('region', { name, exact: true });
const selectTab = (name: string) => editor.panel.getByRole('tab', { name }).click();
const getListedDocNames = () => getSection('Docs').locator('tbody .path-name').allInnerTexts();
const getFocusedLabel = () => editor.panel.locator(':focus').getAttribute('aria-label');

beforeAll(async () => {
  editor = await EditorDriver.start(sandbox, root);
  await editor.getStatusBarItem().click();
  await getSection('Health').waitFor();
});
afterAll(() => editor?.stop());

test('shows the health score, fixes, directives and hottest docs in the initial viewport', async () => {
  expect(await getSection('Health').innerText()).toMatch(/Health \d+ of 100[^]*37 reads/);
  expect(await getSection('What to fix').innerText()).toContain('orphan.md');
  expect(await getSection('Hottest docs').innerText()).toMatch(/orders\.md\s+18 reads/);
  expect(await getSection('Directives').innerText()).toMatch(
    /Do not run yarn[^]*CLAUDE\.md:3[^]*Codex\s+0 of 1[^]*could not be checked/,
  );
  const isBelowViewport = await getSection('Hottest docs')
    .locator('li')
    .first()
    .evaluate((row) => row.getBoundingClientRect().bottom > innerHeight);
  expect(isBelowViewport).toBe(false);
});

test('restricts the usage to the selected client', async () => {
  const clientPicker = editor.panel.getByRole('combobox', { name: 'Client' });
  await clientPicker.selectOption({ label: 'Codex' });
  await expect.poll(() => getSection('Health').innerText()).toMatch(/\b0 reads[^]*1 session/);
  await clientPicker.selectOption({ label: 'All clients' });
  await expect.poll(() => getSection('Health').innerText()).toContain('37 reads');
  await selectTab('Clients');
  expect(await getSection('Clients').innerText()).toMatch(/Claude Code\s+3\s+37[^]*Codex\s+1\s+0/);
});

test('labels a user-level file by its name, with its path in the tooltip', async () => {
  await selectTab('Cost');
  const memoryFileLabel = getSection('Launch context').getByTitle(
    join(getAutoMemoryDirectory(sandbox, root), 'MEMORY.md'),
  );
  expect(await memoryFileLabel.innerText()).toBe('MEMORY.md');
});

test('displays HTML in the name of a doc, directory, skill or note literally', async () => {
  await selectTab('Trend');
  expect(await getSection('Notes').innerText()).toContain(MARKUP);
  expect(await getSection('Notes').innerText()).toContain('Too early to tell');
  await selectTab('Patterns');
  for (const name of ['Where agents hunt', 'Skills']) expect(await getSection(name).innerText()).toContain(MARKUP);
  await selectTab('Docs');
  expect(await getSection('Docs').innerText()).toContain(MARKUP);
  expect(await getSection('Heat map').locator('.tile.doc', { hasText: '<b>bold' }).getAttribute('title')).toContain(
    PATH_WITH_MARKUP,
  );
  expect(await editor.panel.locator('main :is(img, b)').count()).toBe(0);
});

test('sorts and filters the table, and lists review candidates in a separate tab', async () => {
  const docs = getSection('Docs');
  expect(await docs.locator('.scroll-container').evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
  await docs.getByRole('button', { name: 'More columns' }).click();
  await docs.getByRole('button', { name: 'Subagents' }).waitFor();
  await docs.getByRole('button', { name: 'Last read' }).click();
  await expect.poll(async () => (await getListedDocNames())[0]).toBe('refunds.md');
  await docs.getByRole('searchbox').fill('DOCS or');
  await expect.poll(getListedDocNames).toEqual(['<b>bold.md', 'orders.md', 'orphan.md']);
  await docs.getByRole('searchbox').fill('');
  await docs.getByRole('button', { name: /^To review/ }).click();
  await expect.poll(getListedDocNames).toEqual(['README.md', 'orphan.md', 'tax.md']);
  await docs.getByRole('button', { name: /^All/ }).click();
});

test('reorders rows after a live read, preserving the scroll position and focus', async () => {
  const getViewportOffset = () => getSection('Docs').evaluate((docs) => docs.getBoundingClientRect().top);
  await getSection('Docs').getByRole('button', { name: 'Last read' }).click();
  await getSection('Docs').getByRole('button', { name: 'docs/tax.md' }).focus();
  await getSection('Docs').evaluate((docs) => docs.scrollIntoView());
  const initialOffset = await getViewportOffset();
  const session = new TranscriptBuilder(sandbox, root)
    .addPrompt('Work out the tax')
    .addBashCall('cat docs/tax.md', '# Tax\n');
  await expect.poll(async () => (await getListedDocNames())[0]).toBe('tax.md');
  expect(await getFocusedLabel()).toBe('docs/tax.md');
  expect(await getViewportOffset()).toBeCloseTo(initialOffset, -1);

  // A hidden panel is refreshed when it becomes visible again.
  await editor.page.keyboard.press('Enter');
  await editor.page.locator('.tab.active', { hasText: 'tax.md' }).waitFor();
  session.addRead('docs/orders.md');
  await expect.poll(() => editor.getStatusBarItem().innerText()).toContain('2 docs');
  await editor.runCommand('Dogear: Show Insights');
  await expect.poll(async () => (await getListedDocNames())[0]).toBe('orders.md');
});

test('supports entering and leaving a heat map directory, and opening a doc, by keyboard', async () => {
  const { keyboard } = editor.page;
  await getSection('Heat map').locator('[tabindex="0"]').focus();
  expect(await getFocusedLabel()).toMatch(/^docs\/: 6 docs/);
  await keyboard.press('Enter');
  await expect.poll(getFocusedLabel).toMatch(/^docs\/orders\.md: 19 reads/);
  await keyboard.press('Backspace');
  await expect.poll(getFocusedLabel).toMatch(/^docs\/: /);
  await keyboard.press('ArrowDown');
  await expect.poll(getFocusedLabel).toMatch(/^docs\/orders\.md/);
  await keyboard.press('ArrowUp');
  await expect.poll(getFocusedLabel).toMatch(/^docs\/: /);
  await getSection('Heat map')
    .getByRole('button', { name: /^CLAUDE\.md/ })
    .focus();
  await keyboard.press('Enter');
  await editor.page.locator('.tab.active', { hasText: 'CLAUDE.md' }).waitFor();
  await editor.runCommand('Dogear: Show Insights');
});

test('Dismiss hides a finding until it is restored, and moves the focus to the next one', async () => {
  await selectTab('Overview');
  const expectFixesText = () => expect.poll(() => getSection('What to fix').innerText());
  const suggestion = getSection('What to fix').getByRole('listitem').filter({ hasText: 'orphan.md' }).first();
  await suggestion.getByRole('button', { name: 'Dismiss' }).click();
  await expectFixesText().not.toContain('orphan.md');
  expect(await getSection('What to fix').locator(':focus').allInnerTexts()).toEqual(['Dismiss']);
  await editor.runCommand('Dogear: Restore Dismissed Findings');
  await expectFixesText().toContain('orphan.md');
});

test('Add note adds a note to the timeline', async () => {
  await selectTab('Trend');
  await getSection('Notes').getByRole('button', { name: 'Add note' }).click();
  await editor.submitInput('Shortened the index');
  await expect.poll(() => getSection('Notes').innerText()).toContain('Shortened the index');
});

test('Edit rejects a text over the limit without discarding it, and Remove asks first', async () => {
  const getNoteButton = (text: string, name: string) =>
    getSection('Notes').getByRole('listitem').filter({ hasText: text }).getByRole('button', { name });
  const input = editor.page.locator('.quick-input-box input');
  await getNoteButton('Shortened the index', 'Edit').click();
  await expect.poll(() => input.inputValue()).toBe('Shortened the index');
  await editor.submitInput('x'.repeat(301));
  await editor.page.locator('.quick-input-message', { hasText: '301 characters; the maximum is 300' }).waitFor();
  expect(await input.inputValue()).toHaveLength(301);
  await editor.submitInput('Sorted the index');
  await getNoteButton('Sorted the index', 'Remove').waitFor();
  await expect.poll(() => getSection('Notes').innerText()).not.toContain('Shortened');

  await editor.runCommand('Dogear: Remove Timeline Note…');
  await editor.selectQuickPickItem('Sorted the index');
  await editor.clickButton('Remove');
  await expect.poll(() => getSection('Notes').innerText()).not.toContain('the index');
});

test('shows how many findings are dismissed, and restores them', async () => {
  await selectTab('Overview');
  const fixList = getSection('What to fix');
  const suggestion = fixList.getByRole('listitem').filter({ hasText: 'orphan.md' }).first();
  await suggestion.getByRole('button', { name: 'Dismiss' }).click();
  await expect.poll(() => fixList.innerText()).toContain('1 finding dismissed');
  await fixList.getByRole('button', { name: 'Restore' }).click();
  await expect.poll(() => fixList.innerText()).not.toContain('dismissed');
});

test('a double click on Apply previews and applies the fix once, and removes the finding', async () => {
  const suggestion = getSection('What to fix').getByRole('listitem').filter({ hasText: 'orphan.md' }).first();
  await suggestion.getByRole('button', { name: 'Apply' }).dblclick();
  await editor.closeEditPreview('Apply');
  await expect.poll(() => readFileSync(join(root, 'docs/README.md'), 'utf8')).toContain('(orphan.md)');
  expect(readFileSync(join(root, 'docs/README.md'), 'utf8').split('(orphan.md)')).toHaveLength(2);
  await editor.runCommand('Dogear: Show Insights');
  await expect.poll(() => getSection('What to fix').innerText()).not.toContain('orphan.md');
});

test('restores the panel after a window reload', async () => {
  await Promise.all([editor.page.waitForEvent('domcontentloaded'), editor.runCommand('Developer: Reload Window')]);
  expect(await getSection('Health').innerText()).toMatch(/Health \d+ of 100/);
});

test('has one tab after a reload during which the panel was in the background', async () => {
  await editor.openFile('docs/tax.md');
  await Promise.all([editor.page.waitForEvent('domcontentloaded'), editor.runCommand('Developer: Reload Window')]);
  const insightsTabs = editor.page.locator('.tab', { hasText: 'Insights: shop' });
  await insightsTabs.waitFor();
  await editor.runCommand('Dogear: Show Insights');
  await getSection('Health').waitFor();
  await expect.poll(() => insightsTabs.count()).toBe(1);
});

test('uses the colours of each theme, and fits a narrow pane', async () => {
  const page = editor.panel.locator('html');
  const getBackgroundColor = () =>
    editor.panel.locator('body').evaluate((body) => getComputedStyle(body).backgroundColor);
  const countDarkSwatches = () =>
    getSection('Heat map')
      .locator('.swatch')
      .evaluateAll(
        (swatches) =>
          swatches.filter((swatch) => {
            const channels = getComputedStyle(swatch)
              .backgroundColor.match(/[\d.]+/g)!
              .map(Number);
            return Math.max(...channels) < 0.35;
          }).length,
      );
  await editor.runCommand('Notifications: Clear All Notifications');
  await page.evaluate((html) => html.scrollTo(0, 0));
  for (const [theme, channelValue] of [
    ['light', 255],
    ['high-contrast', 0],
    ['dark', 31],
  ] as const) {
    await editor.setTheme(theme);
    await expect.poll(getBackgroundColor).toBe(`rgb(${channelValue}, ${channelValue}, ${channelValue})`);
    for (const tab of ['Overview', 'Docs']) {
      await selectTab(tab);
      await editor.saveScreenshot(`insights-${tab.toLowerCase()}-${theme}`);
    }
    if (theme === 'high-contrast') expect(await countDarkSwatches()).toBe(1);
  }
  await editor.page.setViewportSize({ width: 720, height: 900 });
  await expect.poll(() => page.evaluate((html) => html.clientWidth)).toBeLessThan(400);
  for (const tab of ['Overview', 'Trend', 'Clients', 'Patterns', 'Cost', 'Docs']) {
    await selectTab(tab);
    await expect.poll(() => page.evaluate((html) => html.scrollWidth - html.clientWidth)).toBe(0);
  }
  await editor.saveScreenshot('insights-narrow');
});

test('in a narrow pane, the parts of the score are collapsed until requested', async () => {
  await selectTab('Overview');
  expect(await getSection('Health').innerText()).not.toContain('Routing');
  await getSection('Health').getByRole('button', { name: 'Show the parts' }).click();
  await expect.poll(() => getSection('Health').innerText()).toContain('Routing');
  await selectTab('Docs');
});

test('in a narrow pane, doc and section names are visible beside the Seen column', async () => {
  const row = getSection('Docs').locator('tr', { hasText: 'tax.md' });
  const getLeftOffset = (selector: string) =>
    row
      .locator(selector)
      .first()
      .evaluate((element) => element.getBoundingClientRect().left);
  await row.locator('.seen summary').click();
  expect(await getLeftOffset('.seen li')).toBeGreaterThanOrEqual(0);
  await row.locator('td').last().scrollIntoViewIfNeeded();
  expect(await getLeftOffset('.path')).toBeGreaterThanOrEqual(0);
});

test('exports a self-contained page that escapes markup and follows the system colour scheme', async () => {
  const file = join(sandbox.home, 'report.html');
  await editor.panel.getByRole('button', { name: 'Export as HTML' }).click();
  await expect.poll(() => editor.page.locator('.quick-input-box input').inputValue()).toContain('shop-insights.html');
  await editor.quickPickRows.first().waitFor();
  await editor.submitInput(file);
  await expect.poll(() => existsSync(file) && readFileSync(file, 'utf8')).toContain('</html>');

  const page = await editor.page.context().browser()!.newPage();
  const pageEvents: string[] = [];
  page.on('request', (request) => pageEvents.push(request.url()));
  page.on('console', (message) => pageEvents.push(message.text()));
  page.on('pageerror', (error) => pageEvents.push(error.message));
  await page.goto(pathToFileURL(file).href);
  await page.getByRole('tab', { name: 'Trend' }).click();
  expect(await page.getByRole('region', { name: 'Notes' }).innerText()).toContain(MARKUP);
  expect(await page.locator('main :is(img, b)').count()).toBe(0);
  expect(await page.getByRole('button', { name: 'Apply' }).count()).toBe(0);
  const getBackgroundColor = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await getBackgroundColor()).toBe('rgb(255, 255, 255)');
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await getBackgroundColor()).toBe('rgb(31, 31, 31)');
  expect(pageEvents).toEqual([pathToFileURL(file).href]);
  await page.close();
});
