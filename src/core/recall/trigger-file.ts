import { stripComments } from 'jsonc-parser';
import { readText, writeFileAtomically } from '../fs/files';
import { resolveContainedPath } from '../fs/path-containment';
import { getRelativePath, normalizePath, resolvePath } from '../fs/paths';
import { UserError, type SkippedInput } from '../util/errors';
import { asNumber, asObject, asString, asStrings, isObject, parseJson, type JsonObject } from '../util/json';
import { parseJsonc } from '../util/jsonc';
import { parseTime } from '../util/time';

export const TRIGGERS_PATH = '.claude/triggers.json';

/** The model assumed for a version 1 entry, which has no model name. */
const LEGACY_MODEL = 'haiku';
const LEGACY_FIELDS = ['phrase', 'samples', 'convergence', 'confidence'];

/** One model's phrase for one file. */
export interface Trigger {
  model: string;
  phrase: string;
  /** The phrase's most distinctive terms, which get a higher weight in the recall index. */
  convergence: string[];
  confidence: number | undefined;
  scannedAt: number | undefined;
  /** The hash of the scanned text. Only Dogear's own scan records it. */
  hash: string | undefined;
  legacy: boolean;
}

export interface FileTriggers {
  /** The entry's key as written in the file. */
  name: string;
  /** Project-relative and normalised. */
  path: string;
  triggers: Trigger[];
  crossModelTerms: string[];
}

/** A project's `triggers.json`. An update preserves all unrelated entries and fields. */
export class TriggerFile {
  readonly files: FileTriggers[] = [];
  readonly skipped: SkippedInput[] = [];
  private readonly text: string;
  private readonly document: JsonObject;
  private readonly entries: Map<string, unknown>;

  constructor(private readonly root: string) {
    this.text = readText(resolveContainedPath(root, TRIGGERS_PATH)) ?? '';
    this.document = parseDocument(this.text);
    this.entries = new Map(Object.entries(asObject(this.document.triggers)));
    const normalizedRoot = normalizePath(root);
    for (const [name, entry] of this.entries) {
      const path = getRelativePath(normalizedRoot, resolvePath(normalizedRoot, name.trim()));
      if (path) this.parseEntry(name, path, asObject(entry));
      else this.addSkipped(`"${name}" is not a file in the project`);
    }
  }

  /** Sets one model's trigger for a file. Converts a version 1 entry to version 2. */
  setTrigger(name: string, model: string, trigger: JsonObject & { scannedAt: string }): void {
    const entry = asObject(this.entries.get(name));
    const models = getTriggersByModel(entry).set(model, trigger);
    // If other models have triggers, preserve the entry's `scannedAt`: it is their only timestamp.
    this.replaceEntry(name, models.size > 1 ? entry : { ...entry, scannedAt: trigger.scannedAt }, models);
  }

  removeTrigger(name: string, model: string): void {
    const entry = asObject(this.entries.get(name));
    const models = getTriggersByModel(entry);
    models.delete(model);
    if (models.size === 0) this.entries.delete(name);
    else this.replaceEntry(name, entry, models);
  }

  save(): void {
    if (stripComments(this.text) !== this.text) {
      throw new UserError(`${TRIGGERS_PATH} has comments, which rewriting the file would delete. Remove them first.`);
    }
    const document = { version: 2, ...this.document, triggers: Object.fromEntries(this.entries) };
    if (document.version === 1) document.version = 2;
    writeFileAtomically(resolveContainedPath(this.root, TRIGGERS_PATH), `${JSON.stringify(document, null, 2)}\n`);
  }

  private replaceEntry(name: string, entry: JsonObject, models: Map<string, unknown>): void {
    const retainedFields = Object.entries(entry).filter(
      ([field]) => !isLegacyEntry(entry) || !LEGACY_FIELDS.includes(field),
    );
    const fields = retainedFields.filter(([field]) => field !== 'models');
    this.entries.set(name, { models: Object.fromEntries(models), ...Object.fromEntries(fields) });
  }

  private parseEntry(name: string, path: string, entry: JsonObject): void {
    const models = getTriggersByModel(entry);
    const triggers: Trigger[] = [];
    if (models.size === 0) this.addSkipped(`"${name}" has no phrase`);
    for (const [model, value] of models) {
      const { phrase, convergence, confidence, scannedAt, hash } = asObject(value);
      if (typeof phrase !== 'string' || phrase.trim() === '') {
        this.addSkipped(`"${name}" has no phrase for ${model}`);
        continue;
      }
      triggers.push({
        model,
        phrase,
        convergence: parseTerms(convergence),
        confidence: asNumber(confidence),
        scannedAt: parseTime(scannedAt ?? entry.scannedAt),
        hash: asString(hash),
        legacy: isLegacyEntry(entry) && !Object.hasOwn(asObject(entry.models), model),
      });
    }
    if (triggers.length > 0)
      this.files.push({ name, path, triggers, crossModelTerms: parseTerms(entry.crossModelTerms) });
  }

  private addSkipped(reason: string): void {
    this.skipped.push({ file: TRIGGERS_PATH, line: null, reason });
  }
}

function parseDocument(text: string): JsonObject {
  if (text.trim() === '') return {};
  const document = parseJson(text) ?? parseJsonc(text, TRIGGERS_PATH);
  const createFormatError = (reason: string) =>
    new UserError(`${TRIGGERS_PATH} seems to belong to another tool, so it was not modified: ${reason}.`);
  if (!isObject(document)) throw createFormatError('it is not a JSON object');
  const { version, triggers, ...rest } = document;
  if (triggers === undefined && Object.keys(rest).length > 0) throw createFormatError('it has no "triggers"');
  if (Array.isArray(triggers)) throw createFormatError('"triggers" is an array; expected an object keyed by file path');
  if (triggers !== undefined && !isObject(triggers))
    throw createFormatError('"triggers" is not an object keyed by file path');
  const entries = Object.values(triggers ?? {}).map(asObject);
  if (entries.length > 0 && !entries.some((entry) => 'phrase' in entry || isObject(entry.models))) {
    throw createFormatError('no entry has "models" or a "phrase"');
  }
  if (typeof version === 'number' && version > 2) {
    throw new UserError(`${TRIGGERS_PATH} has version ${version}, but Dogear supports only versions 1 and 2.`);
  }
  return document;
}

const isLegacyEntry = (entry: JsonObject) => 'phrase' in entry && !(LEGACY_MODEL in asObject(entry.models));

/** Returns an entry's triggers by model. The version is detected per entry, because one file may mix both versions. */
function getTriggersByModel(entry: JsonObject): Map<string, unknown> {
  const models = new Map(Object.entries(asObject(entry.models)));
  if (!isLegacyEntry(entry)) return models;
  const fields = Object.entries(entry).filter(([field]) => LEGACY_FIELDS.includes(field));
  return models.set(LEGACY_MODEL, Object.fromEntries(fields));
}

/** Parses a list of terms, which may have been written by hand as one comma-separated string. */
const parseTerms = (value: unknown): string[] => (typeof value === 'string' ? value.split(',') : asStrings(value));
