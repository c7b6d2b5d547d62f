import { writeUserSetting } from '../config/settings-writer';
import { readUserSettings } from '../config/user-settings';
import type { HostRuntime } from '../setup/host';
import { UserError } from '../util/errors';
import type { Engine } from './engine';
import { applySetup } from './setup';

/** Everything that lets an MCP server answer from all projects. */
export interface McpAccess {
  /** The `mcpAllProjects` setting, which applies to every server. */
  isSettingEnabled: boolean;
  /** The registrations with `--all-projects`. `isManaged` is false for one that setup did not add and cannot change. */
  registrations: { name: string; client: string; file: string; isManaged: boolean }[];
}

export async function getMcpAccess({ appPaths }: Engine, host: HostRuntime): Promise<McpAccess> {
  const { createRegistrations } = await import('../setup/client-integrations');
  const { EditableFile } = await import('../setup/editable-file');
  const registrations = createRegistrations(appPaths, host).flatMap((integration) => {
    const { name, title, client } = integration;
    const file = integration.getFilePath();
    try {
      const { state, hasAllProjectsFlag } = integration.inspect(new EditableFile(file).text);
      return hasAllProjectsFlag ? { name, client: client?.title ?? title, file, isManaged: state !== 'unmanaged' } : [];
    } catch (error) {
      // A client starts no server from a file that does not parse, and `dogear doctor` reports that file.
      if (error instanceof UserError) return [];
      throw error;
    }
  });
  return { isSettingEnabled: readUserSettings(appPaths).mcpAllProjects, registrations };
}

export function allowAllProjects(engine: Engine): void {
  writeUserSetting(engine.appPaths, 'mcpAllProjects', true);
  engine.invalidate();
}

/** Turns the setting off and removes `--all-projects` from the registrations. Throws if one of them retains the flag. */
export async function limitToCurrentProject(engine: Engine, host: HostRuntime): Promise<void> {
  const { isSettingEnabled, registrations } = await getMcpAccess(engine, host);
  if (isSettingEnabled) writeUserSetting(engine.appPaths, 'mcpAllProjects', false);
  engine.invalidate();
  if (registrations.length === 0) return;
  await applySetup(engine, undefined, {
    host,
    integrationNames: registrations.map(({ name }) => name),
    allProjects: false,
  });
  const remainingFiles = (await getMcpAccess(engine, host)).registrations.map(({ file }) => file);
  if (remainingFiles.length > 0)
    throw new UserError(
      `A server still has access to all projects. Remove --all-projects from ${remainingFiles.join(' and ')}.`,
    );
}
