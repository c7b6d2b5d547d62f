import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { isDocPath } from '../fs/paths';
import { computeBlobIds, getBlobIds } from '../git/blobs';
import type { FileRename } from '../git/renames';
import { MAX_DOC_BYTES } from './page-store';

/**
 * Git reports a doc that was renamed in a file manager as one deleted and one untracked file. This pairs them by blob
 * id.
 */
export function detectUnstagedRenames(root: string, deletedPaths: string[], untrackedPaths: string[]): FileRename[] {
  const addedDocs = untrackedPaths.filter(isDocPath);
  const deletedDocs =
    addedDocs.length > 0 ? deletedPaths.filter((path) => isDocPath(path) && !path.includes('\n')) : [];
  const deletedBlobIds = getBlobIds(
    root,
    deletedDocs.map((path) => `:0:${path}`),
  );
  const sampleBlobId = deletedBlobIds.find(Boolean);
  if (!sampleBlobId) return [];
  const deletedIndexesByBlobId = Map.groupBy(deletedDocs.keys(), (index) => deletedBlobIds[index]);
  return addedDocs.flatMap((to) => {
    const stats = lstatSync(join(root, to), { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size === 0 || stats.size > MAX_DOC_BYTES) return [];
    const [index, duplicateIndex] = computeBlobIds(join(root, to), sampleBlobId).flatMap(
      (id) => deletedIndexesByBlobId.get(id) ?? [],
    );
    if (index === undefined || duplicateIndex !== undefined) return [];
    return { from: deletedDocs[index]!.normalize('NFC'), to: to.normalize('NFC'), at: Infinity };
  });
}
