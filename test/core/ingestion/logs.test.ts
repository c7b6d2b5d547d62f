import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { constants, zstdCompressSync } from 'node:zlib';
import * as fc from 'fast-check';
import { beforeEach, describe, expect, test } from 'vitest';
import { createRecordedProject, loadRecording, readRecordedLogs } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, getReadCounts, loadReadCounts, loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
beforeEach(() => void (sandbox = new Sandbox()));

describe('malformed and unusual logs', () => {
  let root: string;
  let log: TranscriptBuilder;
  beforeEach(() => {
    root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
    log = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('docs/a.md');
  });

  test.each([
    ['truncated in the middle', '{"type":"user","message":{"con\n', 'not valid JSON'],
    ['truncated inside a character', Buffer.from([...Buffer.from('{"text":"'), 0xe2, 0x82, 10]), 'not valid JSON'],
    ['of NUL bytes', '\0\0\0\0\n', 'not valid JSON'],
    ['that is not an object', '[1,2]\n', 'not a JSON object'],
    ['over the size limit', `{"text":"${'x'.repeat(65 << 20)}"}\n`, 'the line is longer than 64 MB'],
  ])(
    'a line %s is skipped without affecting others, and is still reported after the next sync',
    async (_, line, reason) => {
      log.appendRaw(line).addRead('docs/b.md');
      await loadStatus(sandbox, root);
      log.addRead('docs/b.md');
      const report = await loadStatus(sandbox, root);
      expect(getReadCounts(report)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 2 });
      expect(report.skipped).toEqual([{ file: log.file, line: 4, reason }]);
    },
  );

  test('a result of 50 MB, and one with a raw U+2028, are read', async () => {
    log.addToolCall('Read', { file_path: join(root, 'docs/b.md') }, { content: 'é'.repeat(25 << 20) });
    log.addToolCall('Read', { file_path: join(root, 'README.md') }, { content: '1\tone\u2028two' });
    const report = await loadStatus(sandbox, root);
    expect(getReadCounts(report)).toEqual({ 'README.md': 1, 'docs/a.md': 1, 'docs/b.md': 1 });
    expect(report.skipped).toEqual([]);
  });

  test('a log larger than the maximum string length is read with a small heap', () => {
    const filler = `${JSON.stringify({ type: 'api-request-blob', text: 'x'.repeat(1 << 16) })}\n`.repeat(160);
    for (let megabytes = 0; megabytes < 610; megabytes += 10) log.appendRaw(filler);
    log.addRead('docs/b.md');
    const env = { ...sandbox.env, NODE_OPTIONS: '--max-old-space-size=64' };
    const { stdout } = sandbox.runCli(root, ['status', '--json'], { env });
    fs.rmSync(log.file);
    expect(getReadCounts(JSON.parse(stdout))).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  });

  test('an incomplete last line is deferred and not reported', async () => {
    const fullContent = fs.readFileSync(log.file);
    fs.truncateSync(log.file, fullContent.length - 40);
    expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 0 }, skipped: [] });
    log.appendRaw(fullContent.subarray(-40));
    expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 1 }, skipped: [] });
  });

  test('a byte order mark, CRLF and empty files do not affect the result', async () => {
    fs.writeFileSync(log.file, `\ufeff${fs.readFileSync(log.file, 'utf8').replaceAll('\n', '\r\n')}`);
    new TranscriptBuilder(sandbox, root).appendRaw('');
    expect(await loadStatus(sandbox, root)).toMatchObject({ totals: { reads: 1, sessions: 1 }, skipped: [] });
  });

  test('a log rewritten in place adds its new reads without duplicates', async () => {
    await loadStatus(sandbox, root);
    const oldContent = fs.readFileSync(log.file);
    fs.truncateSync(log.file, 0);
    log.addRead('docs/b.md').appendRaw(oldContent);
    expect(await loadReadCounts(sandbox, root)).toEqual({ 'docs/a.md': 1, 'docs/b.md': 1 });
  });

  test('a log rewritten in place for another project is counted for that project', async () => {
    const otherRoot = sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/shop-next');
    const movedLog = new TranscriptBuilder(sandbox, root).addRead('docs/b.md');
    expect(await loadReadCounts(sandbox, otherRoot)).toEqual({});
    fs.writeFileSync(movedLog.file, fs.readFileSync(movedLog.file, 'utf8').replaceAll(root, otherRoot));
    expect(await loadReadCounts(sandbox, otherRoot)).toEqual({ 'docs/b.md': 1 });
  });

  test.skipIf(process.platform === 'win32')(
    "a logged path that refers to one of Dogear's own pipes causes no error",
    () => {
      const pipeLog = new TranscriptBuilder(sandbox, root).addRead('/dev/stdout');
      pipeLog.addBashCall(`cat <(cat README.md) <(cat docs/b.md)`, '# Shop\n# B');
      expect(getReadCounts(sandbox.runCliJson(root, ['status']))).toMatchObject({ 'README.md': 1, 'docs/b.md': 1 });
    },
  );

  test('a command that exceeds a limit is reported', async () => {
    const { file } = new TranscriptBuilder(sandbox, root).addBashCall('f() { f; }; f', '');
    const reason = 'a shell command that exceeds the maximum nesting depth of 40';
    expect((await loadStatus(sandbox, root)).skipped).toEqual([{ file, line: 2, reason }]);
  });

  test('a log whose project cannot be determined is reported', async () => {
    const { file } = new TranscriptBuilder(sandbox, root).appendRaw('not a log\n');
    const { skipped } = await loadStatus(sandbox, root);
    expect(skipped).toEqual([{ file, line: null, reason: 'its project is unknown (not valid JSON)' }]);
  });

  test('all invalid lines are counted, but only the first 1000 are listed', async () => {
    log.appendRaw('?\n'.repeat(1500));
    const { skipped } = await loadStatus(sandbox, root);
    expect(skipped).toHaveLength(1001);
    expect(skipped.at(-1)?.reason).toBe('500 more lines skipped');
  });
});

describe('archived and compressed Codex logs', () => {
  const listRolloutFiles = () => Object.keys(readRecordedLogs(sandbox, 'basic', 'codex-0.177.4'));

  // Level -1000 does not reduce the size, so a log spans several read chunks.
  test.each([3, -1000])('archiving or compressing them at level %i neither adds nor loses a read', async (level) => {
    const params = { [constants.ZSTD_c_compressionLevel]: level };
    const root = loadRecording(sandbox, 'basic', 'codex-0.177.4');
    const initialReadCounts = await loadReadCounts(sandbox, root);
    for (const [index, file] of listRolloutFiles().entries()) {
      if (index % 2) fs.renameSync(file, join(sandbox.codexDirectory, 'archived_sessions', basename(file)));
      else {
        fs.writeFileSync(`${file}.zst`, zstdCompressSync(fs.readFileSync(file), { params }));
        fs.rmSync(file);
      }
    }
    expect(await loadReadCounts(sandbox, root)).toEqual(initialReadCounts);
    fs.rmSync(sandbox.dogearDirectory, { recursive: true });
    expect(await loadReadCounts(sandbox, root)).toEqual(initialReadCounts);
  });

  test('a corrupt compressed log is reported', async () => {
    const file = join(sandbox.codexDirectory, 'sessions/rollout-1.jsonl.zst');
    sandbox.writeFiles(sandbox.home, { [file]: 'not compressed at all, only named so' });
    expect((await loadStatus(sandbox, sandbox.createRepository(DEFAULT_PROJECT_FILES))).skipped).toMatchObject([
      { file, reason: expect.stringMatching(/cannot be read/) },
    ]);
  });
});

test.each(['claude-2.1.358', 'claude-1.0.128', 'codex-0.177.4', 'codex-0.130.0', 'codex-0.29.0'])(
  'appending the logs of %s in arbitrary chunks gives the same status as reading them at once',
  async (client) => {
    const now = '2027-02-01T00:00:00Z';
    const root = createRecordedProject(sandbox, 'basic');
    const logs = Object.entries(readRecordedLogs(sandbox, 'basic', client)).map(
      ([file, text]) => [file, Buffer.from(text)] as const,
    );
    sandbox.writeFiles(sandbox.home, Object.fromEntries(logs));
    const expectedStatus = await loadStatus(sandbox, root, now);
    expect(expectedStatus.totals.reads).toBeGreaterThan(9);

    const splitPoints = fc.array(fc.array(fc.nat(1000), { minLength: 4, maxLength: 4 }), {
      minLength: logs.length,
      maxLength: logs.length,
    });
    const property = fc.property(splitPoints, async (thousandths) => {
      fs.rmSync(sandbox.dogearDirectory, { recursive: true });
      for (const [file] of logs) if (file.endsWith('.jsonl')) fs.truncateSync(file, 0);
      let report;
      for (let round = 0; round <= 4; round++) {
        for (const [index, [file, bytes]] of logs.entries()) {
          const splitThousandths = thousandths[index].toSorted((a, b) => a - b)[round] ?? 1000;
          fs.appendFileSync(
            file,
            bytes.subarray(fs.statSync(file).size, Math.floor((bytes.length * splitThousandths) / 1000)),
          );
        }
        report = await loadStatus(sandbox, root, now);
      }
      expect(report).toEqual(expectedStatus);
    });
    await fc.assert(property, { seed: 7, numRuns: Number(process.env.PROPERTY_RUNS ?? 4), endOnFailure: true });
  },
);
