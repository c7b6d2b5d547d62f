import { join, resolve } from 'node:path';
import { CLIENTS } from '../clients/definitions';
import { CLIENT_VARIABLES, getClientVariables, resolveLocation, type ResolvedLocation } from './client-locations';
import {
  expandHome,
  resolveCacheDirectory,
  resolveDataDirectory,
  resolveHomeDirectory,
  type Environment,
} from './data-directory';
import { EDITOR_VARIABLES, listDefaultEditorDirectories } from './editor-directories';

export { expandHome, type Environment };

/** The environment variables that determine `AppPaths`. Another process resolves the same paths if it receives them. */
export const PATH_VARIABLES = [
  'HOME',
  'USERPROFILE',
  'DOGEAR_HOME',
  ...new Set([...CLIENT_VARIABLES, ...EDITOR_VARIABLES]),
  'TT_USER_CONFIG',
  'MEMORY_FILE_PATH',
];

/**
 * Configuration and data paths on this machine. No other core module reads an environment variable or looks up the home
 * directory.
 */
export interface AppPaths {
  home: string;
  /** Dogear's data directory. */
  dataDirectory: string;
  /** Can be deleted at any time without affecting any result. */
  cacheDirectory: string;
  settingsFile: string;
  /** The data directory of each client that has one, by client id. */
  clientDirectories: Record<string, ResolvedLocation>;
  /** The `locations` of each client's definition, by client id and name. */
  clientLocations: Record<string, Record<string, ResolvedLocation | undefined>>;
  /** The environment variables that set the two fields above. */
  clientVariables: Record<string, string>;
  /** The default `User` directories of VS Code and its forks. They need not exist. */
  editorDirectories: string[];
  /** Lists the other `User` directories in which the extension has run. */
  editorsFile: string;
  /** The user-level `config.sh`. */
  userConfigFile: string;
  /** `MEMORY_FILE_PATH`, the file of an MCP memory server. */
  memoryGraphFile: string | undefined;
}

export function resolveAppPaths(env: Environment): AppPaths {
  const home = resolveHomeDirectory(env);
  const resolveVariable = (variable: string, fallback: string) => resolve(expandHome(env[variable] || fallback, home));
  const dataDirectory = resolveDataDirectory(env);
  const clientDirectories: AppPaths['clientDirectories'] = {};
  const clientLocations: AppPaths['clientLocations'] = {};
  for (const { id, dataDirectory: directory, locations = {} } of CLIENTS) {
    if (directory) clientDirectories[id] = resolveLocation(directory, env, home)!;
    const resolvedLocations: AppPaths['clientLocations'][string] = (clientLocations[id] = {});
    for (const [name, location] of Object.entries(locations))
      resolvedLocations[name] = resolveLocation(
        location,
        env,
        home,
        resolvedLocations[location.relativeTo ?? '']?.path,
      );
  }
  return {
    home,
    dataDirectory,
    cacheDirectory: resolveCacheDirectory(env),
    settingsFile: join(dataDirectory, 'settings.json'),
    clientDirectories,
    clientLocations,
    clientVariables: getClientVariables(env, home),
    editorDirectories: listDefaultEditorDirectories(env, home),
    editorsFile: join(dataDirectory, 'editors.json'),
    userConfigFile: resolveVariable('TT_USER_CONFIG', '~/.trigger-tree/config.sh'),
    memoryGraphFile: env.MEMORY_FILE_PATH || undefined,
  };
}

export const getStorageRoot = (appPaths: AppPaths): string => join(appPaths.dataDirectory, 'projects');

/**
 * Returns the directory of one project's stored data. Erasing the project removes this directory and the whole cache.
 */
export const getProjectStorageDirectory = (appPaths: AppPaths, projectId: string): string =>
  join(getStorageRoot(appPaths), projectId);

export const getProjectCacheDirectory = (appPaths: AppPaths, projectId: string): string =>
  join(appPaths.cacheDirectory, 'projects', projectId);
