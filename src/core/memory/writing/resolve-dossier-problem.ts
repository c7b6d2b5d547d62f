import { parseMarkdown } from '../../docs/markdown';
import type { ParsedEntry } from '../../search/entries/entry';
import { UserError } from '../../util/errors';
import { toDossierEntry } from '../formats/dossier';
import { splitIntoPassages } from '../formats/notes';
import { collapseWhitespace } from './add-observation';
import type { LineEditor } from './line-editor';

/** Matches a list marker, if there is one. The first line of a file may start with the bytes of a byte order mark. */
const LIST_MARKER_PATTERN = /^(?:\xef\xbb\xbf|\ufeff)?[ \t]*(?:(?:[-*+]|\d+[.)])[ \t]+)?/;

/** Checks the box of the dossier's open problem with `summary`, or else prefixes it with `[R]`. */
export function resolveDossierProblem(
  editor: LineEditor,
  { summary, line }: Pick<ParsedEntry, 'summary' | 'line'>,
  date: string,
  resolution = '',
): ParsedEntry {
  const candidates = splitIntoPassages(parseMarkdown(editor.text))
    .map((passage) => ({ passage, entry: toDossierEntry(passage) }))
    .filter(({ entry }) => entry.summary === summary);
  // The file may have changed since it was indexed, so `line` only selects among entries with the same summary.
  const match = candidates.find(({ entry }) => entry.line === line) ?? candidates[0];
  if (!match) throw new UserError(`"${summary}" does not exist.`);
  const { passage, entry } = match;
  if (entry.status === 'resolved') throw new UserError(`"${summary}" is already resolved.`);
  if (entry.status !== 'open') throw new UserError(`"${summary}" is a ${entry.type}; only a problem can be resolved.`);

  const firstLine = editor.text.split('\n')[entry.line - 1]!;
  const marker = LIST_MARKER_PATTERN.exec(firstLine)![0];
  if (passage.isListItem && firstLine.startsWith('[ ] ', marker.length))
    editor.replaceInLine(entry.line, /\[ \]/, '[x]');
  else editor.replaceInLine(entry.line, LIST_MARKER_PATTERN, '$&[R] ');
  if (resolution.trim()) {
    const text = `Resolved: ${date} - ${collapseWhitespace(resolution)}`;
    const lastLine = entry.line + passage.text.split('\n').length - 1;
    editor.insertAfter(lastLine, passage.isListItem ? [`${marker.replace(/\S/g, ' ')}- ${text}`] : ['', text]);
  }
  return entry;
}
