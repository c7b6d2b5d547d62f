import { isAbsolute, join, resolve } from 'node:path';
import { CLIENTS_WITH_DATA } from '../clients/definitions';
import { readText } from '../fs/files';
import type { ClientLocation } from '../model/client-definition';
import { asObject, asString } from '../util/json';
import { parseJsonc } from '../util/jsonc';
import { expandHome, type AppPaths } from './app-paths';

/** Returns the paths of `appPaths.clientLocations`, after applying the clients' own settings files. */
export function readClientLocations(appPaths: AppPaths): Record<string, Record<string, string | undefined>> {
  return Object.fromEntries(
    CLIENTS_WITH_DATA.map(({ id, locations = {} }) => {
      const entries = Object.entries(locations).map(([name, { setting }]) => {
        const { path, isSetByVariable } = appPaths.clientLocations[id]?.[name] ?? {};
        return [
          name,
          (setting && !isSetByVariable ? readPathSetting(appPaths, id, setting) : undefined) ?? path,
        ] as const;
      });
      return [id, Object.fromEntries(entries)];
    }),
  );
}

/** Ignores a relative path, which depends on the directory in which the client was started. */
function readPathSetting(
  appPaths: AppPaths,
  clientId: string,
  { file, keys }: NonNullable<ClientLocation['setting']>,
): string | undefined {
  const settingsFile = join(appPaths.clientDirectories[clientId]!.path, file);
  try {
    const settings = parseJsonc(readText(settingsFile) ?? '', settingsFile);
    const path = expandHome(asString(keys.reduce((value, key) => asObject(value)[key], settings)) ?? '', appPaths.home);
    return isAbsolute(path) ? resolve(path) : undefined;
  } catch {
    // The client cannot apply a file that is unreadable or invalid either.
    return undefined;
  }
}
