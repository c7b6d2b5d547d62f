import { appendFileSync, globSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import * as claudeParser from '../../../src/core/clients/claude/parser';
import * as codexParser from '../../../src/core/clients/codex/parser';
import { checkSkippedInputs } from '../../../src/core/doctor/project-checks';
import { runDiagnostics } from '../../../src/core/engine/doctor';
import { getHostRuntime } from '../../../src/core/setup/host';
import { installHomeRecording, loadHomeRecording } from '../../support/client-recordings';
import { createCursorCall, createCursorPrompt, writeCursorTranscript } from '../../support/cursor-transcript';
import { RolloutBuilder } from '../../support/rollout-builder';
import { CLI_PATH, Sandbox } from '../../support/sandbox';
import { loadStatus } from '../../support/status';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { generateDoc } from '../shell/support';
import { createLogReader } from './support';

const DOC = generateDoc('a', 12);
const UNCOUNTED_TEXT = 'a tool result has the text of a doc, but no read was derived';
const sandbox = new Sandbox();

test('unknown parts of a transcript are reported with the version', () => {
  const transcript = new TranscriptBuilder(sandbox, '/p')
    .addToolCall('ViewFile', { target: 'a.md' }, { content: DOC })
    .addToolCall('ViewFile', { target: 'a.md' }, { content: 'Nothing' })
    .addToolCall('mcp__wiki__search', { query: 'a.md' }, { content: 'Nothing' })
    .addBashCall('git diff a.md', `@@ -1,12 +1,12 @@\n${DOC}`)
    .addBashCall('grep -A20 Part a.md', DOC)
    .addRecord({ type: 'tool-batch', version: undefined })
    .addRecord({ type: 'a secret sentence' });
  expect(createLogReader(claudeParser, '/p', { 'a.md': DOC }).readLogs(transcript).skipped).toEqual([
    'unknown tool "ViewFile" (Claude Code 2.1.358)',
    `${UNCOUNTED_TEXT} (Claude Code 2.1.358)`,
    'unknown record type "tool-batch" (Claude Code 2.1.358)',
    'unknown record type "?" (Claude Code 2.1.358)',
  ]);
});

test('unknown parts of a rollout are reported with the version', () => {
  const rollout = new RolloutBuilder(sandbox, '/p')
    .addToolCall('open_doc', { target: 'a.md' })
    .addToolOutput(DOC)
    .addEvent({ type: 'spinner_changed' })
    .addEvent({ type: 'item_completed', item: { type: 'FileRead' } });
  expect(createLogReader(codexParser, '/p', { 'a.md': DOC }).readLogs(rollout).skipped).toEqual([
    'unknown tool "open_doc" (Codex 0.144.0)',
    `${UNCOUNTED_TEXT} (Codex 0.144.0)`,
    'unknown record type "FileRead" (Codex 0.144.0)',
  ]);
});

test('the doctor lists each cause once, with its count', () => {
  const skippedInputs = ['first', 'first', 'first', 'second'].map((reason, line) => ({ file: 'log', line, reason }));
  expect(checkSkippedInputs(skippedInputs).details).toEqual([
    expect.stringMatching(/first, and 2 more/),
    expect.stringMatching(/second$/),
  ]);
});

const listSkipReasons = async (sandbox: Sandbox, root: string) =>
  (await loadStatus(sandbox, root)).skipped.map(({ reason }) => reason).sort();
const runDoctor = (sandbox: Sandbox, root: string) =>
  runDiagnostics(sandbox.createEngine(), root, getHostRuntime(CLI_PATH));

test.each([
  ['copilot-1.0.102', '.copilot/*/*/events.jsonl', 'view', 'GitHub Copilot 1.0.102'],
  ['gemini-0.72.0', '.gemini/tmp/*/chats/*.jsonl', 'read_file', 'Gemini CLI of an unknown version'],
  ['qwen-0.35.1', '.qwen/projects/*/chats/*.jsonl', 'read_file', 'Qwen Code 0.35.1'],
  ['pi-1.12.0', '.pi/agent/sessions/*/*.jsonl', 'read', 'pi of an unknown version'],
])('a renamed tool and a new record type of %s are reported once per log', async (name, glob, tool, clientVersion) => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, name);
  const file = globSync(join(sandbox.home, glob)).find((file) =>
    readFileSync(file, 'utf8').includes('architecture.md"'),
  )!;
  writeFileSync(file, readFileSync(file, 'utf8').replaceAll(`ame":"${tool}"`, 'ame":"peek"'));
  // The second record is read from a cursor.
  for (let index = 0; index < 2; index++) {
    appendFileSync(file, '{"type":"tool.batch","version":"0.35.1"}\n');
    const reasons = await listSkipReasons(sandbox, root);
    expect(reasons).toContain(`${UNCOUNTED_TEXT} (${clientVersion})`);
    expect(reasons.filter((reason) => !reason.startsWith(UNCOUNTED_TEXT))).toEqual([
      `unknown record type "tool.batch" (${clientVersion})`,
      `unknown tool "peek" (${clientVersion})`,
    ]);
  }
  const { checks } = await runDoctor(sandbox, root);
  expect(checks.find(({ id }) => id === 'skipped')?.details).toContainEqual(expect.stringContaining('"peek"'));
});

test('a renamed tool and a new content block of Cline are reported', async () => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, 'cline-3.0.76');
  for (const file of globSync(join(sandbox.home, '.cline/data/sessions/*/*.messages.json')))
    writeFileSync(
      file,
      readFileSync(file, 'utf8').replaceAll('"editor"', '"patcher"').replaceAll('"type": "file"', '"type": "doc"'),
    );
  expect(new Set(await listSkipReasons(sandbox, root))).toEqual(
    new Set(['unknown record type "doc" (Cline 3.0.76)', 'unknown tool "patcher" (Cline 3.0.76)']),
  );
});

test.each([
  ['1.19.6', 'part', 'tool'],
  ['2.2.5', 'session_message', 'name'],
])('a renamed tool and a new part type of OpenCode %s are reported', async (version, table, nameKey) => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, `opencode-${version}`);
  using database = new DatabaseSync(join(sandbox.home, '.local/share/opencode/opencode.db'));
  const replaceText = database.prepare(`UPDATE ${table} SET data = replace(data, ?, ?)`);
  replaceText.run(`"${nameKey}":"glob"`, `"${nameKey}":"locate"`);
  replaceText.run('"type":"text","text":"Done."', '"type":"prose","text":"Done."');
  expect(new Set(await listSkipReasons(sandbox, root))).toEqual(
    new Set([`unknown record type "prose" (OpenCode ${version})`, `unknown tool "locate" (OpenCode ${version})`]),
  );
});

test("Cursor's unknown tools and records are reported, but not a wrapped built-in tool or an MCP tool", async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'a.md': DOC });
  const input = { path: join(root, 'a.md') };
  writeCursorTranscript(sandbox, root, 's/s.jsonl', [
    createCursorPrompt('Why?'),
    createCursorCall('Peek', input),
    createCursorCall('Peek', input),
    createCursorCall('CallDynamicTool', { namespace: 'cursor', toolName: 'Read', arguments: input }),
    createCursorCall('CallMcpTool', { server: 'wiki', toolName: 'find_page', arguments: {} }),
    { type: 'turn_paused' },
  ]);
  expect(await listSkipReasons(sandbox, root)).toEqual([
    'unknown record type "turn_paused" (Cursor of an unknown version)',
    'unknown tool "Peek" (Cursor of an unknown version)',
  ]);
  expect((await loadStatus(sandbox, root)).totals.reads).toBe(1);
});

test("the doctor reports OpenCode's JSON storage until a database exists", async () => {
  const sandbox = new Sandbox();
  const root = loadHomeRecording(sandbox, 'pi-1.12.0');
  const getCheckText = async () =>
    JSON.stringify((await runDoctor(sandbox, root)).checks.find(({ id }) => id === 'opencode'));
  sandbox.writeFiles('.local/share/opencode/storage', { 'session/global/ses_1.json': '{}' });
  expect(await getCheckText()).toContain('OpenCode before 1.2, which is not read');
  installHomeRecording(sandbox, 'opencode-1.19.6');
  expect(await getCheckText()).not.toContain('before 1.2');
});
