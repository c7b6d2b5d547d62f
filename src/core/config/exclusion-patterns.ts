import picomatch from 'picomatch';
import { listDirectory, tryRealPath, tryStat } from '../fs/files';
import { getRelativePath, normalizePath } from '../fs/paths';
import { memoize } from '../util/collections';

// An entry of the `exclude` setting is a normalised path or glob, in which `*` stays within one segment.

const GLOB_TOKEN_PATTERN = /\*+|\?|\[[^\]/]+\]|\{[^}]*,[^}]*\}/;

const compileGlob = memoize((glob: string) =>
  // Parentheses are common in directory names, so they are literal. Case is ignored where file systems ignore it.
  picomatch(glob.replace(/[()|+]/g, '\\$&').replaceAll('[!', '[^'), {
    dot: true,
    nonegate: true,
    windows: false,
    nocase: process.platform !== 'linux',
  }),
);

/** Returns whether the normalised, absolute `path` is at or below a match of one of `patterns`. */
export function matchesExclusion(patterns: readonly string[], path: string): boolean {
  return patterns.some(
    (pattern) =>
      getRelativePath(pattern, path) !== undefined ||
      (GLOB_TOKEN_PATTERN.test(pattern) && (compileGlob(pattern)(path) || compileGlob(`${pattern}/**`)(path))),
  );
}

/** Returns the literal parts of `pattern`, split at each wildcard. */
export const splitAtWildcards = (pattern: string): string[] => pattern.split(GLOB_TOKEN_PATTERN);

/**
 * Returns the patterns that are equivalent to `pattern` on this disk: each existing match, also with symbolic links
 * resolved. A `**` segment and all that follows it stay unexpanded. The result is empty if nothing can match.
 */
export function expandExclusion(pattern: string): string[] {
  const segments = pattern.split('/');
  const globstarIndex = segments.findIndex((segment) => segment.includes('**') || /\{[^}]*$/.test(segment));
  if (globstarIndex === 0) return [pattern];
  const unexpandedSegments = globstarIndex < 0 ? [] : segments.splice(globstarIndex);
  let paths = [segments.shift()!];
  for (const segment of segments) {
    paths = paths.flatMap((parent) => {
      const names = GLOB_TOKEN_PATTERN.test(segment) ? tryListNames(`${parent}/`) : [];
      return [segment, ...names.filter((name) => compileGlob(segment)(name))].map((name) => `${parent}/${name}`);
    });
  }
  return paths
    .filter((path) => tryStat(path || '/'))
    .flatMap((path) => [path, tryRealPath(path) ?? path])
    .map((path) => normalizePath([path, ...unexpandedSegments].join('/')));
}

function tryListNames(directory: string): string[] {
  try {
    return listDirectory(directory).map(({ name }) => name);
  } catch {
    // The glob itself still matches the paths in an unreadable directory.
    return [];
  }
}
