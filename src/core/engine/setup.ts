import { join } from 'node:path';
import type { HostRuntime } from '../setup/host';
import { getLauncherPath, writeLauncher, writeLauncherScripts } from '../setup/launcher';
import { readSetupRecord } from '../setup/setup-record';
import type { SetupOptions, SetupStep } from '../setup/setup-runner';
import type { Engine } from './engine';

export type { SetupOptions, SetupStep };

export interface SetupReport {
  steps: SetupStep[];
  /** The launcher script that every registration uses to start Dogear. */
  launcher: { file: string; change: 'repaired' | 'removed' | 'unchanged' };
}

/**
 * Returns the changes that `applySetup` would make. If `directory` is undefined, only the client registrations are
 * inspected.
 */
export async function planSetup(
  engine: Engine,
  directory: string | undefined,
  options: SetupOptions,
): Promise<SetupReport> {
  const steps = (await createSetup(engine, directory, options)).planSteps();
  return { steps, launcher: { file: getLauncherPath(engine.appPaths), change: 'unchanged' } };
}

export async function applySetup(
  engine: Engine,
  directory: string | undefined,
  options: SetupOptions,
): Promise<SetupReport> {
  const { steps, launcher } = (await createSetup(engine, directory, options)).applySteps();
  return { steps, launcher: { file: getLauncherPath(engine.appPaths), change: launcher } };
}

/** Points the launcher at `host`, for example after an update. Writes nothing if the user never ran setup. */
export function refreshLauncher({ appPaths }: Engine, host: HostRuntime): boolean {
  return readSetupRecord(appPaths) !== undefined && writeLauncher(appPaths, host);
}

/** Writes a `dogear` command in `directory` that starts `host` with the environment of its caller. */
export function writeTerminalCommand(_engine: Engine, directory: string, host: HostRuntime): void {
  writeLauncherScripts(join(directory, 'dogear'), host.platform, [host]);
}

async function createSetup(engine: Engine, directory: string | undefined, options: SetupOptions) {
  const { SetupRunner } = await import('../setup/setup-runner');
  return new SetupRunner(
    engine.appPaths,
    directory === undefined ? undefined : engine.openProject(directory).project,
    options,
  );
}
