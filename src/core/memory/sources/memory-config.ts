import { join, resolve } from 'node:path';
import { CLIENTS_WITH_DATA } from '../../clients/definitions';
import { expandHome } from '../../config/app-paths';
import { readText } from '../../fs/files';
import { asObject, asString, asStrings } from '../../util/json';
import { parseJsonc } from '../../util/jsonc';

const DEFAULT_OBSERVATION_TYPES = ['decision', 'bugfix', 'feature', 'discovery', 'problem'];

/** A parsed `memory-config.json`: the location of observations and dossiers, and each project's directory. */
export interface MemoryConfig {
  /** The directory that contains `projects/`. */
  root: string;
  /** Maps each project's name to its directory, if one is configured. */
  projects: Map<string, string | undefined>;
  /** The project name used for observations that belong to no project. */
  fallbackProject: string;
  types: string[];
}

/** The client whose data directory contains observations, dossiers and the improvement ledger. */
export const OBSERVATIONS_CLIENT = CLIENTS_WITH_DATA.find(({ memory }) => memory?.hostsObservations)!;

/** The config file is always in this directory, even if `memory_path` points elsewhere. */
const getDefaultMemoryRoot = (clientDirectory: string): string => join(clientDirectory, 'memory');
export const getMemoryConfigPath = (clientDirectory: string): string =>
  join(getDefaultMemoryRoot(clientDirectory), 'memory-config.json');

/** Throws a `UserError` if the file cannot be parsed. */
export function readMemoryConfig(clientDirectory: string, home: string): MemoryConfig {
  const file = getMemoryConfigPath(clientDirectory);
  return parseMemoryConfig(parseJsonc(readText(file) ?? '', file), clientDirectory, home);
}

export function parseMemoryConfig(json: unknown, clientDirectory: string, home: string): MemoryConfig {
  const config = asObject(json);
  const defaultRoot = getDefaultMemoryRoot(clientDirectory);
  const resolveConfiguredPath = (value: unknown, baseDirectory: string) => {
    const path = asString(value)
      ?.trim()
      .replace(/^\$\{?HOME\}?/, '~');
    return path ? resolve(baseDirectory, expandHome(path, home)) : undefined;
  };
  const root = resolveConfiguredPath(config.memory_path, defaultRoot);
  const projects = Object.entries(asObject(config.projects));
  return {
    // The template's default `memory_path` denotes the config file's directory, even if an environment variable has
    // relocated it.
    root:
      !root || root === getDefaultMemoryRoot(expandHome(OBSERVATIONS_CLIENT.dataDirectory!.defaultPath, home))
        ? defaultRoot
        : root,
    projects: new Map(projects.map(([name, project]) => [name, resolveConfiguredPath(asObject(project).path, home)])),
    fallbackProject: asString(config.fallback_project) || 'general',
    types: [
      ...new Set([
        ...DEFAULT_OBSERVATION_TYPES,
        ...asStrings(config.observation_types).map((type) => type.toLowerCase()),
      ]),
    ],
  };
}
