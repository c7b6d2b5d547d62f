import { basename, dirname, join } from 'node:path';
import { normalizePath } from '../../fs/paths';
import { searchFile, tryReadJsonSnapshot } from '../../log-formats/json-snapshot';
import { asObject, asString, type JsonObject } from '../../util/json';
import type { LogOrigin } from '../shared/session-storage';
import { createSnapshotStorage } from '../shared/snapshot-storage';

// A session of Cline's SDK is a directory `<id>` with a manifest, and one file of messages for each agent.

type SessionFileSuffix = '.json' | '.messages.json' | '.compaction.json';

/** Returns the path of the file `<id><suffix>` in the session directory that contains `file`. */
export const getSessionFile = (file: string, suffix: SessionFileSuffix): string =>
  join(dirname(file), basename(dirname(file)) + suffix);

export const isSessionFile = (path: string): boolean => path.endsWith('.messages.json');

export const listSessionCompanions = (file: string): string[] => [
  getSessionFile(file, '.json'),
  getSessionFile(file, '.compaction.json'),
];

export function getSessionStorePath(path: string): string | undefined {
  if (isSessionFile(path)) return path;
  const isCompanion = path.endsWith('.json') && listSessionCompanions(path).includes(path);
  return isCompanion ? getSessionFile(path, '.messages.json') : undefined;
}

export const readManifest = (file: string): JsonObject => asObject(tryReadJsonSnapshot(getSessionFile(file, '.json')));

export function getManifestOrigin(file: string, manifest: JsonObject): LogOrigin | undefined {
  const cwd = asString(manifest.cwd ?? manifest.workspace_root);
  const branch = asString(asObject(asObject(manifest.metadata).git).branch);
  return cwd ? { cwd: normalizePath(cwd), session: basename(dirname(file)), branch } : undefined;
}

export const sessionStorage = createSnapshotStorage({
  readOrigin(file) {
    // A fork, and a session that restores a checkpoint, retain the ids of the messages that they copy.
    const lineage = searchFile(file, /"messages":\s*\[\s*(?:\{\s*"id":\s*"([\w-]{12,})")?[^\s{]*/)?.[1];
    const origin = getManifestOrigin(file, readManifest(file));
    return origin && { ...origin, lineage };
  },
  hasActivity: (file) => searchFile(file, /"role":\s*"assistant"/) !== undefined,
  loadParser: () => import('./parser'),
});
