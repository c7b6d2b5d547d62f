import {
  accessSync,
  appendFileSync,
  constants,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  type Dirent,
  type Stats,
} from 'node:fs';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { getErrorCode, UserError, wrapFileError } from '../util/errors';
import { reportAccess } from './access-recorder';
import { replacePrivateFile, replaceUserFile } from './replace-file';

/** Runs `operation`. Returns undefined if the path does not exist, and rethrows any other error. */
export function ignoreMissingFile<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT' || getErrorCode(error) === 'ENOTDIR') return undefined;
    throw error;
  }
}

/** Returns the text of `file` without its byte order mark; undefined if the file does not exist. */
export function readText(file: string): string | undefined {
  reportAccess(file);
  return wrapFileError(`read ${file}`, () => ignoreMissingFile(() => decodeFile(file)));
}

/** Reading as UTF-8 is one native call. The byte order mark of UTF-16 is invalid in UTF-8, and decodes to U+FFFD. */
function decodeFile(file: string): string {
  const text = readFileSync(file, 'utf8');
  if (text.startsWith('\ufffd')) return legacyHookDecode(readFileSync(file), 'utf-8');
  return text.startsWith('\ufeff') ? text.slice(1) : text;
}

/** Follows symbolic links. Returns undefined on any error, because paths from logs are arbitrary strings. */
export function tryStat(path: string): Stats | undefined {
  reportAccess(path);
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** Returns `path` with symbolic links resolved; undefined if it is inaccessible. */
export function tryRealPath(path: string): string | undefined {
  // `stat` succeeds for a pipe under /dev/fd, but the pipe has no real path.
  return tryStat(path) && ignoreMissingFile(() => realpathSync.native(path));
}

/** Returns the entries of `directory`, or an empty array if it does not exist. */
export function listDirectory(directory: string): Dirent[] {
  reportAccess(directory, 'entries');
  return wrapFileError(
    `list ${directory}`,
    () => ignoreMissingFile(() => readdirSync(directory, { withFileTypes: true })) ?? [],
  );
}

/** Returns a string that changes whenever the file changes. */
export function getFileVersion(stats: Stats): string {
  return `${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
}

/** Throws if `file` exists and is read-only. Its mode is respected even for root. */
export function assertWritable(file: string): void {
  const stats = tryStat(file);
  if (!stats) return;
  if ((stats.mode & 0o222) === 0)
    throw new UserError(`Cannot write ${file}: permission is denied, as it is read-only.`);
  wrapFileError(`write ${file}`, () => accessSync(file, constants.W_OK));
}

/**
 * Replaces `file`, creating its directory if necessary. Its owner, mode, hard links and a symbolic link to it are
 * preserved. Throws if it is read-only.
 */
export function writeFileAtomically(file: string, data: string | Buffer): void {
  assertWritable(file);
  wrapFileError(`write ${file}`, () => replaceUserFile(tryRealPath(file) ?? file, data, tryStat(file)));
}

/** Replaces `file` atomically, with owner-only permissions, for Dogear's data directory. */
export function writePrivateFile(file: string, data: string | Buffer, { durable = true } = {}): void {
  wrapFileError(`write ${file}`, () => replacePrivateFile(tryRealPath(file) ?? file, data, durable));
}

export function appendPrivateFile(file: string, text: string): void {
  wrapFileError(`write ${file}`, () => appendFileSync(file, text, { mode: 0o600, flush: true }));
}

export function removeDirectory(directory: string): void {
  wrapFileError(`remove ${directory}`, () => removeWithRetries(directory));
}

/** Another process may add a file concurrently, and Node's built-in retries do not list the directory again. */
function removeWithRetries(directory: string, remainingAttemptCount = 20): void {
  try {
    rmSync(directory, { recursive: true, force: true, maxRetries: 1, retryDelay: 20 });
  } catch (error) {
    if (remainingAttemptCount === 1) throw error;
    removeWithRetries(directory, remainingAttemptCount - 1);
  }
}
