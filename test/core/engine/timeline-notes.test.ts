import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { getInsights } from '../../../src/core/engine/insights';
import { getStatus } from '../../../src/core/engine/status';
import { addNote, editNote, ingestEvent, listNotes, removeNote } from '../../../src/core/engine/timeline';
import { Sandbox } from '../../support/sandbox';

const NOW = '2026-03-01T10:00:00.000Z';
const HISTORY_PATH = '.trigger-tree/history.jsonl';

function createProject(...noteTexts: string[]) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'docs/a.md': '# A\n' });
  const engine = sandbox.createEngine(NOW);
  for (const text of noteTexts) addNote(engine, root, text);
  return {
    sandbox,
    root,
    engine,
    getNoteId: async (text: string) => (await listNotes(engine, root)).find((note) => note.text === text)!.id,
    readHistory: () => readFileSync(join(root, HISTORY_PATH), 'utf8'),
    async listTextsWithoutCache() {
      rmSync(join(sandbox.dogearDirectory, 'cache'), { recursive: true, force: true });
      return (await getInsights(sandbox.createEngine(), root)).notes.map(({ text }) => text).sort();
    },
  };
}

test.each(['First', 'Größe 設計', 'Last'])('removing "%s" erases only its text, from every file', async (text) => {
  const texts = ['First', 'Größe 設計', 'Last'];
  const { sandbox, root, engine, getNoteId, readHistory, listTextsWithoutCache } = createProject(...texts);
  await ingestEvent(engine, root, { t: 'read', path: 'docs/a.md' });
  await removeNote(engine, root, await getNoteId(text));
  addNote(engine, root, 'Next');

  expect(await getStatus(engine, root)).toMatchObject({ totals: { reads: 1 }, skipped: [] });
  expect(await listTextsWithoutCache()).toEqual([...texts.filter((other) => other !== text), 'Next']);
  expect(sandbox.findStoredFilesContaining(text)).toEqual([]);
  expect(readHistory()).not.toContain(text);
});

test("a removed note of another tool stays in that tool's file, and is neither imported nor found again", async () => {
  const { sandbox, root, engine, getNoteId, readHistory, listTextsWithoutCache } = createProject();
  const line = `${JSON.stringify({ t: 'note', ts: NOW, session: 'one', text: 'Moved the runbooks' })}\n`;
  sandbox.writeFiles(root, { [HISTORY_PATH]: line });
  const countSearchHits = () => sandbox.runCliJson(root, ['search', 'runbooks']).results.length;
  expect(countSearchHits()).toBe(1);
  await removeNote(engine, root, await getNoteId('Moved the runbooks'));

  expect(countSearchHits()).toBe(0);
  expect(await listTextsWithoutCache()).toEqual([]);
  expect(readHistory()).toBe(line);
});

test('the search index retains no text of a removed or edited note', async () => {
  const { sandbox, root, engine, getNoteId } = createProject('Stored aardvark', 'Stored cheetah');
  const record = { t: 'note', ts: NOW, session: 'one', text: 'Unsynced bobcat' };
  appendFileSync(join(root, HISTORY_PATH), `${JSON.stringify(record)}\n`);
  const listSummaries = () =>
    sandbox.runCliJson(root, ['search', 'source:notes']).results.map(({ summary }: { summary: string }) => summary);
  expect(listSummaries()).toHaveLength(3);
  await editNote(engine, root, await getNoteId('Stored aardvark'), 'Edited');
  await removeNote(engine, root, await getNoteId('Unsynced bobcat'));

  expect(['aardvark', 'bobcat'].flatMap((word) => sandbox.findStoredFilesContaining(word))).toEqual([]);
  expect(listSummaries().sort()).toEqual(['Edited', 'Stored cheetah']);
});

test('an edit retains the timestamp, and can be reverted', async () => {
  const { sandbox, root, getNoteId, listTextsWithoutCache } = createProject('Old');
  const laterEngine = sandbox.createEngine();
  await editNote(laterEngine, root, await getNoteId('Old'), ' New ');
  expect(await listNotes(laterEngine, root)).toMatchObject([{ at: NOW, text: 'New' }]);
  await editNote(laterEngine, root, await getNoteId('New'), 'New');
  await editNote(laterEngine, root, await getNoteId('New'), 'Old');
  expect(await listTextsWithoutCache()).toEqual(['Old']);
});

test('an invalid text or an unknown id changes nothing', async () => {
  const { root, engine, getNoteId, listTextsWithoutCache } = createProject('Old');
  const id = await getNoteId('Old');
  await expect(editNote(engine, root, id, 'x'.repeat(301))).rejects.toThrow('301 characters; the maximum is 300');
  await expect(editNote(engine, root, id, ' ')).rejects.toThrow('empty');
  await expect(removeNote(engine, root, 'abc')).rejects.toThrow('No note has the id "abc"');
  expect(await listTextsWithoutCache()).toEqual(['Old']);
});

test('dogear note lists, edits and removes notes by id', () => {
  const { sandbox, root } = createProject('Old');
  const runNote = (...args: string[]) => sandbox.runCli(root, ['note', ...args]);
  const [oldId, ...columns] = runNote('--list').stdout.trim().split('  ');
  expect(columns).toEqual(['2026-03-01', 'Old']);
  expect(runNote('--edit', oldId, 'New', 'text').code).toBe(0);
  const { notes } = sandbox.runCliJson(root, ['note', '--list']);
  expect(notes).toEqual([{ id: expect.any(String), at: NOW, text: 'New text' }]);
  expect(runNote('--remove', notes[0].id, 'extra')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('extra'),
  });
  expect(runNote('--remove', notes[0].id).code).toBe(0);
  expect(runNote('--list').stdout).toBe('The timeline has no notes.\n');
});
