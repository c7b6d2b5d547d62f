import * as fs from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { ingestEvent } from '../../../src/core/engine/timeline';
import { parseTriggerTreeLine } from '../../../src/core/ingestion/trigger-tree/parser';
import { createRecordedProject, readRecordedLogs, readRecordingFile } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import {
  DEFAULT_PROJECT_FILES,
  formatHistoryLines,
  getReadCounts,
  loadReadCounts,
  loadStatus,
} from '../../support/status';

let sandbox: Sandbox;
let root: string;
let triggerTreeDirectory: string;
let historyFile: string;
beforeEach(() => {
  sandbox = new Sandbox();
  root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  triggerTreeDirectory = join(root, '.trigger-tree');
  historyFile = join(triggerTreeDirectory, 'history.jsonl');
});
const writeHistory = (content: string | Buffer) =>
  sandbox.writeFiles(triggerTreeDirectory, { 'history.jsonl': content });
const readStoredRecords = () =>
  fs
    .readFileSync(historyFile, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

describe('reading', () => {
  test.each(['claude-2.1.358', 'codex-0.177.4'])(
    'the logs of %s supersede the trigger-tree events of their sessions',
    async (client) => {
      const project = createRecordedProject(sandbox, 'basic');
      sandbox.writeFiles(project, { '.trigger-tree/history.jsonl': readRecordingFile(`trigger-tree/${client}.jsonl`) });
      const triggerTreeOnlyStatus = await loadStatus(sandbox, project);
      expect(triggerTreeOnlyStatus).toMatchObject({ skipped: [] });
      expect(triggerTreeOnlyStatus.totals.reads).toBeGreaterThan(10);

      sandbox.writeFiles(sandbox.home, readRecordedLogs(sandbox, 'basic', client));
      const combinedReads = await loadReadCounts(sandbox, project);
      fs.rmSync(join(project, '.trigger-tree'), { recursive: true });
      expect(combinedReads).toEqual(await loadReadCounts(sandbox, project));
      expect(combinedReads).not.toEqual(getReadCounts(triggerTreeOnlyStatus));
    },
  );

  test('accepts the timestamp, session and path formats of other tools', async () => {
    writeHistory(
      formatHistoryLines(
        { ts: '2026-12-01T10:00:00.250Z', session: null },
        { ts: '2026-12-01T13:00:00+02:00', session: 7, path: './docs/a.md', agent: 'Explore' },
        { schema_version: undefined, path: 'docs\\a.md', agent: 'runtime' },
        { path: join(root, 'docs/a.md') },
      ),
    );
    const report = await loadStatus(sandbox, root);
    expect(report).toMatchObject({ totals: { reads: 4, sessions: 3 }, skipped: [] });
    expect(report.docs[1]).toMatchObject({ reads: 4, subagentReads: 1, lastRead: '2026-12-01T11:00:00.000Z' });
  });

  test('deduplicates events, but counts each file that one command reads', async () => {
    writeHistory(
      formatHistoryLines({ tool_use_id: 'x' }, { tool_use_id: 'x' }, { tool_use_id: 'x', path: 'docs/b.md' }, {}, {}),
    );
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 3, 'docs/b.md': 1 });
  });

  test('reports each invalid line with its reason', async () => {
    writeHistory(
      formatHistoryLines({ schema_version: 2 }, { ts: '1/2/2026' }, { path: '../x.md' }, { path: 5 }, { t: 'nap' }, {}),
    );
    const { skipped, totals } = await loadStatus(sandbox, root);
    const expectedReasons = [/schema_version/, /"ts"/, /outside the project/, /requires "path"/, /"t"/];
    expect(skipped).toEqual(
      expectedReasons.map((reason, index) => ({
        file: '.trigger-tree/history.jsonl',
        line: index + 1,
        reason: expect.stringMatching(reason),
      })),
    );
    expect(totals.reads).toBe(1);
  });

  const validContent = formatHistoryLines({}, { path: 'docs/b.md' });
  test.each([
    ['a byte order mark', `\ufeff${validContent}`],
    ['CRLF', validContent.replaceAll('\n', '\r\n')],
    ['CR alone', validContent.replaceAll('\n', '\r')],
    ['no last newline', validContent.trimEnd()],
    ['blank and indented lines', `\n  ${validContent.replaceAll('\n', ' \n\n')}`],
    ['UTF-16', Buffer.from(`\ufeff${validContent}`, 'utf16le')],
  ])('parses and appends to a file saved with %s', async (_, content) => {
    writeHistory(content);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
    await ingestEvent(sandbox.createEngine(), root, { t: 'read', path: 'docs/a.md' });
    expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 3 }, skipped: [] });
  });

  test('continues reading after a rotation', async () => {
    writeHistory(formatHistoryLines({}, {}));
    await loadStatus(sandbox, root);
    fs.appendFileSync(historyFile, formatHistoryLines({}));
    fs.renameSync(historyFile, join(triggerTreeDirectory, 'history-20261201-100000.jsonl'));
    writeHistory(formatHistoryLines({ path: 'docs/b.md' }));
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 3, 'docs/b.md': 1 });
  });

  test('drops events when the file is edited or removed, but retains notes', async () => {
    writeHistory(formatHistoryLines({}, { t: 'note', text: 'Linked A' }));
    await loadStatus(sandbox, root);
    writeHistory(formatHistoryLines({ path: 'docs/b.md' }, { t: 'note', text: 'Linked A' }));
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/b.md': 1 });
    fs.rmSync(triggerTreeDirectory, { recursive: true });
    const { usageSummary, notes } = await sandbox.createEngine().openProject(root).getSnapshot();
    expect(usageSummary.totals.reads).toBe(0);
    expect(notes).toEqual([{ text: 'Linked A', at: Date.parse('2026-12-01T10:00:00Z') }]);
  });

  test('the parser does not throw for any record', async () => {
    const types = ['read', 'scan', 'prompt', 'skill', 'note', 'test', 'outcome', 'agent'];
    const fields = ['ts', 'session', 'path', 'schema_version', 'tool_use_id', 'agent', 'text', 'prompt', 'status'];
    const value = fc.oneof(fc.jsonValue(), fc.constant({ toString: 0, valueOf: 0 }));
    const property = fc.property(
      fc.constantFrom(...types),
      fc.dictionary(fc.constantFrom(...fields), value),
      (t, randomFields) => {
        const line = parseTriggerTreeLine({ t, ts: '2026-12-01T10:00:00Z', ...randomFields }, () => undefined);
        expect(['step', 'note', 'problem']).toContain(Object.keys(line)[0]);
      },
    );
    await fc.assert(property, { seed: 3, numRuns: 500 });
  });
});

describe('writing', () => {
  test("writes a note in trigger-tree's format to a file that git ignores", () => {
    expect(sandbox.runCli(root, ['note', 'Sharpened', 'the router', '--now', '2027-01-05T08:00:00.900Z']).code).toBe(0);
    expect(readStoredRecords()).toMatchObject([
      { t: 'note', text: 'Sharpened the router', ts: '2027-01-05T08:00:00Z', session: 'external' },
    ]);
    expect(sandbox.runGit(root, ['status', '--porcelain'])).toBe('');
    expect(sandbox.runCli(root, ['note', 'x'.repeat(301)])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('300'),
    });
  });

  test('ingest adds default fields and drops fields that could contain a command', async () => {
    const event = { t: 'read', path: join(root, 'docs/a.md'), command: 'cat secret' };
    expect(sandbox.runCli(root, ['ingest', JSON.stringify(event), '--now', '2027-01-05'])).toEqual({
      code: 0,
      stdout: '',
      stderr: '',
    });
    const defaultFields = { ts: '2027-01-05T00:00:00Z', session: 'external', agent: 'external', client: 'external' };
    expect(readStoredRecords()).toEqual([
      { t: 'read', path: 'docs/a.md', schema_version: 1, dogear_id: expect.any(String), ...defaultFields },
    ]);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1 });
  });

  test.each(['{', '[]', '{"t":"read"}', '{"t":"read","path":"/etc/hosts.md"}'])(
    'ingest warns about %s and exits 0',
    (json) => {
      expect(sandbox.runCli(root, ['ingest', json])).toMatchObject({
        code: 0,
        stderr: expect.stringMatching(/^dogear: The event/),
      });
      expect(fs.existsSync(triggerTreeDirectory)).toBe(false);
    },
  );

  test('rotates at TT_ROTATE_BYTES without losing events', async () => {
    sandbox.writeFiles(triggerTreeDirectory, { 'config.sh': "TT_ROTATE_BYTES='400'" });
    for (let count = 1; count <= 10; count++) {
      await ingestEvent(sandbox.createEngine('2027-01-05T08:00:00Z'), root, { t: 'read', path: 'docs/a.md' });
      expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': count });
    }
    expect(
      fs.readdirSync(triggerTreeDirectory).filter((name) => /^history-20270105-080000(-\d+)?\.jsonl$/.test(name)),
    ).toHaveLength(3);
  });

  test('does not read or write through a symbolic link', async () => {
    const outsideDirectory = sandbox.writeFiles('outside', { 'history.jsonl': formatHistoryLines({}) });
    fs.symlinkSync(outsideDirectory, triggerTreeDirectory, 'junction');
    expect(sandbox.runCli(root, ['note', 'Hello'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('symbolic link'),
    });
    expect(fs.readdirSync(outsideDirectory)).toEqual(['history.jsonl']);
    expect((await loadStatus(sandbox, root)).totals.reads).toBe(0);
  });
});
