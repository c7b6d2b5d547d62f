import { expect, test } from 'vitest';
import { getConversation } from '../../../src/core/engine/conversations';
import { getMemoryOverview, searchMemory } from '../../../src/core/engine/search';
import { connectToDogear } from '../../support/mcp-client';
import {
  formatObservationsFile,
  getObservationsPath,
  getSearchResults,
  type ObservationFixture,
} from '../../support/memory';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createConversationsSandbox, writeSettings } from './support';

/**
 * Creates one session per list of messages, on consecutive days. `searchSessionIndexes` returns the indexes of the
 * matching sessions in rank order.
 */
function createSessions(...sessions: string[][]) {
  const { sandbox, root } = createConversationsSandbox();
  const sessionIds: unknown[] = sessions.map((messages, day) => {
    const log = new TranscriptBuilder(sandbox, root, Date.UTC(2026, 2, 30 + day));
    messages.forEach((text, index) => (index % 2 ? log.addReply(text) : log.addPrompt(text)));
    return log.session;
  });
  const searchSessionIndexes = async (query: string) =>
    (await getSearchResults(sandbox, query)).map(({ session }) => sessionIds.indexOf(session));
  return { sandbox, root, searchSessionIndexes };
}

test('a result is a session, titled by its first prompt, at the line of its best passage', async () => {
  const filler = 'Nothing of note happened in this step.\r\n'.repeat(40);
  const { sandbox } = createSessions([
    'Fix the checkout',
    'The pool is fine.',
    'And now?',
    `${filler}The pool leaks sockets.`,
  ]);
  const hits = await getSearchResults(sandbox, 'pool leak');
  expect(hits).toMatchObject([
    {
      source: 'conversations',
      type: 'conversation',
      project: 'shop',
      date: '2026-03-30',
      summary: 'Fix the checkout',
      context: 'Claude Code',
      snippet: 'The pool leaks sockets.',
    },
  ]);
  const [{ session, line, details }] = hits;
  const { text } = await getConversation(sandbox.createEngine(), session!);
  expect(
    text
      .split('\n')
      .slice(line - 1)
      .join('\n'),
  ).toBe(details);
  expect(text).toContain(`Resume: claude --resume ${session}`);
});

test('adjacent words rank above words in one passage, which rank above words in separate passages', async () => {
  const { searchSessionIndexes } = createSessions(
    ['connection pool, large', 'red', 'green', 'blue'],
    ['pool, large connection', 'red', 'green', 'blue'],
    ['connection', 'red', 'green', 'blue large pool'],
  );
  expect(await searchSessionIndexes('connection pool')).toEqual([0, 1, 2]);
});

test('a day or month in the query boosts sessions of that period, but matches none by itself', async () => {
  const { searchSessionIndexes } = createSessions(['deploy failed'], ['lunch'], ['deploy failed']);
  expect(await searchSessionIndexes('why the deploy failed')).toEqual([2, 0]);
  expect(await searchSessionIndexes('it may be that the deploy failed')).toEqual([2, 0]);
  for (const datePhrase of ['in March', 'on 30 March, 2026', 'on March 30th', 'on 2026-03-30']) {
    expect(await searchSessionIndexes(`why the deploy failed ${datePhrase}`)).toEqual([0, 2]);
  }
});

test('phrases, exclusions, filters, prefixes and typo matches apply to whole sessions', async () => {
  const { searchSessionIndexes } = createSessions(
    ['the dry run failed', 'see `src/cart.ts`'],
    ['run it dry', 'Redis is down'],
  );
  expect(await searchSessionIndexes('"dry run"')).toEqual([0]);
  expect(await searchSessionIndexes('"dry run" "src/cart.ts"')).toEqual([0]);
  expect(await searchSessionIndexes('dry -redis')).toEqual([0]);
  expect(await searchSessionIndexes('dry date:2026-03-31')).toEqual([1]);
  expect(await searchSessionIndexes('file:cart.ts')).toEqual([0]);
  expect(await searchSessionIndexes('source:conversations')).toEqual([1, 0]);
  expect(await searchSessionIndexes('dry -type:conversation')).toEqual([]);
  expect(await searchSessionIndexes('redi')).toEqual([1]);
  expect(await searchSessionIndexes('rediss ')).toEqual([1]);
});

test('quotes, colons and dashes in a natural-language question do not prevent a match', async () => {
  const { searchSessionIndexes } = createSessions(['The nightly job stalls']);
  expect(await searchSessionIndexes('What was wrong with the "stalling job" - the one at 3:00: nightly?')).toEqual([0]);
  expect(await searchSessionIndexes('"stalling job"')).toEqual([]);
});

test('a memory entry ranks first on an equal match, and a conversation first on a better match', async () => {
  const { sandbox } = createSessions(['Redis eviction', 'Redis eviction, Redis eviction under load']);
  sandbox.writeFiles('.', {
    [getObservationsPath('shop')]: formatObservationsFile('shop', [['2026-01-05', 'decision', 'Redis eviction is on']]),
  });
  const searchSources = async (query: string) => (await getSearchResults(sandbox, query)).map(({ source }) => source);
  expect(await searchSources('redis eviction')).toEqual(['observations', 'conversations']);
  expect(await searchSources('redis eviction under load')).toEqual(['conversations', 'observations']);
  expect((await getMemoryOverview(sandbox.createEngine(), {})).total).toBe(2);
});

test('a doc that matches every word does not rank a conversation below a memory entry that matches one', async () => {
  const { sandbox, root } = createSessions(['Why are secrets not migrated?', 'They are migrated on start']);
  sandbox.writeFiles(root, { 'secrets.md': '# Secrets are migrated' });
  sandbox.writeFiles('.', {
    [getObservationsPath('shop')]: formatObservationsFile('shop', [['2026-01-05', 'decision', 'No secrets']]),
  });
  const hits = await getSearchResults(sandbox, 'secrets migrated', { directory: root });
  expect(hits.map(({ source }) => source)).toEqual(['docs', 'conversations', 'observations']);
});

test.each(['x; touch owned', '$(id)', '--dangerously-skip-permissions'])(
  'the session id %s yields no resume command',
  async (sessionId) => {
    const { sandbox, root } = createConversationsSandbox();
    new TranscriptBuilder(sandbox, root).addRecord({
      type: 'user',
      sessionId,
      message: { role: 'user', content: 'zeppelin' },
    });
    expect(await getSearchResults(sandbox, 'zeppelin')).toMatchObject([{ session: sessionId, resume: null }]);
  },
);

test('a running engine finds new messages without explicit invalidation', async () => {
  const { sandbox, root } = createConversationsSandbox();
  const log = new TranscriptBuilder(sandbox, root).addPrompt('zeppelin');
  const engine = sandbox.createEngine();
  await searchMemory(engine, 'zeppelin');
  log.addReply('balloon');
  await expect.poll(async () => (await searchMemory(engine, 'balloon')).total, { timeout: 10_000 }).toBe(1);
});

test("the MCP server serves this project's conversations, and others only when allowed", async () => {
  const { sandbox, root } = createConversationsSandbox();
  const projectLog = new TranscriptBuilder(sandbox, root).addPrompt('Is the zeppelin ready?').addReply('After lunch.');
  new TranscriptBuilder(sandbox, sandbox.createRepository({}, 'code/blog')).addPrompt('A private zeppelin');
  const [{ id }] = await getSearchResults(sandbox, 'private');
  const { callTool, callToolRaw } = await connectToDogear(sandbox, root);
  const { results } = await callTool('search', { query: 'zeppelin' });
  expect(results).toMatchObject([{ session: projectLog.session, source: 'conversations' }]);
  expect((await callTool('get_details', { ids: [results[0].id, id] })) as object).toMatchObject({
    entries: [
      {
        details: 'You: Is the zeppelin ready?\n\nClaude Code: After lunch.',
        resume: `claude --resume ${projectLog.session}`,
      },
    ],
    notFound: [id],
  });
  expect((await callToolRaw('search', { query: 'zeppelin' })).text).not.toMatch(/private|blog/);
  writeSettings(sandbox, { conversations: true, mcpAllProjects: true });
  expect((await callTool('search', { query: 'zeppelin' })).total).toBe(2);
  writeSettings(sandbox, { mcpAllProjects: true });
  expect((await callTool('search', { query: 'zeppelin' })).total).toBe(0);
});

test("a session is dated in the user's time zone, also after that changes", () => {
  const { sandbox, root } = createSessions(['Fix the checkout']);
  const getDate = (timeZone: string) => {
    const env = { ...sandbox.env, TZ: timeZone };
    return JSON.parse(sandbox.runCli(root, ['search', 'checkout', '--json'], { env }).stdout).results[0].date;
  };
  expect(['Asia/Tokyo', 'America/Los_Angeles'].map(getDate)).toEqual(['2026-03-30', '2026-03-29']);
});

test('a higher limit only appends results', async () => {
  const { sandbox } = createSessions(['The pool has a leak']);
  const summaries = [
    ...Array(90).fill('Leak leak'),
    `Pool leak ${'and more text '.repeat(400)}`,
    ...Array(300).fill('Pool'),
  ];
  const observations = summaries.map((summary): ObservationFixture => ['2026-01-01', 'discovery', summary]);
  sandbox.writeFiles('.', { [getObservationsPath('shop')]: formatObservationsFile('shop', observations) });
  const listIds = async (limit: number) =>
    (await getSearchResults(sandbox, 'pool leak', { limit })).map(({ id }) => id);
  expect((await listIds(400)).slice(0, 20)).toEqual(await listIds(20));
});
