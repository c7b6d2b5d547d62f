import type { DocSet } from '../../docs/doc-set';
import { findLikelyTarget } from '../../docs/likely-target';
import { getBaseName, getParentDirectory } from '../../fs/paths';
import { applyRenames, indexRenamesByDirectory } from '../../git/renames';
import { hasBecomeDirectory } from '../analysis/moved-targets';
import { PathIndex } from './path-index';
import { hasKnownExtension, isSourceFilePath, toTypeScriptPath } from './path-mentions';
import type { StalePath } from './unresolved-paths';

export interface PathMove {
  from: string;
  to: string;
}

/** A source file with a one-word name, such as `commands.ts`, may have an unrelated namesake in another tree. */
const isPlausibleMove = (from: string, to: string) =>
  !isSourceFilePath(from) ||
  /[a-z][A-Z]|[-_]|\..*\./.test(getBaseName(from)) ||
  !new Set(getParentDirectory(from).split('/')).isDisjointFrom(new Set(to.split('/')));

/** Returns the move of each of `stalePaths` that git recorded, or that a unique file name shows. */
export function findPathMoves(stalePaths: StalePath[], docSet: DocSet): Map<StalePath, PathMove> {
  const index = PathIndex.getOrCreate(docSet);
  const renames =
    stalePaths.length > 0 ? docSet.listRenames(stalePaths.map(({ missingPaths }) => missingPaths[0]!)) : [];
  const findRenamedDirectory = (directory: string) => {
    const destinations = (indexRenamesByDirectory(renames).get(directory) ?? []).map((from) => {
      const [currentPath, tail] = [applyRenames(from, renames), from.slice(directory.length)];
      return currentPath.endsWith(tail) ? currentPath.slice(0, -tail.length) : undefined;
    });
    return new Set(destinations).size === 1 ? destinations[0] : undefined;
  };
  const sourcesByName = Map.groupBy(
    renames.map(({ from }) => from),
    getBaseName,
  );
  const findRecordedMove = ({ missingPaths, mention }: StalePath) => {
    const renamedPaths = (sourcesByName.get(getBaseName(mention.text)) ?? []).filter((from) =>
      from.endsWith(`/${mention.text}`),
    );
    return [...missingPaths, ...(new Set(renamedPaths).size === 1 ? renamedPaths : [])]
      .map((from) => ({ from, to: findRenamedDirectory(from) ?? applyRenames(from, renames) }))
      .find(({ to }) => to !== '' && index.has(to));
  };
  const inferMove = ({ doc, mention, missingPaths: [from = ''] }: StalePath) => {
    if (!hasKnownExtension(from) || hasBecomeDirectory(from, docSet)) return undefined;
    const similarPaths = index.listSimilarlyNamed(from);
    const sameNamePaths = similarPaths.filter((path) => getBaseName(path) === getBaseName(from));
    // A file that was converted from JavaScript to TypeScript.
    const convertedPath = similarPaths.find((path) => path === toTypeScriptPath(from));
    if (convertedPath) return { from, to: convertedPath };
    const to = sameNamePaths.length === 1 && findLikelyTarget(mention.text, from, doc.path, docSet.resolver);
    return to && to === sameNamePaths[0] && getParentDirectory(to) !== '' && isPlausibleMove(from, to)
      ? { from, to }
      : undefined;
  };
  return new Map(
    stalePaths.flatMap((stalePath) => {
      const move = findRecordedMove(stalePath) ?? inferMove(stalePath);
      return move ? [[stalePath, move]] : [];
    }),
  );
}
