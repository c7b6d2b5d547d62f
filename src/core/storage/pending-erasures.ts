import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AppPaths } from '../config/app-paths';
import { listDirectory, removeDirectory } from '../fs/files';
import { wrapFileError } from '../util/errors';

// An erasure is recorded before it starts, and the record is removed when it is complete. The record is the name of an
// empty file, which needs no free disk space.

const PROJECT_MARKER_PATTERN = /^erasing-project_(.+)_([\d.]+)$/;

export interface ProjectErasure {
  id: string;
  cutoff: number;
}

export const CONVERSATIONS_MARKER = 'erasing-conversations';
export const formatProjectMarker = ({ id, cutoff }: ProjectErasure): string =>
  `erasing-project_${id}_${Math.max(0, cutoff)}`;

export function createMarker({ dataDirectory, cacheDirectory }: AppPaths, name: string): void {
  const createFile = () =>
    wrapFileError(`write ${dataDirectory}`, () => {
      mkdirSync(dataDirectory, { recursive: true, mode: 0o700 });
      writeFileSync(join(dataDirectory, name), '', { mode: 0o600 });
    });
  try {
    createFile();
  } catch {
    // The disk may have no free inode.
    removeDirectory(cacheDirectory);
    createFile();
  }
}

export function removeMarker({ dataDirectory }: AppPaths, name: string): void {
  wrapFileError(`write ${dataDirectory}`, () => rmSync(join(dataDirectory, name), { force: true }));
}

export const isConversationErasurePending = ({ dataDirectory }: AppPaths): boolean =>
  existsSync(join(dataDirectory, CONVERSATIONS_MARKER));

export function listPendingProjectErasures({ dataDirectory }: AppPaths): ProjectErasure[] {
  return listDirectory(dataDirectory).flatMap(({ name }) => {
    const [, id, cutoff] = PROJECT_MARKER_PATTERN.exec(name) ?? [];
    return id ? { id, cutoff: Number(cutoff) } : [];
  });
}
