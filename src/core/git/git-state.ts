import { join, resolve } from 'node:path';
import { createCacheFile } from '../fs/cache-file';
import { getFileVersion, readText, tryStat } from '../fs/files';
import { runGit } from './git';

const MAX_CACHED_OUTPUT_COUNT = 8;

/**
 * Lists the files that determine the index and the history of `HEAD` in the checkout at `root`. Returns undefined if
 * `root` is not a checkout, or if `HEAD` is a chain of symbolic references.
 */
export function listGitStateFiles(root: string): string[] | undefined {
  const readFirstLine = (file: string) =>
    tryStat(file)?.isFile() ? readText(file)?.split('\n')[0]?.trim() : undefined;
  const checkoutDirectory = resolve(root, readFirstLine(join(root, '.git'))?.replace(/^gitdir: /, '') ?? '.git');
  const head = readFirstLine(join(checkoutDirectory, 'HEAD'));
  if (!head) return undefined;
  const commonDirectory = resolve(checkoutDirectory, readFirstLine(join(checkoutDirectory, 'commondir')) ?? '.');
  const branchFile = join(commonDirectory, head.replace(/^ref: /, ''));
  if (readFirstLine(branchFile)?.startsWith('ref:')) return undefined;
  const commonNames = ['config', 'packed-refs', 'reftable/tables.list', 'shallow', 'info/grafts', 'refs/replace'];
  return [
    branchFile,
    ...['HEAD', 'index', 'reftable/tables.list', 'config.worktree'].map((name) => join(checkoutDirectory, name)),
    ...commonNames.map((name) => join(commonDirectory, name)),
  ];
}

/** Returns a string that changes with the index or the history of `HEAD`; undefined if unknown. Starts no process. */
function getGitStateVersion(root: string): string | undefined {
  try {
    return listGitStateFiles(root)
      ?.map(tryStat)
      .map((stats) => stats && `${stats.ino}:${getFileVersion(stats)}`)
      .join();
  } catch {
    // A file is unreadable, so only git can tell its state.
    return undefined;
  }
}

/**
 * Returns a function like `runGit`, for commands that depend only on the index and the history of `HEAD`. Their outputs
 * are cached in `cacheFile` until either changes.
 */
export function createCachedGitRunner(root: string, cacheFile: string): (args: string[]) => string | undefined {
  const version = getGitStateVersion(root);
  if (version === undefined) return (args) => runGit(root, args);
  const cache = createCacheFile<Map<string, string>>(cacheFile, version);
  const outputs = cache.load() ?? new Map<string, string>();
  return (args) => {
    const key = args.join('\0');
    const output = outputs.get(key) ?? runGit(root, args);
    if (output !== undefined && !outputs.has(key))
      cache.save(new Map([...outputs.set(key, output)].slice(-MAX_CACHED_OUTPUT_COUNT)));
    return output;
  };
}
