import { join } from 'node:path';
import { CLIENTS_WITH_DATA } from '../clients/definitions';
import type { AppPaths } from '../config/app-paths';
import { resolveClientConfigFile } from '../config/client-paths';
import { getUserSettingsFile, readSettingsFile } from '../docs/client-settings';
import { isContainedPath } from '../fs/path-containment';
import type { DisablingSetting } from '../model/client-registration';
import type { Project } from '../model/project';

/** Returns, by the name of each registration, the setting that disables it in `project`, if any. */
export async function findDisablingSettings(
  appPaths: AppPaths,
  { root, mainRoot }: Project,
): Promise<Map<string, DisablingSetting | undefined>> {
  const settingsByName = new Map<string, DisablingSetting | undefined>();
  for (const client of CLIENTS_WITH_DATA) {
    const projectFiles = client.instructions.settings?.projectFiles.filter((path) => isContainedPath(root, path)) ?? [];
    const settingsPaths = [
      getUserSettingsFile(appPaths, client) ?? [],
      projectFiles.map((path) => join(root, path)),
    ].flat();
    for (const registration of client.registrations ?? []) {
      if (!registration.findDisablingSetting) continue;
      const paths = new Set([resolveClientConfigFile(appPaths, client, registration.file), ...settingsPaths]);
      // Other checks report a file that does not parse.
      const files = await Promise.all(
        [...paths].map(async (path) => ({ path, settings: await readSettingsFile(path).catch(() => ({})) })),
      );
      settingsByName.set(registration.name, registration.findDisablingSetting(files, [root, mainRoot]));
    }
  }
  return settingsByName;
}
