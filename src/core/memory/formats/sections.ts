import { parseFrontMatterField } from '../../docs/front-matter';
import { buildOutline } from '../../docs/heading-text';
import { parseMarkdown } from '../../docs/markdown';
import { parseMarkup } from '../../docs/markup-outline';
import { parseOutline, type Heading } from '../../docs/outline';
import { isMarkupPath } from '../../fs/paths';
import type { ParsedEntry } from '../../search/entries/entry';
import { toSummaryLine } from '../../search/entries/summary-line';
import { asString } from '../../util/json';

/** Parses a doc, rule or skill into one entry per heading, plus one for the text before the first heading. */
export function parseSectionEntries(text: string, type: string, fileName: string): ParsedEntry[] {
  const { body, frontMatter, outline } = parseDocument(text, fileName);
  const getField = (name: string) => asString(parseFrontMatterField(frontMatter, name))?.trim() ?? '';
  const title = (type === 'skill' && getField('name')) || outline.title || fileName;
  const lines = body.split('\n');
  const getSectionText = (startLine: number, nextHeading: Heading | undefined) =>
    lines
      .slice(startLine, nextHeading ? nextHeading.line - 1 : undefined)
      .join('\n')
      .replace(/^(=+|-+)[ \t]*(\n|$)/, '')
      .replace(/^\s*\n/, '')
      .trimEnd();

  // A skill's top heading repeats its name, so that section is merged into the introduction.
  const headings = outline.headings.slice(type === 'skill' && outline.headings[0]?.level === 1 ? 1 : 0);
  const introduction = [getField('description'), getSectionText(0, headings[0])].filter(Boolean).join('\n\n');
  const entries: ParsedEntry[] = introduction
    ? [{ type, summary: toSummaryLine(title), details: introduction, line: 1 }]
    : [];
  let ancestorHeadings: Heading[] = [];
  headings.forEach((heading, index) => {
    const nextHeading = headings[index + 1];
    const details = getSectionText(heading.line, nextHeading);
    ancestorHeadings = ancestorHeadings.filter(({ level }) => level < heading.level);
    const headingPath = new Set(
      [title, ...ancestorHeadings.map(({ text }) => text)].filter((text) => text !== heading.text),
    );
    ancestorHeadings.push(heading);
    // A heading without its own text is searchable through the `context` of its subsections.
    if (!details && nextHeading && nextHeading.level > heading.level) return;
    const context = [...headingPath].join(' › ') || undefined;
    entries.push({ type, summary: toSummaryLine(heading.text || title), details, line: heading.line, context });
  });
  return entries;
}

function parseDocument(text: string, fileName: string) {
  if (isMarkupPath(fileName)) {
    const { body, structure } = parseMarkup(text, fileName);
    return { body, frontMatter: '', outline: buildOutline(structure, body) };
  }
  const markdown = parseMarkdown(text);
  return { body: markdown.body, frontMatter: markdown.frontMatter, outline: parseOutline(markdown) };
}
