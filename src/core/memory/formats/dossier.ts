import { parseMarkdown } from '../../docs/markdown';
import type { ParsedEntry } from '../../search/entries/entry';
import { splitIntoPassages, toNoteEntry, type NotePassage } from './notes';

/** The patterns match prefixes, because real headings have suffixes, as in "Next Steps (urgent)". */
const SECTION_TYPES: [heading: RegExp, type: string][] = [
  [/^\W*(key )?decisions/i, 'decision'],
  [/^\W*(unresolved|open) problems/i, 'problem'],
  [/^\W*next steps/i, 'next-step'],
  [/^\W*session history/i, 'session'],
];
const RESOLVED_PREFIX_PATTERN = /^(~~|\[R\])/;

export function parseDossierEntries(text: string): ParsedEntry[] {
  return splitIntoPassages(parseMarkdown(text)).map(toDossierEntry);
}

/**
 * Parses the MEMORY.md next to the dossiers (per-project summary files), omitting passages that only reference them.
 */
export function parseOverviewEntries(text: string): ParsedEntry[] {
  return splitIntoPassages(parseMarkdown(text))
    .filter((passage) => !isCrossReference(passage))
    .map(toDossierEntry);
}

/** Whether a passage is in the project list, or is an open problem that repeats an observation: `shop #4: summary`. */
function isCrossReference({ text, headings }: NotePassage): boolean {
  const isUnderHeading = (pattern: RegExp) => headings.some((heading) => pattern.test(heading.text));
  return isUnderHeading(/^active projects/i) || (isUnderHeading(/^open problems/i) && /^\S+ #\d.*$/.test(text));
}

export function toDossierEntry(passage: NotePassage): ParsedEntry {
  // Omit the level-1 heading: it is the project's name, so every entry would match a search for that name.
  const headings = passage.headings.filter(({ level }) => level > 1);
  const entry = toNoteEntry({ ...passage, headings, text: passage.text.replace(/^\[R\]\s*/, '') });
  const [, type = entry.type] =
    SECTION_TYPES.find(([pattern]) => headings.some(({ text }) => pattern.test(text))) ?? [];
  const isDone = passage.isChecked || RESOLVED_PREFIX_PATTERN.test(passage.text);
  const status = type !== 'problem' ? undefined : isDone ? 'resolved' : 'open';
  return { ...entry, type, status };
}
