import { dirname } from 'node:path';
import { createScanner, findNodeAtLocation, parseTree } from 'jsonc-parser';
import { lockSync } from 'proper-lockfile';
import { readText, tryRealPath, writeFileAtomically, writePrivateFile } from '../fs/files';
import { createDirectory } from '../fs/replace-file';
import { wrapFileError } from '../util/errors';
import type { JsonObject } from '../util/json';
import { editJsonc } from '../util/jsonc';
import { retryOnErrorCodes } from '../util/retry';
import type { AppPaths } from './app-paths';
import { parseSettings } from './user-settings';

/** Longer than the 10 s after which proper-lockfile breaks the lock of a killed process. */
const LOCK_TIMEOUT_MS = 15_000;

/** Sets `key` to `value`, preserving the rest of the file. */
export function writeUserSetting(appPaths: AppPaths, key: 'conversations' | 'mcpAllProjects', value: boolean): void {
  editSettingsFile(appPaths, (text) => editJsonc(text, [key], value));
}

/** Appends `directory` to `exclude`, preserving the text of the existing entries. */
export function addExclusion(appPaths: AppPaths, directory: string): void {
  editSettingsFile(appPaths, (text, { exclude = [] }) => {
    if (!Array.isArray(exclude)) return editJsonc(text, ['exclude'], [exclude ?? [], directory].flat());
    return exclude.includes(directory) ? text : editJsonc(text, ['exclude', -1], directory);
  });
}

/** Removes `entries`, spelt as in the file, from `exclude`. */
export function removeExclusions(appPaths: AppPaths, entries: string[]): void {
  editSettingsFile(appPaths, (text, { exclude }) => {
    const isRemoved = (entry: unknown) => entries.includes(entry as string);
    if (!Array.isArray(exclude)) return isRemoved(exclude) ? editJsonc(text, ['exclude'], []) : text;
    return exclude.reduceRight<string>(
      (editedText, entry, index) => (isRemoved(entry) ? removeArrayElement(editedText, 'exclude', index) : editedText),
      text,
    );
  });
}

/** Reads, edits and writes the file under a lock, so that concurrent writers lose no entry. */
function editSettingsFile(appPaths: AppPaths, edit: (text: string, storedSettings: JsonObject) => string): void {
  const { settingsFile } = appPaths;
  const releaseLock = wrapFileError(`write ${settingsFile}`, () => {
    createDirectory(dirname(settingsFile), 0o700);
    return retryOnErrorCodes(['ELOCKED'], LOCK_TIMEOUT_MS, () => lockSync(settingsFile, { realpath: false }));
  });
  try {
    const text = readText(settingsFile) ?? '{}\n';
    const editedText = edit(text, parseSettings(text, appPaths));
    (tryRealPath(settingsFile) ? writeFileAtomically : writePrivateFile)(settingsFile, editedText);
  } finally {
    releaseLock();
  }
}

/** jsonc-parser's `modify` corrupts a one-line array when it removes the last element, and drops adjacent comments. */
function removeArrayElement(text: string, key: string, index: number): string {
  const { offset, length } = findNodeAtLocation(parseTree(text)!, [key, index])!;
  const scanner = createScanner(text, true);
  scanner.setPosition(offset + length);
  scanner.scan();
  const tokenOffset = scanner.getTokenOffset();
  const textAfterElement = text.slice(offset + length, tokenOffset) + text.slice(tokenOffset).replace(/^,/, '');
  const textBeforeElement = text.slice(0, offset).trimEnd();
  const hasPrecedingComment = /\/\/.*$/.test(textBeforeElement);
  const isLast = text[tokenOffset] !== ',';
  if (hasPrecedingComment) return text.slice(0, offset) + textAfterElement;
  return (isLast ? textBeforeElement.replace(/,$/, '') : textBeforeElement) + textAfterElement;
}
