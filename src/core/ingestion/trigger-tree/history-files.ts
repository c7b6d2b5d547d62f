import { appendFileSync, lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { getBOMEncoding } from '@exodus/bytes/encoding-lite.js';
import { getFileVersion, ignoreMissingFile, tryStat } from '../../fs/files';
import { renameWithRetries } from '../../fs/replace-file';
import { canResume, readRecordsUntil, type JsonLinesCursor } from '../../log-formats/json-lines';
import { withLogFile, type EncodingDetector } from '../../log-formats/log-file';
import { listTriggerTreeFiles, TRIGGER_TREE_DIRECTORY } from '../../storage/trigger-tree-files';
import { UserError, wrapFileError } from '../../util/errors';
import { asString, type JsonObject } from '../../util/json';
import { formatIsoTime, parseTime } from '../../util/time';
const ACTIVE_FILE_NAME = 'history.jsonl';

/** Users edit history files, and some editors save them as UTF-16. */
export const detectHistoryEncoding: EncodingDetector = getBOMEncoding;

/**
 * Maps each cursor to the current name of its file after rotation. Returns undefined if lines that were already read
 * have been deleted or modified.
 */
export function remapCursorsAfterRotation(
  cursors: Map<string, JsonLinesCursor>,
  files: string[],
): Map<string, JsonLinesCursor> | undefined {
  const remappedCursors = new Map<string, JsonLinesCursor>();
  const newFiles = files.filter((file) => !cursors.has(file));
  for (const [name, cursor] of cursors) {
    const stats = files.includes(name) ? tryStat(name) : undefined;
    const isResumableFile = (file: string) =>
      !remappedCursors.has(file) && canResume(file, cursor, detectHistoryEncoding);
    const isSameFile = stats && (getFileVersion(stats) === cursor.fileVersion || isResumableFile(name));
    const file = isSameFile ? name : newFiles.find(isResumableFile);
    if (file === undefined) return undefined;
    remappedCursors.set(file, cursor);
  }
  return remappedCursors;
}

/** Returns the text of the prompt that `session` recorded at `timestamp`. */
export function findTriggerTreePrompt(checkouts: string[], session: string, timestamp: number): string | undefined {
  let prompt: string | undefined;
  const matchPrompt = (record: JsonObject) => {
    if (record.t === 'prompt' && record.session === session && parseTime(record.ts) === timestamp)
      prompt = asString(record.prompt) ?? '';
    return prompt !== undefined;
  };
  for (const file of listTriggerTreeFiles(checkouts).files.reverse())
    if (prompt === undefined) readRecordsUntil(file, matchPrompt, detectHistoryEncoding);
  return prompt || undefined;
}

/** Appends `record` in trigger-tree's format. A file larger than `rotateBytes` is rotated first. */
export function appendTriggerTreeRecord(root: string, record: JsonObject, rotateBytes: number, now: number): void {
  const directory = join(root, TRIGGER_TREE_DIRECTORY);
  const file = join(directory, ACTIVE_FILE_NAME);
  wrapFileError(`write ${file}`, () => {
    const link = [directory, file].find((path) => ignoreMissingFile(() => lstatSync(path))?.isSymbolicLink());
    if (link) throw new UserError(`${link} is a symbolic link; Dogear does not write through symbolic links.`);
    mkdirSync(directory, { mode: 0o700, recursive: true });
    ensureGitignore(directory);
    // Another writer may rotate the file at any moment.
    const needsNewline = ignoreMissingFile(() => {
      const { canAppend, endsWithNewline } = withLogFile(
        file,
        (log) => ({
          canAppend: log.stats.size <= rotateBytes && log.isPlainText,
          endsWithNewline: log.stats.size === 0 || String(log.readBytes(log.stats.size - 1, 1)) === '\n',
        }),
        detectHistoryEncoding,
      );
      if (canAppend) return !endsWithNewline;
      renameWithRetries(file, createArchivePath(directory, now));
      return false;
    });
    appendFileSync(file, `${needsNewline ? '\n' : ''}${JSON.stringify(record)}\n`, { mode: 0o600 });
  });
}

/** The `.gitignore` file also ignores itself, so that `git status` stays clean; `config.sh` can still be committed. */
function ensureGitignore(directory: string): void {
  const file = join(directory, '.gitignore');
  if (!ignoreMissingFile(() => lstatSync(file))) writeFileSync(file, '/.gitignore\n/history*.jsonl\n');
}

function createArchivePath(directory: string, now: number): string {
  const time = formatIsoTime(now).slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  // Two writers that rotate in the same second must choose different names, or one archive would overwrite the other.
  for (let suffix = process.pid; ; suffix++) {
    const archivePath = join(directory, `history-${time}-${suffix}.jsonl`);
    if (!tryStat(archivePath)) return archivePath;
  }
}
