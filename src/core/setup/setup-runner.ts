import type { AppPaths } from '../config/app-paths';
import { tryStat } from '../fs/files';
import type { Project } from '../model/project';
import { UserError } from '../util/errors';
import { createRegistrations } from './client-integrations';
import type { ConfigIntegration, IntegrationName, OriginalFileState } from './config-integration';
import { EditableFile } from './editable-file';
import type { HostRuntime } from './host';
import { removeLauncher, writeLauncher } from './launcher';
import { createProjectIntegrations } from './project-integrations';
import { readSetupRecord, writeSetupRecord } from './setup-record';

export interface SetupOptions {
  host: HostRuntime;
  /** Default: every integration, except those of a client that has never run on this machine. */
  integrationNames?: IntegrationName[];
  undo?: boolean;
  /** Whether the MCP server also serves other projects. Default: the registered value, otherwise false. */
  allProjects?: boolean;
}

export interface SetupStep {
  part: IntegrationName;
  title: string;
  purpose: string;
  /** For a registration: the client's name. */
  client?: string;
  /** `none`: no change is needed. `failed`: the file was not modified, and `note` gives the reason. */
  action: 'add' | 'update' | 'remove' | 'none' | 'failed';
  file?: string;
  /** The text that is added or removed. */
  entry?: string;
  note?: string;
}

/**
 * Plans and applies the changes. Each change is computed from the file's content at that moment, because clients also
 * write these files.
 */
export class SetupRunner {
  private readonly integrations: ConfigIntegration[];
  private readonly selectedIntegrations: ConfigIntegration[];

  constructor(
    private readonly appPaths: AppPaths,
    project: Project | undefined,
    private readonly options: SetupOptions,
  ) {
    this.integrations = [
      ...(project ? createProjectIntegrations(project, appPaths) : []),
      ...createRegistrations(appPaths, options.host, options.allProjects),
    ];
    this.selectedIntegrations = this.integrations.filter(
      ({ name }) => options.integrationNames?.includes(name) ?? true,
    );
  }

  planSteps(): SetupStep[] {
    return this.selectedIntegrations.flatMap((integration) => this.runStep(integration, false) ?? []);
  }

  applySteps(): { steps: SetupStep[]; launcher: 'repaired' | 'removed' | 'unchanged' } {
    const { appPaths, options } = this;
    const steps = this.selectedIntegrations.flatMap((integration) => this.runStep(integration, true) ?? []);
    const record = readSetupRecord(appPaths);
    if (!options.undo) {
      const isLauncherNeeded =
        record !== undefined || this.integrations.some((integration) => integration.client && isManaged(integration));
      return { steps, launcher: isLauncherNeeded && writeLauncher(appPaths, options.host) ? 'repaired' : 'unchanged' };
    }
    if (!record) return { steps, launcher: 'unchanged' };

    const filesInUse = new Set(
      this.integrations.flatMap((integration) =>
        integration.client && isManaged(integration) !== false ? integration.getFilePath() : [],
      ),
    );
    // Entries for other client configuration directories remain in `record.files`, because their registrations also
    // need the launcher.
    for (const integration of this.integrations)
      if (integration.client && !filesInUse.has(integration.getFilePath()))
        delete record.files[integration.getFilePath()];
    const isLauncherNeeded =
      this.integrations.some((integration) => integration.client && isManaged(integration)) ||
      Object.keys(record.files).some(tryStat);
    if (isLauncherNeeded) writeSetupRecord(appPaths, record);
    else removeLauncher(appPaths);
    return { steps, launcher: isLauncherNeeded ? 'unchanged' : 'removed' };
  }

  /** Returns undefined for a client that has never run on this machine, unless its integration was requested. */
  private runStep(integration: ConfigIntegration, shouldWrite: boolean): SetupStep | undefined {
    const { undo, integrationNames } = this.options;
    const { name, title, purpose, client } = integration;
    const commonFields = { part: name, title, purpose, client: client?.title };
    try {
      const file = new EditableFile(integration.getFilePath());
      const createNoOpStep = (note: string) => ({ ...commonFields, action: 'none' as const, file: file.path, note });
      const { state, note, disabledBy } = integration.inspect(file.text);
      if (state === 'absent' && !integrationNames && client && !tryStat(client.directory)) return undefined;
      if (state === 'unmanaged') return createNoOpStep(`left alone: ${note}`);
      if (undo && state === 'absent') return createNoOpStep('not set up');
      if (!undo && state === 'present') return createNoOpStep(note ? `already set up; ${note}` : 'already set up');

      const originalState = this.getOriginalState(file.path, undo === true || state === 'outdated');
      const { text, entry } = undo
        ? integration.remove(file.text!, originalState)
        : integration.add(file.text, originalState);
      if (shouldWrite && client && !undo) this.prepareLauncher(file.path, originalState);
      if (shouldWrite) file.write(text, client !== undefined);
      const action = undo ? 'remove' : state === 'absent' ? 'add' : 'update';
      const warning = disabledBy && !undo ? `${client?.title} will ignore it because of ${disabledBy}.` : undefined;
      return { ...commonFields, action, file: file.path, entry, note: warning };
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      return { ...commonFields, action: 'failed', note: error.message };
    }
  }

  /** Returns the state of the file before the first managed entry was added. */
  private getOriginalState(path: string, hasManagedEntry: boolean): OriginalFileState {
    const recordedState = readSetupRecord(this.appPaths)?.files[path];
    const hasAnyManagedEntry =
      hasManagedEntry ||
      this.integrations.some(
        (integration) => integration.client && integration.getFilePath() === path && isManaged(integration),
      );
    return recordedState && hasAnyManagedEntry ? recordedState : { empties: {} };
  }

  /** The launcher and the record are written first, so that a registration never exists without them. */
  private prepareLauncher(file: string, originalState: OriginalFileState): void {
    writeLauncher(this.appPaths, this.options.host);
    const record = readSetupRecord(this.appPaths)!;
    writeSetupRecord(this.appPaths, { ...record, files: { ...record.files, [file]: originalState } });
  }
}

/** Whether the file contains an entry that setup added. Returns undefined if the file cannot be read. */
function isManaged(integration: ConfigIntegration): boolean | undefined {
  try {
    return ['present', 'outdated'].includes(
      integration.inspect(new EditableFile(integration.getFilePath()).text).state,
    );
  } catch {
    return undefined;
  }
}
