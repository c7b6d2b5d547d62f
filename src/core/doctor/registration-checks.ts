import type { AppPaths } from '../config/app-paths';
import { tryStat } from '../fs/files';
import type { Project } from '../model/project';
import { createRegistrations } from '../setup/client-integrations';
import type { ConfigIntegration } from '../setup/config-integration';
import { EditableFile } from '../setup/editable-file';
import type { HostRuntime } from '../setup/host';
import { getLauncherPath, probeLauncher } from '../setup/launcher';
import { memoize } from '../util/collections';
import { formatErrorMessage } from '../util/errors';
import type { DoctorCheck } from './check';
import { findDisablingSettings } from './disabling-settings';

/**
 * Checks each integration that `dogear setup` registers with an installed client. Executes only Dogear's launcher, never a command
 * read from a settings file.
 */
export async function checkRegistrations(
  appPaths: AppPaths,
  host: HostRuntime,
  project: Project,
): Promise<DoctorCheck[]> {
  const disablingSettings = await findDisablingSettings(appPaths, project);
  const getLauncherFailure = memoize((platform: NodeJS.Platform) => probeLauncher(appPaths, platform));
  const checkRegistration = (integration: ConfigIntegration): Omit<DoctorCheck, 'id' | 'title'> => {
    const { state, note, disabledBy } = integration.inspect(new EditableFile(integration.getFilePath()).text);
    const setupCommand = `\`dogear setup ${integration.name}\``;
    const disablingSetting = disablingSettings.get(integration.name);
    if (state === 'absent') return { level: 'note', message: `not set up, and optional (${setupCommand})` };
    if (state === 'unmanaged') return { level: 'note', message: note! };

    const details = [`in ${integration.getFilePath()}`];
    const failure = getLauncherFailure(host.platform);
    const fix = `Run ${setupCommand}.`;
    if (failure)
      return { level: 'fail', message: `${getLauncherPath(appPaths)} does not start: ${failure}`, details, fix };
    if (disabledBy) {
      return {
        level: 'warn',
        message: `the client ignores it because of ${disabledBy}`,
        details,
        fix: 'Take that out of the file.',
      };
    }
    if (disablingSetting) {
      const { setting, path } = disablingSetting;
      const message = `the client ignores it in this project because of ${setting}`;
      return { level: 'warn', message, details, fix: `Take that out of ${path}.` };
    }
    if (state === 'outdated') return { level: 'warn', message: 'it differs from what setup writes now', details, fix };
    return { level: 'ok', message: `registered, and its launcher starts${note ? `; ${note}` : ''}`, details };
  };
  const isClientInstalled = (integration: ConfigIntegration) =>
    !integration.client ||
    tryStat(integration.client.directory) !== undefined ||
    tryStat(integration.getFilePath()) !== undefined;
  return createRegistrations(appPaths, host)
    .filter(isClientInstalled)
    .map((integration) => {
      const commonFields = { id: integration.name, title: integration.title };
      try {
        return { ...commonFields, ...checkRegistration(integration) };
      } catch (error) {
        return {
          ...commonFields,
          level: 'warn',
          message: formatErrorMessage(error),
          fix: 'Correct that file; Dogear leaves it alone.',
        };
      }
    });
}
