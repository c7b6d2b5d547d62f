import type { Doc, DocSet } from '../../docs/doc-set';
import { compileRuleGlob } from '../../docs/rule-globs';
import { getBaseName, getParentDirectory, isDocPath, isMediaPath, listAncestorDirectories } from '../../fs/paths';
import { getOrAdd, memoize, memoizeWeak } from '../../util/collections';

/** Hidden files, manifests and root-level configuration. Docs reference these incidentally. */
const NON_CODE_PATTERN =
  /(^|\/)(\.[^/]*|package(-lock)?\.json|pyproject\.toml|Cargo\.toml|go\.(mod|sum)|LICEN[CS]E)$|\.(lock|txt)$|^[^/]*\.(jsonc?|toml|ya?ml|ini|cfg)$/i;
/** A documentation directory is not a code scope, even if it contains scripts or examples. */
export const DOCS_DIRECTORY_PATTERN = /(^|\/)(docs?|documentation)$/i;
const SOURCE_ROOT_PATTERN = /^(src|lib|app|source)\/$/;
/**
 * Test and example files often outnumber production files, so `isBroad` also computes its ratio without them.
 * Otherwise, all production code would be only a small fraction of the project.
 */
const TEST_OR_EXAMPLE_PATTERN = /(^|\/)(\w+_)?(tests?|__tests__|specs?|e2e|examples?|samples?)\//;
/**
 * A doc is broad if it covers at least this fraction of the code's files or directories, or `MIN_BROAD_DIRECTORY_COUNT`
 * directories.
 */
const MIN_BROAD_CODE_RATIO = 0.4;
const MIN_BROAD_DIRECTORY_COUNT = 12;
/**
 * A single directory with at most this many files is not broad, even if it is a large fraction of a very small project.
 */
const MAX_SMALL_SCOPE_FILE_COUNT = 5;
const MAX_IMPLICIT_SCOPE_FILE_COUNT = 50;

/** A file, directory or glob that a doc covers. */
export interface CodeScope {
  /** A file path, a directory path with a trailing slash, or a rule's glob. */
  name: string;
  /** The deepest directory that contains the whole scope. */
  directory: string;
  /** Defined only for a glob. */
  matches?: (path: string) => boolean;
}

export const isCodePath = (path: string): boolean =>
  !isDocPath(path) && !isMediaPath(path) && !NON_CODE_PATTERN.test(path);

/** Returns the words of the base name, padded with spaces so that a substring test matches only whole words. */
const toPaddedNameWords = (path: string) =>
  ` ${getBaseName(path)
    .toLowerCase()
    .replace(/[-_.]+/g, ' ')} `;

const countProductionFiles = (files: Set<string>) =>
  [...files].filter((file) => !TEST_OR_EXAMPLE_PATTERN.test(file)).length;

/** Returns a function that lists the members of `files` within a scope. */
export function createScopeFileFinder(files: Iterable<string>): (codeScope: CodeScope) => string[] {
  const filesByScopeName = new Map<string, string[]>();
  for (const file of files) {
    filesByScopeName.set(file, [file]);
    for (const directory of listAncestorDirectories(file))
      getOrAdd(filesByScopeName, `${directory}/`, () => []).push(file);
  }
  return ({ name, directory, matches }) =>
    (matches ? filesByScopeName.get(`${directory}/`)?.filter(matches) : filesByScopeName.get(name)) ?? [];
}

/**
 * Maps each doc to the code that it covers: a scoped rule's globs, or else the source files and directories that the
 * doc references.
 */
export class CodeScopeIndex {
  static readonly getOrCreate = memoizeWeak((docSet: DocSet) => new CodeScopeIndex(docSet));
  private readonly codeFiles: Set<string>;
  private readonly codeDirectoryCount: number;
  private readonly productionFileCount: number;
  private readonly findFiles: (codeScope: CodeScope) => string[];
  private readonly codeDirectories: Set<string>;
  private filesByBaseName: Map<string, string[]> | undefined;

  private constructor(private readonly docSet: DocSet) {
    this.codeFiles = new Set(docSet.files.filter(isCodePath));
    const directories = new Set(Array.from(this.codeFiles, getParentDirectory));
    this.codeDirectoryCount = directories.size;
    this.productionFileCount = countProductionFiles(this.codeFiles);
    const directoriesWithAncestors = [...directories].flatMap((directory) => [
      directory,
      ...listAncestorDirectories(directory),
    ]);
    this.codeDirectories = new Set(
      directoriesWithAncestors.filter((directory) => !DOCS_DIRECTORY_PATTERN.test(directory)),
    );
    this.findFiles = createScopeFileFinder(this.codeFiles);
  }

  /**
   * Returns the paths that `doc` references. Docs in a package often omit the path prefix, so a base name or
   * suffix that matches exactly one file also counts.
   */
  readonly listReferencedPaths = memoize((doc: Doc): string[] => [
    ...doc.referencedPaths,
    ...doc.unresolvedPaths.flatMap((suffix) => {
      const files = (this.filesByBaseName ??= Map.groupBy(this.codeFiles, getBaseName)).get(getBaseName(suffix));
      const suffixMatches = files?.filter((file) => file.endsWith(`/${suffix}`));
      return suffixMatches?.length === 1 ? suffixMatches : [];
    }),
  ]);

  /**
   * Returns the scopes of `doc`. Many docs reference a large directory incidentally, so one with more than
   * `MAX_IMPLICIT_SCOPE_FILE_COUNT` files is a scope only if the doc is named after it.
   */
  readonly getScopes = memoize((doc: Doc): CodeScope[] => {
    const docNameWords = toPaddedNameWords(doc.path.replace(/(\/(readme|_?index))?\.\w+$/i, ''));
    const isSmall = (path: string) =>
      this.findFiles({ name: `${path}/`, directory: path }).length <= MAX_IMPLICIT_SCOPE_FILE_COUNT;
    return this.computeScopes(doc, (path) => isSmall(path) || docNameWords.includes(toPaddedNameWords(path)));
  });

  readonly isBroad = memoize((doc: Doc): boolean => {
    const codeScopes = this.computeScopes(doc, () => true);
    if (new Set(codeScopes.map(({ directory }) => directory)).size >= MIN_BROAD_DIRECTORY_COUNT) return true;
    const files = new Set(codeScopes.flatMap(this.findFiles));
    const directoryCount = new Set(Array.from(files, getParentDirectory)).size;
    const isSmall =
      directoryCount === 1 &&
      files.size <= MAX_SMALL_SCOPE_FILE_COUNT &&
      !codeScopes.some(({ name }) => SOURCE_ROOT_PATTERN.test(name));
    const productionRatio = countProductionFiles(files) / (this.productionFileCount || 1);
    const codeRatio = Math.max(
      files.size / this.codeFiles.size,
      productionRatio,
      directoryCount > 2 ? directoryCount / this.codeDirectoryCount : 0,
    );
    return !isSmall && codeRatio >= MIN_BROAD_CODE_RATIO;
  });

  /** Computes the scopes of `doc`. Omits a referenced path that is inside another referenced directory. */
  private computeScopes(doc: Doc, isEligibleDirectory: (directory: string) => boolean): CodeScope[] {
    const ruleLoad = findScopedRuleLoad(doc);
    if (ruleLoad) return ruleLoad.globs.flatMap((glob) => compileRuleGlob(glob, ruleLoad) ?? []);
    const isScopePath = (path: string) =>
      this.codeFiles.has(path) || (this.codeDirectories.has(path) && isEligibleDirectory(path));
    const referencedPaths = new Set(this.listReferencedPaths(doc).filter(isScopePath));
    return [...referencedPaths]
      .filter(
        (path) =>
          !listAncestorDirectories(path).some((directory) => referencedPaths.has(directory)) &&
          !this.docSet.pages.has(path),
      )
      .map((path) =>
        this.codeFiles.has(path)
          ? { name: path, directory: getParentDirectory(path) }
          : { name: `${path}/`, directory: path },
      );
  }
}

/** Returns the client that loads this scoped rule when it works on matching files; undefined for any other doc. */
export const getScopedRuleClient = (doc: Doc): string | undefined => findScopedRuleLoad(doc)?.client;

const findScopedRuleLoad = ({ loading, loads }: Doc) =>
  loading === 'conditional' ? loads.find(({ globs, importedBy }) => globs.length > 0 && !importedBy) : undefined;
