import { describe, expect, test } from 'vitest';
import {
  createHomeRecordingProject,
  installHomeRecording,
  loadHomeRecording,
  type HomeRecordingSet,
} from '../../support/client-recordings';
import { readExpectedResults, readRecordingFile } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { getReadCounts, loadStatus } from '../../support/status';
import { readAllSessions } from './session-reader';

const RECORDINGS: [name: string, set: HomeRecordingSet, loadedFiles: string[]][] = [
  [
    'copilot-1.0.102',
    'clients',
    [
      '.agents/skills/release/SKILL.md',
      '.github/instructions/routing.instructions.md',
      'src/routing/AGENTS.md',
      'src/routing/GEMINI.md',
    ],
  ],
  ['cline-3.0.76', 'clients', []],
  ['gemini-0.72.0', 'clients', ['.agents/skills/release/SKILL.md', 'GEMINI.md', 'src/routing/GEMINI.md']],
  ['qwen-0.35.1', 'clients', ['.agents/skills/release/SKILL.md', '.qwen/rules/routing.md']],
  ['pi-1.12.0', 'clients', ['AGENTS.md', 'src/routing/AGENTS.md']],
  ['opencode-1.19.6', 'clients', ['.agents/skills/release/SKILL.md', 'src/routing/AGENTS.md']],
  ['opencode-1.19.6', 'clients-upgraded', ['.agents/skills/release/SKILL.md', 'src/routing/AGENTS.md']],
  ['opencode-2.2.5', 'clients', ['.agents/skills/release/SKILL.md', 'AGENTS.md', 'src/routing/AGENTS.md']],
];
const PROJECT_FILES: Record<string, string> = JSON.parse(readRecordingFile('clients/project.json'));
const countFileLines = (path: string) => PROJECT_FILES[path].trimEnd().split('\n').length;

describe.each(RECORDINGS)('%s in %s', (name, recordingSet, loadedFiles) => {
  test('gives every event of the script, in its session', async () => {
    const sandbox = new Sandbox();
    const { events, messages, toolErrors, skipped } = await readAllSessions(
      sandbox,
      loadHomeRecording(sandbox, name, recordingSet),
    );
    const prompts: any[] = readExpectedResults(recordingSet).clients[name].sessions.flatMap(
      ({ sessionId, prompts }: any) => prompts.map((prompt: any) => ({ ...prompt, sessionId })),
    );
    const listExpected = (field: string) =>
      prompts.flatMap((prompt) => (prompt[field] ?? []).map((item: any) => ({ ...item, session: prompt.sessionId })));
    const listEvents = (kind: string) => events.filter((event) => event.kind === kind);
    const sortRows = (rows: unknown[][]) => rows.map((row) => row.join(' ')).sort();

    // A re-read that is answered with a stub has no range.
    const docReads = listEvents('read').filter(({ path }) => path.endsWith('.md'));
    expect(
      sortRows(
        docReads.map(({ path, lines, step }) => [
          path,
          lines ?? [1, countFileLines(path)],
          Boolean(step.subagent),
          step.session,
        ]),
      ),
    ).toEqual(
      sortRows(
        listExpected('reads').map(({ doc, lines, truncatedTo, agent, session }) => [
          doc,
          lines ?? truncatedTo ?? [1, countFileLines(doc)],
          agent !== 'main',
          session,
        ]),
      ),
    );
    for (const { path, lineCount } of docReads) expect([undefined, countFileLines(path)]).toContain(lineCount);
    expect(listEvents('mention').map(({ path }) => path)).toEqual(listExpected('mentions').map(({ doc }) => doc));
    expect(listEvents('edit').map(({ path }) => path)).toEqual(listExpected('edited').map(({ path }) => path));
    expect(listEvents('skill').map(({ name }) => name)).toEqual(['release']);
    expect(listEvents('search').map(({ path }) => path)).toEqual(
      // Cline's search tool has no path argument, and it has no glob tool.
      name.startsWith('cline') ? ['docs/runbooks'] : ['docs', 'docs', 'docs/runbooks'],
    );
    expect(listEvents('test')).toMatchObject([{ passed: true }]);
    expect(listEvents('commit')).toHaveLength(1);
    expect(listEvents('compaction')).toHaveLength(1);
    expect([...new Set(listEvents('load').map(({ path }) => path))].sort()).toEqual(loadedFiles);
    expect(listEvents('subagent')).toHaveLength(listExpected('subagents').length);
    expect([...new Set(events.flatMap(({ step }) => step.subagent ?? []))]).toEqual(
      listEvents('subagent').map(({ name }) => name),
    );

    const promptTexts = prompts.flatMap(({ text }) => text ?? []);
    const userMessages = messages.filter(({ role }) => role === 'user');
    expect(userMessages.map(({ text }) => text.replace(/ (@?docs\/\w+\.md ?|\[file: \w+\.md\])$/, ''))).toEqual(
      promptTexts,
    );
    expect(listEvents('prompt').map(({ step }) => step.id)).toEqual(userMessages.map(({ id }) => id));
    expect(new Set(messages.flatMap(({ role, text }) => (role === 'agent' ? text : [])))).toEqual(
      new Set(['Looking.', 'Done.']),
    );
    // Copilot's error for a missing file does not name it, and its refusal of a large file is not an error.
    if (name.startsWith('copilot'))
      expect(new Set(toolErrors)).toEqual(
        new Set(['Path does not exist', 'cat: docs/nope.md: No such file or directory\n']),
      );
    else for (const { doc } of listExpected('failedReads')) expect(toolErrors.join()).toContain(doc);
    expect(skipped).toEqual([]);
  });
});

test('the recordings in one home directory give the sum of their totals, and the doctor understands them', async () => {
  const sandbox = new Sandbox();
  const root = createHomeRecordingProject(sandbox);
  const expectedCounts: Record<string, number> = {};
  const names = ['copilot-1.0.102', 'cline-3.0.76', 'gemini-0.72.0', 'qwen-0.35.1', 'pi-1.12.0', 'opencode-2.2.5'];
  for (const name of names) {
    installHomeRecording(sandbox, name);
    for (const [path, { reads }] of Object.entries<any>(readExpectedResults('clients').clients[name].totals))
      if (reads) expectedCounts[path] = (expectedCounts[path] ?? 0) + reads;
  }
  expect(getReadCounts(await loadStatus(sandbox, root))).toEqual(expectedCounts);
  const { stdout, stderr } = sandbox.runCli(root, ['doctor', '--json']);
  const clientIds = names.map((name) => name.split('-')[0]);
  const checks = JSON.parse(stdout).checks.filter(({ id }: any) => clientIds.includes(id));
  expect(checks.map(({ level }: any) => level)).toEqual(names.map(() => 'ok'));
  expect(stderr).toBe('');
});
