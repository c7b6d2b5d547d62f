import type { Dirent } from 'node:fs';
import { sep } from 'node:path';
import { listDirectory, readText, tryStat } from '../../fs/files';
import { isMarkdownPath } from '../../fs/paths';
import type { SourceListing } from '../../search/entries/source';
import { formatErrorMessage, type SkippedInput } from '../../util/errors';

/** This limit also terminates symbolic link cycles. */
const MAX_DIRECTORY_DEPTH = 4;
export const SKILL_FILE_NAME = 'SKILL.md';

/**
 * Lists the entries of `directory`. An error is appended to `skipped` instead of thrown, so that other sources are
 * still collected.
 */
export function tryListDirectory(directory: string, skipped: SkippedInput[]): Dirent[] {
  try {
    return listDirectory(directory);
  } catch (error) {
    skipped.push({ file: directory, line: null, reason: formatErrorMessage(error) });
    return [];
  }
}

/**
 * Lists the Markdown files under `directory` recursively; for a skill, only its SKILL.md. Symbolic links are followed
 * if `canFollowSymlink` allows it, because users link rules and skills from their dotfiles.
 */
export function listMarkdownFiles(
  directory: string,
  listing: SourceListing,
  canFollowSymlink: (symlink: string) => boolean = () => true,
  remainingDepth = MAX_DIRECTORY_DEPTH,
): string[] {
  listing.watchedPaths.push(directory);
  const entries = tryListDirectory(directory, listing.skipped).filter(
    (entry) => !entry.isSymbolicLink() || canFollowSymlink(directory + sep + entry.name),
  );
  if (remainingDepth < MAX_DIRECTORY_DEPTH && entries.some(({ name }) => name === SKILL_FILE_NAME))
    return [directory + sep + SKILL_FILE_NAME];
  return entries.flatMap((entry) => {
    if (entry.name.startsWith('.') || entry.name === 'node_modules') return [];
    const path = directory + sep + entry.name;
    const isDirectory = entry.isSymbolicLink() ? tryStat(path)?.isDirectory() : entry.isDirectory();
    if (isDirectory)
      return remainingDepth > 0 ? listMarkdownFiles(path, listing, canFollowSymlink, remainingDepth - 1) : [];
    return isMarkdownPath(entry.name) ? [path] : [];
  });
}

/** Reads an auxiliary file that only helps to locate or name other files. Returns `''` if it cannot be read. */
export function readTextOrEmpty(file: string): string {
  try {
    return (tryStat(file)?.isFile() && readText(file)) || '';
  } catch {
    return '';
  }
}
