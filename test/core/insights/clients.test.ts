import { describe, expect, test } from 'vitest';
import { getInsights } from '../../../src/core/engine/insights';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { TriggerTreeHistoryBuilder } from '../../support/trigger-tree-history';

const NOW = '2027-03-01T12:00:00Z';
const FILES = {
  'CLAUDE.md': '[Shared](docs/shared.md), [missing](docs/missing.md)\n',
  ...Object.fromEntries(
    ['shared', 'orders', 'rare', 'recent', 'mentioned'].map((name) => [`docs/${name}.md`, '# Doc\n']),
  ),
};

function createProject(codexSessionCount = 3) {
  const history = new TriggerTreeHistoryBuilder('2027-02-01');
  const addSessions = (client: string, count: number, events: Record<string, string>[]) => {
    for (let index = 0; index < count; index++) {
      history.setSession(crypto.randomUUID());
      for (const event of events) history.addEvent({ agent: 'main', client, ...event });
    }
  };
  const createReads = (...paths: string[]) => paths.map((path) => ({ t: 'read', path }));
  addSessions('claude', 3, createReads('docs/shared.md', 'docs/orders.md', 'CLAUDE.md'));
  addSessions('claude', 2, createReads('docs/rare.md', 'docs/rare.md'));
  addSessions('codex', codexSessionCount, [...createReads('docs/shared.md'), { t: 'scan', path: 'docs' }]);
  addSessions('claude', 3, createReads('docs/recent.md'));
  const sandbox = new Sandbox();
  const root = sandbox.writeFiles(sandbox.createRepository(FILES), history.files);
  return { sandbox, root, engine: sandbox.createEngine(NOW) };
}

describe('the client comparison', () => {
  test('lists only a readable doc that others read in 3 sessions and that existed for 3 sessions of the client', async () => {
    const { engine, root } = createProject();
    expect((await getInsights(engine, root)).clients).toMatchObject([
      { title: 'Claude Code', sessions: 8, reads: 16, searches: 0, docsRead: 5, missedDocs: [] },
      {
        title: 'Codex',
        sessions: 3,
        reads: 3,
        huntingRatio: 1,
        docsRead: 1,
        missedDocs: [{ path: 'docs/orders.md', readBy: [{ client: 'claude', sessions: 3 }] }],
      },
    ]);
  });

  test('lists no doc for a client with 2 sessions', async () => {
    const { engine, root } = createProject(2);
    expect((await getInsights(engine, root)).clients.flatMap(({ missedDocs }) => missedDocs)).toEqual([]);
  });
});

describe('the client filter', () => {
  test('restricts usage, but not findings, review candidates or the comparison', async () => {
    const { engine, root } = createProject();
    const [filtered, unfiltered] = [await getInsights(engine, root, 'codex'), await getInsights(engine, root)];
    expect(filtered).toMatchObject({
      client: { client: 'codex', title: 'Codex' },
      totals: { reads: 3, searches: 3, sessions: 3, docsRead: 1 },
      trend: [{ reads: 3, searches: 3 }],
      hottest: [{ path: 'docs/shared.md', readsByClient: { codex: 3 } }],
      findings: unfiltered.findings,
      clients: unfiltered.clients,
    });
    expect(filtered.docs.filter(({ standing }) => standing === 'review')).toMatchObject([
      { path: 'docs/mentioned.md' },
    ]);
    expect(unfiltered).toMatchObject({ client: null, totals: { reads: 19, sessions: 11 } });
  });

  test('computes section coverage from the reads of that client', async () => {
    const sandbox = new Sandbox();
    const root = sandbox.createRepository({ 'docs/guide.md': '# Guide\none\ntwo\nthree\n' });
    new TranscriptBuilder(sandbox, root, '2027-02-20').addBashCall('head -n 1 docs/guide.md', '# Guide\n');
    new RolloutBuilder(sandbox, root, '2027-02-21').addShellCall('head -n 3 docs/guide.md', '# Guide\none\ntwo\n');
    const engine = sandbox.createEngine(NOW);
    const getLinesSeen = async (client: string) =>
      (await getInsights(engine, root, client)).docs[0].coverage?.linesSeen;
    expect([await getLinesSeen('claude'), await getLinesSeen('codex')]).toEqual([1, 3]);
  });

  test('accepts a supported client without sessions, and rejects an unknown id', async () => {
    const { engine, root } = createProject();
    expect((await getInsights(engine, root, 'gemini')).totals).toMatchObject({ reads: 0, sessions: 0 });
    await expect(getInsights(engine, root, 'kodex')).rejects.toThrow(/"kodex".*claude, codex/);
  });

  test('is available as `dogear insights --client`', () => {
    const { sandbox, root } = createProject();
    const { stdout } = sandbox.runCli(root, ['insights', '--client', 'codex', '--now', NOW]);
    expect(stdout).toMatch(/^shop \(Codex\): .*\n.*\n3 reads/);
    expect(stdout).toMatch(/Never read by Codex\n +docs\/orders\.md: Claude Code in 3 sessions/);
  });
});
