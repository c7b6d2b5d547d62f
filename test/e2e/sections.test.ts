import { afterAll, beforeAll, expect, it } from 'vitest';
import { createCoverageFixture, GUIDE_PATH, GUIDE_TEXT } from '../core/findings/coverage-fixture';
import { EditorDriver } from './support/editor';

const REFERENCE_PATH = 'docs/reference.md';

const { sandbox, root, recordPartialReads, startClaudeSession } = createCoverageFixture({
  [REFERENCE_PATH]: `# Options\n${'option\n'.repeat(297)}# Limits\nNone.\n`,
  'docs/billing.md': '# Billing $(bug)\n\nAll of it is in `src/billing/`.\n',
  'src/billing/invoice.ts': 'export {};\n',
});
let editor: EditorDriver;

const getCodeLensText = async () =>
  (await editor.page.locator('.codelens-decoration:visible').allInnerTexts()).join().replace(/\s/g, ' ');
const countShadedLines = () => editor.page.locator('.glyph-margin-widgets [class*="TextEditorDecorationType"]').count();

beforeAll(async () => {
  recordPartialReads(1, 9).addRead(REFERENCE_PATH, { numLines: 20, totalLines: 300 });
  for (const day of [2, 3, 4]) startClaudeSession(day).addEdit('src/billing/invoice.ts');
  editor = await EditorDriver.start(sandbox, root);
});
afterAll(() => editor.stop());

it('shades unseen lines when toggled on, with a CodeLens at the line where reads stopped', async () => {
  await editor.openFile(GUIDE_PATH);
  await expect.poll(getCodeLensText).toMatch(/9 agent reads.*33% seen/);
  expect(await countShadedLines()).toBe(0);
  await editor.runCommand('Dogear: Toggle Section Shading');
  await expect.poll(getCodeLensText).toContain('agents stopped at line 20 in 9 of 9 reads');
  await expect.poll(countShadedLines).toBeGreaterThan(10);
  await editor.saveScreenshot('sections-shading');
  await editor.setTheme('light');
  const tooltip = await editor.getHoverText(
    editor.page.locator('.explorer-item', { hasText: 'guide.md' }).locator('.label-name'),
  );
  expect(tooltip).toMatch(/33% seen[^]*Setup: 9 reads[^]*Usage: unseen/);
  await editor.saveScreenshot('sections-shading-light');
});

it('hides the shading while the doc has unsaved changes', async () => {
  await editor.page.locator('.view-line', { hasText: /Setup,\srule\s2$/ }).click();
  await editor.page.keyboard.type('x');
  await expect.poll(countShadedLines).toBe(0);
  await editor.runCommand('File: Revert File');
  await expect.poll(countShadedLines).toBeGreaterThan(10);
});

it('expands section coverage in the insights table, and ranks both findings', async () => {
  await editor.runCommand('Dogear: Show Insights');
  await editor.panel.getByRole('tab', { name: 'Docs' }).click();
  const row = editor.panel.locator('table.docs tr', { hasText: 'guide.md' });
  const getCellWidths = () => row.locator('td, th').evaluateAll((cells) => cells.map(({ clientWidth }) => clientWidth));
  await row.waitFor();
  const collapsedWidths = await getCellWidths();
  await row.getByText('33%').click();
  expect(await getCellWidths()).toEqual(collapsedWidths);
  expect(await row.innerText()).toMatch(/Setup\s+9\s+Usage\s+unseen/);
  await editor.saveScreenshot('sections-insights');
  await editor.panel.getByRole('tab', { name: 'Overview' }).click();
  const fixesText = await editor.panel.getByRole('region', { name: 'What to fix' }).innerText();
  expect(fixesText).toMatch(/go unseen[^]*src\/billing\/ was edited in 3 sessions/);
  await editor.openFile(GUIDE_PATH);
  await expect.poll(countShadedLines).toBeGreaterThan(10);
});

it('removes the shading when an agent reads the remaining lines', async () => {
  startClaudeSession(5).addBashCall(`cat ${GUIDE_PATH}`, GUIDE_TEXT);
  await expect.poll(countShadedLines).toBe(0);
  await expect.poll(getCodeLensText).not.toContain('agents stopped');
});

it('scrolls to the CodeLens when shading is turned on, even if reads stopped far above it', async () => {
  await editor.runCommand('Dogear: Toggle Section Shading');
  await editor.openFile(REFERENCE_PATH);
  await expect.poll(getCodeLensText).toContain('% seen');
  await editor.runCommand('Dogear: Toggle Section Shading');
  await expect.poll(getCodeLensText).toContain('agents stopped at line 20 in 1 of 1 read');
});

it('lists the docs for a source file, and opens one', async () => {
  await editor.openFile('src/billing/invoice.ts');
  await editor.runCommand('Dogear: Docs for This File');
  await expect
    .poll(async () => (await editor.quickPickRows.allInnerTexts()).join())
    .toMatch(/Billing \$\(bug\)[^]*Read in 0 of 3 sessions that edited this file/);
  await editor.saveScreenshot('sections-docs-for-file');
  await editor.selectQuickPickItem('Billing');
  await expect.poll(() => editor.page.locator('.tab.active').innerText()).toContain('billing.md');
});
