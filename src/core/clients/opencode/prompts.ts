import { fileURLToPath } from 'node:url';
import { getBaseName, isToolDirectory, normalizePath, resolvePath } from '../../fs/paths';
import type { FileTree } from '../../model/file-tree';

const INLINE_FILE_PATTERN = /\n\n<file name="([^"\n]+)">\n[^]*?<\/file>(?=\n\n<file name="|\s*$)/g;
const MIGRATED_ATTACHMENT_PATTERN = /(\n\n)?\[Attachment unavailable after migration: .*\](\n\n)?/g;
const MAX_SEARCHED_DIRECTORY_COUNT = 2000;

/** Separates what the user typed from the files that `opencode run --file` appended, of which only the names are logged. */
export function parsePromptText(loggedText: string): { text: string; inlineFileNames: string[] } {
  const inlineFileNames = Array.from(loggedText.matchAll(INLINE_FILE_PATTERN), ([, name = '']) => name);
  const text = loggedText.replace(INLINE_FILE_PATTERN, '').replace(MIGRATED_ATTACHMENT_PATTERN, '');
  // `opencode run` quotes an argument that contains a space.
  const quotedText = /^"([^]* [^]*)"$/.exec(text)?.[1];
  const isOneArgument = quotedText !== undefined && !/(?<!\\)"/.test(quotedText);
  return { text: isOneArgument ? quotedText.replaceAll('\\"', '"') : text, inlineFileNames };
}

/** Returns undefined unless `url` is a valid `file:` URL. */
export function parseFileUrl(url: unknown): string | undefined {
  if (typeof url !== 'string' || !url.startsWith('file:')) return undefined;
  try {
    return fileURLToPath(url, { windows: /^file:\/\/\/[a-z]:/i.test(url) });
  } catch {
    return undefined;
  }
}

/** Returns the path of the attached file `name`: the one that `text` refers to, else the only one below `cwd`. */
export function findInlineFile(name: string, text: string, cwd: string, fileTree: FileTree): string | undefined {
  const isFile = (path: string) => fileTree.getEntry(path)?.isDirectory === false;
  const referencedPath = text
    .split(name)
    .slice(0, -1)
    .map((precedingText) => resolvePath(cwd, /[^\s@"'`(]*$/.exec(precedingText.slice(-1024))![0] + name))
    .find((path) => getBaseName(path) === normalizePath(name) && isFile(path));
  if (referencedPath) return referencedPath;

  const paths: string[] = [];
  const directories = [cwd];
  for (const directory of directories) {
    if (directories.length > MAX_SEARCHED_DIRECTORY_COUNT) return undefined;
    for (const entryName of fileTree.listNames(directory)) {
      const path = `${directory}/${entryName}`;
      if (entryName === name && isFile(path)) paths.push(path);
      else if (!isToolDirectory(entryName) && fileTree.getEntry(path)?.isDirectory) directories.push(path);
    }
  }
  return paths.length === 1 ? paths[0] : undefined;
}
