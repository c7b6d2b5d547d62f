import { buildOutline } from './heading-text';
import { parseMarkdown, type ParsedMarkdown } from './markdown';

export interface Heading {
  /** The heading text without inline markup. */
  text: string;
  level: number;
  /** 1-based. */
  line: number;
}

export interface Outline {
  /** The front matter's title, or else the first heading if it has level 1, or has level 2 and no text precedes it. */
  title: string | undefined;
  lineCount: number;
  /** In document order. Excludes heading-like lines in code, comments and front matter. */
  headings: Heading[];
}

/** The positions of the title and the headings, without their text. */
export interface OutlineStructure {
  titleLine: number | undefined;
  lineCount: number;
  headings: Omit<Heading, 'text'>[];
  /** Whether any text other than front matter precedes the first heading. */
  hasPreamble: boolean;
}

const TITLE_FIELD_PATTERN = /^title *: *[^\s>|]/m;

/** This module loads markdown-it, so import it lazily, when there is text to parse. */
export function parseOutline(text: string | ParsedMarkdown): Outline {
  const markdown = typeof text === 'string' ? parseMarkdown(text) : text;
  return buildOutline(parseOutlineStructure(markdown), markdown.source);
}

export function parseOutlineStructure({
  source,
  body,
  blocks,
  frontMatter,
  lineCount,
}: ParsedMarkdown): OutlineStructure {
  const headings: OutlineStructure['headings'] = [];
  for (const { type, tag, map } of blocks) {
    if (type === 'heading_open' && map) headings.push({ level: Number(tag[1]), line: map[0] + 1 });
  }
  const [firstHeading] = headings;
  const titleOffset = TITLE_FIELD_PATTERN.test(frontMatter) ? source.search(TITLE_FIELD_PATTERN) : -1;
  const hasPreamble = body.split('\n', firstHeading && firstHeading.line - 1).some((line) => line.trim() !== '');
  const titleHeadingLine = firstHeading && firstHeading.level <= (hasPreamble ? 1 : 2) ? firstHeading.line : undefined;
  const titleLine = titleOffset >= 0 ? source.slice(0, titleOffset).split('\n').length : titleHeadingLine;
  return { titleLine, lineCount, headings, hasPreamble };
}
