import { join, parse } from 'node:path';
import { listDirectory, tryStat } from '../../fs/files';
import {
  getParentDirectory,
  getRelativePath,
  isAbsolutePath,
  listAncestorDirectories,
  normalizePath,
} from '../../fs/paths';
import { iterateLines } from '../../log-formats/line-reader';
import { withLogFile } from '../../log-formats/log-file';
import { asString, parseJson } from '../../util/json';
import { findCommonDirectory, readMultiRootDirectory } from '../shared/editor-workspaces';
import type { LogOrigin } from '../shared/session-storage';

// A transcript does not record its workspace. The name of its project directory encodes the path, but with loss.

const TRANSCRIPT_PATH_PATTERN =
  /^(.*)\/projects\/([^/]+)\/agent-transcripts\/(?:([^/]+)\/(subagents\/)?)?([^/]+)\.(?:jsonl|txt)$/;
/** A path argument in the JSON form, or in the text form. */
const PATH_ARGUMENT_PATTERN =
  /"(path|target_directory|working_directory)":\s*("(?:[^"\\]|\\.){1,4096}")|^ {2}(path|target_directory|working_directory): (.+)/g;

interface TranscriptPath {
  dataDirectory: string;
  slug: string;
  session: string;
  /** The id of the subagent whose transcript it is. */
  subagentId: string | undefined;
}

export function parseTranscriptPath(path: string): TranscriptPath | undefined {
  const [, dataDirectory = '', slug, parentId, subagents, id = ''] =
    TRANSCRIPT_PATH_PATTERN.exec(normalizePath(path)) ?? [];
  return slug ? { dataDirectory, slug, session: parentId ?? id, subagentId: subagents && id } : undefined;
}

const toSlug = (path: string) =>
  path
    .toLowerCase()
    .replace(/[^a-z\d]+/g, '-')
    .replace(/^-|-$/g, '');

export const matchesProjectSlug = (slug: string, directory: string): boolean => toSlug(slug) === toSlug(directory);

/**
 * The workspace is, in order: an ancestor of a tool's path that has the slug; the only path on disk that has it; the
 * common ancestor of the tools' paths, as for a slug that Cursor shortened.
 */
export function readTranscriptOrigin(file: string): LogOrigin | undefined {
  const transcriptPath = parseTranscriptPath(file);
  if (!transcriptPath) return undefined;
  const { dataDirectory, slug, session } = transcriptPath;
  const directories = new Set<string>();
  const matchingAncestor = withLogFile(file, (log) => {
    for (const { text = '' } of iterateLines(log, 0)) {
      for (const directory of listArgumentDirectories(text)) {
        if (directories.has(directory) || getRelativePath(dataDirectory, directory) !== undefined) continue;
        directories.add(directory);
        const ancestor = [directory, ...listAncestorDirectories(directory)].findLast(
          (path) => path && matchesProjectSlug(slug, path),
        );
        if (ancestor) return ancestor;
      }
    }
    return undefined;
  });
  const cwd = matchingAncestor ?? findWorkspaceOnDisk(toSlug(slug), file) ?? findCommonDirectory([...directories]);
  return cwd ? { cwd, session } : undefined;
}

function listArgumentDirectories(line: string): string[] {
  return [...line.matchAll(PATH_ARGUMENT_PATTERN)].flatMap(([, jsonKey, json, key = jsonKey, text]) => {
    const path = json ? asString(parseJson(json)) : text;
    if (!path || !isAbsolutePath(path)) return [];
    const normalizedPath = normalizePath(path);
    return key === 'path' && /\.\w+$/.test(path) ? getParentDirectory(normalizedPath) || '/' : normalizedPath;
  });
}

function findWorkspaceOnDisk(slug: string, file: string): string | undefined {
  const hasDrive = parse(file).root.includes(':');
  const paths = hasDrive ? listPathsWithSlug(`${slug.charAt(0)}:\\`, slug.slice(2)) : listPathsWithSlug('/', slug);
  const [path] = paths;
  if (!path || paths.length > 1) return undefined;
  if (path.endsWith('.code-workspace')) return readMultiRootDirectory(path);
  return tryStat(path)?.isDirectory() ? normalizePath(path) : undefined;
}

function listPathsWithSlug(directory: string, slug: string): string[] {
  try {
    return listDirectory(directory).flatMap(({ name }) => {
      const prefix = toSlug(name);
      if (prefix === slug) return join(directory, name);
      return slug.startsWith(`${prefix}-`)
        ? listPathsWithSlug(join(directory, name), slug.slice(prefix.length + 1))
        : [];
    });
  } catch {
    // `directory` is a file or is not readable.
    return [];
  }
}
