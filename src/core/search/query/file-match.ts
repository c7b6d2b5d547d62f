import { createWildcardMatcher, escapeWildcards } from '../../util/wildcard';

/**
 * Creates a predicate that tests whether the `file:` value `filterValue` matches one of an entry's `files`, which are
 * case-folded and separated by newlines. Either side may be a file name, a longer path or a glob, so either may be the
 * more specific one.
 */
export function createFileMatcher(filterValue: string): (files: string) => boolean {
  const requestedPath = filterValue.replaceAll('\\', '/').replace(/^\.\//, '');
  const isGlob = requestedPath.includes('*');
  const fileName = requestedPath.slice(requestedPath.lastIndexOf('/') + 1);
  const matchesFile = (file: string) =>
    matchesPathSuffix(file, requestedPath) || (isGlob && matchesPathSuffix(requestedPath, file));
  return (files) => {
    const mayMatch =
      isGlob || files.includes(fileName) || files.includes('*') || (fileName !== requestedPath && /\/$/m.test(files));
    return mayMatch && (files.includes(requestedPath) || files.split('\n').some(matchesFile));
  };
}

/** Whether `pattern` (a file name, a directory with a trailing slash, or a glob) matches the end of `path`. */
function matchesPathSuffix(pattern: string, path: string): boolean {
  const normalizedPattern = pattern
    .replace(/^\.\/|:\d+(-\d+)?$| \(.*/g, '')
    .replaceAll('**/', '*')
    .replace(/\/$/, '/*');
  if (!/[^*/.]/.test(normalizedPattern)) return false;
  const suffixPattern = `/${normalizedPattern}`.replace(/^\/\*/, '*');
  if (!suffixPattern.includes('*')) return `/${path}`.endsWith(suffixPattern);
  // Only `*` is special, because file names such as `[id].tsx` contain brackets.
  return createWildcardMatcher(`*${suffixPattern.split('*').map(escapeWildcards).join('*')}`)(`/${path}`);
}
