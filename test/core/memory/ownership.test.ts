import * as fs from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { createObservation } from '../../../src/core/engine/observations';
import { searchMemory } from '../../../src/core/engine/search';
import {
  formatObservationsFile,
  getAutoMemoryDirectory,
  getObservationsPath,
  getSearchResults,
  getSearchSummaries,
} from '../../support/memory';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const UNMARKED_OBSERVATIONS = formatObservationsFile('api', [['2026-01-01', 'decision', 'Walrus café']]);

let sandbox: Sandbox;
let first: string;
let second: string;
beforeEach(() => {
  sandbox = new Sandbox();
  [first, second] = ['a/api', 'b/api'].map((path) => sandbox.writeFiles(path, {}));
});

const removePath = (path: string) => fs.rmSync(path, { recursive: true });
const remember = (directory: string, summary: string) =>
  createObservation(sandbox.createEngine(), directory, { summary });
const searchProject = (directory: string) =>
  getSearchSummaries(sandbox, 'walrus', { directory, onlyThisProject: true });

test("a project neither reads nor appends to a deleted namesake's memory", async () => {
  await remember(first, 'Walrus first');
  const unrecordedRoot = join(sandbox.home, 'a/web');
  sandbox.writeFiles(getAutoMemoryDirectory(sandbox, unrecordedRoot), { 'fact.md': 'Walrus memory\n' });
  removePath(first);
  await remember(second, 'Walrus second');
  expect(await searchProject(second)).toEqual(['Walrus second']);
  expect(await searchProject(sandbox.writeFiles('b/web', {}))).toEqual([]);
});

test('a file without a project marker is withheld, with a notice, once a namesake is known', async () => {
  sandbox.writeFiles('.', { [getObservationsPath('api')]: UNMARKED_OBSERVATIONS });
  expect(await searchProject(second)).toEqual(['Walrus café']);
  new TranscriptBuilder(sandbox, first).addPrompt('Go');
  await remember(second, 'Walrus second');
  expect(
    await searchMemory(sandbox.createEngine(), 'walrus', { directory: second, onlyThisProject: true }),
  ).toMatchObject({
    results: [{ summary: 'Walrus second' }],
    notices: [expect.stringContaining('"projects.api.path"')],
  });
});

test("a deleted project's name outlives its logs and the cache", async () => {
  const root = sandbox.writeFiles('code/my.app', {});
  const log = new TranscriptBuilder(sandbox, root).addPrompt('Go');
  sandbox.writeFiles(getAutoMemoryDirectory(sandbox, root), { 'fact.md': 'Walrus memory\n' });
  await getSearchResults(sandbox, 'walrus');
  [log.file, root, join(sandbox.dogearDirectory, 'cache')].forEach(removePath);
  expect(await getSearchResults(sandbox, 'walrus')).toMatchObject([{ project: 'my.app', projectRoot: root }]);
});

test('search finds an observation of a project whose namesake is excluded', async () => {
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [first] }) });
  await remember(second, 'Walrus second');
  expect(await searchProject(second)).toEqual(['Walrus second']);
});

test('remember rejects a file that is too large to search, and leaves it unchanged', async () => {
  const { file } = await remember(first, 'Walrus first');
  const size = (64 << 20) + 1;
  fs.truncateSync(file, size);
  await expect(remember(first, 'Walrus again')).rejects.toThrow(/not saved: search skips .* above 64 MB/);
  expect(fs.statSync(file).size).toBe(size);
});

test('search reports the first line that is not valid UTF-8, and still indexes the file', async () => {
  sandbox.writeFiles('.', { [getObservationsPath('api')]: Buffer.from(UNMARKED_OBSERVATIONS, 'latin1') });
  expect(await searchMemory(sandbox.createEngine(), 'walrus')).toMatchObject({
    total: 1,
    skipped: [{ line: 6, reason: expect.stringContaining('not valid UTF-8') }],
  });
});
