import { isAbsolutePath } from '../../fs/paths';
import type { EntryOwner, ParsedEntry } from '../../search/entries/entry';
import type { SourceParseResult } from '../../search/entries/source';
import { toSummaryLine } from '../../search/entries/summary-line';
import { asArray, asObject, asString, parseJson, type JsonObject } from '../../util/json';
import { parseLeadingDate } from './fields';

/**
 * Parses the file of an MCP memory server. Records are identified by their fields, because other servers omit `type` or
 * name it differently.
 */
export function parseKnowledgeGraph(text: string): SourceParseResult {
  const entries: ParsedEntry[] = [];
  const entities = new Map<string, ParsedEntry>();
  const relations: { from: string; sentence: string; line: number }[] = [];
  const invalidLines: number[] = [];
  text.split('\n').forEach((content, index) => {
    const line = index + 1;
    for (const record of parseLineRecords(content)) {
      const [name, from, to] = [record.name, record.from, record.to].map(asString);
      if (name && ('observations' in record || 'entityType' in record)) {
        entries.push(toEntityEntry(name, record, line));
        entities.set(name, entries.at(-1)!);
      } else if (from && to) {
        relations.push({ from, sentence: `${from} ${asString(record.relationType) ?? '→'} ${to}`, line });
      } else invalidLines.push(line);
    }
  });
  for (const { from, sentence, line } of relations) {
    const entity = entities.get(from);
    if (entity) entity.details += `\n- ${sentence}`;
    else
      entries.push({
        type: 'relation',
        summary: toSummaryLine(sentence),
        details: '',
        line,
        owner: inferOwner(from, []),
      });
  }
  if (entries.length === 0 && invalidLines.length > 0) {
    return { entries, skipped: [{ line: null, reason: 'it is not the file of an MCP memory server' }] };
  }
  return {
    entries,
    skipped: invalidLines.map((line) => ({ line, reason: 'the line is not a JSON entity or relation' })),
  };
}

/** The server writes no final newline, so appending to its file puts two records on one line. */
function parseLineRecords(line: string): JsonObject[] {
  if (!line.trim()) return [];
  const parsedLine = parseJson(line);
  return (parsedLine === undefined ? line.split(/(?<=\})(?=\{")/).map(parseJson) : [parsedLine].flat()).map(asObject);
}

function toEntityEntry(name: string, record: JsonObject, line: number): ParsedEntry {
  const observations = asArray(record.observations).flatMap(
    (observation) =>
      asString(observation) ?? Object.values(asObject(observation)).flatMap((value) => asString(value) ?? []),
  );
  const owner = inferOwner(name, observations);
  const summaryText = owner?.directory ? getObservationValue('recentThemes', observations) : observations[0];
  const dates = [record.updatedAt, record.createdAt, getObservationValue('indexedAt', observations)];
  return {
    type: asString(record.entityType)?.trim().toLowerCase() || 'entity',
    summary: toSummaryLine(summaryText ? `${name}: ${summaryText}` : name),
    details: observations.map((observation) => `- ${observation}`).join('\n'),
    line,
    date: dates.map((date) => parseLeadingDate(asString(date) ?? '')).find(Boolean),
    owner,
  };
}

function inferOwner(entityName: string, observations: string[]): EntryOwner | undefined {
  const name = /^project:\s*(.+)/i.exec(entityName)?.[1];
  const path = getObservationValue('path', observations);
  if (!name) return undefined;
  // An export disambiguates projects with the same name by a suffix, as in `api (work)`, which is not part of the name.
  return path && isAbsolutePath(path) ? { name: name.replace(/ \(.*\)$/, ''), directory: path } : { name };
}

/** Returns the value of the observation that has the form `key: value`. */
export function getObservationValue(key: string, observations: string[]): string | undefined {
  return observations.find((observation) => observation.startsWith(`${key}: `))?.slice(key.length + 2);
}
