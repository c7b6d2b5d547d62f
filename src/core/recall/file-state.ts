import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { readText, tryStat } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { getBlobIds, matchesBlob } from '../git/blobs';
import { runGit } from '../git/git';
import { isShallowClone, listSparsePaths } from '../git/partial-checkout';
import { memoize } from '../util/collections';

/** `unknown`: a sparse checkout omits the file, or a shallow clone omits the commit that was scanned. */
export type TriggerFileState = 'current' | 'changed' | 'gone' | 'unknown';

export const isOutdated = ({ state }: { state: TriggerFileState }): boolean => state === 'changed' || state === 'gone';

/** The fields that a trigger records about its file. */
interface ScanRecord {
  path: string;
  hash: string | undefined;
  scannedAt: number | undefined;
}

/** The hash is the same for LF and CRLF line endings. */
export function hashText(text: string): string {
  return createHash('sha256').update(text.replaceAll('\r\n', '\n')).digest('hex').slice(0, 12);
}

/** Returns a function that reports whether the file of one of `triggers` has changed since its scan. */
export function createFileStateResolver(
  root: string,
  triggers: ScanRecord[],
): (trigger: ScanRecord) => TriggerFileState {
  let scanBlobIds: Map<ScanRecord, string | undefined> | undefined;
  let sparsePaths: Set<string> | undefined;
  let isShallow: boolean | undefined;
  return (trigger) => {
    const { path, hash, scannedAt } = trigger;
    const file = join(root, path);
    const stats = tryStat(file);
    if (!stats) return (sparsePaths ??= listSparsePaths(root)).has(path) ? 'unknown' : 'gone';
    if (!stats.isFile() || !isContainedPath(root, path)) return 'current';
    if (hash !== undefined) return hash === hashText(readText(file) ?? '') ? 'current' : 'changed';
    if (scannedAt === undefined || stats.mtimeMs <= scannedAt) return 'current';
    // A clone or checkout updates the mtime of unchanged files, so compare with the content that git had at scan time.
    scanBlobIds ??= getBlobIdsAtScanTime(root, triggers);
    if (!scanBlobIds.has(trigger) && (isShallow ??= isShallowClone(root))) return 'unknown';
    const blobId = scanBlobIds.get(trigger);
    return blobId !== undefined && matchesBlob(file, blobId) ? 'current' : 'changed';
  };
}

/** Returns each file's blob id in the last commit before its scan. Omits a trigger that has no such commit. */
function getBlobIdsAtScanTime(root: string, triggers: ScanRecord[]): Map<ScanRecord, string | undefined> {
  const log = runGit(root, ['rev-list', '--first-parent', '--timestamp', 'HEAD']) ?? '';
  const commits = log.split('\n').map((line) => line.split(' '));
  const findCommitAtTime = memoize(
    (timestamp: number) => commits.find(([seconds]) => Number(seconds) * 1000 <= timestamp)?.[1],
  );
  const resolvableTriggers = triggers.filter(
    ({ path, scannedAt }) => scannedAt && findCommitAtTime(scannedAt) && !path.includes('\n'),
  );
  const objectNames = resolvableTriggers.map(({ path, scannedAt = 0 }) => `${findCommitAtTime(scannedAt)}:${path}`);
  return new Map(getBlobIds(root, objectNames).map((id, index) => [resolvableTriggers[index]!, id]));
}

/** Returns those of `paths` that do not exist, except files that a sparse checkout omits. */
export function listMissingFiles(root: string, paths: string[]): string[] {
  const getFileState = createFileStateResolver(root, []);
  return paths.filter((path) => getFileState({ path, hash: undefined, scannedAt: undefined }) === 'gone');
}
