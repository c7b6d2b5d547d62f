import { readText } from '../fs/files';
import { foldCaseAndAccents, splitWords } from '../text/words';
import { UserError } from '../util/errors';

/**
 * Returns the words in `file`, with case and accents folded. Any separator is accepted. A `#` at the start of a word
 * begins a comment.
 */
export function readStopWordFile(file: string): Set<string> {
  const text = readText(file);
  if (text === undefined) throw new UserError(`Cannot read ${file}: it does not exist.`);
  return new Set(splitWords(text.replace(/(^|\s)#.*/g, ' ')).map(foldCaseAndAccents));
}
