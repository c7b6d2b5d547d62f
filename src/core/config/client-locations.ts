import { isAbsolute, resolve } from 'node:path';
import { collectFromClients } from '../clients/definitions';
import type { ClientLocation } from '../model/client-definition';
import { expandHome, type Environment } from './data-directory';

export interface ResolvedLocation {
  path: string;
  /** True whenever one of the location's environment variables is set, even to the default path. */
  isSetByVariable: boolean;
}

const parseVariables = (location: ClientLocation | undefined) =>
  [location?.environmentVariable ?? []].flat().map((template) => {
    const [name = '', ...segments] = template.split('/');
    return { name, segments, location: location! };
  });

const VARIABLES = collectFromClients(({ dataDirectory, locations = {} }) =>
  [dataDirectory, ...Object.values(locations)].flatMap(parseVariables),
);

/** The names of the environment variables that determine any client's locations. */
export const CLIENT_VARIABLES = [...new Set(VARIABLES.map(({ name }) => name))];

/**
 * Returns undefined if no variable of `location` is set and it has no default on this platform. A relative value of a
 * variable is resolved against `baseDirectory`.
 */
export function resolveLocation(
  location: ClientLocation,
  env: Environment,
  home: string,
  baseDirectory = '.',
): ResolvedLocation | undefined {
  for (const { name, segments } of parseVariables(location)) {
    const value = env[name];
    if (value) return { path: resolve(baseDirectory, expandHome(value, home), ...segments), isSetByVariable: true };
  }
  const defaultPath = location.platformPaths?.[process.platform] ?? location.defaultPath;
  return defaultPath && { path: resolve(expandHome(defaultPath, home)), isSetByVariable: false };
}

/** Returns the set `CLIENT_VARIABLES`, with values that mean the same in any working directory. */
export function getClientVariables(env: Environment, home: string): Record<string, string> {
  return Object.fromEntries(
    VARIABLES.flatMap(({ name, location }) => {
      const value = env[name] && expandHome(env[name], home);
      return value ? [[name, location.relativeTo && !isAbsolute(value) ? value : resolve(value)]] : [];
    }),
  );
}
