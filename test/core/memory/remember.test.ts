import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { createObservation, resolveProblem } from '../../../src/core/engine/observations';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getObservationsPath,
  getSearchResults,
  getSearchSummaries,
} from '../../support/memory';
import { CLI_PATH, Sandbox } from '../../support/sandbox';

const NOW = '2026-06-01T12:00:00Z';
const TWO_OBSERVATIONS = formatObservationsFile('shop', [
  ['2026-05-02', 'problem', 'Café totals drift', 'cart.ts', '**Status:** Open (asked the vendor)\n**Impact:** Refunds'],
  ['2026-05-03', 'feature', 'Gift cards'],
]);

function createShopProject(content?: string | Uint8Array) {
  const sandbox = createSandboxWithFiles(content === undefined ? {} : { [getObservationsPath('shop')]: content });
  const file = join(sandbox.home, getObservationsPath('shop'));
  return {
    sandbox,
    file,
    root: sandbox.createRepository({}),
    engine: sandbox.createEngine(NOW),
    readContent: () => readFileSync(file, 'utf8'),
  };
}

describe('adding an observation', () => {
  test('creates a file in the standard format', () => {
    const { sandbox, root, file, readContent } = createShopProject();
    const args = ['--type', 'decision', 'Money is cents', '--before', 'Floats', '--file', 'a.ts', '--file', 'b.ts'];
    expect(sandbox.runCli(root, ['remember', ...args, '--now', NOW]).stdout).toBe(
      `Remembered as shop #1 in ${file}:11\n`,
    );
    expect(readContent()).toBe(`# Observations - shop
<!-- project: ${root} -->

## Index
| # | Date | Type | Summary | Files |
|---|------|------|---------|-------|
| 1 | 2026-06-01 | decision | Money is cents | a.ts, b.ts |

## Details

### [1] 2026-06-01 | decision | Money is cents
**Before:** Floats
**After:** Money is cents
**Files:** a.ts, b.ts
`);
  });

  test.each<[string, string, BufferEncoding]>([
    ['CRLF and a byte order mark', `\ufeff${TWO_OBSERVATIONS.replaceAll('\n', '\r\n')}`, 'utf8'],
    ['bytes that are not UTF-8', TWO_OBSERVATIONS, 'latin1'],
    ['UTF-16', `\ufeff${TWO_OBSERVATIONS}`, 'utf16le'],
  ])('preserves all other bytes of a file with %s', async (_, originalContent, encoding) => {
    const { engine, root, file } = createShopProject(Buffer.from(originalContent, encoding));
    await createObservation(engine, root, { summary: 'VAT' });
    const convertLineEndings = (text: string) =>
      originalContent.includes('\r') ? text.replaceAll('\n', '\r\n') : text;
    const row = convertLineEndings('| 3 | 2026-06-01 | discovery | VAT | - |\n');
    const block = convertLineEndings('\n### [3] 2026-06-01 | discovery | VAT\n**Context:** VAT\n');
    expect(readFileSync(file)).toEqual(
      Buffer.from(originalContent.replace(/\r?\n## Details/, `${row}$&`) + block, encoding),
    );
  });

  test.each([
    ['no final newline', '## Index\n| 4 | 2026-05-02 | feature | Old | - |'],
    ['no index', '## Details\n### [4] 2026-05-02 | feature | Old\n'],
    ['an open code fence', '### [4] 2026-05-02 | feature | Old\n```\n'],
  ])('appends to a file with %s', async (_, originalContent) => {
    const { sandbox, engine, root } = createShopProject(originalContent);
    const { line } = await createObservation(engine, root, { summary: 'New' });
    expect(await getSearchResults(sandbox, '')).toMatchObject([
      { number: 5, summary: 'New', line },
      { summary: 'Old' },
    ]);
  });

  test('uses the date in the local time zone', () => {
    const { sandbox, root, readContent } = createShopProject();
    const env = { ...sandbox.env, TZ: 'America/Los_Angeles' };
    sandbox.runCli(root, ['remember', 'Late find', '--now', '2026-06-02T01:00:00Z'], { env });
    expect(readContent()).toContain('| 2026-06-01 |');
  });

  test('escapes text that looks like a heading, a row or a field', async () => {
    const { sandbox, engine, root } = createShopProject(TWO_OBSERVATIONS);
    const details =
      'First\n### [9] 2026-01-01 | feature | Forged\n| 9 | 2026-01-01 | feature | Forged | - |\n**Status:** Resolved';
    await createObservation(engine, root, { type: 'problem', summary: 'a | b\n$& c', details });
    expect(await getSearchResults(sandbox, 'forged')).toMatchObject([
      { number: 3, summary: 'a | b $& c', status: 'open' },
    ]);
  });

  test('returns an identical entry instead of adding it, unless it is a resolved problem', async () => {
    const { engine, root, readContent } = createShopProject();
    const observation = { type: 'problem', summary: 'a | b fails', details: 'One\nTwo', files: ['a.ts'] };
    const location = await createObservation(engine, root, observation);
    const content = readContent();
    for (const duplicate of [observation, { type: 'problem', summary: ' a |  b fails' }])
      expect(await createObservation(engine, root, duplicate)).toEqual({ ...location, isDuplicate: true });
    expect(readContent()).toBe(content);
    await resolveProblem(engine, root, '1');
    for (const change of [{}, { details: 'Three' }, { files: ['b.ts'] }, { type: 'bugfix' }])
      expect(await createObservation(engine, root, { ...observation, ...change })).toMatchObject({
        isDuplicate: false,
      });
  });

  test.each(['[R] key reloads twice', 'Pressing [R] crashes'])('stores "%s" as an open problem', async (summary) => {
    const { sandbox, engine, root } = createShopProject();
    await createObservation(engine, root, { type: 'problem', summary });
    expect(await getSearchResults(sandbox, '')).toMatchObject([{ summary, status: 'open' }]);
    await resolveProblem(engine, root, '1');
    expect(await getSearchResults(sandbox, '')).toMatchObject([{ summary, status: 'resolved' }]);
  });

  test("selects a monorepo's package by the working directory or by the observation's files", async () => {
    const projects = { api: { path: '~/code/shop/api' }, web: { path: '~/code/shop/web' } };
    const sandbox = createSandboxWithFiles({ '.claude/memory/memory-config.json': JSON.stringify({ projects }) });
    const root = sandbox.createRepository({ 'api/a.ts': '', 'web/b.ts': '' });
    const getProjectName = async (directory: string, files: string[]) =>
      (await createObservation(sandbox.createEngine(), directory, { summary: 'Here', files })).project;
    expect(await getProjectName(join(root, 'api'), ['a.ts'])).toBe('api');
    expect(await getProjectName(root, ['api/a.ts'])).toBe('api');
    expect(await getProjectName(root, ['api/a.ts, web/b.ts'])).toMatch(/^shop/);
  });

  test('loses no entry with concurrent writers', async () => {
    const { sandbox, root } = createShopProject();
    const runRememberCommand = (text: string) =>
      promisify(execFile)(process.execPath, [CLI_PATH, 'remember', text], { cwd: root, env: sandbox.env });
    await Promise.all(['one', 'two', 'three', 'four', 'five', 'six'].map(runRememberCommand));
    const hits = await getSearchResults(sandbox, '');
    expect(hits.map(({ number }) => number)).toEqual([6, 5, 4, 3, 2, 1]);
    expect(new Set(hits.map(({ summary }) => summary)).size).toBe(6);
  });

  test('uses the configured project name for a directory, and the fallback project in the home directory', async () => {
    const config = { memory_path: '~/vault', fallback_project: 'misc', projects: { store: { path: '~/code/shop' } } };
    const sandbox = createSandboxWithFiles({ '.claude/memory/memory-config.json': JSON.stringify(config) });
    const directory = join(sandbox.createRepository({ 'src/a.ts': '' }), 'src');
    const { file } = await createObservation(sandbox.createEngine(), directory, { summary: 'Here' });
    expect(file).toBe(join(sandbox.home, 'vault/projects/store.observations.md'));
    expect(await createObservation(sandbox.createEngine(), sandbox.home, { summary: 'Anywhere' })).toMatchObject({
      project: 'misc',
    });
  });

  test('writes separate files for two projects with the same name', async () => {
    const sandbox = new Sandbox();
    const roots = [sandbox.createRepository({}, 'a/api'), sandbox.createRepository({}, 'b/api')];
    for (const root of roots) await createObservation(sandbox.createEngine(), root, { summary: root });
    for (const directory of roots)
      expect(await getSearchSummaries(sandbox, '', { directory, onlyThisProject: true })).toEqual([directory]);
  });

  test.each([
    [{ summary: ' ' }, /needs a summary/],
    [{ summary: 'x', type: 'decison' }, /one of: decision, bugfix/],
  ])('rejects %j', async (observation, message) => {
    const { engine, root, readContent } = createShopProject(TWO_OBSERVATIONS);
    await expect(createObservation(engine, root, observation)).rejects.toThrow(message);
    expect(readContent()).toBe(TWO_OBSERVATIONS);
  });
});

describe('resolving a problem', () => {
  test('sets all three markers and changes nothing else', () => {
    const { sandbox, root, readContent } = createShopProject(TWO_OBSERVATIONS);
    sandbox.runCli(root, ['remember', '--resolve', '1', 'integer cents', '--now', NOW]);
    const status = 'Resolved (asked the vendor)\n**Resolved:** 2026-06-01 - integer cents';
    expect(readContent()).toBe(
      TWO_OBSERVATIONS.replace('| Café', '| [R] Café').replace('Open (asked the vendor)', status),
    );
  });

  test('accepts an entry id if the number is ambiguous', async () => {
    const { sandbox, engine, root } = createShopProject(
      '| 1 | 2026-05-02 | problem | Slow | - |\n| 1 | 2026-05-03 | problem | Loud | - |',
    );
    await expect(resolveProblem(engine, root, '1')).rejects.toThrow(/several problems/);
    await resolveProblem(engine, undefined, (await getSearchResults(sandbox, 'loud'))[0].id, 'muted');
    expect(await getSearchSummaries(sandbox, 'status:open')).toEqual(['Slow']);
    expect(await getSearchSummaries(sandbox, 'status:resolved muted')).toEqual(['Loud']);
  });

  test('rejects an observation that is missing, not a problem, or already resolved', async () => {
    const { engine, root } = createShopProject(TWO_OBSERVATIONS);
    await expect(resolveProblem(engine, root, '9')).rejects.toThrow('shop #9 does not exist.');
    await expect(resolveProblem(engine, root, '2')).rejects.toThrow(/is a feature/);
    await resolveProblem(engine, root, '1');
    await expect(resolveProblem(engine, root, '1')).rejects.toThrow(/already resolved/);
  });
});
