import { hash } from 'node:crypto';
import { join } from 'node:path';
import { getProjectStorageDirectory, type AppPaths } from '../config/app-paths';
import { appendPrivateFile, readText } from '../fs/files';
import type { Project } from '../model/project';
import { asObject, asString, parseJson, type JsonObject } from '../util/json';
import { formatIsoTime, parseTime } from '../util/time';
import { readErasureCutoff } from './erasure';
import { getFormatVersion, parseStoredJson } from './formats';
import { eraseJsonLines } from './project-file-erasure';
import { ensureStoredProject } from './project-registry';
import { RecordStore } from './record-store';
import type { StoredRecord } from './segment-file';

const NOTES_FILE_NAME = 'notes.jsonl';
const NOTE_ID_LENGTH = 8;

export interface TimelineNote {
  text: string;
  at: number;
}

/** Prevents a removed note from being imported again from a trigger-tree history. `id` is the note's id. */
interface NoteRemoval extends StoredRecord {
  /** False if the user added the same note again. */
  isRemoved: boolean;
}

export const getNotesFile = (appPaths: AppPaths, projectId: string): string =>
  join(getProjectStorageDirectory(appPaths, projectId), NOTES_FILE_NAME);

const getNoteKey = ({ at: timestamp, text }: TimelineNote) => `${timestamp} ${text}`;

export const computeNoteId = (note: TimelineNote): string => hash('sha256', getNoteKey(note)).slice(0, NOTE_ID_LENGTH);

const openRemovalStore = (appPaths: AppPaths, project: Project) =>
  new RecordStore<NoteRemoval>(appPaths, project, 'note-removals');

/** Returns a project's stored timeline notes, oldest first, each with its line number in the file. */
export function readNotes(appPaths: AppPaths, projectId: string): (TimelineNote & { line: number })[] {
  const file = getNotesFile(appPaths, projectId);
  const erasureCutoff = readErasureCutoff(appPaths, projectId);
  const notes = (readText(file) ?? '').split('\n').flatMap((json, index) => {
    // Ignore a line truncated by a full disk: that failure was reported when it was written.
    if (parseJson(json) === undefined) return [];
    const stored = asObject(parseStoredJson(json, file));
    const [timestamp, text] = [parseTime(stored.at), asString(stored.text)];
    return timestamp !== undefined && timestamp > erasureCutoff && text ? { at: timestamp, text, line: index + 1 } : [];
  });
  return [...new Map(notes.map((note) => [getNoteKey(note), note])).values()].sort((a, b) => a.at - b.at);
}

/** Returns a predicate that accepts notes that are not stored, removed or erased. */
export function createNewNoteFilter(appPaths: AppPaths, project: Project): (note: TimelineNote) => boolean {
  // `removeStoredNote` writes in the opposite order, so a note that it is removing is found in one of the two.
  const storedKeys = new Set(readNotes(appPaths, project.id).map(getNoteKey));
  const removals = openRemovalStore(appPaths, project).readRecords();
  const erasureCutoff = readErasureCutoff(appPaths, project.id);
  return (note) =>
    note.at > erasureCutoff && !storedKeys.has(getNoteKey(note)) && !removals.get(computeNoteId(note))?.isRemoved;
}

/** Stores the `notes` that are new. Two processes may append the same note; `readNotes` deduplicates it. */
export function storeNotes(appPaths: AppPaths, project: Project, notes: TimelineNote[]): void {
  if (notes.length === 0) return;
  const lines = notes
    .filter(createNewNoteFilter(appPaths, project))
    .map(
      ({ at: timestamp, text }) =>
        `\n${JSON.stringify({ format: getFormatVersion(NOTES_FILE_NAME), at: formatIsoTime(timestamp), text })}`,
    );
  if (lines.length === 0) return;
  ensureStoredProject(appPaths, project);
  appendPrivateFile(getNotesFile(appPaths, project.id), lines.join(''));
}

/** Stores `note`, even if an identical one was removed. */
export function addStoredNote(appPaths: AppPaths, project: Project, note: TimelineNote): void {
  setNoteRemoved(appPaths, project, note, false);
  storeNotes(appPaths, project, [note]);
}

/** Erases the text of `note` from the notes file, and prevents it from being imported again. */
export function removeStoredNote(appPaths: AppPaths, project: Project, note: TimelineNote): void {
  setNoteRemoved(appPaths, project, note, true);
  const isSameNote = ({ at, text }: JsonObject) => parseTime(at) === note.at && text === note.text;
  eraseJsonLines(getNotesFile(appPaths, project.id), /"text"/, isSameNote);
}

function setNoteRemoved(appPaths: AppPaths, project: Project, note: TimelineNote, isRemoved: boolean): void {
  const store = openRemovalStore(appPaths, project);
  const id = computeNoteId(note);
  const previous = store.readRecords().get(id);
  if (isRemoved === (previous?.isRemoved ?? false)) return;
  store.addRecords([{ id, at: Math.max(Date.now(), (previous?.at ?? 0) + 1), isRemoved }]);
}
