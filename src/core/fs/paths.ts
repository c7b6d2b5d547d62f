import { posix } from 'node:path';

// Logs come from every platform, so paths are compared in one normal form: forward slashes, NFC and an upper-case drive
// letter.

const DRIVE_PREFIX = /^[a-z]:(\/|$)/i;
const GIT_BASH_DRIVE = /^\/([a-z])(?=\/|$)/i;
const NEEDS_NORMALIZATION = /[^ -~]|\\|\/\/|(^|\/)\.\.?(\/|$)|.\/$|^[a-z]:/;

export function normalizePath(path: string): string {
  if (!NEEDS_NORMALIZATION.test(path)) return path;
  const withForwardSlashes = path
    .normalize('NFC')
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\//, '');
  const normalized = posix.normalize(withForwardSlashes).replace(/(?<=.)\/$/, '');
  if (withForwardSlashes.startsWith('//') && path.startsWith('\\')) return `/${normalized}`;
  return DRIVE_PREFIX.test(normalized) ? normalized.charAt(0).toUpperCase() + normalized.slice(1) : normalized;
}

export function isAbsolutePath(path: string): boolean {
  return /^([\\/]|[a-z]:([\\/]|$))/i.test(path);
}

/** Resolves `path` against `cwd` and returns it normalised. */
export function resolvePath(cwd: string, path: string): string {
  // Git Bash writes C:\ as /c/.
  const isGitBashPath = GIT_BASH_DRIVE.test(path) && DRIVE_PREFIX.test(normalizePath(cwd));
  const nativePath = isGitBashPath ? path.replace(GIT_BASH_DRIVE, '$1:') : path;
  return normalizePath(isAbsolutePath(nativePath) ? nativePath : `${cwd}/${nativePath}`);
}

/**
 * Returns `path` relative to `directory`: '' for the directory itself, undefined if it is outside. Both arguments must
 * be normalised.
 */
export function getRelativePath(directory: string, path: string): string | undefined {
  const prefix = directory.endsWith('/') ? directory.slice(0, -1) : directory;
  if (path.length > prefix.length && path[prefix.length] !== '/') return undefined;
  // Windows paths are case-insensitive.
  const matches = DRIVE_PREFIX.test(prefix)
    ? path.toLowerCase().startsWith(prefix.toLowerCase())
    : path.startsWith(prefix);
  return matches ? path.slice(prefix.length + 1) : undefined;
}

/** Like `getRelativePath`, but normalises both arguments first. */
export function toRelativePath(directory: string, path: string): string | undefined {
  return getRelativePath(normalizePath(directory), normalizePath(path));
}

/** Returns whether the normalised directories `a` and `b` are equal, or one contains the other. */
export function areOverlappingPaths(a: string, b: string): boolean {
  return (getRelativePath(a, b) ?? getRelativePath(b, a)) !== undefined;
}

/** Returns the parent directory of a project-relative `path`; '' is the root. */
export function getParentDirectory(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

export function getBaseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

/** Lists the ancestors of a project-relative `path`, nearest first, ending with the root ''. */
export function listAncestorDirectories(path: string): string[] {
  const directories = [];
  while (path !== '') directories.push((path = getParentDirectory(path)));
  return directories;
}

/** The Markdown file extensions, as a regex alternation. */
export const MARKDOWN_EXTENSION_SOURCE = '(?:md|mdx|markdown|mdc)';
const MARKDOWN_PATH_PATTERN = new RegExp(String.raw`\.${MARKDOWN_EXTENSION_SOURCE}$`, 'i');
const MARKUP_EXTENSION_SOURCE = '(?:rst|adoc|asciidoc)';
const MARKUP_PATH_PATTERN = new RegExp(String.raw`\.${MARKUP_EXTENSION_SOURCE}$`, 'i');
/** The extensions of all doc formats, as a regex alternation. */
export const DOC_EXTENSION_SOURCE = `(?:${MARKDOWN_EXTENSION_SOURCE}|${MARKUP_EXTENSION_SOURCE})`;
const DOC_GLOB_PATTERN = new RegExp(String.raw`[.{,]${DOC_EXTENSION_SOURCE}[*?]?([,}\s]|$)`, 'i');

export function isMarkdownPath(path: string): boolean {
  return MARKDOWN_PATH_PATTERN.test(path);
}

/** Matches reStructuredText and AsciiDoc files, whose headings are parsed but whose links are not. */
export const isMarkupPath = (path: string): boolean => MARKUP_PATH_PATTERN.test(path);

/** Whether `path` has the extension of a doc format. */
export const isDocPath = (path: string): boolean => isMarkdownPath(path) || isMarkupPath(path);

/** Matches images, videos and diagrams, which accompany docs but are neither docs nor code. */
export function isMediaPath(path: string): boolean {
  return /\.(png|jpe?g|gif|svg|webp|avif|ico|pdf|mp4|webm|mov|drawio|excalidraw|mmd|puml)$/i.test(path);
}

/** Returns whether a file name `pattern` such as `*.md` or `*.{md,txt}` selects docs. */
export function isMarkdownPattern(pattern: string): boolean {
  return !pattern.startsWith('!') && DOC_GLOB_PATTERN.test(pattern);
}

/**
 * Returns whether a directory called `name` contains files that a tool installed or cached. Directory traversals skip
 * it.
 */
export function isToolDirectory(name: string): boolean {
  return /^(\.git|\.hg|\.svn|node_modules|\.?venv|__pycache__|\.cache|\.tox|\.next)$/.test(name);
}
