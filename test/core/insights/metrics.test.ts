import { describe, expect, test } from 'vitest';
import { getInsights } from '../../../src/core/engine/insights';
import { getInconclusiveReason } from '../../../src/presentation/insights-messages';
import { Sandbox, type FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { TriggerTreeHistoryBuilder } from '../../support/trigger-tree-history';

const NOW = '2027-03-01T12:00:00Z';
const [A, B, C, D, E] = ['a', 'b', 'c', 'd', 'e'].map((name) => `docs/${name}.md`);
const DOCS = Object.fromEntries([A, B, C, D, E, 'docs/api/auth.md'].map((path) => [path, '# Doc\n']));

function getHistoryInsights(history: TriggerTreeHistoryBuilder, files: FileContents = DOCS) {
  const sandbox = new Sandbox();
  return getInsights(sandbox.createEngine(NOW), sandbox.writeFiles(sandbox.createRepository(files), history.files));
}

describe('the trend', () => {
  test('is grouped by UTC day for a short history, and flags days with too few events', async () => {
    const history = new TriggerTreeHistoryBuilder('2027-02-20T23:59:50Z').addRead(A, 8).addSearch('docs', 2).addRead(A);
    const { trend } = await getHistoryInsights(history.setTime('2027-02-25T10:00:00Z').addSearch('docs'));
    expect(trend).toMatchObject([
      { period: '2027-02-20', reads: 8, searches: 2, huntingRatio: 0.25, small: false },
      { period: '2027-02-21', reads: 1, searches: 0, huntingRatio: 0, small: true },
      { period: '2027-02-25', reads: 0, searches: 1, huntingRatio: null, small: true },
    ]);
  });

  test('is grouped by ISO week beyond 14 days, including across a year boundary', async () => {
    const history = new TriggerTreeHistoryBuilder(0);
    for (const day of ['2024-12-30', '2026-12-28', '2027-01-03', '2027-01-04']) history.setTime(day).addRead(A);
    expect((await getHistoryInsights(history)).trend).toMatchObject([
      { period: '2025-W01', start: '2024-12-30', reads: 1 },
      { period: '2026-W53', start: '2026-12-28', reads: 2 },
      { period: '2027-W01', start: '2027-01-04', reads: 1 },
    ]);
  });
});

describe('a note', () => {
  const note = { t: 'note', text: 'Rewrote the index' };

  test('has the search ratio and sample sizes for the 14 days before and after it', async () => {
    const history = new TriggerTreeHistoryBuilder('2026-12-01').addSearch('docs', 50);
    history.setTime('2027-01-25').addRead(A, 10).addSearch('docs', 5).setTime('2027-02-01').addEvent(note);
    history.addRead(A, 20).addSearch('docs', 2).setTime('2027-02-20').addSearch('docs', 50);
    expect((await getHistoryInsights(history)).notes).toEqual([
      {
        text: 'Rewrote the index',
        at: '2027-02-01T00:00:00.000Z',
        before: { reads: 10, searches: 5, huntingRatio: 0.5, small: false, days: 14 },
        after: { reads: 20, searches: 2, huntingRatio: 0.1, small: false, days: 14 },
      },
    ]);
  });

  test('expands its window when an inactive period is adjacent', async () => {
    const history = new TriggerTreeHistoryBuilder('2026-12-15')
      .addRead(A, 10)
      .setTime('2026-12-20')
      .addEvent(note)
      .setTime('2027-01-10')
      .addRead(A, 10);
    expect((await getHistoryInsights(history)).notes[0].after).toMatchObject({ reads: 10, small: false, days: 28 });
  });

  test('is inconclusive with fewer than ten events', async () => {
    const { notes } = await getHistoryInsights(
      new TriggerTreeHistoryBuilder('2027-02-27').addEvent(note).addRead(A, 12).addEvent(note).addRead(A, 9),
    );
    expect(notes.map(getInconclusiveReason)).toEqual(['Too little came before it to compare.', 'Too early to tell.']);
  });
});

test('tasks that used nearly the same docs and skills form a cluster', async () => {
  const history = new TriggerTreeHistoryBuilder('2027-02-27')
    .addTask(A, B, C)
    .addTask(C, B, A, A)
    .addTask(A, B, C, D, E);
  history.addTask(A, B, D).addTask(E).addEvent({ t: 'skill', skill: 'deploy' });
  const { clusters, pairs } = await getHistoryInsights(history);
  expect(clusters).toEqual([
    { docs: [A, B, C], skills: [], tasks: 3, variants: 2 },
    { docs: [A, B, D], skills: [], tasks: 1, variants: 1 },
    { docs: [E], skills: ['deploy'], tasks: 1, variants: 1 },
  ]);
  expect(pairs[0]).toEqual({ docs: [A, B], tasks: 4 });
  expect(pairs.flatMap(({ docs }) => docs)).not.toContain('deploy');
});

test('searches, skills and subagents are counted with their sessions', async () => {
  const history = new TriggerTreeHistoryBuilder('2027-02-27')
    .addSearch('docs/api', 2)
    .addSearch('docs')
    .addEvent({ t: 'skill', skill: 'deploy' }, 2);
  history
    .setSession('second')
    .addSearch('docs/api')
    .addEvent({ t: 'agent', agent_type: 'Explore' })
    .addRead(A, 3, 'Explore')
    .addRead(A);
  expect(await getHistoryInsights(history)).toMatchObject({
    hunting: [
      { path: 'docs/api', searches: 3, sessions: 2 },
      { path: 'docs', searches: 1, sessions: 1 },
    ],
    skills: [{ name: 'deploy', uses: 2, sessions: 1 }],
    subagents: [{ name: 'Explore', runs: 1, reads: 3, sessions: 1 }],
  });
});

test('untouched docs have a reason, and protected and loaded docs are classified separately', async () => {
  const { docs } = await getHistoryInsights(new TriggerTreeHistoryBuilder('2027-02-27').addRead(A), {
    'CLAUDE.md': 'Start at [a](docs/a.md).',
    [A]: 'See [b](b.md).',
    [B]: 'See [c](c.md).',
    [C]: '# C',
    [D]: 'See [e](e.md).',
    [E]: '# E',
    'docs/security/keys.md': '# Keys',
    'CODE_OF_CONDUCT.md': '# Be kind',
  });
  expect(docs.map(({ path, standing, reason }) => [path, standing, reason])).toEqual([
    ['CLAUDE.md', 'loaded', 'Always loaded'],
    ['CODE_OF_CONDUCT.md', 'ordinary', ''],
    [A, 'ordinary', ''],
    [B, 'review', 'Agents never followed the link in docs/a.md'],
    [C, 'review', 'Linked only from untouched docs: docs/b.md'],
    [D, 'review', 'No doc links to it'],
    [E, 'review', 'Linked from docs/d.md, but no instruction file leads there'],
    ['docs/security/keys.md', 'protected', expect.stringContaining('security')],
  ]);
});

test('no doc is a review candidate until an agent has read one', async () => {
  const { docs, health } = await getHistoryInsights(new TriggerTreeHistoryBuilder('2027-02-27').addTask());
  expect(docs.filter(({ standing }) => standing === 'review')).toEqual([]);
  expect(health).toBeNull();
});

describe('outcomes', () => {
  const filesWithOutcomesEnabled = { ...DOCS, '.trigger-tree/config.sh': "TT_EXPERIMENTAL_OUTCOMES='on'\n" };
  const history = new TriggerTreeHistoryBuilder('2027-02-27').addTask(A, B, A).addEvent({ t: 'test', status: 'fail' });
  history.addEvent({ t: 'test', status: 'pass' }).addEvent({ t: 'commit' });
  history.setSession('abandoned').addTask(B).addEvent({ t: 'test', status: 'fail' });
  history.setSession('still open').setTime('2027-03-01T11:50:00Z').addTask(C);

  test('are off by default', async () => {
    expect((await getHistoryInsights(history)).outcomes).toBeNull();
  });

  test('compare sessions that committed with those that ended without', async () => {
    expect((await getHistoryInsights(history, filesWithOutcomesEnabled)).outcomes).toEqual({
      committed: {
        sessions: 1,
        testsPassed: 1,
        testsFailed: 0,
        docs: [
          { path: A, sessions: 1 },
          { path: B, sessions: 1 },
        ],
      },
      abandoned: { sessions: 1, testsPassed: 0, testsFailed: 1, docs: [{ path: B, sessions: 1 }] },
    });
  });

  test("are also computed from a client's log", async () => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository(filesWithOutcomesEnabled);
    new TranscriptBuilder(sandbox, root, '2027-02-27')
      .addPrompt('Fix it')
      .addRead(A)
      .addBashCall('git commit -m Fix', '[main 1a2b3c4] Fix');
    expect((await getInsights(sandbox.createEngine(NOW), root)).outcomes?.committed).toMatchObject({
      sessions: 1,
      docs: [{ path: A }],
    });
  });
});
