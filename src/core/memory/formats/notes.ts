import { parseMarkdown, type ParsedMarkdown } from '../../docs/markdown';
import { parseOutline, type Heading } from '../../docs/outline';
import type { ParsedEntry } from '../../search/entries/entry';
import { toSummaryLine } from '../../search/entries/summary-line';
import { extractMentionedFiles, parseLeadingDate } from './fields';

/** A list item, or the prose between two headings or lists. */
export interface NotePassage {
  text: string;
  line: number;
  isListItem: boolean;
  /** Whether the list item starts with `[x]`. */
  isChecked?: boolean;
  /** Outermost first. */
  headings: Heading[];
}

const LIST_MARKER_PATTERN = /^\s*(?:[-*+]|\d+[.)])\s*(?:\[([ x])\]\s+)?/i;
const HTML_COMMENT_PATTERN = /<!--[^]*?-->/g;
const DATE_PREFIX_PATTERN = /^[*[(]*\d{4}-\d\d-\d\d[*\])]*[\s:–—-]*/;
const PLACEHOLDER_PATTERN =
  /^[^\p{L}\d]*((none|nothing|no|n\/a|tbd|нет)( yet| currently| known| so far)?[^\p{L}\d]*)?$/iu;

/** Parses free-form notes. Each list item is a separate entry. */
export function parseNoteEntries(text: string): ParsedEntry[] {
  return splitIntoPassages(parseMarkdown(text)).map((passage) => toNoteEntry(passage));
}

export function toNoteEntry({ text, line, isListItem, headings }: NotePassage): ParsedEntry {
  const heading = headings.at(-1)?.text;
  const firstLine =
    text
      .replace(HTML_COMMENT_PATTERN, '')
      .trim()
      .replace(DATE_PREFIX_PATTERN, '')
      .replace(/^(```|~~~).*\n/, '')
      .split(/\n\s*(?:\n|[-*+|] )/, 1)[0] ?? '';
  const summary = toSummaryLine(isListItem || !heading ? firstLine : `${heading}: ${firstLine}`);
  return {
    type: 'note',
    summary,
    details: summary.endsWith(text.replace(DATE_PREFIX_PATTERN, '')) ? '' : text,
    line,
    date: [text, ...headings.map(({ text }) => text).reverse()].map(parseLeadingDate).find(Boolean),
    context: headings.map(({ text }) => text).join(' › ') || undefined,
    files: extractMentionedFiles(text),
  };
}

export function splitIntoPassages(markdown: ParsedMarkdown): NotePassage[] {
  const lines = markdown.body.split('\n');
  const headingsByLine = new Map(parseOutline(markdown).headings.map((heading) => [heading.line, heading]));
  const passages: NotePassage[] = [];
  let headings: Heading[] = [];
  let prosePassage: NotePassage | undefined;
  let proseEndLine = 0;
  for (const { type, level, map } of markdown.blocks) {
    const isListItem = type === 'list_item_open' && level === 1;
    if (!map || !(isListItem || level === 0) || type.endsWith('list_open') || type === 'hr') continue;
    const [start, end] = map;
    const heading = type === 'heading_open' ? headingsByLine.get(start + 1) : undefined;
    if (heading) {
      headings = [...headings.filter(({ level }) => level < heading.level), heading];
      prosePassage = undefined;
    } else if (isListItem) {
      const item = lines.slice(start, end).join('\n');
      const isChecked = LIST_MARKER_PATTERN.exec(item)?.[1]?.toLowerCase() === 'x';
      passages.push({ text: item.replace(LIST_MARKER_PATTERN, ''), line: start + 1, isListItem, isChecked, headings });
      prosePassage = undefined;
    } else {
      if (!prosePassage)
        passages.push((prosePassage = { text: '', line: (proseEndLine = start) + 1, isListItem, headings }));
      prosePassage.text += `${lines.slice(proseEndLine, end).join('\n')}\n`;
      proseEndLine = end;
    }
  }
  return passages
    .map((passage) => ({ ...passage, text: passage.text.trim() }))
    .filter(({ text }) => !PLACEHOLDER_PATTERN.test(text.replace(HTML_COMMENT_PATTERN, '')));
}
