import { compileGlobList } from '../config/path-pattern';
import { normalizePath } from '../fs/paths';
import { compareText } from '../util/collections';
import { UserError } from '../util/errors';
import { formatIsoTime } from '../util/time';
import { createFileStateResolver, type TriggerFileState } from './file-state';
import type { FileTriggers } from './trigger-file';

export interface TriggerFilter {
  /** A path, directory or glob. If none of those matches, a substring of a path. */
  pattern?: string | undefined;
  model?: string | undefined;
}

/** One model's trigger for one file. */
export interface TriggerRow {
  path: string;
  /** The path as written in `triggers.json`. */
  name: string;
  model: string;
  /** `true` for a version 1 trigger, which has no model name. */
  legacy: boolean;
  phrase: string;
  confidence: number | null;
  scannedAt: string | null;
  state: TriggerFileState;
}

export function listTriggerRows(root: string, files: FileTriggers[], { pattern, model }: TriggerFilter): TriggerRow[] {
  const selectedTriggers = (pattern === undefined ? files : filterByPattern(files, pattern))
    .flatMap(({ path, name, triggers }) => triggers.map((trigger) => ({ path, name, ...trigger })))
    .filter((trigger) => model === undefined || trigger.model.toLowerCase() === model.toLowerCase());
  const getFileState = createFileStateResolver(root, selectedTriggers);
  const rows = selectedTriggers.map((trigger): TriggerRow => {
    const { path, name, model, legacy, phrase, confidence = null, scannedAt } = trigger;
    const scannedAtIso = scannedAt === undefined ? null : formatIsoTime(scannedAt);
    return { path, name, model, legacy, phrase, confidence, scannedAt: scannedAtIso, state: getFileState(trigger) };
  });
  return rows.sort((a, b) => compareText(a.path, b.path) || compareText(a.model, b.model));
}

/** Tries an exact path, then a glob, then a substring, so that `api.md` does not also match `docs/api.md`. */
function filterByPattern(files: FileTriggers[], rawPattern: string): FileTriggers[] {
  if (rawPattern.trim() === '') throw new UserError('The pattern is empty. Use "*" to match every file.');
  const pattern = normalizePath(rawPattern.trim());
  const exactMatches = files.filter(({ path }) => path === pattern);
  if (exactMatches.length > 0) return exactMatches;
  const globMatches = compileGlobList(pattern === '.' ? '*' : pattern, `"${rawPattern}"`).filterPaths(
    files.map(({ path }) => path),
  );
  return files.filter(({ path }) => (globMatches.size > 0 ? globMatches.has(path) : path.includes(pattern)));
}
