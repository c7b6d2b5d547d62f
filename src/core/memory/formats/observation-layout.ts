import type { SourceParseResult } from '../../search/entries/source';
import { parseLeadingDate } from './fields';

// Users and models edit these files by hand, so they are parsed line by line: a Markdown parser would drop the cells
// after an unescaped pipe, and every row that is not contiguous with the table's header.

/** The fields common to an Index row and a Details heading. */
export interface ObservationHeader {
  /** 1-based. */
  line: number;
  number: number | undefined;
  date: string;
  type: string;
  summary: string;
}

export interface ObservationIndexRow extends ObservationHeader {
  files: string;
}

export interface DetailsBlock extends ObservationHeader {
  /** The lines below the heading, each with its line number. */
  body: [line: number, text: string][];
}

export interface ObservationsLayout {
  rows: ObservationIndexRow[];
  blocks: DetailsBlock[];
  /** The last line of the Index table, if there is one. */
  tableEndLine: number | undefined;
  /** The table's columns, in order. */
  columns: string[];
  detailsHeadingLine: number | undefined;
  /** The lines of all other `##` sections at their original indexes. The remaining lines are blank. */
  otherSectionLines: string[];
  skipped: NonNullable<SourceParseResult['skipped']>;
}

export const DEFAULT_INDEX_COLUMNS = ['#', 'date', 'type', 'summary', 'files'];
const HEADING_PATTERN = /^\s*(#{1,6})\s*(.*)/;
const NUMBER_CELL_PATTERN = /^[*[#№ ]*(\d{1,9})[a-z]?[*\]. ]*$/i;
const NUMBER_PREFIX_PATTERN = /^(?:\\?\[#?(\d{1,9})[a-z]?\\?\]|#?(\d{1,9})[.:)]?(?=[ |]+\d{4}\D))[\s.:|]*/;

export function parseObservationsLayout(text: string): ObservationsLayout {
  const lines = text.split('\n');
  const layout: ObservationsLayout = {
    rows: [],
    blocks: [],
    tableEndLine: undefined,
    columns: DEFAULT_INDEX_COLUMNS,
    detailsHeadingLine: undefined,
    otherSectionLines: [],
    skipped: [],
  };
  let section = 'index';
  let block: DetailsBlock | undefined;
  let fenceEndIndex = -1;
  lines.forEach((content, index) => {
    const line = index + 1;
    if (index > fenceEndIndex) fenceEndIndex = findClosingFence(lines, index);
    const [, headingMarker = '', title = ''] = (index > fenceEndIndex && HEADING_PATTERN.exec(content)) || [];
    const heading = headingMarker.length > 1 ? parseDetailsHeading(title, line) : undefined;
    if (heading) return void layout.blocks.push((block = heading));
    if (headingMarker.length === 2) {
      block = undefined;
      section = /^\W*(index|details)\b/i.exec(title)?.[1]?.toLowerCase() ?? 'other';
      if (section === 'details') layout.detailsHeadingLine ??= line;
    }
    if (index > fenceEndIndex && content.includes('|')) {
      if (layout.tableEndLine === undefined && !block && /^\W*[#№] *\|/.test(content)) section = 'index';
      const isInIndexSection = section === 'index' && !block;
      if ((isInIndexSection ? readIndexLine : readDetachedRow)(layout, splitCells(content), line)) return;
      if (isInIndexSection && /^\s*\|/.test(content))
        layout.skipped.push({ line, reason: 'the line is not a complete Index row' });
    }
    if (block) block.body.push([line, content]);
    else if (section === 'other' || (section === 'details' && headingMarker.length !== 2))
      layout.otherSectionLines[index] = content;
  });
  return layout;
}

/** Returns the index of the line that closes a code fence opened at `index`, or -1. An unclosed fence is ignored. */
function findClosingFence(lines: string[], index: number): number {
  const fence = /^\s*(```+|~~~+)[^`]*$/.exec(lines[index]!)?.[1];
  for (let nextIndex = index + 1; fence && nextIndex < lines.length; nextIndex++) {
    const content = lines[nextIndex]!.trim();
    if (content.startsWith(fence)) return /^[`~]+$/.test(content) ? nextIndex : -1;
  }
  return -1;
}

function parseDetailsHeading(title: string, line: number): DetailsBlock | undefined {
  const [prefix = '', bracketedNumber, bareNumber] = NUMBER_PREFIX_PATTERN.exec(title) ?? [];
  const number = prefix ? Number(bracketedNumber ?? bareNumber) : undefined;
  const rest = title.slice(prefix.length);
  const [, date, type = '', summary = ''] =
    /^([^|]*)\|([^|]*)\|(.*)/.exec(rest) ?? /^(\d{4}\S+) +[-–—] +(\S+) +[-–—] (.*)/.exec(rest) ?? [];
  if (date !== undefined && (prefix || parseLeadingDate(date))) return { line, number, date, type, summary, body: [] };
  return prefix ? { line, number, date: rest, type: '', summary: rest, body: [] } : undefined;
}

/** Adds a line of the Index table to `layout`. Returns `false` if the line is not part of the table. */
function readIndexLine(layout: ObservationsLayout, cells: string[], line: number): boolean {
  const names = cells.map((cell) => cell.replace(/[*_\s]/g, '').toLowerCase());
  if (names.includes('date') && names.includes('summary')) {
    layout.columns = names.map((name) => (/^(no\.?|№|id|n|num(ber)?)$/.test(name) ? '#' : name));
  } else if (!names.every((name) => /^[-–—:]*$/.test(name))) {
    const row = parseIndexRow(cells, layout.columns, line);
    // A header in another language is recognised by its first cell.
    if (row) layout.rows.push(row);
    else if (names[0] !== '#' && names[0] !== '№') return false;
  }
  layout.tableEndLine = line;
  return true;
}

/**
 * Adds a row that was appended outside the Index table. It must have a number, a date and a type, because details may
 * contain other tables.
 */
function readDetachedRow(layout: ObservationsLayout, cells: string[], line: number): boolean {
  const row = parseIndexRow(cells, layout.columns, line);
  if (row?.number === undefined || !parseLeadingDate(row.date) || !/\p{L}/u.test(row.type)) return false;
  layout.rows.push(row);
  return true;
}

const splitCells = (content: string) =>
  content
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/);

/** Cells in excess of `columns` result from unescaped pipes in the summary, and are merged back into it. */
function parseIndexRow(cells: string[], columns: string[], line: number): ObservationIndexRow | undefined {
  const summaryIndex = columns.indexOf('summary');
  const extraCellCount = Math.max(0, cells.length - columns.length);
  const alignedCells = cells.toSpliced(
    summaryIndex,
    extraCellCount + 1,
    cells.slice(summaryIndex, summaryIndex + extraCellCount + 1).join('|'),
  );
  const [number = '', date = '', type = '', summary = '', files = ''] = DEFAULT_INDEX_COLUMNS.map(
    (name) => alignedCells[columns.indexOf(name)],
  );
  const digits = NUMBER_CELL_PATTERN.exec(number.trim())?.[1];
  if (!summary.trim() || (!digits && !parseLeadingDate(date))) return undefined;
  return { line, number: digits ? Number(digits) : undefined, date, type, summary, files };
}
