import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { hashPrompt } from '../../src/core/clients/shared/prompt-hash';
import { DEFAULT_FILE_DATE, Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { TriggerTreeHistoryBuilder } from '../support/trigger-tree-history';

const CLOCK_ARGS = ['--now', '2027-03-01T12:00:00Z'];
const PROMPT = 'Refund the Zanzibar order';

function createProjectWithUsage(...notes: string[]) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(
    {
      'CLAUDE.md': 'Read [orders](docs/orders.md) and [refunds](docs/refunds.md).',
      'docs/orders.md': '# Orders\n\nSee [tax](tax.md).',
      'docs/refunds.md': '# Refunds',
      'docs/orphan.md': '# Orphan',
    },
    'my code/shop',
  );
  const logs = ['2027-02-20', '2027-02-22', '2027-02-24'].map((day) => {
    const log = new TranscriptBuilder(sandbox, root, day);
    for (let task = 0; task < 6; task++) log.addPrompt(PROMPT).addRead('docs/orders.md').addRead('docs/refunds.md');
    return log.addGrep('refund', 'docs');
  });
  const history = new TriggerTreeHistoryBuilder('2027-02-23');
  for (const text of notes)
    history.addEvent({ t: 'note', text: text.replace('ROOT', root).replace('HOME', sandbox.home) });
  return { sandbox, logs, root: sandbox.writeFiles(root, history.files) };
}

test('--json has the documented field names', () => {
  const { sandbox, root } = createProjectWithUsage('Linked refunds');
  const insightsJson = sandbox.runCliJson(root, ['insights', ...CLOCK_ARGS]);
  expect(insightsJson).toMatchObject({
    health: { score: expect.any(Number), grade: expect.stringMatching(/^[A-F]$/) },
    notes: [{ text: 'Linked refunds', at: '2027-02-23T00:00:00.000Z' }],
    clusters: [{ docs: ['docs/orders.md', 'docs/refunds.md'], tasks: 18 }],
  });
  expect(insightsJson.trend).toHaveLength(3);
  expect(insightsJson.findings).toContainEqual(
    expect.objectContaining({ rule: 'broken-link', path: 'docs/orders.md', line: 3 }),
  );
});

test('the text output shows health, fixes and the hottest docs', () => {
  const { sandbox, root } = createProjectWithUsage('Linked refunds \x1b[2J');
  const { stdout } = sandbox.runCli(root, ['insights', ...CLOCK_ARGS]);
  expect(stdout).toMatch(/^shop: grade [A-F], \d+ of 100\nWarming up/);
  expect(stdout).toMatch(/What to fix\n[^]*tax\.md/);
  expect(stdout).toMatch(/█████ +15\.\d +18 reads +docs\/orders\.md/);
  expect(stdout).toContain('docs/orphan.md: No doc links to it');
  expect(stdout).toContain('Before: 0.08 (2 searches, 24 reads). After: 0.08 (1 search, 12 reads).');
  expect(stdout).not.toContain('\x1b');
});

test('without events, shows no grade and suggests a next step', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'README.md': '# Shop' });
  expect(sandbox.runCli(root, ['insights'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/no grade yet[^]*dogear doctor/),
  });
  expect(sandbox.runCliJson(root, ['insights'])).toMatchObject({ health: null, trend: [], notes: [], clusters: [] });
});

describe('--html', () => {
  function generateReport({ sandbox, root }: ReturnType<typeof createProjectWithUsage>) {
    expect(sandbox.runCli(root, ['insights', '--html', '../out/report.html', ...CLOCK_ARGS]).code).toBe(0);
    const html = readFileSync(join(root, '../out/report.html'), 'utf8');
    return { html, data: JSON.parse(/type="application\/json">(.*)<\/script>/.exec(html)![1]) };
  }

  test('contains no prompt, prompt hash, session id or absolute path', () => {
    const project = createProjectWithUsage('Moved ROOT/docs/a.md out of HOME');
    project.logs[0].appendRaw('not JSON\n');
    const { html } = generateReport(project);
    expect(html).toContain('docs/refunds.md');
    for (const secret of [
      'Zanzibar',
      hashPrompt(PROMPT),
      project.sandbox.home,
      'my code',
      ...project.logs.map(({ session }) => session),
    ]) {
      expect(html).not.toContain(secret);
    }
  });

  test('contains no text from a git-ignored instruction file', () => {
    const project = createProjectWithUsage();
    const { sandbox, root } = project;
    const personalFiles = {
      '.claude/commands/pay.md': '# Salary talks\n',
      'CLAUDE.local.md': '@me.local.md',
      'me.local.md': '[Offer](rival-offer.md)',
    };
    sandbox.writeFiles(root, { '.gitignore': '.claude\n*.local.md', ...personalFiles }, DEFAULT_FILE_DATE);
    project.logs[0].addBashCall('cat .claude/commands/pay.md', '# Salary talks\n');
    expect(sandbox.runCli(root, ['insights', '--json', ...CLOCK_ARGS]).stdout).toMatch(
      /rival-offer[^]*Salary|Salary[^]*rival-offer/,
    );
    expect(generateReport(project).html).not.toMatch(/Salary|rival-offer/);
  });

  test('shortens absolute paths in notes, and leaves other text unchanged', () => {
    const cases = {
      'See /Users/someone/work/a.md.': 'See …/a.md.',
      'From C:\\Users\\someone\\a.md and "\\\\server\\share\\b.md"': 'From …/a.md and "…/b.md"',
      'Imported @/opt/team/rules.md': 'Imported @…/rules.md',
      'Moved ROOT/docs/a.md': 'Moved …/docs/a.md',
      'Was (file:///home/someone/a.md)': 'Was (…/a.md)',
      'Kept docs/api/a.md, ../up/b.md, app/(shop)/[id]/c.md, and/or https://example.com/a/b': undefined,
    };
    const { data } = generateReport(createProjectWithUsage(...Object.keys(cases)));
    expect(data.notes.map(({ text }: any) => text)).toEqual(
      Object.entries(cases).map(([text, shortenedText]) => shortenedText ?? text),
    );
  });

  test('escapes markup in a note', () => {
    const markup = '</script><!--<img src=x onerror=alert(1)>';
    const { html, data } = generateReport(createProjectWithUsage(markup));
    expect(html).not.toContain('<img');
    expect(data.notes[0].text).toBe(markup);
  });

  test('reports the cause when the output file cannot be written', () => {
    const { sandbox, root } = createProjectWithUsage();
    expect(sandbox.runCli(root, ['insights', '--html', 'docs'])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^dogear: Cannot write .*docs: /),
    });
  });
});
