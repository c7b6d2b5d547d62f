import { isAbsolute } from 'node:path';
import type { JSONPath } from 'jsonc-parser';
import { readText, tryRealPath, tryStat } from '../fs/files';
import { normalizePath } from '../fs/paths';
import type { Project } from '../model/project';
import { UserError, type SkippedInput } from '../util/errors';
import { isObject, type JsonObject } from '../util/json';
import { findDuplicateKey, findJsoncLine, parseJsonc } from '../util/jsonc';
import { expandHome, type AppPaths } from './app-paths';
import { readClientLocations } from './client-settings';
import { readRecordedEditorDirectories } from './editor-directories';
import { expandExclusion, matchesExclusion, splitAtWildcards } from './exclusion-patterns';

/** Ordered from most to least private. */
export const PROMPT_MODES = ['off', 'hash', 'truncate'] as const;
export type PromptMode = (typeof PROMPT_MODES)[number];

/** The user settings that affect results. They are in one file, so that all front ends use the same values. */
export interface UserSettings {
  /** By client id, the data directories to read: the default, then those of the setting `<id>Folders`. */
  clientDirectories: Record<string, string[]>;
  /** By client id and name, the `locations` of the client's definition that apply on this machine. */
  clientLocations: Record<string, Record<string, string | undefined>>;
  /** The `User` directories of editors: the existing default and recorded ones, then those of `editorFolders`. */
  editorDirectories: string[];
  /** Files of MCP memory servers to search. */
  memoryGraphFiles: string[];
  /** Paths and globs, for `matchesExclusion`. Projects at or below a match are ignored entirely. */
  exclude: string[];
  /** Each entry of `exclude` as it is spelt in the file, with the patterns that it contributes. */
  exclusionEntries: { text: string; isGlob: boolean; patterns: string[] }[];
  logPrompts: PromptMode | undefined;
  /** Whether to store and search past conversations. */
  conversations: boolean;
  /** Whether the MCP server may return data from projects other than the current one. */
  mcpAllProjects: boolean;
  /** The keys and entries that have no effect. */
  skipped: SkippedInput[];
}

export const getDirectoriesSettingKey = (clientId: string): string => `${clientId}Folders`;

const FIXED_KEYS = ['exclude', 'memoryGraphFiles', 'logPrompts', 'conversations', 'mcpAllProjects', 'editorFolders'];

/** `wasErased` identifies a deleted project whose exclusion is intended, and therefore not reported. */
export function readUserSettings(appPaths: AppPaths, wasErased?: (directory: string) => boolean): UserSettings {
  const text = readText(appPaths.settingsFile);
  const storedSettings = parseSettings(text ?? '', appPaths);
  const skipped: SkippedInput[] = [];
  const reportSkipped = (path: JSONPath, reason: string) =>
    skipped.push({ file: appPaths.settingsFile, line: findJsoncLine(text ?? '', path), reason });
  if (text !== undefined && text.trim() === '')
    reportSkipped([], 'the file is empty, so no project is excluded; restore it, or delete it to use the defaults');
  const knownKeys = [...FIXED_KEYS, ...Object.keys(appPaths.clientDirectories).map(getDirectoriesSettingKey)];
  for (const key of Object.keys(storedSettings).filter((key) => !knownKeys.includes(key) && key !== '$schema'))
    reportSkipped([key], `"${key}" is not a setting and has no effect; the settings are ${knownKeys.join(', ')}`);

  const createSettingError = (key: string, expected: string) =>
    new UserError(`"${key}" in ${appPaths.settingsFile} must be ${expected}.`);

  const readPathEntries = (key: string) =>
    [storedSettings[key] ?? []].flat().map((entry: unknown, index) => {
      const path = typeof entry === 'string' ? expandHome(entry, appPaths.home) : '';
      if (!isAbsolute(path) && !(key === 'exclude' && path.startsWith('**/')))
        throw createSettingError(key, 'an array of absolute paths');
      const reportUnmatched = () =>
        reportSkipped([key, index], `entry ${index + 1} of "${key}" matches no existing path`);
      return { text: entry as string, path, reportUnmatched };
    });
  const readPathList = (key: string, defaultPath?: string) => {
    const entries = readPathEntries(key);
    for (const { path, reportUnmatched } of entries) if (!tryStat(path)) reportUnmatched();
    return [...new Set([...(defaultPath ? [defaultPath] : []), ...entries.map(({ path }) => path)])];
  };
  const exclusionEntries = readPathEntries('exclude').map(({ text, path, reportUnmatched }) => {
    const pattern = normalizePath(path);
    const expansions = expandExclusion(pattern);
    if (expansions.length === 0 && !tryStat(path) && !wasErased?.(pattern)) reportUnmatched();
    const isGlob = splitAtWildcards(pattern).length > 1 && !tryStat(path);
    return { text, isGlob, patterns: [...new Set([pattern, normalizePath(tryRealPath(path) ?? path), ...expansions])] };
  });
  const readBoolean = (key: string) => {
    const value = storedSettings[key] ?? false;
    if (typeof value !== 'boolean') throw createSettingError(key, 'true or false');
    return value;
  };
  const logPrompts = PROMPT_MODES.find((mode) => mode === storedSettings.logPrompts);
  if (!logPrompts && 'logPrompts' in storedSettings) throw createSettingError('logPrompts', 'off, hash or truncate');

  return {
    clientDirectories: Object.fromEntries(
      Object.entries(appPaths.clientDirectories).map(([id, { path }]) => [
        id,
        readPathList(getDirectoriesSettingKey(id), path),
      ]),
    ),
    clientLocations: readClientLocations(appPaths),
    editorDirectories: [
      ...new Set([
        ...[...appPaths.editorDirectories, ...readRecordedEditorDirectories(appPaths.editorsFile)].filter(tryStat),
        ...readPathList('editorFolders'),
      ]),
    ],
    memoryGraphFiles: readPathList('memoryGraphFiles', appPaths.memoryGraphFile),
    exclude: [...new Set(exclusionEntries.flatMap(({ patterns }) => patterns))],
    exclusionEntries,
    logPrompts,
    conversations: readBoolean('conversations'),
    mcpAllProjects: readBoolean('mcpAllProjects'),
    skipped,
  };
}

export function isExcluded(settings: UserSettings, path: string): boolean {
  return matchesExclusion(settings.exclude, normalizePath(path));
}

export function isProjectExcluded(settings: UserSettings, { root, mainRoot, gitDirectory }: Project): boolean {
  // An entry may name a bare repository by its git directory.
  return [root, mainRoot, gitDirectory ?? root].some((directory) => isExcluded(settings, directory));
}

export function parseSettings(text: string, appPaths: AppPaths): JsonObject {
  const storedSettings = parseJsonc(text, appPaths.settingsFile) ?? {};
  if (!isObject(storedSettings)) throw new UserError(`${appPaths.settingsFile} must contain a JSON object.`);
  // Only the last occurrence would be read, which could drop an exclusion.
  const duplicateKey = findDuplicateKey(text);
  if (duplicateKey !== undefined)
    throw new UserError(`"${duplicateKey}" appears twice in ${appPaths.settingsFile}. Merge the two values.`);
  return storedSettings;
}
