import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { readStoredJson, writeStoredJson } from '../storage/formats';
import type { OriginalFileState } from './config-integration';
import type { DogearRuntime } from './host';

/** Stored while any registration exists. It references no project, so erasing a project does not affect it. */
export interface SetupRecord {
  /** The installations that the launcher tries, most recent first. */
  runtimes: DogearRuntime[];
  /** The client configuration files that contain a registration. */
  files: Record<string, OriginalFileState>;
}

export const getSetupRecordPath = (appPaths: AppPaths): string => join(appPaths.dataDirectory, 'setup.json');
export const readSetupRecord = (appPaths: AppPaths): SetupRecord | undefined =>
  readStoredJson<SetupRecord>(getSetupRecordPath(appPaths));
export const writeSetupRecord = (appPaths: AppPaths, record: SetupRecord): void =>
  writeStoredJson(getSetupRecordPath(appPaths), record);
