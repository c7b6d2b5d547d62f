import * as vscode from 'vscode';
import type { NoteRow } from '../../core/engine/timeline';
import { validateNoteText } from '../../core/ingestion/trigger-tree/note-text';
import { UserError } from '../../core/util/errors';
import { assertWorkspaceTrusted, showStatusConfirmation, type ExtensionServices } from '../services/extension-services';
import { escapeIcons, formatLocalDateTime } from '../shared/formatters';

/** How the insights panel identifies a note. Its data has no ids, which are hashes of text that an export redacts. */
type NoteRef = Pick<NoteRow, 'at' | 'text'>;

export function registerNotes(services: ExtensionServices): void {
  const { engine, projects } = services;
  const registerNoteCommand = (id: string, action: (root: string, noteRef?: NoteRef) => Promise<void>) =>
    services.registerCommand(id, async (root?: unknown, noteRef?: NoteRef) => {
      assertWorkspaceTrusted();
      const project = await projects.pickProject(root);
      if (project) await action(project.root, noteRef);
    });

  registerNoteCommand('dogear.addNote', async (root) => {
    const text = await promptForNoteText('Add Timeline Note');
    if (!text) return;
    await engine.addNote(root, text);
    showStatusConfirmation('Note added to the timeline');
  });

  registerNoteCommand('dogear.editNote', async (root, noteRef) => {
    const note = await pickNote(await engine.listNotes(root), noteRef, 'Edit which note?');
    const text = note && (await promptForNoteText('Edit Timeline Note', note.text));
    if (!text) return;
    await engine.editNote(root, note.id, text);
    showStatusConfirmation('Note changed');
  });

  registerNoteCommand('dogear.removeNote', async (root, noteRef) => {
    const note = await pickNote(await engine.listNotes(root), noteRef, 'Remove which note?');
    if (!note) return;
    const dialogOptions = { modal: true, detail: note.text };
    if (!(await vscode.window.showWarningMessage('Remove this note from the timeline?', dialogOptions, 'Remove')))
      return;
    await engine.removeNote(root, note.id);
    showStatusConfirmation('Note removed');
  });
}

function promptForNoteText(title: string, value?: string): Thenable<string | undefined> {
  return vscode.window.showInputBox({
    title,
    value,
    prompt: 'Say what changed. Insights compares the time before the note with the time after it.',
    placeHolder: 'Linked the runbooks from CLAUDE.md',
    ignoreFocusOut: true,
    validateInput: (text) => (text === '' ? undefined : validateNoteText(text)),
  });
}

async function pickNote(notes: NoteRow[], noteRef: NoteRef | undefined, placeHolder: string) {
  if (noteRef) {
    const note = notes.find(({ at, text }) => at === noteRef.at && text === noteRef.text);
    if (!note) throw new UserError('The note no longer exists.');
    return note;
  }
  if (notes.length === 0) throw new UserError('The timeline has no notes.');
  const items = notes.map((note) => ({
    label: escapeIcons(note.text),
    description: formatLocalDateTime(Date.parse(note.at)),
    note,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder, matchOnDescription: true }))?.note;
}
