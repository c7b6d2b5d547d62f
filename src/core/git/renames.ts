import { extname, join } from 'node:path';
import { createCacheFile } from '../fs/cache-file';
import { listAncestorDirectories } from '../fs/paths';
import { getOrAdd, memoizeWeak } from '../util/collections';
import { formatIsoTime } from '../util/time';
import { runGit } from './git';
import { createCachedGitRunner } from './git-state';

/** Commit dates can be wrong, so at least this many commits are examined, regardless of their age. */
const MIN_COMMIT_COUNT = 50;
const RENAME_DETECTION_ARGS = ['-r', '-M', '-z', '--name-status', '--diff-filter=R', '--no-ext-diff', '--no-textconv'];

export interface FileRename {
  from: string;
  to: string;
  at: number;
}

type PathPairs = [from: string, to: string][];

/** Lists the renames of docs that were committed after `since` or are staged, oldest first. */
export function listDocRenames(
  root: string,
  docs: Iterable<string>,
  since: number,
  cacheDirectory: string,
): FileRename[] {
  const globs = [...new Set(Array.from(docs, (path) => `*${extname(path)}`)).add('*.md')].sort();
  const cache = createCacheFile<Map<string, PathPairs>>(join(cacheDirectory, 'moves'), globs.join());
  const runCachedGit = createCachedGitRunner(root, join(cacheDirectory, 'git-outputs'));
  const listCommits = (...limitArgs: string[]) =>
    runCachedGit(['rev-list', '--timestamp', '--no-merges', ...limitArgs, 'HEAD', '--']);
  const splitLines = (output = '') => output.split('\n').filter(Boolean);

  let commitLines = splitLines(listCommits(`--max-count=${MIN_COMMIT_COUNT}`));
  if (commitLines.length === MIN_COMMIT_COUNT && parseInt(commitLines.at(-1)!) * 1000 > since) {
    commitLines = splitLines(listCommits(`--since=${formatIsoTime(since)}`));
  }
  const commits = commitLines.reverse().map((line) => ({ at: parseInt(line) * 1000, hash: line.split(' ')[1]! }));

  const cachedMoves = cache.load() ?? new Map<string, PathPairs>();
  const uncachedHashes = commits.flatMap(({ hash }) => (cachedMoves.has(hash) ? [] : hash));
  if (uncachedHashes.length > 0) {
    const output = runGit(
      root,
      ['diff-tree', '--stdin', ...RENAME_DETECTION_ARGS, '--', ...globs],
      `${uncachedHashes.join('\n')}\n`,
    );
    const newMoves = parseMovesByCommit(output);
    for (const hash of uncachedHashes) cachedMoves.set(hash, newMoves.get(hash) ?? []);
    if (output !== undefined) cache.save(cachedMoves);
  }
  const stagedMoves = parseMovesByCommit(
    runCachedGit(['diff-index', '--cached', ...RENAME_DETECTION_ARGS, 'HEAD', '--', ...globs]),
  );
  return [
    ...commits.flatMap(({ at: timestamp, hash }) =>
      (cachedMoves.get(hash) ?? []).map(([from, to]) => ({ from, to, at: timestamp })),
    ),
    ...(stagedMoves.get('') ?? []).map(([from, to]) => ({ from, to, at: Infinity })),
  ];
}

/** Returns the indexes of `renames` by source path, in ascending order. */
export const indexRenamesBySource = memoizeWeak((renames: readonly FileRename[]) =>
  Map.groupBy(renames.keys(), (index) => renames[index]!.from),
);

/** Returns the source paths of `renames` by each of their ancestor directories. */
export const indexRenamesByDirectory = memoizeWeak((renames: readonly FileRename[]) => {
  const sourcesByDirectory = new Map<string, string[]>();
  for (const from of indexRenamesBySource(renames).keys())
    for (const directory of listAncestorDirectories(from).slice(0, -1))
      getOrAdd(sourcesByDirectory, directory, () => []).push(from);
  return sourcesByDirectory;
});

/** Returns `path` after applying `renames`, which must be sorted oldest first. */
export function applyRenames(path: string, renames: readonly FileRename[]): string {
  const indexesBySource = indexRenamesBySource(renames);
  for (let lastIndex = -1; ;) {
    const index = indexesBySource.get(path)?.find((candidate) => candidate > lastIndex);
    if (index === undefined) return path;
    [path, lastIndex] = [renames[index]!.to, index];
  }
}

function parseMovesByCommit(output = ''): Map<string, PathPairs> {
  const fields = output.normalize('NFC').split('\0').slice(0, -1);
  let moves: PathPairs = [];
  const movesByCommit = new Map([['', moves]]);
  for (let index = 0; index < fields.length; index++) {
    if (fields[index]!.startsWith('R')) moves.push([fields[++index]!, fields[++index]!]);
    else movesByCommit.set(fields[index]!, (moves = []));
  }
  return movesByCommit;
}
