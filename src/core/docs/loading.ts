import { findClient } from '../clients/definitions';
import {
  getBaseName,
  getParentDirectory,
  isAbsolutePath,
  listAncestorDirectories,
  normalizePath,
  toRelativePath,
} from '../fs/paths';
import type { InstructionRules } from '../model/instruction-rules';
import type { LineRange } from '../model/line-ranges';
import { followsImports, resolveClientLoads, type LoadCandidate, type PageSource } from './client-loader';
import { getClientRoles, hasClientRole, type ClientFileRole } from './client-roles';
import type { ProjectLoadRules } from './client-settings';
import type { MarkdownPage } from './page-store';
import { getReferencePath, isOutsideProject, joinProjectPath } from './reference-resolver';
import type { DocReference } from './references';

/**
 * A file that a client loads automatically. An imported file inherits the role and the condition of the first file in
 * its import chain. `readLoadedText` gives the lines that load, and `compileRuleGlob` the files that `globs` match.
 */
export interface ClientFileLoad extends ClientFileRole {
  path: string;
  /** If false, it loads on demand: with a file that matches `globs` or is under `scope`, or when it is invoked. */
  atLaunch: boolean;
  /** The globs that scope a rule, as written. */
  globs: string[];
  importedBy?: string;
  /** Whether it loads through `isFallbackFile`, so that creating one of the client's own files can unload it. */
  isFallback?: boolean;
  /** The front matter and comments that the client removes. */
  removedLines: LineRange[];
  /** The client drops the text after `max`, not counting `removedLines`. Negative if earlier files exceed a shared limit. */
  truncation?: { unit: 'characters' | 'bytes'; max: number };
  /** For a skill or subagent: the declared name and the name derived from the path. A client may log either. */
  names?: [string, string];
  /** For a skill or subagent: what every session loads of it. Undefined if the client does not list it. */
  description?: { bytes: number; isTruncated: boolean };
}

/** A file in one of a client's locations that the client does not load. */
export interface IgnoredClientFile extends ClientFileRole {
  path: string;
  /** A clause, such as "it has no description". */
  reason: string;
}

/** What one client loads in a project. */
export interface ClientLoading {
  rules: ProjectLoadRules;
  /** False if the client loads only files that were written for other clients. */
  isInUse: boolean;
  loads: ClientFileLoad[];
  ignoredFiles: IgnoredClientFile[];
}

/**
 * Resolves an `@path` reference to a project-relative path, which may not exist. Returns `undefined` for a path outside
 * the project or another kind of reference.
 */
export function resolveImportPath(reference: DocReference, page: MarkdownPage): string | undefined {
  return reference.kind === 'import' ? resolveRelativeImport(getReferencePath(reference), page) : undefined;
}

function resolveRelativeImport(writtenPath: string, page: MarkdownPage): string | undefined {
  const path = joinProjectPath(getParentDirectory(page.realPath), writtenPath);
  return /^[/~]/.test(writtenPath) || isOutsideProject(path) ? undefined : path;
}

export const supportsImports = (load: ClientFileLoad): boolean =>
  followsImports(findClient(load.client)!.instructions, load);

/** Whether creating one of the client's own instruction files at the root would unload a fallback file. */
export function dependsOnFallbackFiles({ rules, loads }: ClientLoading): boolean {
  return (
    loads.some(({ isFallback }) => isFallback) ||
    listLoadedFilesAbove(rules, loads).some(({ isFallback }) => isFallback)
  );
}

/** Returns those of `rules.filesAbove` that load, given the client's `loads` in the project. */
export function listLoadedFilesAbove(rules: ProjectLoadRules, loads: ClientFileLoad[]) {
  const hasLaunchFile = (path: string) =>
    rules.filesAbove.some(({ relativePath }) => relativePath === path) || loads.some((load) => load.path === path);
  return rules.filesAbove.flatMap((file) => {
    const isFallback = !rules.ancestorFiles?.includes(file.relativePath);
    const isLoaded = isFallback
      ? rules.isFallbackFile?.(file.relativePath, () => false, hasLaunchFile)
      : !rules.isOverriddenFile?.(file.relativePath, () => false, hasLaunchFile);
    return isLoaded ? { ...file, isFallback } : [];
  });
}

interface ProjectPages extends Pick<PageSource, 'pages' | 'readPages'> {
  root: string;
  /** Undefined if the result must be the same on every machine, so that no absolute import is resolved. */
  home: string | undefined;
  files: readonly string[];
}

/** Returns what each client loads, by id. Calls `readPages` for imports and fallback files, which may not be docs. */
export async function findClientFileLoads(
  rulesByClient: Map<string, ProjectLoadRules>,
  { root, home, files, pages, readPages }: ProjectPages,
): Promise<Map<string, ClientLoading>> {
  const fallbackFiles = [...rulesByClient.values()]
    .flatMap(({ fallbackFiles = [] }) => fallbackFiles)
    .filter((path) => !isOutsideProject(normalizePath(path)) && !hasClientRole(path));
  const isCustomFile = (path: string) => fallbackFiles.some((name) => hasPathSuffix(path, name));
  if (fallbackFiles.length > 0) await readPages([...fallbackFiles, ...files.filter(isCustomFile)]);
  const rolesByPath = new Map(
    [...pages.keys()]
      .filter((path) => hasClientRole(path) || isCustomFile(path))
      .map((path) => [path, getClientRoles(path)]),
  );
  const source: PageSource = {
    pages,
    readPages,
    getAbsolutePath: (path) => normalizePath(`${root}/${path}`),
    resolveImport(writtenPath, page) {
      if (!writtenPath.startsWith('~/') && !isAbsolutePath(writtenPath))
        return resolveRelativeImport(writtenPath, page);
      return (
        home &&
        toRelativePath(
          root,
          writtenPath.replace(/^~/, () => home),
        )
      );
    },
  };

  const loadingByClient = new Map<string, ClientLoading>();
  for (const [client, rules] of rulesByClient) {
    const { candidates, overriddenFiles } = listCandidates(client, rules, rolesByPath, pages);
    const { loads, ignoredFiles } = await resolveClientLoads(rules, candidates, source);
    applySharedByteLimit(rules, loads, pages);
    const isInUse = [...candidates, ...overriddenFiles].some(
      ({ path, isFallback }) => (isFallback && rules.fallbackFiles) || (rules.ownFilePattern?.test(path) ?? true),
    );
    loadingByClient.set(client, { rules, isInUse, loads, ignoredFiles: [...overriddenFiles, ...ignoredFiles] });
  }
  return loadingByClient;
}

const hasPathSuffix = (path: string, suffix: string) => path === suffix || path.endsWith(`/${suffix}`);

function listCandidates(
  client: string,
  rules: ProjectLoadRules,
  rolesByPath: Map<string, ClientFileRole[]>,
  pages: PageSource['pages'],
) {
  const hasLaunchFile = (path: string) =>
    pages.has(path) || rules.filesAbove.some(({ relativePath }) => relativePath === path);
  const testFile = (predicate: InstructionRules['isFallbackFile'], path: string, scope: string) =>
    predicate?.(
      scope === '' ? path : path.slice(scope.length + 1),
      (relativePath) => pages.has(joinProjectPath(scope, relativePath)),
      hasLaunchFile,
    );
  const fallbackFiles = rules.fallbackFiles?.toSorted((a, b) => b.length - a.length);
  const candidates: LoadCandidate[] = [];
  const overriddenFiles: (IgnoredClientFile & LoadCandidate)[] = [];
  for (const [path, allRoles] of rolesByPath) {
    const isRootOnly = rules.rootOnlyFiles?.includes(getBaseName(path));
    const roles = allRoles.filter((role) => role.client === client && (!isRootOnly || role.scope === ''));
    for (const role of roles) {
      if (role.kind === 'instructions' && testFile(rules.isOverriddenFile, path, role.scope))
        overriddenFiles.push({ ...role, path, reason: 'another file or a setting overrides it' });
      else candidates.push({ ...role, path });
    }
    const relativePath = fallbackFiles?.find((name) => hasPathSuffix(path, name)) ?? getBaseName(path);
    const scope = path.slice(0, Math.max(0, path.length - relativePath.length - 1));
    if (roles.length === 0 && testFile(rules.isFallbackFile, path, scope))
      candidates.push({ client, kind: 'instructions', scope, path, isFallback: true });
  }
  return { candidates, overriddenFiles };
}

/** Gives each instruction file the bytes that the files in the directories above it leave of a shared limit. */
function applySharedByteLimit({ sizeLimit }: InstructionRules, loads: ClientFileLoad[], pages: PageSource['pages']) {
  if (!sizeLimit?.truncates || sizeLimit.unit !== 'bytes') return;
  const directLoads = loads.filter(({ kind, importedBy }) => kind === 'instructions' && !importedBy);
  const sizesByScope = new Map(directLoads.map(({ scope, path }) => [scope, pages.get(path)!.size]));
  for (const load of directLoads) {
    const precedingScopes = sizeLimit.isCumulative ? listAncestorDirectories(load.scope) : [];
    const precedingSize = precedingScopes.reduce((sum, scope) => sum + (sizesByScope.get(scope) ?? 0), 0);
    load.truncation = { unit: 'bytes', max: sizeLimit.max - precedingSize };
  }
}
