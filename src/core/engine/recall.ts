import { memoizeWeak } from '../util/collections';
import { join, resolve } from 'node:path';
import { tryRealPath, tryStat } from '../fs/files';
import { normalizePath, toRelativePath } from '../fs/paths';
import { computeInstructionEdits } from '../recall/agent-instruction';
import { createRecallIndex } from '../recall/build-index';
import { isOutdated, listMissingFiles } from '../recall/file-state';
import { RecallIndexCache } from '../recall/index-cache';
import { RECALL_INDEX_PATH, writeRecallIndex } from '../recall/index-file';
import type { RecallIndexState } from '../recall/index-state';
import { summarizeRecallIndex, type RecallIndexSummary } from '../recall/index-summary';
import type { RecalledFile, RecallMatch } from '../recall/lookup';
import type { TriggerScanResult } from '../recall/scan';
import { TriggerFile, TRIGGERS_PATH } from '../recall/trigger-file';
import { listTriggerRows, type TriggerFilter, type TriggerRow } from '../recall/trigger-rows';
import { UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';
import type { PlannedEdits } from './findings';

const getRecallIndexCache = memoizeWeak<Engine, RecallIndexCache>(() => new RecallIndexCache());

export interface RecallBuildResult {
  /** `null` if there are no triggers. */
  index: RecallIndexSummary | null;
  skipped: SkippedInput[];
}

export interface RecallLookupResult {
  state: RecallIndexState;
  /** Sorted by descending relevance. */
  matches: RecallMatch[];
  /** The files of all `matches`, sorted by descending relevance. */
  files: RecalledFile[];
  /** The paths in `files` that no longer exist. */
  missingFiles: string[];
}

export type SuggestedFile = RecalledFile & { isMissing: boolean };

export interface TriggerList {
  triggers: TriggerRow[];
  skipped: SkippedInput[];
}

/** Builds the project's recall index from its triggers. An emptied triggers file empties an existing index. */
export function buildRecallIndex(engine: Engine, directory: string): RecallBuildResult {
  const root = getIncludedProjectRoot(engine, directory);
  const { files, skipped } = new TriggerFile(root);
  if (files.length === 0) {
    // An index may be committed without its triggers file.
    if (skipped.length === 0 && tryStat(join(root, TRIGGERS_PATH))) rebuildExistingIndex(engine, root);
    return { index: null, skipped };
  }
  const index = createRecallIndex(files);
  writeRecallIndex(root, index, engine.now());
  return { index: summarizeRecallIndex(index), skipped };
}

/** Generates triggers for the docs at or below `path` (default: all docs), and rebuilds the index. */
export async function scanForTriggers(
  engine: Engine,
  directory: string,
  path?: string,
): Promise<TriggerScanResult & RecallBuildResult> {
  const projectState = engine.openProject(directory);
  const { root } = projectState.project;
  const scope = path === undefined ? '' : resolveProjectRelativePath(root, directory, path);
  engine.changes.emit('projectFiles', root);
  const { scanDocs } = await import('../recall/scan');
  const scanResult = await scanDocs(projectState.project, await projectState.getDocs(), scope, engine.now());
  const { index, skipped } = buildRecallIndex(engine, directory);
  if (!index && scanResult.removed > 0) rebuildExistingIndex(engine, root);
  return { ...scanResult, index, skipped: [...scanResult.skipped, ...skipped] };
}

export function getRecallIndexState(engine: Engine, directory: string): RecallIndexState {
  return getRecallIndexCache(engine).getState(getIncludedProjectRoot(engine, directory));
}

/**
 * Looks up `term`, a word or phrase, in the section for `model`, then in the cross-model section, then in the sections
 * of other models.
 */
export function lookUpRecall(engine: Engine, directory: string, term: string, model?: string): RecallLookupResult {
  const root = getIncludedProjectRoot(engine, directory);
  const { matches = [], files = [] } = getRecallIndexCache(engine).getLookup(root)?.findMatches(term, model) ?? {};
  const missingFiles = listMissingFiles(
    root,
    files.map(({ path }) => path),
  );
  return { state: getRecallIndexState(engine, directory), matches, files, missingFiles };
}

/** Suggests files for `partialQuery`, whose last word may be incomplete or missing. */
export function suggestRecallFiles(engine: Engine, directory: string, partialQuery: string): SuggestedFile[] {
  const root = getIncludedProjectRoot(engine, directory);
  const files = getRecallIndexCache(engine).getLookup(root)?.suggestFiles(partialQuery) ?? [];
  const missingFiles = listMissingFiles(
    root,
    files.map(({ path }) => path),
  );
  return files.map((file) => ({ ...file, isMissing: missingFiles.includes(file.path) }));
}

/**
 * Returns the edits that tell agents about the index; none if the project has no instruction file at its root.
 * `unsavedTextByPath` overrides the files on disk.
 */
export async function planRecallInstruction(
  engine: Engine,
  directory: string,
  unsavedTextByPath: Record<string, string> = {},
): Promise<PlannedEdits> {
  const edits = computeInstructionEdits(await engine.openProject(directory).getDocs(), unsavedTextByPath);
  return { title: 'Tell agents about the recall index', edits };
}

export function listTriggers(engine: Engine, directory: string, filter: TriggerFilter = {}): TriggerList {
  const root = getIncludedProjectRoot(engine, directory);
  const { files, skipped } = new TriggerFile(root);
  return { triggers: listTriggerRows(root, files, filter), skipped };
}

/**
 * Removes and returns the triggers that match `filter`. Without `filter.pattern`, removes those whose file was modified
 * or deleted.
 */
export function forgetTriggers(engine: Engine, directory: string, filter: TriggerFilter = {}): TriggerList {
  const root = getIncludedProjectRoot(engine, directory);
  const triggerFile = new TriggerFile(root);
  const rows = listTriggerRows(root, triggerFile.files, filter);
  const triggers = filter.pattern === undefined ? rows.filter(isOutdated) : rows;
  for (const { name, model } of triggers) triggerFile.removeTrigger(name, model);
  if (triggers.length > 0) {
    triggerFile.save();
    rebuildExistingIndex(engine, root);
  }
  return { triggers, skipped: triggerFile.skipped };
}

function getIncludedProjectRoot(engine: Engine, directory: string): string {
  const projectState = engine.openProject(directory);
  projectState.assertNotExcluded();
  return projectState.project.root;
}

/**
 * Rebuilds the index after triggers were removed, so that it has no stale entries. The index may become empty; a
 * missing index is not created.
 */
function rebuildExistingIndex(engine: Engine, root: string): void {
  if (tryStat(join(root, RECALL_INDEX_PATH)))
    writeRecallIndex(root, createRecallIndex(new TriggerFile(root).files), engine.now());
}

/** Resolves `inputPath` against `directory`, or else against `root`, and returns it relative to `root`. */
function resolveProjectRelativePath(root: string, directory: string, inputPath: string): string {
  const realPath = tryRealPath(resolve(directory, inputPath)) ?? tryRealPath(resolve(root, normalizePath(inputPath)));
  if (!realPath) throw new UserError(`${inputPath} does not exist.`);
  const path = toRelativePath(root, realPath);
  if (path === undefined) throw new UserError(`${inputPath} is outside the project.`);
  return path;
}
