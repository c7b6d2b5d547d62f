import type { ParsedEntry } from '../../search/entries/entry';
import { DEFAULT_INDEX_COLUMNS, parseObservationsLayout, type ObservationsLayout } from '../formats/observation-layout';
import { escapeResolvedMarkers, formatProjectMarker, pairObservations } from '../formats/observations';
import type { LineEditor } from './line-editor';
import type { ObservationsFile } from './observations-file';

export interface NewObservation {
  summary: string;
  /** Defaults to `discovery`. */
  type?: string;
  /** Free text: the symptoms of a problem, or the context of any other type. */
  details?: string;
  before?: string;
  after?: string;
  why?: string;
  files?: string[];
}

const TABLE_HEADER_LINES = ['| # | Date | Type | Summary | Files |', '|---|------|------|---------|-------|'];

export const collapseWhitespace = (text: string): string => text.replace(/\s+/g, ' ').trim();

/**
 * Adds a row to the Index section and a block to the Details section, creating either section if it is missing. If the
 * file already contains `observation`, returns the position of that entry instead.
 */
export function addObservation(
  editor: LineEditor,
  observationsFile: ObservationsFile,
  observation: NewObservation & { type: string; date: string },
): { number: number | null; line: number; isDuplicate: boolean } {
  const layout = parseObservationsLayout(editor.text);
  const { rows, blocks, tableEndLine, columns, detailsHeadingLine } = layout;
  const number = [...rows, ...blocks].reduce((maxNumber, { number = 0 }) => Math.max(maxNumber, number), 0) + 1;
  const { date, type } = observation;
  const summary = escapeResolvedMarkers(collapseWhitespace(observation.summary));
  const files = (observation.files ?? []).map(collapseWhitespace).filter(Boolean).join(', ');
  const block = [`### [${number}] ${date} | ${type} | ${summary}`, ...formatDetailFields(observation, files)];
  const duplicate = findDuplicate(layout, observation, block);
  if (duplicate) return { number: duplicate.number ?? null, line: duplicate.line, isDuplicate: true };

  const cells = [String(number), date, type, summary, files || '-'].map((cell) => cell.replaceAll('|', '\\|'));
  const row = `| ${columns.map((column) => cells[DEFAULT_INDEX_COLUMNS.indexOf(column)] ?? '').join(' | ')} |`;

  const lastLine = editor.lineCount;
  if (!editor.text.trim()) {
    const markerLines = observationsFile.root === undefined ? [] : [formatProjectMarker(observationsFile.root)];
    editor.insertAfter(lastLine, [`# Observations - ${observationsFile.project}`, ...markerLines]);
  }
  const detailsStartLine = detailsHeadingLine ?? blocks[0]?.line;
  if (tableEndLine !== undefined) editor.insertAfter(tableEndLine, [row]);
  else if (detailsStartLine !== undefined)
    editor.insertAfter(detailsStartLine - 1, ['## Index', ...TABLE_HEADER_LINES, row, '']);
  else editor.insertAfter(lastLine, ['', '## Index', ...TABLE_HEADER_LINES, row]);

  editor.insertAfter(lastLine, [...(detailsStartLine === undefined ? ['', '## Details'] : []), '', ...block]);
  return { number, line: editor.newLineCount - block.length + 1, isDuplicate: false };
}

/**
 * Finds an entry in `layout` to which `observation`, formatted as `block`, adds nothing. A resolved problem does not
 * match, because the problem has recurred.
 */
function findDuplicate(
  layout: ObservationsLayout,
  { details, before, after, why }: NewObservation,
  block: string[],
): ParsedEntry | undefined {
  const newEntry = pairObservations(parseObservationsLayout(block.join('\n')))[0]?.entry;
  if (!newEntry) return undefined;
  const hasExplanation = [details, before, after, why].some((text) => text?.trim());
  return pairObservations(layout).find(
    ({ entry }) =>
      entry.type === newEntry.type &&
      entry.summary === newEntry.summary &&
      entry.status !== 'resolved' &&
      (newEntry.files ?? []).every((file) => entry.files?.includes(file)) &&
      (!hasExplanation || entry.details === newEntry.details),
  )?.entry;
}

/** The format requires Before and After for a decision or a bugfix, and at least one field in every block. */
function formatDetailFields({ type, summary, details, before, after, why }: NewObservation, files: string): string[] {
  const isChange = type === 'decision' || type === 'bugfix';
  const fields = {
    [type === 'problem' ? 'Symptoms' : 'Context']: details || (isChange || before || after ? '' : summary),
    Before: before || (isChange ? '-' : ''),
    After: after || (isChange ? summary : ''),
    Status: type === 'problem' ? 'Open' : '',
    Files: files,
    Why: why ?? '',
  };
  // Continuation lines are written as block quotes, so that none is parsed as a heading, a row or a field.
  return Object.entries(fields).flatMap(([name, value]) => {
    const [firstLine, ...continuationLines] = value.trim().split(/\r\n?|\n/);
    return firstLine ? [`**${name}:** ${firstLine}`, ...continuationLines.map((line) => `> ${line}`.trimEnd())] : [];
  });
}
