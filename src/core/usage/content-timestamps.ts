import { extname, join } from 'node:path';
import type { Doc } from '../docs/doc-set';
import { createCacheFile } from '../fs/cache-file';
import { getFileVersion, tryStat } from '../fs/files';
import { getBlobIds, matchesBlob } from '../git/blobs';
import { runGit } from '../git/git';
import type { Project } from '../model/project';
import { formatIsoTime } from '../util/time';

const GIT_LOG_ARGS = ['log', '--no-merges', '--root', '--format=%ct', '--raw', '-z', '-M', '--no-abbrev', '--no-color'];
const NO_EXTERNAL_PROGRAM_ARGS = ['--no-ext-diff', '--no-textconv'];

/**
 * Returns the time since which each of `docs` has had its current content. A timestamp before the first event
 * represents any earlier time.
 */
export type ContentTimestampResolver = (docs: Doc[]) => Map<Doc, number>;

/**
 * Creates a `ContentTimestampResolver`. For a doc that matches its last commit, it returns the earlier of the
 * modification time and the commit time, because both are upper bounds of the edit time: a clone, a checkout or `touch`
 * updates the modification time without changing the content, and a commit follows the edit.
 */
export function createContentTimestampResolver(
  { root, gitDirectory }: Project,
  cacheDirectory: string,
  firstEventTimestamp: number,
): ContentTimestampResolver {
  // A doc with uncommitted changes is not cached: committing it changes the result but not its file version.
  const cache = createCacheFile<Map<string, { fileVersion: string; at: number }>>(
    join(cacheDirectory, 'text-dates'),
    `${root} ${firstEventTimestamp}`,
  );
  const timestampsByDoc = new WeakMap<Doc, number>();

  function resolveTimestamps(docs: Doc[]): void {
    const cachedEntries = cache.load() ?? new Map<string, { fileVersion: string; at: number }>();
    const fileVersions = new Map<Doc, string>();
    for (const doc of docs) {
      const stats = tryStat(doc.file);
      const entry = cachedEntries.get(doc.path);
      const isCached = stats && entry?.fileVersion === getFileVersion(stats);
      timestampsByDoc.set(doc, isCached ? entry.at : doc.mtime);
      if (stats && !isCached) fileVersions.set(doc, getFileVersion(stats));
    }
    const commitTimestamps = findCommitTimestamps(
      root,
      findUnmodifiedBlobs(root, [...fileVersions.keys()]),
      firstEventTimestamp,
    );
    for (const [doc, commitTimestamp] of commitTimestamps) {
      const timestamp = Math.min(doc.mtime, commitTimestamp);
      timestampsByDoc.set(doc, timestamp);
      cachedEntries.set(doc.path, { fileVersion: fileVersions.get(doc)!, at: timestamp });
    }
    if (commitTimestamps.size > 0) cache.save(cachedEntries);
  }

  return (docs) => {
    const unresolvedDocs = gitDirectory
      ? docs.filter((doc) => doc.mtime > firstEventTimestamp && !timestampsByDoc.has(doc))
      : [];
    if (unresolvedDocs.length > 0) resolveTimestamps(unresolvedDocs);
    return new Map(docs.map((doc) => [doc, timestampsByDoc.get(doc) ?? doc.mtime]));
  };
}

/**
 * Returns the blob id of each doc that matches `HEAD`. Files are hashed in-process, because git would run the
 * repository's filters.
 */
function findUnmodifiedBlobs(root: string, docs: Doc[]): Map<Doc, string> {
  const queriedDocs = docs.filter(({ realPath }) => !realPath.includes('\n'));
  const blobs = getBlobIds(
    root,
    queriedDocs.map(({ realPath }) => `HEAD:${realPath}`),
  );
  return new Map(
    queriedDocs.flatMap((doc, index) =>
      blobs[index] && matchesBlob(doc.file, blobs[index]) ? [[doc, blobs[index]]] : [],
    ),
  );
}

/**
 * Returns the timestamp of the commit that introduced each doc's blob, following pure renames; `sinceTimestamp` if the
 * commit is older than that.
 */
function findCommitTimestamps(root: string, blobs: Map<Doc, string>, sinceTimestamp: number): Map<Doc, number> {
  if (blobs.size === 0) return new Map();
  const extensions = new Set(['.md', '.mdx', ...Array.from(blobs.keys(), ({ realPath }) => extname(realPath))]);
  const globs = Array.from(extensions, (extension) => `*${extension}`);
  const log = runGit(root, [
    ...GIT_LOG_ARGS,
    ...NO_EXTERNAL_PROGRAM_ARGS,
    `--since=${formatIsoTime(sinceTimestamp)}`,
    'HEAD',
    '--',
    ...globs,
  ]);
  if (log === undefined) return new Map();

  const versionsByPath = new Map(Array.from(blobs, ([doc, blob]) => [doc.realPath, { blob, at: sinceTimestamp }]));
  const versionsByFormerPath = new Map(versionsByPath);
  for (const { at: timestamp, from, to, before: oldBlob, after: newBlob } of parseRawLog(log)) {
    const version = versionsByFormerPath.get(to);
    if (!version) continue;
    if (newBlob !== version.blob) {
      // This commit has different content. Unless a commit on another branch matches, a merge introduced the current
      // content; Infinity makes the caller fall back to the modification time.
      version.at = Infinity;
      continue;
    }
    versionsByFormerPath.delete(to);
    if (oldBlob === newBlob) versionsByFormerPath.set(from, version);
    else version.at = timestamp;
  }
  return new Map(Array.from(blobs.keys(), (doc) => [doc, versionsByPath.get(doc.realPath)!.at]));
}

/** Yields the changed files in git's raw `log`, newest first, with their paths and blob ids. */
function* parseRawLog(log: string) {
  const fields = log.normalize('NFC').split('\0');
  for (let index = 0, timestamp = 0; index < fields.length; index++) {
    const [mode = '', , oldBlob, newBlob, status] = fields[index]!.trim().split(' ');
    if (status === undefined) timestamp = Number(mode) * 1000;
    else {
      const from = fields[++index]!;
      yield {
        at: timestamp,
        before: oldBlob,
        after: newBlob,
        from,
        to: status.startsWith('R') ? fields[++index]! : from,
      };
    }
  }
}
