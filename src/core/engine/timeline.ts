import { removeUndoneFixNotes } from '../ingestion/fix-notes';
import { storeIngestedStep } from '../ingestion/ingested-steps';
import { validateNoteText } from '../ingestion/trigger-tree/note-text';
import { appendTriggerTreeRecord } from '../ingestion/trigger-tree/history-files';
import { createTriggerTreeRecord } from '../ingestion/trigger-tree/record';
import { readErasureCutoff } from '../storage/erasure';
import { eraseDogearRecords } from '../storage/project-file-erasure';
import { addStoredNote, computeNoteId, getNotesFile, readNotes, removeStoredNote } from '../storage/timeline-notes';
import { listTriggerTreeFiles } from '../storage/trigger-tree-files';
import { UserError } from '../util/errors';
import { asString, isObject, type JsonObject } from '../util/json';
import { formatIsoTime, parseTime } from '../util/time';
import type { Engine } from './engine';

export interface NoteRow {
  /** Derived from `at` and `text`, so an edit changes it. */
  id: string;
  /** ISO timestamp. */
  at: string;
  text: string;
}

/** Adds a note to the project's timeline, with the timestamp `engine.now()`. */
export function addNote(engine: Engine, directory: string, text: string): void {
  assertValidNoteText(text);
  appendEvent(engine, directory, { t: 'note', text });
}

/** Lists the project's notes, newest first. */
export async function listNotes(engine: Engine, directory: string): Promise<NoteRow[]> {
  const projectState = engine.openProject(directory);
  await projectState.syncEvents();
  return removeUndoneFixNotes(readNotes(engine.appPaths, projectState.project.id))
    .map((note) => ({ id: computeNoteId(note), at: formatIsoTime(note.at), text: note.text }))
    .reverse();
}

/** Replaces the text of the note `id`. It retains its timestamp. */
export async function editNote(engine: Engine, directory: string, id: string, text: string): Promise<void> {
  assertValidNoteText(text);
  const note = await getNote(engine, directory, id);
  if (text.trim() === note.text) return;
  // Adding first ensures that an interruption loses no text.
  appendEvent(engine, directory, { t: 'note', text, ts: note.at });
  await removeNote(engine, directory, id);
}

/** Erases the note `id` from the store and the search index, and from the history files if Dogear wrote it there. */
export async function removeNote(engine: Engine, directory: string, id: string): Promise<void> {
  const { at: isoTime, text } = await getNote(engine, directory, id);
  const timestamp = Date.parse(isoTime);
  const { project } = engine.openProject(directory);
  const isSameNote = (record: JsonObject) =>
    record.t === 'note' && parseTime(record.ts) === timestamp && asString(record.text)?.trim() === text;
  const historyFiles = listTriggerTreeFiles(project.checkouts).files;
  for (const file of historyFiles) eraseDogearRecords(file, isSameNote);
  removeStoredNote(engine.appPaths, project, { at: timestamp, text });
  const { getMemoryIndex } = await import('./services/memory-index');
  await getMemoryIndex(engine).eraseFiles(project, [getNotesFile(engine.appPaths, project.id), ...historyFiles]);
  notifyEventsChanged(engine, project.root);
  engine.emit({ kind: 'memory' });
}

/** Records `event`, which comes from another tool and is in trigger-tree's format. */
export async function ingestEvent(engine: Engine, directory: string, event: unknown): Promise<void> {
  if (
    isObject(event) &&
    typeof event.prompt === 'string' &&
    engine.openProject(directory).settings.prompts.mode === 'truncate'
  ) {
    const { redactSecrets } = await import('../text/redact');
    event = { ...event, prompt: redactSecrets(event.prompt) };
  }
  appendEvent(engine, directory, event);
}

function appendEvent(engine: Engine, directory: string, event: unknown): void {
  const projectState = engine.openProject(directory);
  const { project, settings } = projectState;
  projectState.assertNotExcluded();
  // Timestamps are truncated to whole seconds, and must not end up before the erasure cutoff.
  const now = Math.max(engine.now(), readErasureCutoff(engine.appPaths, project.id) + 1000);
  const { record, line } = createTriggerTreeRecord(event, project, settings, now);
  appendTriggerTreeRecord(project.root, record, settings.rotateBytes, now);
  if ('step' in line) storeIngestedStep(engine.appPaths, project, line.step);
  notifyEventsChanged(engine, project.root);
  if (!('note' in line)) return;
  addStoredNote(engine.appPaths, project, line.note);
  engine.emit({ kind: 'memory' });
}

function notifyEventsChanged(engine: Engine, root: string): void {
  engine.changes.emit('projectEvents', root);
  engine.emit({ kind: 'project', root });
}

function assertValidNoteText(text: string): void {
  const errorMessage = validateNoteText(text);
  if (errorMessage) throw new UserError(errorMessage);
}

async function getNote(engine: Engine, directory: string, id: string): Promise<NoteRow> {
  const note = (await listNotes(engine, directory)).find((candidate) => candidate.id === id);
  if (!note) throw new UserError(`No note has the id "${id}". "dogear note --list" prints the ids.`);
  return note;
}
