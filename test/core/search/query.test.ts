import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { searchMemory } from '../../../src/core/engine/search';
import { UserError } from '../../../src/core/util/errors';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getObservationsPath,
  getSearchResults,
  getSearchSummaries,
} from '../../support/memory';

const sandbox = createSandboxWithFiles({
  [getObservationsPath('shop')]: formatObservationsFile('shop', [
    ['2025-12-30', 'decision', 'Sessions in Redis', 'src/session.ts', '**Why:** The connection pool is shared'],
    ['2026-01-05', 'bugfix/perf', 'Slow getUserProfile', '`src/{user,team}.ts`', '**After:** Calls `memoize` once'],
    ['2026-01-20', 'feature', 'Menu of the café', 'tax/*', '**After:** A pool for each connection'],
    ['2026-02-01', 'discovery', 'Очереди теряют сообщения', '/srv/app/queue.py'],
    ['2026-02-02', 'discovery', '我们决定使用数据库连接池'],
    ['2026-02-03', 'discovery', 'std::vector reallocates', '-', 'See https://example.com/docs/growth => 2x'],
    ['2026-02-04', 'release', 'Vector tiles shipped', 'dashboard_api.py', 'We know what we do about migrations'],
    ['2026-02-05', 'problem', 'Configuration drifts', 'auth.ts', 'Served by Next.js on localhost:3000'],
    ['2026-02-06', 'discovery', 'Take a rest, then catching up on the API'],
  ]),
  [getObservationsPath('shop-api')]: formatObservationsFile('shop-api', [
    ['2026-03-01', 'decision', 'Caching for auth'],
  ]),
});

describe('text', () => {
  test.each([
    ['what do we know about redis', 'Sessions in Redis'],
    ['What have I learned about Redis?', 'Sessions in Redis'],
    ['migrating', 'Vector tiles shipped'],
    ['profile', 'Slow getUserProfile'],
    ['UserProfile', 'Slow getUserProfile'],
    ['get_user_profile', 'Slow getUserProfile'],
    ['getUserPro', 'Slow getUserProfile'],
    ['dashboard_api.py', 'Vector tiles shipped'],
    ['lib/dashboard_api', 'Vector tiles shipped'],
    ['memoize', 'Slow getUserProfile'],
    ['`memoize`', 'Slow getUserProfile'],
    ['CAFE', 'Menu of the café'],
    ['очередь', 'Очереди теряют сообщения'],
    ['连接', '我们决定使用数据库连接池'],
    ['池', '我们决定使用数据库连接池'],
    ['configura', 'Configuration drifts'],
    ['dri', 'Configuration drifts'],
    ['sesions', 'Sessions in Redis'],
    ['reids', 'Sessions in Redis'],
    ['std::vector', 'std::vector reallocates'],
    ['https://example.com/docs/growth', 'std::vector reallocates'],
    ['=>', 'std::vector reallocates'],
    ['localhost:3000', 'Configuration drifts'],
    ['"connection pool"', 'Sessions in Redis'],
    ['“Connection Pool”', 'Sessions in Redis'],
    ['"what we do"', 'Vector tiles shipped'],
    ['"数据库"', '我们决定使用数据库连接池'],
    ['pool -sessions', 'Menu of the café'],
    ['pool -"connection pool"', 'Menu of the café'],
    ['caching', 'Caching for auth'],
    ['What decisions did we make about auth?', 'Caching for auth'],
  ])('%s finds only "%s"', async (query, summary) =>
    expect(await getSearchSummaries(sandbox, query)).toEqual([summary]),
  );

  test.each([
    ['dr', 'two letters are not completed'],
    ['dri ', 'a word followed by a space is not completed'],
    ['what do we know about dri?', 'the last word of a question is not completed'],
    ['rust', 'a short word is not corrected to a different word'],
    ['type:discovery caching', 'a word that exists is not corrected'],
    ['missing_file.py', 'a file extension alone does not match'],
    ['"onnection pool"', 'a phrase starts with a whole word'],
    ['"what we d"', 'a phrase ends with a whole word'],
    ['"wh at"', 'the words of a phrase need a separator'],
    ['why', 'field labels are not indexed'],
    ['constructor __proto__', 'Object.prototype keys are treated as ordinary words'],
  ])('%j finds nothing: %s', async (query) => expect(await getSearchSummaries(sandbox, query)).toEqual([]));

  test('ignores a lone minus', async () => {
    expect(await getSearchSummaries(sandbox, '-')).toEqual(await getSearchSummaries(sandbox, ''));
  });

  test('matches any word, and ranks the entry with more matching words first', async () => {
    expect(await getSearchSummaries(sandbox, 'redis pool unheard')).toEqual(['Sessions in Redis', 'Menu of the café']);
  });

  test('corrects typos only if there is no exact match, and adds a notice', async () => {
    expect(await getSearchSummaries(sandbox, 'sesions tiles')).toEqual(['Vector tiles shipped']);
    expect((await searchMemory(sandbox.createEngine(), 'sesions')).notices).toEqual([
      expect.stringContaining('near spelling'),
    ]);
  });

  test('reports the matched words, the snippet and the score of each word', async () => {
    const [hit] = await getSearchResults(sandbox, 'users memoized', { explain: true });
    expect(hit).toMatchObject({ matched: ['User', 'memoize'], snippet: 'After: Calls `memoize` once' });
    expect(hit.explanation!.map(({ word }) => word)).toEqual(['users', 'memoized']);
    expect(hit.explanation!.reduce((sum, { score }) => sum + score, 0)).toBeCloseTo(hit.score);
  });
});

describe('filters', () => {
  test.each([
    ['type:perf', [2]],
    ['Type: Release', [7]],
    ['project: shop type: decision', [1]],
    ['-zebra project: "shop" type: decision', [1]],
    ['type:feature,problem', [8, 3]],
    ['project:shop type:decision', [1]],
    ['project:shop -type:discovery date:2026-02', [8, 7]],
    ['date:2025', [1]],
    ['date:2026-1-5', [2]],
    ['date:2025-12-31..2026-01', [3, 2]],
    ['date:..2026-01-05', [2, 1]],
    ['file:team.ts', [2]],
    ['file:tax/rates.ts', [3]],
    ['file:src/login/auth.ts', [8]],
    ['file:*.py', [7, 4]],
    ['source:observations status:open', [8]],
    ['All open problems', [8]],
    ['What changed in file queue.py?', [4]],
  ])('%s', async (query, expectedNumbers) =>
    expect((await getSearchResults(sandbox, query)).map(({ number }) => number)).toEqual(expectedNumbers),
  );

  test.each([
    ['typ:decision', /did you mean type:.*project: file: date: status: source:/],
    ['stauts:open', /did you mean status:/],
    ['type:decison', /type: takes decision, bugfix, feature, discovery, problem.*release/],
    ['source:doc', /source: takes observations.*docs/],
    ['date:2026-02-30', /is not a date/],
    ['date:2026..2025', /ends before it starts/],
    ['file:', /needs a value/],
  ])('%s is rejected with the allowed values', (query, message) =>
    expect(getSearchResults(sandbox, query)).rejects.toThrow(message),
  );

  test.each(['redis exit status: 1', 'redis invalid type: string', 'redis cannot open file: config.json'])(
    'searches a pasted message as text: %s',
    async (query) => {
      const { results, notices } = await searchMemory(sandbox.createEngine(), query);
      expect(results.map(({ id }) => id)).toContain((await getSearchResults(sandbox, 'redis'))[0].id);
      expect(notices).toEqual([expect.stringContaining('was searched as text')]);
    },
  );

  test('returns no results for an unknown project, and suggests similar names', async () => {
    expect(await searchMemory(sandbox.createEngine(), 'project:api')).toMatchObject({
      total: 0,
      notices: [expect.stringContaining('shop-api')],
    });
  });
});

test('every query returns results or throws a UserError', async () => {
  const engine = sandbox.createEngine();
  const fragmentArbitrary = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom(...'- " : * .. \\ ( [ / type: file: date: the redis 连'.split(' '), ' '),
  );
  const property = fc.property(fc.array(fragmentArbitrary), async (fragments) => {
    const outcome = await searchMemory(engine, fragments.join(''), { explain: true }).catch((error) => error);
    if (outcome instanceof Error) expect(outcome).toBeInstanceOf(UserError);
    else expect(outcome.results).toHaveLength(outcome.total);
  });
  await fc.assert(property, { seed: 1, numRuns: 500 });
});
