import { Option, type Command } from 'commander';
import { addNote, editNote, listNotes, removeNote, type NoteRow } from '../../core/engine/timeline';
import { MAX_NOTE_LENGTH } from '../../core/ingestion/trigger-tree/note-text';
import { UserError } from '../../core/util/errors';
import { createEngineAction, formatExamples, type CommandInvocation } from '../shared/command-action';
import { applyStyle, print, printJson } from '../shared/terminal';

interface NoteOptions {
  list?: boolean;
  json?: boolean;
  edit?: string;
  remove?: string;
}

export function defineCommand(command: Command): void {
  command
    .argument('[text...]', `what changed, in at most ${MAX_NOTE_LENGTH} characters`)
    .addOption(new Option('--list', 'list the notes with their ids').conflicts(['edit', 'remove']))
    .addOption(new Option('--json', 'list them as JSON').implies({ list: true }).conflicts(['edit', 'remove']))
    .addOption(new Option('--edit <id>', "replace a note's text; it retains its date").conflicts('remove'))
    .option('--remove <id>', 'remove a note')
    .addHelpText(
      'after',
      formatExamples(
        'dogear note "Linked the runbooks from CLAUDE.md"',
        'dogear note --list',
        'dogear note --edit 3f9a1c07 "Linked the runbooks from AGENTS.md"',
        'dogear note --remove 3f9a1c07',
      ),
    )
    .action(createEngineAction<NoteOptions>(runNoteCommand));
}

async function runNoteCommand({ engine, directory, args, options }: CommandInvocation<NoteOptions>): Promise<void> {
  const text = args.join(' ');
  if (text && (options.list || options.remove !== undefined))
    throw new UserError(`--list, --json and --remove take no note text, but got "${text}".`);
  if (options.list) {
    const notes = await listNotes(engine, directory);
    return options.json ? printJson({ notes }) : printNotes(notes);
  }
  if (options.remove !== undefined) {
    await removeNote(engine, directory, options.remove);
    return print('Removed the note from the timeline.');
  }
  if (options.edit !== undefined) {
    await editNote(engine, directory, options.edit, text);
    return print('Changed the note.');
  }
  addNote(engine, directory, text);
  print('Added the note to the timeline.');
}

function printNotes(notes: NoteRow[]): void {
  if (notes.length === 0) print('The timeline has no notes.');
  for (const { id, at: isoTime, text } of notes)
    print(applyStyle('dim', `${id}  ${isoTime.slice(0, 10)}  `), text.replace(/\s+/g, ' '));
}
