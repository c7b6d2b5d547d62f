import type { OutlineStructure } from './outline';

const ADORNMENT_PATTERN = /^([!-/:-@[-`{-~])\1{2,}\s*$/;
const ASCIIDOC_HEADING_PATTERN = /^(={1,6})[ \t]+\S/;
const ASCIIDOC_DELIMITER_PATTERN = /^(([-./+_*=])\2{3,}(?=\s*$)|```|\|===)/;

export interface ParsedMarkup {
  structure: OutlineStructure;
  /** The text with the underlines and overlines of headings replaced by blank lines. */
  body: string;
}

/** Finds the headings of the reStructuredText or AsciiDoc file at `path`. */
export function parseMarkup(text: string, path: string): ParsedMarkup {
  const lines = text.split(/\r\n?|\n/);
  if (lines.at(-1) === '') lines.pop();
  const headings = /\.rst$/i.test(path) ? extractRstHeadings(lines) : findAsciiDocHeadings(lines);
  const [firstHeading] = headings;
  const hasPreamble = lines.slice(0, firstHeading && firstHeading.line - 1).some((line) => line.trim() !== '');
  const titleLine = firstHeading && firstHeading.level <= (hasPreamble ? 1 : 2) ? firstHeading.line : undefined;
  return { structure: { titleLine, lineCount: lines.length, headings, hasPreamble }, body: lines.join('\n') };
}

/** Blanks the adornments in `lines`. A heading's level is the order in which its style first occurs. */
function extractRstHeadings(lines: string[]): OutlineStructure['headings'] {
  const headings: OutlineStructure['headings'] = [];
  const styles: string[] = [];
  for (const [index, title] of lines.entries()) {
    const [previousLine = '', underline = ''] = [lines[index - 1]?.trimEnd(), lines[index + 1]?.trimEnd()];
    if (title.trim() === '' || ADORNMENT_PATTERN.test(title) || !ADORNMENT_PATTERN.test(underline)) continue;
    const hasOverline = previousLine === underline;
    const isTooShort = underline.length < Math.min(4, title.trim().length);
    if (isTooShort || (!hasOverline && (previousLine !== '' || /^\s/.test(title)))) continue;
    const style = `${underline.charAt(0)}${hasOverline}`;
    if (!styles.includes(style)) styles.push(style);
    headings.push({ level: Math.min(6, styles.indexOf(style) + 1), line: index + 1 });
    lines[index + 1] = '';
    if (hasOverline) lines[index - 1] = '';
  }
  return headings;
}

function findAsciiDocHeadings(lines: string[]): OutlineStructure['headings'] {
  const headings: OutlineStructure['headings'] = [];
  let openDelimiter: string | undefined;
  for (const [index, line] of lines.entries()) {
    const delimiter = ASCIIDOC_DELIMITER_PATTERN.exec(line)?.[1];
    const level = ASCIIDOC_HEADING_PATTERN.exec(line)?.[1]?.length;
    if (openDelimiter) openDelimiter = delimiter === openDelimiter ? undefined : openDelimiter;
    else if (level) headings.push({ level, line: index + 1 });
    else openDelimiter = delimiter;
  }
  return headings;
}
