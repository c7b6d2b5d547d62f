import { extractMentionedFiles } from '../memory/formats/fields';
import type { ParsedEntry } from '../search/entries/entry';
import { formatLocalDate } from '../util/time';
import type { ConversationTurn } from './document';

const TARGET_PASSAGE_LENGTH = 600;
/** Splits a line only if it exceeds 2000 characters: after a sentence if possible, otherwise after a word. */
const LINE_CHUNK_PATTERN = /[^]{1,2000}$|[^]{200,2000}(?:[.!?] |。)|[^]{200,2000} |[^]{1,2000}/gu;

/** Returns the index entries of a session: one per message, or one per group of lines in a long message. */
export function createPassageEntries(turns: ConversationTurn[]): ParsedEntry[] {
  return turns.flatMap(({ message, speaker, line }) => {
    const date = formatLocalDate(message.at);
    return splitIntoPassages(message.text).map(({ text, lineOffset }) => ({
      type: 'conversation',
      summary: '',
      details: text,
      line: line + lineOffset,
      date,
      speaker,
      files: extractMentionedFiles(text),
    }));
  });
}

/** `lineOffset` is the number of lines in `message` before the passage. */
function splitIntoPassages(message: string): { text: string; lineOffset: number }[] {
  const passages: { text: string; lineOffset: number }[] = [];
  message.split('\n').forEach((line, lineOffset) => {
    const lastPassage = passages.at(-1);
    if (lastPassage && lastPassage.text.length + line.length < TARGET_PASSAGE_LENGTH) lastPassage.text += `\n${line}`;
    else if (line.trim()) for (const text of line.match(LINE_CHUNK_PATTERN)!) passages.push({ text, lineOffset });
  });
  return passages;
}
