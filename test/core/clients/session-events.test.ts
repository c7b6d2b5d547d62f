import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import * as claudeParser from '../../../src/core/clients/claude/parser';
import * as codexParser from '../../../src/core/clients/codex/parser';
import { RolloutBuilder } from '../../support/rollout-builder';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createLogReader } from './support';

const sandbox = new Sandbox();
const claudeReader = createLogReader(claudeParser, '/p', {});
const codexReader = createLogReader(codexParser, '/p', { 'AGENTS.md': '# Rules\n' });

test.each([
  ['only in the queue', { operation: 'remove' }, undefined, 1],
  ['also as an attachment', { operation: 'remove' }, { type: 'queued_command', prompt: 'Also this' }, 1],
  ['and withdrawn', { operation: 'popAll' }, undefined, 0],
])('a queued prompt that is logged %s', (_, operation, attachment, expectedCount) => {
  const transcript = new TranscriptBuilder(sandbox, '/p')
    .addRecord({ type: 'queue-operation', operation: 'enqueue', content: 'Also this' })
    .addRecord({ type: 'queue-operation', ...operation });
  if (attachment) transcript.addRecord({ type: 'attachment', attachment });
  transcript.addReply('Done');
  const promptIds = claudeReader.readMessages(transcript).flatMap(({ id, role }) => (role === 'user' ? id : []));
  expect(promptIds).toHaveLength(expectedCount);
  expect(claudeReader.readLogs(transcript).steps.map(({ id }) => id)).toEqual(promptIds);
});

test("a workflow's subagent counts as one run", () => {
  const transcript = new TranscriptBuilder(sandbox, '/p');
  for (const type of ['user', 'assistant'])
    transcript.addRecord({ type, isSidechain: true, agentId: 'a1', message: { content: 'Text' } });
  const file = join(dirname(transcript.file), transcript.session, 'subagents/workflows/run/agent-a1.jsonl');
  mkdirSync(dirname(file), { recursive: true });
  renameSync(transcript.file, file);
  writeFileSync(file.replace('.jsonl', '.meta.json'), '{"agentType":"reviewer"}');
  expect(claudeReader.describeEvents({ file })).toEqual(['subagent reviewer']);
});

test('only the turns after an import count in a Codex session', () => {
  const rollout = new RolloutBuilder(sandbox, '/p')
    .addEvent({ type: 'task_started', turn_id: 'external-import-turn-1' })
    .addPrompt('Imported')
    .addReply('<EXTERNAL SESSION IMPORTED>')
    .addEvent({ type: 'task_started', turn_id: 'turn-2' })
    .addPrompt('Continue');
  expect(codexReader.describeEvents(rollout)).toEqual(['prompt']);
  expect(codexReader.readMessages(rollout).map(({ text }) => text)).toEqual(['Continue']);
});

test('a compaction is an event, and the removal of instructions is not a load', () => {
  const notice = 'The previously provided AGENTS.md instructions no longer apply.';
  const rollout = new RolloutBuilder(sandbox, '/p')
    .addRecord('compacted', { message: '' })
    .addEvent({ type: 'item_completed', item: { type: 'ContextCompaction' } })
    .addInjectedText(`# AGENTS.md instructions\n\n<INSTRUCTIONS>\n${notice}\n</INSTRUCTIONS>`);
  expect(codexReader.describeEvents(rollout)).toEqual(['compaction']);
});

test('a search in a doc counts only until the session has read or edited that doc', () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'docs/a.md': '# A\n', 'docs/b.md': '# B\n' });
  new TranscriptBuilder(sandbox, root)
    .addGrep('counted', 'docs/a.md')
    .addRead('docs/a.md')
    .addGrep('ignored', 'docs/a.md')
    .addBashCall('grep counted docs/a.md docs/b.md', '')
    .addEdit('docs/b.md')
    .addBashCall('grep -c ignored docs/b.md', '1');
  new TranscriptBuilder(sandbox, root).addGrep('counted', 'docs/a.md');
  expect(sandbox.runCliJson(root, ['status']).totals.searches).toBe(3);
});
