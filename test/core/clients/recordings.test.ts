import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import * as claudeParser from '../../../src/core/clients/claude/parser';
import * as codexParser from '../../../src/core/clients/codex/parser';
import { loadRecording, readExpectedResults, readRecordingFile, RECORDINGS_DIRECTORY } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { createLogReader } from './support';

const listClientCases = (recordingSet: 'basic' | 'shell') =>
  Object.entries<any>(readExpectedResults(recordingSet).clients).map(([client, expected]) => ({
    set: recordingSet,
    client,
    expected,
  }));
const listPrompts = (expected: any) => expected.sessions.flatMap((session: any) => session.prompts);

function createRecordingReader(recordingSet: string, client: string) {
  const parser = client.startsWith('claude') ? claudeParser : codexParser;
  return createLogReader(
    parser,
    readExpectedResults(recordingSet).projectRoot,
    JSON.parse(readRecordingFile(`${recordingSet}/project.json`)),
  );
}

function listRecordedLogs(recordingSet: string, client: string) {
  return readdirSync(join(RECORDINGS_DIRECTORY, recordingSet, client), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.jsonl'))
    .map((path) => ({ file: join(RECORDINGS_DIRECTORY, recordingSet, client, path) }));
}

describe.each([...listClientCases('basic'), ...listClientCases('shell')])(
  '$set recordings of $client',
  ({ set: recordingSet, client, expected }) => {
    test('status reports the reads, subagent reads and mentions of every doc', () => {
      const sandbox = new Sandbox();
      const status = sandbox.runCliJson(loadRecording(sandbox, recordingSet, client), ['status']);

      const actualCounts = status.docs.map((doc: any) => [doc.path, doc.reads, doc.subagentReads, doc.mentions]);
      const expectedCounts = status.docs.map(({ path }: any) => {
        const { reads = 0, readsBySubagents = 0, mentions = 0 } = expected.totals[path] ?? {};
        return [path, reads, readsBySubagents, mentions];
      });
      expect(actualCounts).toEqual(expectedCounts);
      expect(status.totals.reads).toBe(expected.totalReads);
      expect(status.skipped).toEqual([]);
    });

    test('prompts, skills and subagents match the recording script', () => {
      const reader = createRecordingReader(recordingSet, client);
      const logs = listRecordedLogs(recordingSet, client);
      const { steps, events, checkpoints } = reader.readLogs(...logs);
      const prompts = listPrompts(expected).filter((prompt: any) => prompt.text !== '/compact');
      const listEventNames = (kind: string) =>
        events.flatMap((event: any) => (event.kind === kind ? [event.name] : [])).sort();
      const listScriptedValues = (field: string, name: string) =>
        prompts.flatMap((prompt: any) => prompt[field] ?? []).map((item: any) => item[name]);

      const promptTextsById = new Map(
        logs.flatMap(reader.readMessages).flatMap((item) => (item.role === 'user' ? [[item.id, item.text]] : [])),
      );
      expect([...promptTextsById.values()].sort()).toEqual(prompts.map((prompt: any) => prompt.text).sort());
      expect(steps.filter((step) => step.events[0]?.kind === 'prompt').map((step) => step.id)).toEqual([
        ...promptTextsById.keys(),
      ]);
      expect(listEventNames('skill')).toEqual(listScriptedValues('skills', 'name').sort());
      expect(listEventNames('subagent')).toEqual(listScriptedValues('subagents', 'agent').sort());
      expect([...new Set(steps.flatMap((step) => step.subagent ?? []))].sort()).toEqual(listEventNames('subagent'));
      expect(checkpoints).not.toContain(undefined);
    });
  },
);

test.each(listClientCases('shell'))(
  'shell reads of $client preserve their line ranges',
  ({ set: recordingSet, client, expected }) => {
    const { events } = createRecordingReader(recordingSet, client).readLogs(...listRecordedLogs(recordingSet, client));
    const root = readExpectedResults(recordingSet).projectRoot;
    const actualReads = events.flatMap((event) =>
      event.kind === 'read' && /\.mdx?$/.test(event.path) ? [`${event.path} ${event.lines}`] : [],
    );
    const expectedReads = listPrompts(expected).flatMap((prompt: any) =>
      prompt.reads.map((read: any) => `${root}/${read.doc} ${read.lines}`),
    );
    expect(actualReads.sort()).toEqual(expectedReads.sort());
  },
);

test.each([
  ['claude-2.1.358', '16501de0'],
  ['claude-2.1.76', 'ec6d60ff'],
  ['claude-2.0.50', '759efae4'],
])('%s marks exactly the steps that a fork copied', (client, forkId) => {
  const reader = createRecordingReader('basic', client);
  const logs = listRecordedLogs('basic', client);
  const originalSteps = reader.readLogs(...logs.filter(({ file }) => !file.includes(forkId))).steps;
  const forkSteps = reader.readLogs(...logs.filter(({ file }) => file.includes(forkId))).steps;

  expect(originalSteps.filter((step) => step.copied)).toEqual([]);
  expect(forkSteps.map((step) => step.copied === true)).toEqual(
    forkSteps.map(({ id }) => originalSteps.some((step) => step.id === id)),
  );
});

describe('edge-case recordings', () => {
  const getEdgeCaseLog = (name: string) => ({ file: join(RECORDINGS_DIRECTORY, 'odd', `${name}.jsonl`) });

  test('a ranged mention, a preview, a relative path and a denial', () => {
    const { eventDescriptions, skipped } = createRecordingReader('basic', 'claude').readLogs(
      getEdgeCaseLog('claude-odd-results'),
    );
    expect(eventDescriptions.filter((event) => event.startsWith('mention'))).toEqual(['mention docs/api/orders.md']);
    expect(eventDescriptions.filter((event) => event.startsWith('read docs/testing'))).toEqual(
      Array(2).fill('read docs/testing.md 1-3 of 3'),
    );
    expect(eventDescriptions).toContain('read docs/big.md 1-3000 of 3000');
    expect(eventDescriptions).toContain('load src/billing/CLAUDE.md');
    expect(eventDescriptions.join()).not.toContain('agents-only');
    expect(skipped).toEqual([]);
  });

  test('AGENTS.md is loaded at session start and from a subdirectory', () => {
    const loads = createLogReader(claudeParser, '/home/dev/code/enc/agents-only', {}).describeEvents(
      getEdgeCaseLog('claude-agents-md'),
    );
    expect(loads.filter((event) => event.startsWith('load'))).toEqual(['load AGENTS.md', 'load sub/AGENTS.md']);
  });

  test('a message sent in mid-turn is a prompt', () => {
    const messages = createRecordingReader('basic', 'claude').readMessages(getEdgeCaseLog('claude-stream-json'));
    expect(messages).toContainEqual(expect.objectContaining({ role: 'user', text: 'Sent in mid-turn.' }));
  });

  test('output that a script never printed is not a read', () => {
    expect(
      createRecordingReader('basic', 'codex').listReadPaths(getEdgeCaseLog('codex-unprinted-and-mixed-exit')),
    ).toEqual(['docs/testing.md']);
  });

  test('a migrated rollout gives the same steps and messages as its original', () => {
    const reader = createRecordingReader('basic', 'codex');
    const original = listRecordedLogs('basic', 'codex-0.130.0').find(({ file }) => file.includes('13-16-44'))!;
    const migrated = getEdgeCaseLog('codex-migrated-from-0.130');
    expect(reader.readLogs(migrated).steps).toEqual(reader.readLogs(original).steps);
    expect(reader.readMessages(migrated)).toEqual(reader.readMessages(original));
    expect(reader.describeEvents(migrated)).toContain('edit docs/runbooks/deploy.md');
  });
});
