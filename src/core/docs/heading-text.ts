import type { Outline, OutlineStructure } from './outline';

const MAX_HEADING_LENGTH = 500;
/** Matches an escape, a code span, a link or image, an HTML tag or comment, an anchor, or emphasis delimiters. */
const INLINE_MARKUP_PATTERN =
  /\\([^\w\s]|_)|`+([^`]+)`+|(!?)\[((?:[^[\]]|\[[^\]]*\])*)\](?:\([^)]*\)|\[[^\]]*\])|<[a-z/!][^>]*>|\{:? ?#[\w-]+ ?\}|(?<!\w)[*_]+(?=\S)|(?<=\S)[*_]+(?!\w)/gi;

/** Reads the title and the heading texts from `text`, so that the cache needs to store only line numbers. */
export function buildOutline({ titleLine, lineCount, headings }: OutlineStructure, text: string): Outline {
  const lines = text.split(/\r\n?|\n/);
  const getTextAtLine = (line: number) => parseHeadingText(lines[line - 1] ?? '');
  return {
    title: (titleLine && getTextAtLine(titleLine)) || undefined,
    lineCount,
    headings: headings.map(({ level, line }) => ({ text: getTextAtLine(line), level, line })),
  };
}

/** Returns the plain text of a heading line, or of a `title:` line in front matter. */
function parseHeadingText(line: string): string {
  const text = line.slice(0, MAX_HEADING_LENGTH).trim();
  const title = /^title\s*:\s*(?:"(.*)"|'(.*)'|(.*))/.exec(text);
  const content = title
    ? (title[1] ?? title[2]?.replaceAll("''", "'") ?? title[3] ?? '')
    : text.replace(/^(?:>\s*|[-*+]\s+)*(?:#{1,6}|={1,6})(?:\s+|$)|\s#+$/g, '');
  return stripInlineMarkup(content).replace(/\s+/g, ' ').trim();
}

function stripInlineMarkup(text: string): string {
  return text.replace(
    INLINE_MARKUP_PATTERN,
    (_, escaped?: string, code?: string, isImage?: string, label?: string) =>
      escaped ?? code ?? (label && !isImage ? stripInlineMarkup(label) : ''),
  );
}
