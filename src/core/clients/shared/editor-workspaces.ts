import { dirname, join } from 'node:path';
import { readText } from '../../fs/files';
import { getParentDirectory, getRelativePath, normalizePath, resolvePath } from '../../fs/paths';
import { tryReadJsonSnapshot } from '../../log-formats/json-snapshot';
import { asArray, asObject, asString } from '../../util/json';
import { parseJsonc } from '../../util/jsonc';
import { WORKSPACE_RECORD_PATH } from '../../config/editor-directories';

/** Returns the normalised path of a `file` or `vscode-remote` URI, in its string form or its serialised object form. */
export function parseUriPath(uri: unknown): string | undefined {
  const { scheme, authority, path } = typeof uri === 'string' ? splitUri(uri) : asObject(uri);
  if (typeof path !== 'string' || (scheme !== 'file' && scheme !== 'vscode-remote')) return undefined;
  const isNetworkShare = scheme === 'file' && typeof authority === 'string' && authority !== '';
  return normalizePath(isNetworkShare ? `\\\\${authority}${path}` : path.replace(/^\/(?=[a-z]:)/i, ''));
}

function splitUri(uri: string): Record<string, string | undefined> {
  const [, scheme, authority, path = ''] = /^([\w-]+):\/\/([^/]*)([^?#]+)/.exec(uri) ?? [];
  try {
    return { scheme, authority, path: decodeURIComponent(path) };
  } catch {
    return {};
  }
}

/** Lists the files that can name the workspace of `storageDirectory`, a subdirectory of `workspaceStorage`. */
export const listWorkspaceRecords = (storageDirectory: string): string[] =>
  ['workspace.json', WORKSPACE_RECORD_PATH].map((path) => join(storageDirectory, path));

/** Returns the workspace folder of `storageDirectory`; for a multi-root workspace, the common ancestor of its folders. */
export function readWorkspaceDirectory(storageDirectory: string): string | undefined {
  for (const file of listWorkspaceRecords(storageDirectory)) {
    const record = asObject(tryReadJsonSnapshot(file));
    const workspaceFile = parseUriPath(record.workspace);
    const directory = workspaceFile
      ? readMultiRootDirectory(workspaceFile)
      : findCommonDirectory(asArray(record.folders ?? [record.folder]).flatMap((uri) => parseUriPath(uri) ?? []));
    if (directory) return directory;
  }
  return undefined;
}

/** Returns the common ancestor of the folders in a `.code-workspace` file, or undefined if it cannot be read. */
export function readMultiRootDirectory(workspaceFile: string): string | undefined {
  try {
    const { folders } = asObject(parseJsonc(readText(workspaceFile) ?? '', workspaceFile));
    const directories = asArray(folders).flatMap((folder) => {
      const path = asString(asObject(folder).path);
      return path ? resolvePath(dirname(workspaceFile), path) : (parseUriPath(asObject(folder).uri) ?? []);
    });
    return findCommonDirectory(directories);
  } catch {
    return undefined;
  }
}

/** Returns the deepest directory that contains all normalised `directories`, or the first one if there is none. */
export function findCommonDirectory(directories: string[]): string | undefined {
  let ancestor = directories[0];
  const isOutsideAncestor = (directory: string) => getRelativePath(ancestor!, directory) === undefined;
  while (ancestor && directories.some(isOutsideAncestor)) ancestor = getParentDirectory(ancestor);
  return ancestor === '' ? (directories[0]!.startsWith('/') ? '/' : directories[0]) : ancestor;
}
