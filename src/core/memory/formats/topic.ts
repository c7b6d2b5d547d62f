import { parseFrontMatterField } from '../../docs/front-matter';
import { parseMarkdown } from '../../docs/markdown';
import type { ParsedEntry } from '../../search/entries/entry';
import { toSummaryLine } from '../../search/entries/summary-line';
import { asString } from '../../util/json';
import { formatLocalDate } from '../../util/time';
import { extractMentionedFiles, parseLeadingDate } from './fields';
import { splitIntoPassages, toNoteEntry } from './notes';

/**
 * Parses a file of Claude Code's auto-memory: one entry if it has front matter, otherwise free-form notes.
 * `indexDescription` is the file's description in MEMORY.md.
 */
export function parseTopicEntries(text: string, modifiedAt: number, indexDescription = ''): ParsedEntry[] {
  const markdown = parseMarkdown(text);
  // `type` and `modified` are at the top level or under `metadata`, in block or flow style.
  const flatFrontMatter = markdown.frontMatter.replace(/^metadata:.*(\n[ \t].*)*/m, (block) =>
    block.replace(/(?:\n|[{,])\s*["']?(\w+)["']?:/g, '\n$1:').replace(/\}\s*$/, ''),
  );
  const getField = (name: string) => asString(parseFrontMatterField(flatFrontMatter, name))?.trim() ?? '';
  // Agents write `description: issue #24 …` unquoted, of which YAML would retain only the first word.
  const getDescription = () =>
    /^description:[ \t]*([^\s"'>|#].* #.*)$/m.exec(flatFrontMatter)?.[1]!.trim() ?? getField('description');
  const date = parseLeadingDate(getField('modified')) ?? formatLocalDate(modifiedAt);
  const [name, description, body] = [getField('name'), getDescription(), markdown.body.trim()];
  const type = getField('type').toLowerCase() || 'note';

  const notes = name || description ? [] : splitIntoPassages(markdown).map(toNoteEntry);
  if (notes.length > 0) {
    notes[0]!.context = [indexDescription, notes[0]!.context].filter(Boolean).join(' › ') || undefined;
    return notes.map((note) => ({ ...note, type, date: note.date ?? date }));
  }
  if (!name && !description && !indexDescription) return [];
  const summary = toSummaryLine(description || name || indexDescription);
  const details = summary.endsWith('…') ? `${description}\n\n${body}` : body;
  const context = [name, indexDescription].filter(Boolean).join(' › ');
  const line = Math.max(0, markdown.body.search(/[^\n]/)) + 1;
  return [{ type, summary, details, line, date, context, files: extractMentionedFiles(`${description} ${body}`) }];
}
