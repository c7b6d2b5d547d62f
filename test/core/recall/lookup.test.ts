import { expect, test } from 'vitest';
import { buildRecallIndex, lookUpRecall, suggestRecallFiles } from '../../../src/core/engine/recall';
import { createRecallFixture, createTriggerEntry, INDEX_FILE } from './support';

const { sandbox, root, engine } = createRecallFixture({
  'auth.ts': {
    models: {
      ...createTriggerEntry('jwt authentication guard').models,
      ...createTriggerEntry('jwt bearer token', [], 'opus').models,
    },
    crossModelTerms: ['session'],
  },
  'queue.md': createTriggerEntry('retry queue backoff', ['retry queues']),
  'mail.md': createTriggerEntry('mail queue session café', ['queue']),
});
buildRecallIndex(engine, root);
const findMatches = (query: string, model?: string) => lookUpRecall(engine, root, query, model).matches;

test('a query term is normalised in the same way as the index keys', () => {
  expect(sandbox.runCliJson(root, ['recall', 'lookup', 'Authenticate']).matches).toEqual([
    { term: 'auth', files: ['auth.ts'], phrase: 'jwt authentication guard', weight: 0.75, model: 'sonnet' },
  ]);
  expect(findMatches('Retry-Queue').map(({ term }) => term)).toContain('retry queues');
  expect(findMatches('cafe')[0].term).toBe('café');
  expect([findMatches('constructor'), findMatches('__proto__'), findMatches('the')]).toEqual([[], [], []]);
});

test('other inflections are tried only when the exact query has no match', () => {
  expect(findMatches('guarding').map(({ term }) => term)).toEqual(['guard']);
  expect(findMatches('guarding mail').map(({ term }) => term)).toEqual(['mail']);
});

test("it tries the model's own section, then the cross-model one, then the other models", () => {
  expect(findMatches('jwt', 'opus')).toMatchObject([{ model: 'opus', phrase: 'jwt bearer token' }]);
  expect(findMatches('jwt', 'claude-opus-4')).toMatchObject([{ model: 'opus' }]);
  expect(findMatches('session', 'opus')).toMatchObject([{ model: null, files: ['auth.ts'] }]);
  expect(findMatches('backoff', 'opus')).toMatchObject([{ model: 'sonnet', files: ['queue.md'] }]);
  expect(findMatches('jwt').map(({ model }) => model)).toEqual(['opus', 'sonnet']);
});

test('the file that best matches the whole query comes first, with its own phrase', () => {
  const findQueueMatch = (query: string) => findMatches(query).find(({ term }) => term === 'queue');
  expect(findQueueMatch('queue mail')).toMatchObject({
    files: ['mail.md', 'queue.md'],
    phrase: 'mail queue session café',
  });
  expect(findQueueMatch('queue backoff')).toMatchObject({
    files: ['queue.md', 'mail.md'],
    phrase: 'retry queue backoff',
  });
});

test('a word prefix suggests matching files, and an empty query suggests all files', () => {
  expect(suggestRecallFiles(engine, root, 'backo').map(({ path }) => path)).toEqual(['queue.md']);
  expect(suggestRecallFiles(engine, root, 'retr').map(({ path }) => path)).toEqual(['queue.md']);
  expect(suggestRecallFiles(engine, root, '')).toHaveLength(3);
  expect(suggestRecallFiles(engine, root, 'zebra')).toEqual([]);
});

test('it reads an index of version 1 that a model wrote, with keys that are not normalised', () => {
  const index = { version: 1, index: { Tasks: { files: ['todo.md'], weight: 0.8 } } };
  const otherProject = createRecallFixture(undefined, { [INDEX_FILE]: JSON.stringify(index) });
  expect(lookUpRecall(otherProject.engine, otherProject.root, 'task').matches).toEqual([
    { term: 'Tasks', files: ['todo.md'], phrase: null, weight: 0.8, model: 'haiku' },
  ]);
});

test('reports a missing or corrupt index', () => {
  const otherProject = createRecallFixture(undefined);
  const runLookup = () => otherProject.sandbox.runCli(otherProject.root, ['recall', 'lookup', 'jwt']);
  expect(runLookup()).toMatchObject({ code: 0, stdout: '', stderr: expect.stringMatching(/no recall index/) });
  otherProject.sandbox.writeFiles(otherProject.root, { [INDEX_FILE]: '{"version":' });
  expect(runLookup()).toMatchObject({ code: 2, stderr: expect.stringMatching(/is corrupt/) });
});
