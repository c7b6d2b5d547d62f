import type { DocSet } from '../../docs/doc-set';
import { joinProjectPath } from '../../docs/reference-resolver';
import { isVendored } from '../../docs/scope';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { memoize, memoizeWeak } from '../../util/collections';
import { DOCS_DIRECTORY_PATTERN } from './code-scopes';

const SOURCE_FILE_PATTERN =
  /\.([cm]?[jt]sx?|vue|svelte|astro|py|rs|go|rb|php|java|kts?|scala|swift|cs|c|cc|cpp|h|dart|exs?|lua|zig|clj|hs|ml)$/;
const BUILD_FILE_PATTERN = /(^|\/)(BUILD(\.bazel)?|[^/]+\.csproj|([\w.-]+[-.])?(plugin|extension)\.json)$/;
/** Tests and maintenance scripts open docs in order to check or update them. */
const TOOLING_PATTERN =
  /(^|\/)(tests?|__tests__|scripts?|tools|hack|\.github)\/|(^|[/_.-])(tests?|spec)[_.]|\.config\./i;
const LOADER_NAME_PATTERN = /load|embed|prompt|template|content|asset|resource|(^|\/)(lib|mod|index|main|build)\./i;
const MAX_ANCESTOR_COUNT = 4;
const MAX_DIRECTORY_SCAN_COUNT = 40;
const MAX_TOTAL_SCAN_COUNT = 2000;

export const isSourcePath = (path: string): boolean => SOURCE_FILE_PATTERN.test(path);

export const listSourceFiles = memoizeWeak(({ files }: DocSet): string[] =>
  files.filter((path) => isSourcePath(path) && !isVendored(path)),
);

/**
 * Returns the `candidatePaths` that a source or build file loads. Scans only a bounded number of files, near the
 * directory of each candidate.
 */
export function findProgramInputs(docSet: DocSet, candidatePaths: string[]): Set<string> {
  const candidatesByDirectory = Map.groupBy(candidatePaths, getParentDirectory);
  const sourceFiles = listSourceFiles(docSet);
  const sourceDirectories = new Set(sourceFiles.map(getParentDirectory));
  const loaderFiles = [...sourceFiles, ...docSet.files.filter((path) => BUILD_FILE_PATTERN.test(path))];
  const candidateStems = new Set(candidatePaths.map(removeExtension));
  // `edit.go` is the most likely loader of `edit.md`, however many files their directory has.
  const sameNameFiles = sourceFiles.filter((path) => candidateStems.has(removeExtension(path)));
  const nearbyFiles = selectNearbyFiles(loaderFiles, [...candidatesByDirectory.keys()]);
  const scannedPaths = [...new Set([...sameNameFiles.slice(0, MAX_TOTAL_SCAN_COUNT), ...nearbyFiles])];

  const inputPaths = new Set<string>();
  for (const [sourcePath, loadedPaths] of docSet.scanLoadedPaths(scannedPaths)) {
    for (const loadedPath of new Set(loadedPaths)) {
      // A bare name or glob could match in any ancestor, so it is resolved only from the source file's directory.
      const isQualified = /^[^*/]+\//.test(loadedPath) && !loadedPath.startsWith('.');
      const bases = listAncestorDirectories(sourcePath).slice(0, isQualified ? undefined : 1);
      for (const base of bases) {
        const matches = findMatchingPaths(joinProjectPath(base, loadedPath), candidatePaths);
        for (const path of matches) inputPaths.add(path);
        if (matches.length > 0) break;
      }
    }
  }
  // A directory without code holds one kind of file, so the siblings of a loaded file are input as well.
  for (const [directory, paths] of candidatesByDirectory) {
    const isDedicated =
      directory !== '' && !sourceDirectories.has(directory) && !DOCS_DIRECTORY_PATTERN.test(directory);
    const isPackageRoot = docSet.pages.has(`${directory}/README.md`);
    if (isDedicated && !isPackageRoot && paths.some((path) => inputPaths.has(path)))
      for (const path of paths) inputPaths.add(path);
  }
  return inputPaths;
}

const removeExtension = (path: string) => path.replace(/\.\w+$/, '');

/** `pattern` is a file, a directory or a glob. A glob over the project's root or all its docs is a tool's input. */
function findMatchingPaths(pattern: string, paths: string[]): string[] {
  const prefix = pattern.replace(/[*{].*/, '');
  if (prefix === pattern) return paths.filter((path) => path === pattern || path.startsWith(`${pattern}/`));
  if (/^((docs?|documentation)\/)?$/i.test(prefix)) return [];
  const isRecursive = pattern.includes('/', prefix.length);
  return paths.filter((path) => path.startsWith(prefix) && (isRecursive || !path.includes('/', prefix.length)));
}

/** For each of `directories`, selects files from its nearest ancestors and from their `src` trees. */
function selectNearbyFiles(files: string[], directories: string[]): string[] {
  const productionFiles = files.filter((path) => !TOOLING_PATTERN.test(path));
  const filesByDirectory = Map.groupBy(productionFiles, getParentDirectory);
  const filesByPackage = Map.groupBy(productionFiles, (path) => /^(?:(.*?)\/)??(?:src|lib)\//.exec(path)?.[0]);
  const listFilesNear = memoize((directory: string) => [
    ...(filesByDirectory.get(directory) ?? []),
    ...['src', 'lib'].flatMap((name) => filesByPackage.get(`${joinProjectPath(directory, name)}/`) ?? []),
  ]);
  const listLikelyLoaders = memoize((directory: string) => {
    const { true: likelyFiles = [], false: otherFiles = [] } = Object.groupBy(listFilesNear(directory), (path) =>
      String(BUILD_FILE_PATTERN.test(path) || LOADER_NAME_PATTERN.test(getBaseName(path))),
    );
    return [...likelyFiles, ...otherFiles].slice(0, MAX_DIRECTORY_SCAN_COUNT);
  });
  const selectedFiles = new Set<string>();
  for (const directory of directories) {
    if (selectedFiles.size >= MAX_TOTAL_SCAN_COUNT) break;
    const ancestors = listAncestorDirectories(directory).slice(0, MAX_ANCESTOR_COUNT);
    for (const path of [directory, ...ancestors].flatMap(listLikelyLoaders).slice(0, 2 * MAX_DIRECTORY_SCAN_COUNT))
      selectedFiles.add(path);
  }
  return [...selectedFiles];
}
