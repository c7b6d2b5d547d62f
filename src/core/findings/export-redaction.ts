import { createIgnoredPathMatcher } from '../docs/ignored-files';
import { redactSecrets } from '../text/redact';
import { createPathRedactor } from '../text/redact-paths';
import { memoize } from '../util/collections';

const IGNORED_FILE_MARKER = '[ignored file]';
/** A run of characters that can form a project-relative path in a sentence. */
const PATH_WORD_PATTERN = /[^\s"'`“”‘’()[\]<>,;:#*]+/g;

export type TextRedactor = (text: string) => string;

/**
 * Returns a function that removes secrets and absolute paths from text that leaves the machine. Without
 * `privateDirectories`, its result depends only on `projectFiles` and is the same on every machine.
 */
export function createExportRedactor(projectFiles: readonly string[], privateDirectories: string[] = []): TextRedactor {
  const topLevelDirectories = new Set(projectFiles.map((path) => path.split('/', 1)[0]!));
  const redactPaths = createPathRedactor({ privateDirectories, topLevelDirectories });
  return memoize((text: string) => redactPaths(redactSecrets(text)));
}

/** Returns a function that replaces each of `ignoredPaths` in a text. An entry that ends in a slash is a directory. */
export function createIgnoredPathRedactor(ignoredPaths: string[]): TextRedactor {
  const matchesIgnoredPath = createIgnoredPathMatcher(ignoredPaths);
  // A word without a dot or slash is prose, even if an ignored file has that name.
  const isIgnored = (path: string) => /[./]/.test(path) && matchesIgnoredPath(path);
  const multiWordPaths = ignoredPaths.filter(
    (path) => path.includes('.') && path.match(PATH_WORD_PATTERN)?.[0] !== path,
  );
  return memoize((text: string) =>
    multiWordPaths
      .reduce((result, path) => result.replaceAll(path, IGNORED_FILE_MARKER), text)
      .replace(PATH_WORD_PATTERN, (word) => {
        const path = word.replace(/^@?(?:…|\.{0,2})\/|^@|[.!?]{1,3}$/g, '');
        return isIgnored(path) ? word.replace(path, IGNORED_FILE_MARKER) : word;
      }),
  );
}

/** Serialises `value` as JSON with `redactText` applied to every string. */
export function serializeRedacted(value: unknown, redactText: TextRedactor): string {
  return JSON.stringify(value, (_, item: unknown) => (typeof item === 'string' ? redactText(item) : item));
}
