import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { DEFAULT_PROJECT_FILES, formatHistoryLines, loadStatus } from '../support/status';
import { TranscriptBuilder } from '../support/transcript-builder';

const NOW = '2027-01-01T00:00:00Z';
const getTimestampDaysAgo = (days: number) => new Date(Date.parse(NOW) - days * 86_400_000).toISOString();

test('heat halves every 30 days, time windows include their boundary, and a future read has age 0', async () => {
  const sandbox = new Sandbox();
  const history = formatHistoryLines(...[-5, 7, 30, 90, 120].map((days) => ({ ts: getTimestampDaysAgo(days) })));
  const { docs, folders: directories } = await loadStatus(
    sandbox,
    sandbox.createRepository({ ...DEFAULT_PROJECT_FILES, '.trigger-tree/history.jsonl': history }),
    NOW,
  );
  expect(docs[1]).toMatchObject({ path: 'docs/a.md', reads: 5, reads7d: 2, reads30d: 3, reads90d: 4 });
  expect(docs[1].heat).toBeCloseTo(1 + 0.5 ** (7 / 30) + 0.5 + 0.125 + 0.0625, 5);
  expect(directories.map(({ heat }) => heat)).toEqual([docs[1].heat, docs[1].heat]);
});

test.each([
  [29, 3, 10, 'cold-start'],
  [100, 2, 10, 'cold-start'],
  [99, 3, 10, 'warming'],
  [100, 3, 6, 'warming'],
  [100, 3, 7, 'mature'],
])('%i reads in %i sessions over %i days are %s', async (reads, sessions, days, maturity) => {
  const sandbox = new Sandbox();
  const events = Array.from({ length: reads }, (_, index) => ({
    session: index % sessions,
    ts: getTimestampDaysAgo(index ? 0 : days),
  }));
  const root = sandbox.createRepository({
    ...DEFAULT_PROJECT_FILES,
    '.trigger-tree/history.jsonl': formatHistoryLines(...events),
  });
  expect((await loadStatus(sandbox, root, NOW)).maturity).toBe(maturity);
});

test('prints the heat tree', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({
    ...DEFAULT_PROJECT_FILES,
    'CLAUDE.md': '',
    'docs/old.md': '',
    'docs/\x9b31m.md': '',
  });
  new TranscriptBuilder(sandbox, root, getTimestampDaysAgo(60)).addRead('docs/old.md');
  new TranscriptBuilder(sandbox, root, NOW)
    .addPrompt('See @README.md')
    .addGrep('x', 'docs')
    .addRead('docs/a.md')
    .addRead('docs/a.md');
  expect(sandbox.runCli(root, ['status', '--now', NOW]).stdout).toMatchInlineSnapshot(`
    "shop  6 docs · 3 reads · 1 search · 0 skill uses · 2 sessions · cold-start
    ├─ docs/       ███··    2.3     3×  1 search · 2 untouched
    │  ├─ a.md     ███··    2.0     2×  ~2 tokens · 1 repeated
    │  ├─ b.md     ·····                untouched
    │  ├─ old.md   █····    0.3     1×  cold · ~1 token
    │  └─ �31m.md  ·····                untouched
    ├─ CLAUDE.md   ·····                loaded without reading
    └─ README.md   ·····                only mentioned

    Heat halves every 30 days; × is lifetime reads. 1 doc consulted in the latest session.
    "
  `);
});

test('without events, marks no doc as untouched and lists the log directories searched', () => {
  const sandbox = new Sandbox();
  const { stdout } = sandbox.runCli(sandbox.createRepository(DEFAULT_PROJECT_FILES), ['status']);
  expect(stdout).not.toContain('untouched');
  for (const directory of [sandbox.claudeDirectory, sandbox.codexDirectory]) expect(stdout).toContain(directory);
});
