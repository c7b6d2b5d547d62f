import { isAbsolutePath } from '../fs/paths';
import { getObservationValue } from '../memory/formats/knowledge-graph';
import { getOrAdd } from '../util/collections';
import { UserError } from '../util/errors';
import { asString, asStrings, isObject, parseJson, type JsonObject } from '../util/json';
import type { ProjectRow } from './node';

/** Matches the observations that Dogear rewrites. Other observations on a project's entity are preserved. */
const MANAGED_OBSERVATION_PATTERN = /^(path|indexedAt|techStack|recentThemes|status|errorClasses|rules): /;

/** Each relation type with the entity type of its targets and the key of the observation that lists them. */
const RELATIONS = [
  {
    relationType: 'uses',
    entityType: 'Library',
    observationKey: 'techStack',
    getTargets: (row: ProjectRow) => row.techStack,
  },
  {
    relationType: 'encounters',
    entityType: 'ErrorClass',
    observationKey: 'errorClasses',
    getTargets: (row: ProjectRow) => listNames(row.errorClasses),
  },
  {
    relationType: 'applies',
    entityType: 'Pattern',
    observationKey: 'rules',
    getTargets: (row: ProjectRow) => listNames(row.rules),
  },
];

interface MemoryFileLine {
  text: string;
  record: JsonObject;
}

/**
 * Returns `text`, the content of an MCP memory server's file, with `projects` merged in. Lines that Dogear does not
 * manage are unchanged.
 */
export function mergeIntoMemoryFile(text: string, file: string, projects: ProjectRow[]): string {
  const lines = parseMemoryFile(text, file);
  const entities = Map.groupBy(
    lines.filter(({ record }) => record.type === 'entity'),
    ({ record }) => asString(record.name),
  );
  const relations = Map.groupBy(
    lines.filter(({ record }) => record.type === 'relation'),
    ({ record }) => getRelationKey(record),
  );
  const nameByPath = new Map(
    [...entities]
      .filter(([name]) => name?.startsWith('project:'))
      .map(([name, [firstLine]]) => [getObservedValue(firstLine, 'path'), name]),
  );
  const outdatedLines = new Set<MemoryFileLine>();
  const appendRecord = (record: JsonObject) => {
    lines.push({ text: JSON.stringify(record), record });
    return lines.slice(-1);
  };
  const getOrAddEntity = (name: string, entityType: string) =>
    getOrAdd(entities, name, () => appendRecord({ type: 'entity', name, entityType, observations: [] }));

  for (const row of projects) {
    // The server rejects duplicate entity names, so a same-named project at another path retains its name.
    const isNameAvailable = (name: string) => !isAbsolutePath(getObservedValue(entities.get(name)?.[0], 'path') ?? '');
    const from =
      nameByPath.get(row.path) ??
      (isNameAvailable(`project:${row.label}`) ? `project:${row.label}` : `project:${row.name} (${row.path})`);
    const entityLines = getOrAddEntity(from, 'Project');
    for (const { relationType, entityType, observationKey, getTargets } of RELATIONS) {
      const targets = getTargets(row);
      for (const to of getObservedValue(entityLines[0], observationKey)?.split(', ') ?? []) {
        if (!targets.includes(to))
          relations.get(getRelationKey({ from, to, relationType }))?.forEach((line) => outdatedLines.add(line));
      }
      for (const to of targets) {
        getOrAddEntity(to, entityType);
        getOrAdd(relations, getRelationKey({ from, to, relationType }), () =>
          appendRecord({ type: 'relation', from, to, relationType }),
        );
      }
    }
    for (const line of entityLines) {
      const unmanagedObservations = asStrings(line.record.observations).filter(
        (observation) => !MANAGED_OBSERVATION_PATTERN.test(observation),
      );
      line.record.observations = [...formatObservations(row), ...unmanagedObservations];
      line.text = JSON.stringify(line.record);
    }
  }
  return lines.flatMap((line) => (outdatedLines.has(line) ? [] : `${line.text}\n`)).join('');
}

function formatObservations(row: ProjectRow): string[] {
  const { path, indexedAt, status } = row;
  const lists = Object.fromEntries(
    RELATIONS.map(({ observationKey, getTargets }) => [observationKey, getTargets(row).join(', ')]),
  );
  const values = { path, indexedAt, status, recentThemes: row.themes.join(', '), ...lists };
  return Object.entries(values).flatMap(([key, value]) => (value ? `${key}: ${value}` : []));
}

/**
 * One invalid line makes the server fail on the whole file, so this throws for such a file instead of appending to it.
 */
function parseMemoryFile(text: string, file: string): MemoryFileLine[] {
  const lines = text.split(/\r\n?|\n/).flatMap((line, index) => {
    if (line.trim() === '') return [];
    const record = parseJson(line);
    if (isObject(record)) return { text: line, record };
    throw new UserError(`Line ${index + 1} of ${file} is not one JSON object, so the file was not modified.`);
  });
  if (lines.length > 0 && !lines.some(({ record }) => 'entityType' in record || 'relationType' in record)) {
    throw new UserError(`${file} is not the file of an MCP memory server, so it was not modified.`);
  }
  return lines;
}

const getObservedValue = (entity: MemoryFileLine | undefined, key: string) =>
  getObservationValue(key, asStrings(entity?.record.observations));
const getRelationKey = ({ from, to, relationType }: JsonObject) => JSON.stringify([from, to, relationType]);
const listNames = (items: { name: string }[]) => items.map(({ name }) => name);
