import type { TimelineNote } from '../storage/timeline-notes';
import { MAX_NOTE_LENGTH } from './trigger-tree/note-text';

const APPLIED_PREFIX = 'Applied a fix ';
/** Stored timelines can contain such notes, although none is written any more. */
const UNDO_PREFIX = 'Undid a fix ';

const truncateNote = (text: string) => [...text].slice(0, MAX_NOTE_LENGTH).join('');

export const formatFixNote = (rule: string, title: string): string =>
  truncateNote(`${APPLIED_PREFIX}(${rule}): ${title}`);

export const isFixNote = (text: string): boolean =>
  [APPLIED_PREFIX, UNDO_PREFIX].some((prefix) => text.startsWith(`${prefix}(`));

/**
 * Removes each undo note together with the note of the fix that it undid: the pair has no net effect to compare before
 * and after. `notes` must be sorted oldest first.
 */
export function removeUndoneFixNotes(notes: TimelineNote[]): TimelineNote[] {
  const retainedNotes: TimelineNote[] = [];
  for (const note of notes) {
    const appliedText =
      note.text.startsWith(UNDO_PREFIX) && truncateNote(APPLIED_PREFIX + note.text.slice(UNDO_PREFIX.length));
    const index = appliedText ? retainedNotes.findLastIndex(({ text }) => text === appliedText) : -1;
    if (index < 0) retainedNotes.push(note);
    else retainedNotes.splice(index, 1);
  }
  return retainedNotes;
}

/**
 * Removes the notes of fixes whose edit is no longer in the files, however it was reverted: `findings` offer the same
 * fix again. Of a fix that was applied several times, only the last note remains. `notes` must be sorted oldest first.
 */
export function removeRevertedFixNotes(
  notes: TimelineNote[],
  findings: { rule: string; fixTitle?: string }[],
): TimelineNote[] {
  const offeredTexts = new Set(findings.map(({ rule, fixTitle }) => fixTitle && formatFixNote(rule, fixTitle)));
  const lastNoteByText = new Map(notes.map((note) => [note.text, note]));
  return notes.filter(
    (note) => !isFixNote(note.text) || (!offeredTexts.has(note.text) && lastNoteByText.get(note.text) === note),
  );
}
