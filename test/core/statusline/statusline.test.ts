import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { countConsultedDocs } from '../../../src/core/engine/statusline';
import { loadRecording, RECORDINGS_DIRECTORY } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

function createProject(files: Record<string, string> = {}) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'docs/a.md': '# A', 'docs/b.md': '# B', 'src/app.ts': '', ...files });
  const transcript = new TranscriptBuilder(sandbox, root);
  const input = {
    session_id: transcript.session,
    transcript_path: transcript.file,
    cwd: sandbox.home,
    workspace: { project_dir: root },
  };
  const runStatusLine = () => sandbox.runCli(sandbox.home, ['statusline'], { input: JSON.stringify(input) });
  return { sandbox, root, transcript, runStatusLine };
}

test.each(readdirSync(join(RECORDINGS_DIRECTORY, 'basic')).filter((name) => name.startsWith('claude-2')))(
  'the count for each session of %s matches the usage summary',
  async (client) => {
    const sandbox = new Sandbox();
    const root = loadRecording(sandbox, 'basic', client);
    const engine = sandbox.createEngine();
    const { usageSummary } = await engine.openProject(root).getSnapshot();
    const logs = engine.catalog.listLogs().filter(({ file, origin }) => basename(file) === `${origin.session}.jsonl`);
    const [actualCounts, expectedCounts] = [{} as Record<string, unknown>, {} as Record<string, number>];
    for (const { file, origin } of logs) {
      const { session: id, cwd } = origin;
      sandbox.writeFiles(cwd, {});
      actualCounts[id] = await countConsultedDocs(engine.appPaths, { id, transcriptPath: file, cwd });
      expectedCounts[id] = new Set(
        Array.from(usageSummary.iterateEvents({ kinds: ['read'], session: id }), (read) => read.subject),
      ).size;
    }
    expect(actualCounts).toEqual(expectedCounts);
    expect(Math.max(...Object.values(expectedCounts))).toBeGreaterThan(3);
  },
);

test('tracks a session from before its log exists, includes subagents, and stores no text', () => {
  const { sandbox, root, transcript, runStatusLine } = createProject();
  expect(runStatusLine()).toEqual({ code: 0, stdout: '0 docs consulted\n', stderr: '' });
  transcript.addPrompt('the secret plan').addRead('docs/a.md').addRead('docs/a.md').addRead('src/app.ts');
  new TranscriptBuilder(sandbox, root).addPrompt('another session').addRead('docs/b.md');
  expect(runStatusLine().stdout).toBe('1 doc consulted\n');

  const subagentTranscript = new TranscriptBuilder(sandbox, root).addBashCall('cat docs/b.md # unspoken', '# B');
  const records = readFileSync(subagentTranscript.file, 'utf8').replaceAll(
    subagentTranscript.session,
    transcript.session,
  );
  sandbox.writeFiles(dirname(transcript.file), {
    [`${transcript.session}/subagents/workflows/1/agent-a1.jsonl`]: records,
  });
  expect(runStatusLine().stdout).toBe('2 docs consulted\n');
  expect([
    ...sandbox.findStoredFilesContaining('secret plan'),
    ...sandbox.findStoredFilesContaining('unspoken'),
  ]).toEqual([]);
});

test('matches the count of status for ignored, linked, renamed and out-of-scope files', () => {
  const { sandbox, root, transcript, runStatusLine } = createProject({
    '.gitignore': 'tmp\nCLAUDE.local.md\n',
    'CHANGELOG.md': '',
  });
  sandbox.writeFiles(root, { 'tmp/plan.md': '', 'CLAUDE.local.md': '' });
  symlinkSync(join(root, 'docs'), join(root, 'guide'), 'junction');
  transcript.addPrompt('go');
  for (const path of ['docs/a.md', 'guide/a.md', 'docs/b.md', 'tmp/plan.md', 'CLAUDE.local.md', 'CHANGELOG.md'])
    transcript.addRead(path);
  expect(runStatusLine().stdout).toBe('3 docs consulted\n');
  sandbox.runGit(root, ['mv', 'docs/b.md', 'docs/c.md']);
  transcript.addRead('docs/c.md');
  expect(runStatusLine().stdout).toBe('3 docs consulted\n');
  expect(sandbox.runCliJson(root, ['status']).consulted).toEqual(['CLAUDE.local.md', 'docs/a.md', 'docs/c.md']);

  sandbox.writeFiles(root, { '.trigger-tree/config.sh': "TT_SCOPE_IGNORE='docs/a.md'" });
  expect(runStatusLine().stdout).toBe('2 docs consulted\n');
});

test('respects forget and exclude', () => {
  const { sandbox, root, transcript, runStatusLine } = createProject();
  transcript.addPrompt('go').addRead('docs/a.md');
  expect(runStatusLine().stdout).toBe('1 doc consulted\n');
  sandbox.runCli(root, ['forget', '--yes']);
  expect(runStatusLine().stdout).toBe('0 docs consulted\n');
  sandbox.runCli(root, ['forget', '--yes', '--exclude']);
  expect(runStatusLine()).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(sandbox.findStoredFilesContaining(transcript.session)).toEqual([]);
});

test.each(['', 'not json', '[]', '{"transcript_path":7}', '{"transcript_path":"a.jsonl","cwd":"no/such/folder"}'])(
  'prints an empty status line for the invalid input %j',
  (input) => {
    const sandbox = new Sandbox();
    const { code, stdout, stderr } = sandbox.runCli(sandbox.home, ['statusline'], { input });
    expect([code, stdout]).toEqual([0, '']);
    expect(stderr).toMatch(/^dogear: .+\n$/);
  },
);

test('an excluded directory in the project is neither counted nor stored by statusline, ingest or status', () => {
  const { sandbox, root, transcript, runStatusLine } = createProject({
    'acme/merger.md': '# Zebra',
    'docs/b.md': '[Deal](../acme/merger.md)',
  });
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [join(root, 'acme')] }) });
  transcript.addRead('docs/a.md').addRead('acme/merger.md');
  expect(runStatusLine().stdout).toContain('1 doc');
  expect(sandbox.findStoredFilesContaining('merger')).toEqual([]);
  expect(sandbox.runCli(root, ['ingest', '{"t":"read","path":"acme/merger.md"}']).stderr).toContain(
    'its path is excluded',
  );
  expect(sandbox.runCliJson(root, ['status']).totals.reads).toBe(1);
  expect(sandbox.findStoredFilesContaining('Zebra')).toEqual([]);
});
