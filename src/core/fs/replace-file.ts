import { randomInt } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
  type Stats,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { getErrorCode } from '../util/errors';
import { retryOnErrorCodes } from '../util/retry';

const RENAME_TIMEOUT_MS = 2000;
const TEMPORARY_NAME_PATTERN = /^\.dogear-(\d+)-\d+\.tmp$/;

type FileOwner = Pick<Stats, 'uid' | 'gid'>;

/** Retries, because Windows denies a rename while a virus scanner or an indexer has either file open. */
export function renameWithRetries(source: string, target: string): void {
  retryOnErrorCodes(['EPERM', 'EACCES', 'EBUSY'], RENAME_TIMEOUT_MS, () => renameSync(source, target));
}

/**
 * Creates `directory` and its ancestors. If the process runs as root, as under `sudo`, they get the owner of the nearest
 * existing ancestor, and that owner is returned for use on new files.
 */
export function createDirectory(directory: string, mode?: number): FileOwner | undefined {
  const firstCreated = mkdirSync(directory, { recursive: true, mode });
  if (process.geteuid?.() !== 0) return undefined;
  const owner = statSync(firstCreated ? dirname(firstCreated) : directory);
  for (let path = directory; firstCreated && path.startsWith(firstCreated); path = dirname(path))
    trySetOwner(path, owner);
  return owner;
}

/** Replaces a file in Dogear's data directory, always atomically and with mode 0600. */
export function replacePrivateFile(file: string, data: string | Buffer, flush: boolean): void {
  const owner = createDirectory(dirname(file), 0o700);
  withTemporaryFile(`${file}.${randomInt(2 ** 47)}`, data, { mode: 0o600, flush }, (temporaryFile) => {
    if (owner) trySetOwner(temporaryFile, owner);
    renameWithRetries(temporaryFile, file);
  });
}

/**
 * Replaces a file of the user, whose current `stats` are undefined if it does not exist. The replacement is atomic unless
 * a rename would split a hard link or change the owner.
 */
export function replaceUserFile(file: string, data: string | Buffer, stats: Stats | undefined): void {
  // A device or a pipe, such as /dev/stdout, must not be replaced by a regular file.
  if (stats && !stats.isFile()) return writeFileSync(file, data);
  if (stats && stats.nlink > 1) return overwriteInPlace(file, data);
  const directory = dirname(file);
  const directoryOwner = createDirectory(directory);
  removeOrphanedTemporaryFiles(directory);
  const temporaryPath = join(directory, `.dogear-${process.pid}-${randomInt(2 ** 47)}.tmp`);
  withTemporaryFile(temporaryPath, data, { mode: stats?.mode, flush: true }, (temporaryFile) => {
    if (stats) {
      if (!trySetOwner(temporaryFile, stats)) return overwriteInPlace(file, data);
      chmodSync(temporaryFile, stats.mode);
    } else if (directoryOwner) trySetOwner(temporaryFile, directoryOwner);
    renameWithRetries(temporaryFile, file);
  });
}

// write-file-atomic is not used: it ignores a short write, so on a full disk it replaces the file with a truncated one.
function withTemporaryFile(
  temporaryFile: string,
  data: string | Buffer,
  options: { mode: number | undefined; flush: boolean },
  commit: (temporaryFile: string) => void,
): void {
  try {
    writeFileSync(temporaryFile, data, { flag: 'wx', ...options });
    commit(temporaryFile);
  } finally {
    rmSync(temporaryFile, { force: true });
  }
}

/** Truncates only after writing, so that the original content still fits and is restored if the disk is full. */
function overwriteInPlace(file: string, data: string | Buffer): void {
  const writeContent = (content: string | Buffer) => {
    writeFileSync(file, content, { flag: 'r+', flush: true });
    truncateSync(file, Buffer.byteLength(content));
  };
  const originalContent = readFileSync(file);
  try {
    writeContent(data);
  } catch (error) {
    writeContent(originalContent);
    throw error;
  }
}

/** Returns false if the process or the file system cannot assign `uid` and `gid`. */
function trySetOwner(path: string, { uid, gid }: FileOwner): boolean {
  const stats = statSync(path);
  try {
    if (stats.uid !== uid || stats.gid !== gid) chownSync(path, uid, gid);
    return true;
  } catch {
    return false;
  }
}

/** Removes the temporary files of processes that were killed during a write. */
function removeOrphanedTemporaryFiles(directory: string): void {
  for (const name of readdirSync(directory)) {
    const processId = TEMPORARY_NAME_PATTERN.exec(name)?.[1];
    if (processId && !isProcessRunning(Number(processId))) rmSync(join(directory, name), { force: true });
  }
}

function isProcessRunning(processId: number): boolean {
  try {
    // Signal 0 only tests for existence.
    return process.kill(processId, 0);
  } catch (error) {
    return getErrorCode(error) !== 'ESRCH';
  }
}
