import { join } from 'node:path';
import { getProjectStorageDirectory, type AppPaths } from '../config/app-paths';
import { readStoredJson, writeStoredJson } from '../storage/formats';
import { asStrings } from '../util/json';

const getDismissedFilePath = (appPaths: AppPaths, projectId: string) =>
  join(getProjectStorageDirectory(appPaths, projectId), 'dismissed.json');

/** Returns the ids of the findings that the user dismissed. */
export function readDismissedFindingIds(appPaths: AppPaths, projectId: string): Set<string> {
  return new Set(asStrings(readStoredJson<{ ids: unknown }>(getDismissedFilePath(appPaths, projectId))?.ids));
}

export function writeDismissedFindingIds(appPaths: AppPaths, projectId: string, ids: Iterable<string>): void {
  writeStoredJson(getDismissedFilePath(appPaths, projectId), { ids: [...ids].sort() });
}
