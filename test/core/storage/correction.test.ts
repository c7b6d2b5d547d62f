import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { hashPrompt } from '../../../src/core/clients/shared/prompt-hash';
import { getStatus } from '../../../src/core/engine/status';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, loadReadCounts, loadStatus } from '../../support/status';
import {
  deleteCache,
  deleteLogsAndCache,
  listEventSegments,
  listStoredFiles,
  removePath,
  runCliUntilKilled,
  runCliWithPreload,
} from '../../support/stored-files';
import { TranscriptBuilder } from '../../support/transcript-builder';

const LONG_TEXT = '# Feature\n\nfirst line of text\nsecond line of text\nthird line of text\nfourth line of text\n';
let sandbox: Sandbox;
let root: string;
let log: TranscriptBuilder;
beforeEach(() => {
  sandbox = new Sandbox();
  root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  log = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('docs/a.md');
});

const readLines = (file: string) => fs.readFileSync(file, 'utf8').trim().split('\n');
const readStoredSteps = () =>
  listEventSegments(sandbox).flatMap((file) =>
    readLines(file)
      .slice(1)
      .map((line) => JSON.parse(line)),
  );
const writeSettings = (settings: object) =>
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify(settings) });
const createRead = (path: string) => ({ kind: 'read', path });

/** Syncs, then replaces the store with the format 1 store of a parser that produced `transform(steps)`. */
async function convertToFormat1(transform = (steps: any[]) => steps) {
  await loadStatus(sandbox, root);
  const steps = readStoredSteps().map((step) => ({ ...step, crc: undefined, parser: undefined }));
  const directory = dirname(listEventSegments(sandbox)[0]);
  for (const name of ['events', 'docs', 'content-dates']) removePath(dirname(directory), name);
  const segments = transform(steps).map((step, index) => [
    `m${index}-0.jsonl`,
    `{"format":1}\n${JSON.stringify(step)}\n`,
  ]);
  sandbox.writeFiles(directory, Object.fromEntries(segments));
  const [projectFile] = listStoredFiles(sandbox, /project\.json$/);
  fs.writeFileSync(projectFile, JSON.stringify({ ...JSON.parse(fs.readFileSync(projectFile, 'utf8')), format: 1 }));
  deleteCache(sandbox);
}

/** Asserts the read counts with the current cache, without it, and without the logs. */
async function expectStoredCounts(expectedCounts: Record<string, number>) {
  for (const prepare of [() => {}, deleteCache, deleteLogsAndCache]) {
    prepare(sandbox);
    expect(await loadReadCounts(sandbox, root)).toEqual(expectedCounts);
  }
}

describe('a newer parser', () => {
  test('adds missed reads and removes false ones', async () => {
    log.addBashCall('echo README.md', 'README.md').addRead('docs/b.md');
    await convertToFormat1(([prompt, read, echo, missedRead]) => [
      prompt,
      read,
      { ...echo, events: [createRead('README.md')] },
      { ...missedRead, events: [] },
    ]);
    await expectStoredCounts({ 'docs/a.md': 1, 'docs/b.md': 1 });
    expect(readStoredSteps().map(({ parser }) => parser > 0)).toEqual([true, true, true, true]);
  });

  test('removes a step that it no longer emits, but not one whose record left the log', async () => {
    await convertToFormat1(([prompt, read]) => [
      prompt,
      { ...read, id: 'former-id' },
      { ...prompt, id: 'false-step', events: [createRead('README.md')] },
      { ...read, id: 'rewound-step', at: read.at + 500, events: [createRead('docs/b.md')] },
    ]);
    await expectStoredCounts({ 'docs/a.md': 1, 'docs/b.md': 1 });
  });

  test('retains a read whose file has since been deleted', async () => {
    sandbox.writeFiles(root, { 'notes/x.md': LONG_TEXT });
    log.addBashCall('cat notes/*.md', LONG_TEXT);
    await convertToFormat1();
    removePath(root, 'notes');
    expect((await loadStatus(sandbox, root)).totals.reads).toBe(2);
  });
});

describe('the same parser', () => {
  test('corrects a rewritten call', async () => {
    await loadStatus(sandbox, root);
    fs.writeFileSync(log.file, fs.readFileSync(log.file, 'utf8').replaceAll('a.md', 'b.md'));
    await expectStoredCounts({ 'docs/b.md': 1 });
  });

  test('retains the steps of a rewound log', async () => {
    await loadStatus(sandbox, root);
    fs.writeFileSync(log.file, `${readLines(log.file)[0]}\n`);
    await expectStoredCounts({ 'docs/a.md': 1 });
  });

  test('adds events when an exclusion is lifted, and retains them when it returns', async () => {
    for (const exclude of [[join(root, 'docs')], [], [join(root, 'docs')]]) {
      writeSettings({ exclude });
      await loadStatus(sandbox, root);
    }
    deleteLogsAndCache(sandbox);
    writeSettings({});
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test.each(['notes', 'docs'])('adds a read of %s/*.md once its branch is checked out', async (directory) => {
    sandbox.runGit(root, ['checkout', '-qb', 'feature']);
    sandbox.writeFiles(root, { [`${directory}/x.md`]: LONG_TEXT });
    sandbox.commitAll(root, 'Add');
    log.addBashCall(`cat ${directory}/x*.md`, LONG_TEXT);
    const readCounts = [];
    for (const branch of ['main', 'feature', 'main']) {
      sandbox.runGit(root, ['checkout', '-q', branch]);
      readCounts.push((await loadStatus(sandbox, root)).totals.reads);
    }
    deleteCache(sandbox);
    expect([...readCounts, (await loadStatus(sandbox, root)).totals.reads]).toEqual([1, 2, 2, 2]);
  });
});

describe('format 1', () => {
  test('is migrated without loss wherever the migration is killed', async () => {
    await convertToFormat1(([prompt, read]) => [
      { ...prompt, events: [{ kind: 'prompt', hash: hashPrompt('Go') }] },
      read,
    ]);
    removePath(sandbox.claudeDirectory);
    const backup = join(sandbox.home, 'backup');
    fs.cpSync(sandbox.dogearDirectory, backup, { recursive: true });
    const getFormats = (pattern: RegExp) =>
      listStoredFiles(sandbox, pattern).map((file) => /"format": ?(\d)/.exec(fs.readFileSync(file, 'utf8'))![1]);
    for (let callNumber = 1; callNumber <= 5; callNumber++) {
      removePath(sandbox.dogearDirectory);
      fs.cpSync(backup, sandbox.dogearDirectory, { recursive: true });
      expect(runCliUntilKilled(sandbox, root, ['sync'], callNumber)).toBe(true);
      // Release 0.1.0 rejects a project by the format of this file.
      if (getFormats(/\.jsonl$/).includes('2')) expect(getFormats(/project\.json$/)).toEqual(['2']);
      expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 1 }, skipped: [] });
      expect(new Set(getFormats(/\.jsonl?$/))).toEqual(new Set(['2']));
      expect(sandbox.findStoredFilesContaining(hashPrompt('Go'))).toEqual([]);
    }
  });

  test('an unknown event kind is reported, preserved and not counted', async () => {
    await convertToFormat1(([, read]) => [
      { ...read, events: [{ kind: 'glance', path: 'docs/b.md' }, ...read.events] },
    ]);
    removePath(sandbox.claudeDirectory);
    for (let run = 0; run < 2; run++)
      expect(await loadStatus(sandbox, root)).toMatchObject({
        totals: { reads: 1 },
        skipped: [{ reason: 'an event has an unknown "kind"' }],
      });
  });
});

describe('damage', () => {
  const replaceText = (file: string) =>
    fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('docs/a.md', 'docs/b.md'), 'latin1');

  test.each([
    ['modified', replaceText, 1],
    ['emptied', (file: string) => fs.truncateSync(file, 0), 1],
    ['deleted', removePath, 0],
  ])('a segment that is %s is repaired from the log', async (_, damageFile, reportCount) => {
    await loadStatus(sandbox, root);
    damageFile(listEventSegments(sandbox)[0]);
    expect((await loadStatus(sandbox, root)).skipped).toHaveLength(reportCount);
    expect((await loadStatus(sandbox, root)).skipped).toEqual([]);
    await expectStoredCounts({ 'docs/a.md': 1 });
  });

  test('without the log, a damaged record stays reported and the others count', async () => {
    log.addRead('README.md');
    await loadStatus(sandbox, root);
    removePath(sandbox.claudeDirectory);
    replaceText(listEventSegments(sandbox)[0]);
    await expectStoredCounts({ 'README.md': 1 });
    expect((await loadStatus(sandbox, root)).skipped).toMatchObject([{ line: 3, reason: 'the record is damaged' }]);
  });

  test('a modified cache is ignored', async () => {
    await loadStatus(sandbox, root);
    replaceText(listStoredFiles(sandbox, /^cache\/projects\/\w+\/events$/)[0]);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });
});

describe('prompt hashes', () => {
  const listHashes = () => readStoredSteps().flatMap(({ events }) => events.flatMap(({ hash }: any) => hash ?? []));

  test('are equal within a store and differ between stores, as do the ids that contain one', async () => {
    new RolloutBuilder(sandbox, root).addPrompt('Go');
    await loadStatus(sandbox, root);
    const [hashes, ids] = [listHashes(), readStoredSteps().map(({ id }) => id)];
    expect(hashes).toEqual([hashes[0], hashes[0]]);
    expect(sandbox.findStoredFilesContaining(hashPrompt('Go'))).toEqual([]);
    removePath(sandbox.dogearDirectory);
    await loadStatus(sandbox, root);
    expect(listHashes()).not.toContain(hashes[0]);
    expect(readStoredSteps().filter(({ id }) => !ids.includes(id))).toHaveLength(1);
  });

  test('are removed by "off", also from steps without a log', async () => {
    const engine = sandbox.createEngine();
    await getStatus(engine, root);
    const [hash] = listHashes();
    removePath(sandbox.claudeDirectory);
    writeSettings({ logPrompts: 'off' });
    engine.invalidate();
    expect((await getStatus(engine, root)).totals.reads).toBe(1);
    expect(sandbox.findStoredFilesContaining(hash)).toEqual([]);
  });
});

test('with a read-only data directory, status answers with a warning and sync fails', async () => {
  // Permissions do not restrict root, so the failure is injected.
  const script = `fs.mkdirSync = () => { throw Object.assign(new Error(), { code: 'EROFS' }); };`;
  const { stdout, stderr } = runCliWithPreload(sandbox, root, ['status', '--json'], script);
  expect(JSON.parse(stdout).totals.reads).toBe(1);
  expect(stderr).toMatch(/not stored.*the disk is read-only/);
  expect(runCliWithPreload(sandbox, root, ['sync'], script).status).toBe(2);
  await expectStoredCounts({ 'docs/a.md': 1 });
});
