import { isToolDirectory } from '../../fs/paths';
import { createWildcardMatcher, hasWildcard, unescapeWildcards } from '../../util/wildcard';
import { MAX_DEPTH, MAX_WALK_ENTRY_COUNT } from './limits';
import type { Shell } from './shell';

export const joinPathWords = (directory: string, name: string): string =>
  directory === '' || directory.endsWith('/') ? directory + name : `${directory}/${name}`;

/** Returns the directory that precedes the first wildcard segment of `pattern`. */
export function getGlobBaseDirectory(pattern: string): string {
  const segments = pattern.split('/');
  return unescapeWildcards(segments.slice(0, segments.findIndex(hasWildcard)).join('/')) || '.';
}

/** Returns the words that `pattern` expands to, or an empty array if nothing matches. */
export function expandGlob(pattern: string, shell: Shell): string[] {
  const segments = pattern.split('/');
  let words = [pattern.startsWith('/') ? '/' : ''];
  for (const [index, segment] of segments.entries()) {
    if (segment === '**' && index < segments.length - 1) {
      words = words.flatMap((word) => walkTree(word, shell).filter((descendant) => isDirectory(descendant, shell)));
    } else if (hasWildcard(segment)) {
      const matchesPattern = createWildcardMatcher(segment);
      const isMatchingName = (name: string) =>
        matchesPattern(name) && (segment.startsWith('.') || !name.startsWith('.'));
      words = words.flatMap((word) =>
        listEntryNames(word, shell).flatMap((name) => (isMatchingName(name) ? joinPathWords(word, name) : [])),
      );
    } else {
      words = words.map((word) => joinPathWords(word, unescapeWildcards(segment)));
    }
  }
  const { files, context } = shell.replay;
  const existingWords = words.filter((word) => context.tree.getEntry(shell.resolvePath(word) ?? ''));
  const matchesPattern = createWildcardMatcher(pattern);
  const headingWords = context.output
    .listFileHeadings()
    .filter((word) => matchesPattern(word) && word.split('/').length === segments.length);
  const matchingWords = [...new Set([...existingWords, ...headingWords])].sort();
  for (const word of matchingWords) files.patternByWord.set(word, pattern);
  return filterConfirmedPaths(matchingWords, shell);
}

/** Lists `start` and its descendants, formatted as `find` prints them. */
export function walkTree(start: string, shell: Shell, maxDepth = MAX_DEPTH): string[] {
  const words: string[] = [];
  const visitEntry = (word: string, depth: number) => {
    if (words.length >= MAX_WALK_ENTRY_COUNT)
      return void (shell.replay.incompleteReason ??= `traverses more than ${MAX_WALK_ENTRY_COUNT} files`);
    words.push(word);
    for (const name of depth < maxDepth ? listEntryNames(word, shell) : []) {
      if (!isToolDirectory(name)) visitEntry(joinPathWords(word, name), depth + 1);
    }
  };
  visitEntry(start, 0);
  return words;
}

/**
 * Records that `words` were found in the current file tree rather than named by the command. If `requiresConfirmation`
 * is true, the command selected an unknown subset of `words`, so only those that the logged output confirms are
 * returned.
 */
export function filterConfirmedPaths(words: string[], shell: Shell, requiresConfirmation = false): string[] {
  const wordByPath = new Map(words.map((word) => [shell.resolvePath(word) ?? '', word]));
  const unconfirmedPaths = shell.replay.files.findUnconfirmedPaths(wordByPath, requiresConfirmation);
  return requiresConfirmation ? words.filter((word) => !unconfirmedPaths.has(shell.resolvePath(word) ?? '')) : words;
}

export function isDirectory(word: string, shell: Shell): boolean {
  return shell.replay.context.tree.getEntry(shell.resolvePath(word || '.') ?? '')?.isDirectory ?? false;
}

export function listEntryNames(word: string, shell: Shell): string[] {
  const names = isDirectory(word, shell)
    ? shell.replay.context.tree.listNames(shell.resolvePath(word || '.') ?? '')
    : [];
  shell.replay.consumeSteps(1 + names.length / 20);
  return names;
}
