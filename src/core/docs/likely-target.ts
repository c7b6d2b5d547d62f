import { DEFAULT_ENTRY_POINTS } from '../clients/definitions';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../fs/paths';
import { getFileStem, joinProjectPath, type ReferenceResolver } from './reference-resolver';

const COMMON_NAME_PATTERN = new RegExp(
  String.raw`^(readme|_?index|skill|${DEFAULT_ENTRY_POINTS.map(getFileStem).join('|')}|__init__\.py|index\.\w+|main\.\w+)$`,
);
export const MANIFEST_FILE_NAMES = ['package.json', 'pyproject.toml', 'Cargo.toml', 'go.mod', 'pom.xml'];

/**
 * Finds the most likely intended target of a broken link. `linkPath` is the path as written, and `missingPath` is the
 * project-relative path that it resolves to.
 */
export function findLikelyTarget(
  linkPath: string,
  missingPath: string,
  sourcePath: string,
  resolver: ReferenceResolver,
): string | undefined {
  const strippedPath = joinProjectPath('', linkPath).replace(/^(\.\.\/)+/, '');
  const isCommonName = !strippedPath.includes('/') && COMMON_NAME_PATTERN.test(getFileStem(strippedPath));
  const pathExists = (path: string) =>
    resolver.files.has(path) || (strippedPath.includes('/') && resolver.directories.has(path));
  // The link may be relative to the project root or to another ancestor directory of `sourcePath`.
  const ancestorMatch = listAncestorDirectories(sourcePath)
    .map((directory) => joinProjectPath(directory, strippedPath))
    .find(pathExists);
  if (ancestorMatch && ancestorMatch !== sourcePath && !isCommonName && !linkPath.startsWith('../'))
    return ancestorMatch;

  const mayBeDirectory = !/^\/|\.\w+$/.test(strippedPath);
  const directories = mayBeDirectory
    ? [...resolver.directories].filter((path) => `/${path}`.endsWith(`/${strippedPath}`))
    : [];
  // A matching directory takes precedence over a page with the same name.
  if (directories.length > 0) {
    const samePackageDirectories = strippedPath.includes('/')
      ? directories.filter((path) => isInSamePackage(path, missingPath, resolver))
      : [];
    return samePackageDirectories.length === 1 ? samePackageDirectories[0] : undefined;
  }
  return linkPath.endsWith('/') ? undefined : findLikelyMovedFile(missingPath, sourcePath, resolver);
}

/**
 * Finds the file with the same name that shares the most path segments with `missingPath`. Returns `undefined` on a
 * tie.
 */
function findLikelyMovedFile(missingPath: string, sourcePath: string, resolver: ReferenceResolver): string | undefined {
  const directories = missingPath.split('/').slice(0, -1);
  const parent = directories.at(-1);
  // If the candidate's directory has the same name as that of `sourcePath` and contains a file with the base name of
  // `sourcePath`, it is a copy of the directory, not the destination of a move.
  const isInCopiedDirectory = (path: string) =>
    getParentDirectory(path) !== getParentDirectory(sourcePath) &&
    getBaseName(getParentDirectory(path)) === getBaseName(getParentDirectory(sourcePath)) &&
    resolver.files.has(joinProjectPath(getParentDirectory(path), getBaseName(sourcePath)));
  const [bestCandidate, secondCandidate] = resolver
    .findSameNameFiles(missingPath)
    .filter(
      (path) =>
        path !== sourcePath &&
        !isInCopiedDirectory(path) &&
        isInSamePackage(path, missingPath, resolver) &&
        (!COMMON_NAME_PATTERN.test(getFileStem(path)) || getBaseName(getParentDirectory(path)) === (parent ?? '')),
    )
    .map((path) => ({
      path,
      sharedSegmentCount: new Set(path.split('/').filter((part) => directories.includes(part))).size,
    }))
    .sort((a, b) => b.sharedSegmentCount - a.sharedSegmentCount);
  return bestCandidate && bestCandidate.sharedSegmentCount !== secondCandidate?.sharedSegmentCount
    ? bestCandidate.path
    : undefined;
}

/**
 * Whether the paths `a` and `b` belong to one package. Link candidates are limited to one package, because each package
 * may have its own CONTRIBUTING.md or api.md.
 */
function isInSamePackage(a: string, b: string, { files }: ReferenceResolver): boolean {
  const findPackageRoot = (path: string) =>
    listAncestorDirectories(path).find((directory) =>
      MANIFEST_FILE_NAMES.some((name) => files.has(joinProjectPath(directory, name))),
    ) ?? '';
  return (
    listAncestorDirectories(a).includes(findPackageRoot(b)) || listAncestorDirectories(b).includes(findPackageRoot(a))
  );
}
