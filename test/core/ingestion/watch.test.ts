import { hash } from 'node:crypto';
import * as fs from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { getDirectives } from '../../../src/core/engine/directives';
import { Engine } from '../../../src/core/engine/engine';
import { getStatus } from '../../../src/core/engine/status';
import { watchProjects } from '../../../src/core/engine/watch';
import { selectWatchedLogDirectories } from '../../../src/core/ingestion/watched-directories';
import { createRecordedProject, readExpectedResults, readRecordedLogs } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { DEFAULT_PROJECT_FILES, formatHistoryLines, getReadCounts } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';

let sandbox: Sandbox;
let engine: Engine;
beforeEach(() => void (sandbox = new Sandbox()));
afterEach(() => engine.close());

/** Like an editor window, requests the status only when the engine emits a change event. */
async function startWatching(root: string) {
  let latestStatus = {};
  const refreshStatus = async () =>
    void (latestStatus = await getStatus(engine, root).then(
      (report) => ({ ...getReadCounts(report), ...report.totals }),
      String,
    ));
  engine = new Engine({ env: sandbox.env, onEvent: (event) => event.kind === 'project' && refreshStatus() });
  await watchProjects(engine, [root]);
  return (expected: object) => expect.poll(() => latestStatus, { timeout: 20_000 }).toMatchObject(expected);
}

test('detects changes to logs, trigger-tree history and settings whose directories did not exist at start', async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  const waitForStatus = await startWatching(root);
  await waitForStatus({ reads: 0 });
  const log = new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  await waitForStatus({ 'docs/a.md': 1 });
  log.addRead('docs/a.md');
  await waitForStatus({ 'docs/a.md': 2 });
  new TranscriptBuilder(sandbox, join(root, 'src')).addRead('../docs/b.md');
  await waitForStatus({ 'docs/b.md': 1 });
  sandbox.writeFiles(root, { '.trigger-tree/history.jsonl': formatHistoryLines({ path: 'README.md' }) });
  await waitForStatus({ 'README.md': 1 });
  sandbox.writeFiles(root, { '.trigger-tree/config.sh': 'TT_SCOPE_IGNORE=docs/a.md' });
  await waitForStatus({ reads: 2 });
  fs.rmSync(join(root, '.trigger-tree'), { recursive: true });
  await waitForStatus({ reads: 3 });
  sandbox.runCli(root, ['forget', '--yes']);
  await waitForStatus({ reads: 0 });
});

test("detects each edit of trigger-tree's directive manifest", async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  let latestIds: string[] | undefined;
  const refreshIds = async () => void (latestIds = (await getDirectives(engine, root)).directives.map(({ id }) => id));
  engine = new Engine({ env: sandbox.env, onEvent: (event) => event.kind === 'project' && refreshIds() });
  await watchProjects(engine, [root]);
  const instructionFiles = [{ path: 'README.md', sha256: hash('sha256', fs.readFileSync(join(root, 'README.md'))) }];
  for (const id of ['first', 'second']) {
    const directives = [{ id, source: { file: 'README.md', line: 1 }, probe: { type: 'tests_before_commit' } }];
    const manifest = JSON.stringify({ schema: 1, instruction_files: instructionFiles, directives });
    sandbox.writeFiles(root, { '.trigger-tree/directives.json': manifest });
    await expect.poll(() => latestIds, { timeout: 20_000 }).toEqual([id]);
  }
});

test('counts the reads of a new doc, although no front end reported the file', async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  const waitForStatus = await startWatching(root);
  const log = new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  await waitForStatus({ reads: 1 });
  sandbox.writeFiles(root, { 'guides/new.md': '# New\n' });
  log.addRead('guides/new.md');
  await waitForStatus({ 'guides/new.md': 1, reads: 2 });
});

test('a log line without an event emits no change event', async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  const log = new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  let eventCount = 0;
  engine = new Engine({ env: sandbox.env, onEvent: ({ kind }) => kind === 'project' && eventCount++ });
  await watchProjects(engine, [root]);
  const appendAndWait = async (write: () => unknown) => {
    write();
    const { mtimeMs } = fs.statSync(log.file);
    await expect
      .poll(async () => (await engine.openProject(root).syncEvents()).logs[0].modifiedAt, { timeout: 20_000 })
      .toBe(mtimeMs);
    await setTimeout(200);
    return eventCount;
  };
  const initialEventCount = await appendAndWait(() => log.addRead('docs/b.md'));
  expect(await appendAndWait(() => log.addReply('Thinking'))).toBe(initialEventCount);
  expect(await appendAndWait(() => log.addRead('docs/a.md'))).toBeGreaterThan(initialEventCount);
});

test('a moved doc retains its reads once the move is staged in git', async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  new TranscriptBuilder(sandbox, root).addRead('docs/a.md').addRead('docs/b.md');
  fs.renameSync(join(root, 'docs/a.md'), join(root, 'docs/moved.md'));
  const waitForStatus = await startWatching(root);
  await waitForStatus({ 'docs/b.md': 1 });
  await setTimeout(500);
  sandbox.runGit(root, ['add', '-A']);
  await waitForStatus({ 'docs/moved.md': 1 });
  // Git has replaced its index with a new file by now.
  sandbox.runGit(root, ['mv', 'docs/b.md', 'docs/second.md']);
  await waitForStatus({ 'docs/second.md': 1 });
});

test('settings created together with their directory, as by a checkout, take effect', async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  const waitForStatus = await startWatching(root);
  await waitForStatus({ reads: 1 });
  sandbox.writeFiles(root, { '.trigger-tree/config.sh': 'TT_SCOPE_IGNORE=docs/a.md' });
  await waitForStatus({ reads: 0 });
});

test.each(['claude-2.1.358', 'codex-0.177.4'])(
  'the nested log directories of %s are detected when they are created',
  async (client) => {
    const waitForStatus = await startWatching(createRecordedProject(sandbox, 'basic'));
    await waitForStatus({ reads: 0 });
    sandbox.writeFiles(sandbox.home, readRecordedLogs(sandbox, 'basic', client));
    await waitForStatus({ reads: readExpectedResults('basic').clients[client].totalReads });
  },
);

test("other projects' log directories are not watched", async () => {
  const root = sandbox.createRepository(DEFAULT_PROJECT_FILES);
  const projectLog = new TranscriptBuilder(sandbox, root).addRead('docs/a.md');
  new TranscriptBuilder(sandbox, sandbox.createRepository(DEFAULT_PROJECT_FILES, 'code/blog')).addRead('docs/a.md');
  engine = sandbox.createEngine();
  const directories = selectWatchedLogDirectories(engine.catalog, (await engine.openProject(root).syncEvents()).logs, [
    root,
  ]);
  expect(directories.filter((directory) => directory.startsWith(sandbox.claudeDirectory))).toEqual([
    join(sandbox.claudeDirectory, 'projects'),
    join(projectLog.file, '..'),
  ]);
});
