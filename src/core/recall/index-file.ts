import { readText, writeFileAtomically } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { UserError } from '../util/errors';
import { asNumber, asObject, asString, asStrings, isObject, parseJson } from '../util/json';
import { formatIsoTime } from '../util/time';

export const RECALL_INDEX_PATH = '.claude/recall-index.json';

export interface RecallIndexEntry {
  /** Sorted by descending relevance. */
  files: string[];
  /** The first file's phrase. The cross-model section has none. */
  phrase?: string;
  weight: number;
}

/** Entries by term. A `Map`, because `constructor` and `__proto__` are valid terms. */
export type RecallSection = Map<string, RecallIndexEntry>;

export interface RecallIndex {
  triggerCount: number;
  models: Map<string, RecallSection>;
  crossModel: RecallSection;
}

export function serializeRecallIndex({ triggerCount, models, crossModel }: RecallIndex, builtAt: number): string {
  const document = {
    version: 2,
    builtAt: formatIsoTime(builtAt),
    triggerCount,
    models: Object.fromEntries([...models].map(([model, section]) => [model, toSectionObject(section)])),
    crossModel: toSectionObject(crossModel),
  };
  return `${JSON.stringify(document, null, 2)}\n`;
}

/**
 * Converts `section` to an object without a prototype, which V8 creates in dictionary mode. Filling it is far faster
 * than `Object.fromEntries`.
 */
function toSectionObject(section: RecallSection): Record<string, RecallIndexEntry> {
  const object = Object.create(null) as Record<string, RecallIndexEntry>;
  section.forEach((entry, term) => (object[term] = entry));
  return object;
}

export function writeRecallIndex(root: string, index: RecallIndex, builtAt: number): void {
  writeFileAtomically(resolveContainedPath(root, RECALL_INDEX_PATH), serializeRecallIndex(index, builtAt));
}

/** Reads an index of version 1 or 2, built by any tool. Returns `undefined` if the file does not exist. */
export function readRecallIndex(root: string): RecallIndex | undefined {
  const text = readText(resolveContainedPath(root, RECALL_INDEX_PATH));
  if (text === undefined) return undefined;
  const { triggerCount, models, crossModel, index: version1Section } = asObject(parseJson(text));
  const sections = isObject(version1Section) ? { haiku: version1Section } : models;
  if (!isObject(sections))
    throw new UserError(
      `${RECALL_INDEX_PATH} is corrupt or is not a recall index: expected an object in "models" or "index". Rebuild it.`,
    );
  return {
    triggerCount: asNumber(triggerCount) ?? 0,
    models: new Map(Object.entries(sections).map(([model, section]) => [model, parseSection(section)])),
    crossModel: parseSection(crossModel),
  };
}

function parseSection(section: unknown): RecallSection {
  return new Map(
    Object.entries(asObject(section)).map(([term, entry]) => {
      const { files, phrase, weight } = asObject(entry);
      return [term, { files: asStrings(files), phrase: asString(phrase), weight: asNumber(weight) ?? 0 }];
    }),
  );
}
