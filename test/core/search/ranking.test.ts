import { describe, expect, test } from 'vitest';
import { searchMemory } from '../../../src/core/engine/search';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getAutoMemoryDirectory,
  getObservationsPath,
  getSearchResults,
  getSearchSummaries,
  type ObservationFixture,
} from '../../support/memory';

const formatNotes = (project: string, notes: (string | [summary: string, details: string])[]) => ({
  [getObservationsPath(project)]: formatObservationsFile(
    project,
    notes.map((note): ObservationFixture => {
      const [summary, details] = [note].flat();
      return ['2026-01-01', 'discovery', summary, '-', details];
    }),
  ),
});

describe('one ranking', () => {
  test("a doc titled with the query precedes another project's weak matches", async () => {
    const sandbox = createSandboxWithFiles(formatNotes('game', ['Sprites retry loading', 'Audio needs a budget']));
    const directory = sandbox.writeFiles('code/app', { 'docs/retry.md': '# Retry budget\n\nThree attempts.\n' });
    expect((await getSearchResults(sandbox, 'retry budget', { directory }))[0].file).toBe('docs/retry.md');
  });

  test("among equal matches, the open project's memory precedes other memory and docs", async () => {
    const sandbox = createSandboxWithFiles(
      Object.assign({}, ...['alpha', 'app', 'zulu'].map((project) => formatNotes(project, ['Haptics']))),
    );
    const directory = sandbox.writeFiles('code/app', { 'README.md': '# Haptics\n' });
    const hits = await getSearchResults(sandbox, 'haptics', { directory });
    expect(hits.map(({ project, source }) => (source === 'docs' ? source : project))).toEqual([
      'app',
      'alpha',
      'zulu',
      'docs',
    ]);
  });

  test('words that are close together rank higher', async () => {
    const padding = 'alpha bravo charlie delta echo foxtrot golf';
    const sandbox = createSandboxWithFiles(
      formatNotes('app', [
        ['Near', `thread pool ${padding}`],
        ['Distant', `thread ${padding} pool`],
      ]),
    );
    expect(await getSearchSummaries(sandbox, 'thread pool')).toEqual(['Near', 'Distant']);
  });

  test('the order does not depend on the limit', async () => {
    const notes = Array.from({ length: 90 }, (_, index): [string, string] => [
      `Note ${index % 7 ? '' : 'pool'}`,
      `thread ${'padding '.repeat(index % 11)} pool`,
    ]);
    const sandbox = createSandboxWithFiles(formatNotes('app', notes));
    const listIds = async (limit: number) =>
      (await getSearchResults(sandbox, 'thread pool', { limit })).map(({ id }) => id);
    expect((await listIds(90)).slice(0, 40)).toEqual(await listIds(40));
  });
});

const sandbox = createSandboxWithFiles({
  ...formatNotes('app', [
    'Pinned v4.2.1',
    'Pinned 1.2.4',
    'Pinned 4.2.10 for 1 day',
    'Pinned 9.4.2.1',
    'Saw ORA-00942',
    'Saw ORA-00001 after 00942 rows',
    'Entry src/auth/main.ts',
    'Entry auth/src/main.ts',
    'Purge the k8s namespace',
    'Review each pull request',
    'The health check is shallow',
    'The timeout is short',
    'Added a dead letter queue (DLQ)',
    'Drain the DLQ nightly',
    'Rotate the camera slowly',
    '数据库连接池',
  ]),
  ...formatNotes('other', ['Zookeeper elects leaders']),
});

test.each([
  ['4.2.1', ['Pinned v4.2.1']],
  ['v1.2.4', ['Pinned 1.2.4']],
  ['2.1.4', []],
  ['ORA-00942', ['Saw ORA-00942']],
  ['src/auth/main.ts', ['Entry src/auth/main.ts']],
  ['auth/src/mai', ['Entry auth/src/main.ts']],
  ['kubernetes', ['Purge the k8s namespace']],
  ['deleting', ['Purge the k8s namespace']],
  ['PR', ['Review each pull request']],
  ['namespace -kubernetes', ['Purge the k8s namespace']],
  ['"kubernetes"', []],
  ['healthcheck', ['The health check is shallow']],
  ['name space', ['Purge the k8s namespace']],
  ['dead letter queue', ['Added a dead letter queue (DLQ)', 'Drain the DLQ nightly']],
])('%s finds %j', async (query, summaries) => expect(await getSearchSummaries(sandbox, query)).toEqual(summaries));

test.each([
  ['how do we rotate the Kafka certificates', ['Kafka', 'certificates'], false],
  ['rotate camera kafka', ['kafka'], false],
  ['camera zookeeper', [], false],
  ['how do we want to rotate the camera', ['want'], true],
  ['camrea', [], true],
  ['2.1.4', ['2.1.4'], false],
  ['project:app zookeeper', ['zookeeper'], false],
  ['"camera rotate"', [], false],
  ['数据库的连接池', [], true],
  ['camera 消息队列', ['消息队列'], false],
])('%s has the unmatched terms %j; has a summary: %s', async (query, unmatchedTerms, hasSummary) => {
  const result = await searchMemory(sandbox.createEngine(), query);
  expect([result.unmatchedTerms, result.summary !== null]).toEqual([unmatchedTerms, hasSummary]);
});

describe('related words', () => {
  const sandbox = createSandboxWithFiles(
    formatNotes('app', [
      'Scratch data is in var',
      'Sprites are data too',
      'The build froze',
      'Delete or purge the cache',
    ]),
  );

  test('rank the answer to a question first, but do not count as a match', async () => {
    const { results, unmatchedTerms, summary } = await searchMemory(
      sandbox.createEngine(),
      'where is the throwaway data',
    );
    expect(results[0]).toMatchObject({ summary: 'Scratch data is in var', matched: ['Scratch', 'data'] });
    expect([unmatchedTerms, summary]).toEqual([['throwaway'], null]);
  });

  test.each(['throwaway', 'where is the throwaway zebra'])('are not searched for "%s"', async (query) =>
    expect(await getSearchSummaries(sandbox, query)).toEqual([]),
  );

  test('an irregular form matches in any query', async () =>
    expect(await getSearchSummaries(sandbox, 'frozen')).toEqual(['The build froze']));

  test('a synonym is not highlighted beside the typed word', async () =>
    expect(await getSearchResults(sandbox, 'delete')).toMatchObject([{ matched: ['Delete'] }]));
});

test.each(['redis eviction', 'how does redis handle eviction'])(
  'for "%s", an entry with both keywords precedes one that repeats one',
  async (query) => {
    const padding = 'alpha bravo charlie delta echo foxtrot golf';
    const sandbox = createSandboxWithFiles(
      formatNotes('app', [
        ['Redis', 'redis'],
        ['Both', `redis ${padding} eviction`],
        ['Eviction', 'eviction'],
        ...Array.from({ length: 9 }, (): [string, string] => ['Other', `${padding} ${padding}`]),
      ]),
    );
    expect((await getSearchSummaries(sandbox, query))[0]).toBe('Both');
  },
);

test("an unquoted description with a number sign is the entry's whole summary", async () => {
  const sandbox = createSandboxWithFiles({});
  sandbox.writeFiles(getAutoMemoryDirectory(sandbox, sandbox.writeFiles('code/app', {})), {
    'keys.md': '---\nname: keys\ndescription: issue #24 hashes keys\n---\nText.\n',
  });
  expect(await getSearchSummaries(sandbox, 'hashes')).toEqual(['issue #24 hashes keys']);
});
