import { join } from 'node:path';
import { CLIENTS_WITH_DATA } from '../clients/definitions';
import { tryStat } from '../fs/files';
import type { ClientDefinition } from '../model/client-definition';
import type { ClientConfigFile } from '../model/client-registration';
import type { AppPaths } from './app-paths';
import type { UserSettings } from './user-settings';

/** Returns the directory that `client` uses in this environment. `client` must have a `dataDirectory`. */
export const getClientDirectory = (appPaths: AppPaths, client: ClientDefinition): string =>
  appPaths.clientDirectories[client.id]!.path;

/**
 * Returns the data directories of `client` to read: the one resolved from the environment, then those in the user
 * settings.
 */
export const listClientDirectories = (settings: UserSettings, client: ClientDefinition): string[] =>
  settings.clientDirectories[client.id] ?? [];

/** Returns the path of `client.locations[name]`, or undefined if it has none on this machine. */
export const findClientLocation = (
  settings: UserSettings,
  client: ClientDefinition,
  name: string,
): string | undefined => settings.clientLocations[client.id]?.[name];

/** Returns the paths that `select` gives for each client, resolved against each of that client's directories. */
export function listClientPaths(
  settings: UserSettings,
  select: (client: ClientDefinition) => string[] | undefined,
): string[] {
  return CLIENTS_WITH_DATA.flatMap((client) =>
    listClientDirectories(settings, client).flatMap(
      (directory) => select(client)?.map((path) => join(directory, path)) ?? [],
    ),
  );
}

/** Returns the path at which `client` reads `file` in this environment. */
export function resolveClientConfigFile(appPaths: AppPaths, client: ClientDefinition, file: ClientConfigFile): string {
  const { path: directory, isSetByVariable } =
    appPaths.clientLocations[client.id]?.[file.location ?? ''] ?? appPaths.clientDirectories[client.id]!;
  const path = join(file.isInHomeByDefault && !isSetByVariable ? appPaths.home : directory, file.path);
  const alternativePath = file.alternativePath && join(directory, file.alternativePath);
  return alternativePath && !tryStat(path) && tryStat(alternativePath) ? alternativePath : path;
}

/** Returns every path at which `file` can be, in any profile of `client`. */
export function listClientConfigFiles(
  { appPaths, settings }: { appPaths: AppPaths; settings: UserSettings },
  client: ClientDefinition,
  file: ClientConfigFile,
): string[] {
  const directories = [...(file.isInHomeByDefault ? [appPaths.home] : []), ...listClientDirectories(settings, client)];
  return directories.map((directory) => join(directory, file.path));
}
