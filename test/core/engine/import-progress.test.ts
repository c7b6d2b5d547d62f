import { utimesSync } from 'node:fs';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Engine, type EngineEvent } from '../../../src/core/engine/engine';
import { forgetProject } from '../../../src/core/engine/forget';
import { getPartialStatus } from '../../../src/core/engine/live-status';
import { applyPatch, deserializePatch } from '../../../src/core/engine/services/status-patch';
import { getStatus, type StatusReport } from '../../../src/core/engine/status';
import { DAY_MS } from '../../../src/core/util/time';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const NOW = Date.now();
const DOCS = { 'old.md': '# Old\n', 'new.md': '# New\n', 'external.md': '# External\n', 'unread.md': '# Unread\n' };

// Each reading of the clock is a second later, so that every unit of work is reported.
beforeEach(() => {
  let time = 0;
  vi.spyOn(process, 'uptime').mockImplementation(() => ++time);
});
afterEach(() => vi.restoreAllMocks());

/** Runs a first import, and requests a partial status at each progress event, as the editor does. */
async function importWithPartialStatuses(sandbox: Sandbox, root: string) {
  const progressLines: string[] = [];
  const responses: ReturnType<typeof getPartialStatus>[] = [];
  const onEvent = (event: EngineEvent) => {
    if (event.kind !== 'progress' || event.root !== root) return;
    progressLines.push(`${event.task} ${event.done}/${event.total}`);
    responses.push(getPartialStatus(engine, root));
  };
  const engine: Engine = new Engine({ env: sandbox.env, now: () => NOW, onEvent });
  const status = await getStatus(engine, root);
  const partialStatuses: StatusReport[] = [];
  for (const response of await Promise.all(responses))
    if (response) partialStatuses.push(applyPatch(undefined, await deserializePatch(response)).status);
  return { engine, status, partialStatuses, progressLines };
}

const listReadPaths = ({ docs }: StatusReport) => docs.filter(({ reads }) => reads > 0).map(({ path }) => path);

test('the latest session is imported first, other projects last, and partial results are marked', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(DOCS);
  const otherRoot = sandbox.createRepository({ 'a.md': '' }, 'code/other');
  new TranscriptBuilder(sandbox, otherRoot).addPrompt('Go').addRead(`${root}/external.md`);
  const oldLog = new TranscriptBuilder(sandbox, root, NOW - 9 * DAY_MS).addPrompt('Go').addRead('old.md');
  utimesSync(oldLog.file, new Date(NOW - 9 * DAY_MS), new Date(NOW - 9 * DAY_MS));
  new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('new.md');

  const { engine, status, partialStatuses, progressLines } = await importWithPartialStatuses(sandbox, root);
  expect(progressLines).toEqual([
    'Importing logs 0/2',
    'Importing logs 1/2',
    'Searching the logs of other projects 0/1',
    'Importing logs 0/1',
    'Importing logs 1/1',
  ]);
  expect(partialStatuses.map(listReadPaths)).toEqual([[], ['new.md'], ['new.md', 'old.md'], ['new.md', 'old.md']]);
  for (const { isPartial, docs, folders } of partialStatuses) {
    expect(isPartial).toBe(true);
    expect(docs.filter(({ reads, state }) => reads === 0 && state !== 'unknown')).toEqual([]);
    expect(folders[0]!.untouched).toBe(0);
  }
  expect(status).not.toHaveProperty('isPartial');
  expect(listReadPaths(status)).toEqual(['external.md', 'new.md', 'old.md']);
  expect(status.docs.find(({ path }) => path === 'unread.md')!.state).toBe('untouched');
  expect(await getPartialStatus(engine, root)).toBeUndefined();

  await engine.close();
  expect((await importWithPartialStatuses(sandbox, root)).progressLines).toEqual([]);
});

test.each(['utf8', 'utf16le'] as const)('a long %s history is counted once and in full', async (encoding) => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(DOCS);
  const formatRead = (path: string) =>
    `${JSON.stringify({ t: 'read', path, ts: new Date(NOW - DAY_MS).toISOString(), session: 'a'.repeat(36) })}\n`;
  const text = `\uFEFF${formatRead('old.md').repeat(15_000)}{\n${formatRead('new.md').trim()}`;
  sandbox.writeFiles(root, { '.trigger-tree/history.jsonl': Buffer.from(text, encoding) });

  const { status, partialStatuses } = await importWithPartialStatuses(sandbox, root);
  expect(status.totals.reads).toBe(15_001);
  expect(status.skipped).toEqual([{ file: '.trigger-tree/history.jsonl', line: 15_001, reason: 'not valid JSON' }]);
  if (encoding !== 'utf8') return;
  expect(partialStatuses).toHaveLength(4);
  expect(listReadPaths(partialStatuses[0]!)).toContain('new.md');
});

test('an erasure during an import leaves none of its events', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(DOCS);
  for (const path of ['old.md', 'new.md']) new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead(path);
  let erasure: Promise<unknown> | undefined;
  const onEvent = (event: EngineEvent) => {
    if (event.kind === 'progress' && event.done === 1) erasure ??= forgetProject(engine, root, {});
  };
  const engine: Engine = new Engine({ env: sandbox.env, onEvent });
  await getStatus(engine, root);
  await erasure;
  await engine.close();
  expect(erasure).toBeDefined();
  expect((await getStatus(sandbox.createEngine(), root)).totals.reads).toBe(0);
});
