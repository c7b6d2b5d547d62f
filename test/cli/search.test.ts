import { describe, expect, test } from 'vitest';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getObservationsPath,
  type ObservationFixture,
} from '../support/memory';

const sandbox = createSandboxWithFiles({
  [getObservationsPath('my-app')]: formatObservationsFile('my-app', [
    ['2026-01-10', 'decision', 'Redis for caching', 'cache.ts', '**Before:** No cache\n**After:** Redis, 5 min'],
    ['2026-02-03', 'feature', 'Usage charts', 'app/dashboard/*', '**After:** Live through websockets'],
    ['2026-02-11', 'problem', 'Scraping too expensive', 'scheduler/*', '**Symptoms:** High bills\n**Status:** Open'],
    ['2026-02-20', 'problem', 'Login loops', 'auth.ts', '**Status:** Resolved'],
    ['2026-03-01', 'decision', 'JWT for auth, in Vue', 'auth.ts', '**Why:** Stateless'],
  ]),
  [getObservationsPath('reports')]: formatObservationsFile('reports', [
    [
      '2026-02-14',
      'bugfix',
      'Totals cached too long',
      'api/dashboard_api.py',
      '**After:** A Redis cluster expires them',
    ],
    ['2026-03-05', 'feature', 'CSV export'],
    ['2026-03-09', 'problem', 'Export times out'],
  ]),
});
const searchForHitLabels = (...args: string[]) =>
  sandbox.runCliJson(sandbox.home, ['search', ...args]).results.map((hit: any) => `${hit.project} ${hit.number}`);

describe('dogear search', () => {
  test('skips the docs of a project with invalid settings, and prints a warning', () => {
    const root = sandbox.createRepository({ 'a.md': '# Redis', '.trigger-tree/config.sh': "TT_WATCH_REGEX='('" });
    const { code, stdout, stderr } = sandbox.runCli(root, ['search', 'redis']);
    expect(code).toBe(0);
    expect(stdout).toContain('Redis for caching');
    expect(stderr).toContain('TT_WATCH_REGEX');
  });

  test('ranks an exact identifier above a text that contains only its subwords', () => {
    const root = sandbox.createRepository(
      {
        'api.md': `# Resuming\n\nPass the RunState. ${'Then wait for it. '.repeat(8)}`,
        'tips.md': '# Run\n\nRun it and state the state. State each run.',
        'more.md': '# More\n\nSave a RunState.',
      },
      'code/sdk',
    );
    expect(
      sandbox
        .runCliJson(root, ['search', 'RunState'])
        .results.map((hit: any) => hit.file)
        .at(-1),
    ).toBe('tips.md');
  });

  test.each([
    ['type:decision caching', ['my-app 1']],
    ['project:my-app type:problem', ['my-app 4', 'my-app 3']],
    ['file:dashboard', ['reports 1', 'my-app 2']],
    ['type:problem status:open', ['reports 3', 'my-app 3']],
    ['date:2026-02 type:feature', ['my-app 2']],
    ['what do we know about websockets', ['my-app 2']],
    ['project:my-app type:decision', ['my-app 5', 'my-app 1']],
    ['file:dashboard_api.py', ['reports 1']],
  ])('%s', (query, expected) => expect(searchForHitLabels(query)).toEqual(expected));

  test('accepts a negated term as an argument, quoted or unquoted', () => {
    expect(searchForHitLabels('redis', '-cluster')).toEqual(['my-app 1']);
    expect(searchForHitLabels('-cluster redis')).toEqual(['my-app 1']);
    expect(searchForHitLabels('-Vue', 'type:decision')).toEqual(['my-app 1']);
  });

  test('prints rows grouped by project, then their details', () => {
    expect(sandbox.runCli(sandbox.home, ['search', 'file:scheduler']).stdout).toBe(`## Search results: "file:scheduler"
Found: 1 observation in 1 project

### my-app (1 match)
| # | Date | Type | Summary |
|---|------|------|---------|
| 3 | 2026-02-11 | problem | Scraping too expensive |

**[3] Details:**
Symptoms: High bills
Status: Open
Files: scheduler/*
Source: ${sandbox.home}/${getObservationsPath('my-app')}:21
`);
  });

  test('prints twenty results, then the remaining count', () => {
    const observations = Array.from({ length: 23 }, (_, index): ObservationFixture => [
      '2026-01-01',
      'feature',
      `Widget ${index}`,
    ]);
    const largeSandbox = createSandboxWithFiles({
      [getObservationsPath('shop')]: formatObservationsFile('shop', observations),
    });
    const { stdout } = largeSandbox.runCli(largeSandbox.home, ['search', 'widget']);
    expect(stdout.match(/\| feature \|/g)).toHaveLength(20);
    expect(stdout).toContain('3 more remain.');
    expect(largeSandbox.runCliJson(largeSandbox.home, ['search', 'widget', '--limit', '2'])).toMatchObject({
      total: 23,
      results: [{}, {}],
    });
  });

  test('sorts by date on request, and explains scores', () => {
    expect(searchForHitLabels('redis')).toEqual(['my-app 1', 'reports 1']);
    expect(searchForHitLabels('redis', '--sort', 'date')).toEqual(['reports 1', 'my-app 1']);
    expect(sandbox.runCli(sandbox.home, ['search', 'caches', '--explain']).stdout).toMatch(
      /\d\.\d\d {2}caches → cach \(exact\)/,
    );
  });

  test('reports that there are no results', () => {
    expect(sandbox.runCli(sandbox.home, ['search', 'kubernetes'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('Nothing found.'),
    });
  });

  test.each([
    [['status:opn'], 'status: takes open, resolved'],
    [['redis', '--jsno'], "unknown option '--jsno'"],
  ])('rejects %j with a one-line error', (args, message) => {
    const { code, stderr } = sandbox.runCli(sandbox.home, ['search', ...args]);
    expect([code, stderr.split('\n').length]).toEqual([2, 2]);
    expect(stderr).toContain(message);
  });
});
