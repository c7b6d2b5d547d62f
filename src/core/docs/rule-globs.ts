import picomatch from 'picomatch';
import { findClient } from '../clients/definitions';
import { getParentDirectory } from '../fs/paths';
import type { ClientFileLoad } from './loading';
import { joinProjectPath } from './reference-resolver';

/** Glob matching takes exponential time in the number of wildcards. */
const MAX_WILDCARD_COUNT = 8;

export interface RuleGlob {
  /** The glob relative to the project's root, with the client's implicit `**` made explicit. */
  name: string;
  /** The deepest directory that contains every match. */
  directory: string;
  matches: (path: string) => boolean;
}

/**
 * Compiles one of a rule's `globs` with the semantics of its client. A directory matches all its files. Returns
 * undefined for a negation, or a glob that cannot be evaluated.
 */
export function compileRuleGlob(
  declaredGlob: string,
  { client, scope }: Pick<ClientFileLoad, 'client' | 'scope'>,
): RuleGlob | undefined {
  const trimmedGlob = declaredGlob.normalize('NFC').replace(/^\.?\/|\/$/g, '');
  if (trimmedGlob === '' || trimmedGlob.startsWith('!')) return undefined;
  const matchesAnyDepth = findClient(client)?.instructions.usesGitignoreGlobs && !/\/./.test(declaredGlob);
  const name = joinProjectPath(scope, matchesAnyDepth ? `**/${trimmedGlob}` : trimmedGlob);
  // The last segment of `*.md` or `src/*` selects files, unless the glob follows .gitignore.
  const includesContents = findClient(client)?.instructions.usesGitignoreGlobs || !/\*[^/]*$/.test(name);
  const matches = compileGlobs(includesContents ? [name, `${name}/**`] : [name]);
  return matches && { name, directory: getParentDirectory(name.replace(/[*?[{].*/s, '')), matches };
}

/** Returns undefined if one of `globs` is invalid or has too many wildcards. */
export function compileGlobs(globs: string[]): ((path: string) => boolean) | undefined {
  const countWildcards = (glob: string) => glob.replace(/^\*\*\/|\/\*\*$/g, '').split(/\*+|\{/).length - 1;
  if (globs.some((glob) => countWildcards(glob) > MAX_WILDCARD_COUNT)) return undefined;
  try {
    // Escapes the characters that picomatch would interpret as regular expression syntax.
    const matches = picomatch(
      globs.map((glob) => glob.replace(/[()+|]/g, '\\$&')),
      { dot: true },
    );
    return (path) => matches(path);
  } catch {
    return undefined;
  }
}
