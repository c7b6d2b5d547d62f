import { hash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { readProjectPathFile } from '../../config/auto-memory-paths';
import { readText } from '../../fs/files';
import { listAncestorDirectories, normalizePath } from '../../fs/paths';
import { asObject, parseJson } from '../../util/json';
import { PROJECT_PATH_FILE } from './definition';

const ABSOLUTE_PATH_PATTERN = /"((?:\/|[A-Za-z]:\\\\)(?:[^"\\\n]|\\\\){1,1024})"/g;

/** A subagent's log is in `chats/<parent session id>`; any other log is in `chats`. */
export function getParentSessionId(file: string): string | undefined {
  const directoryName = basename(dirname(file));
  return directoryName === 'chats' ? undefined : directoryName;
}

/** Returns the directory in which the session of `file` was started. No record contains it. */
export function findLaunchDirectory(file: string): string | undefined {
  const slugDirectory = join(file, getParentSessionId(file) ? '../../..' : '../..');
  const directory = readProjectPathFile(slugDirectory, PROJECT_PATH_FILE) ?? findUnmarkedDirectory(slugDirectory, file);
  return directory && normalizePath(directory);
}

/**
 * Older versions name `slugDirectory` by the SHA-256 of the launch directory, so the registered projects and the
 * ancestors of the paths in the log are hashed.
 */
function findUnmarkedDirectory(slugDirectory: string, file: string): string | undefined {
  const slug = basename(slugDirectory);
  const matchesHash = (directory: string) => hash('sha256', directory) === slug;
  const projects = asObject(asObject(parseJson(readTextOrEmpty(join(slugDirectory, '../../projects.json')))).projects);
  const registeredDirectory = Object.keys(projects).find(
    (directory) => projects[directory] === slug || matchesHash(directory),
  );
  if (registeredDirectory ?? !/^[\da-f]{64}$/.test(slug)) return registeredDirectory;

  const paths = Array.from(readTextOrEmpty(file).matchAll(ABSOLUTE_PATH_PATTERN), ([, path = '']) =>
    normalizePath(path),
  );
  const candidates = new Set(paths.flatMap((path) => [path, ...listAncestorDirectories(path)]));
  return candidates
    .values()
    .find((directory) => matchesHash(directory.startsWith('/') ? directory : directory.replaceAll('/', '\\')));
}

/** An unreadable log is reported when its records are read. */
export function readTextOrEmpty(file: string): string {
  try {
    return readText(file) ?? '';
  } catch {
    return '';
  }
}
