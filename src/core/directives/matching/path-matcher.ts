import { compileGlobs } from '../../docs/rule-globs';
import type { Directive } from '../../model/directive';
import { memoize } from '../../util/collections';

export type PathMatcher = (path: string) => boolean;

/**
 * A glob without a `/` matches at any depth, a directory matches its content, and a leading `!` excludes paths. Returns
 * undefined if a glob is invalid.
 */
export function compileDirectiveGlobs(globs: string[]): PathMatcher | undefined {
  const { includedGlobs, excludedGlobs } = partitionGlobs(globs);
  const [isIncluded, isExcluded] = [includedGlobs, excludedGlobs].map(compileAlternatives);
  return isIncluded && isExcluded && memoize((path: string) => isIncluded(path) && !isExcluded(path));
}

export const partitionGlobs = (globs: string[]): { includedGlobs: string[]; excludedGlobs: string[] } => ({
  includedGlobs: globs.filter((glob) => !glob.startsWith('!')),
  excludedGlobs: globs.filter((glob) => glob.startsWith('!')).map((glob) => glob.slice(1)),
});

function compileAlternatives(globs: string[]): PathMatcher | undefined {
  return compileGlobs(
    globs.flatMap((glob) => {
      const trimmedGlob = glob.normalize('NFC').replace(/^\.?\/|\/$/g, '');
      const rootedGlob = glob.includes('/') ? trimmedGlob : `**/${trimmedGlob}`;
      return /\*[^/]*$/.test(rootedGlob) ? rootedGlob : [rootedGlob, `${rootedGlob}/**`];
    }),
  );
}

export const isInDirectory = (directory: string | undefined, path: string): boolean =>
  !directory || path === directory || path.startsWith(`${directory}/`);

/** Matches the paths in the scope of `directive`. */
export function createScopeMatcher({ scopeDirectory, scopeGlobs }: Directive): PathMatcher {
  const matchesScopeGlobs = scopeGlobs ? compileDirectiveGlobs(scopeGlobs) : () => true;
  return (path) => isInDirectory(scopeDirectory, path) && matchesScopeGlobs?.(path) === true;
}

/** Matches the paths whose edit `directive` concerns. */
export function createTargetMatcher(directive: Directive): PathMatcher {
  const isInScope = createScopeMatcher(directive);
  const matchesGlobs = 'globs' in directive && directive.globs ? compileDirectiveGlobs(directive.globs) : () => true;
  return (path) => matchesGlobs?.(path) === true && isInScope(path);
}
