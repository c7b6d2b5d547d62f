import { unescape } from 'node:querystring';
import { DEFAULT_ENTRY_POINTS } from '../clients/definitions';
import { getBaseName, getParentDirectory, isMarkdownPath, listAncestorDirectories, normalizePath } from '../fs/paths';
import type { DocReference } from './references';

const MARKDOWN_EXTENSIONS = ['.md', '.mdx', '.markdown'];
const INDEX_FILE_NAMES = [
  'README.md',
  '_index.md',
  'index.md',
  'index.mdx',
  'README.mdx',
  'readme.md',
  'Readme.md',
  'INDEX.md',
  'Index.md',
];
/** The file names that make a doc the router (index doc) of its directory, in order of precedence. */
export const ROUTER_FILE_NAMES = [...INDEX_FILE_NAMES, 'SKILL.md', ...DEFAULT_ENTRY_POINTS];

/** A project file or directory. For a directory that has a router (index doc), `file` is the router. */
export interface ResolvedTarget {
  file?: string;
  directory?: string;
}

/** Joins and normalises a project-relative path. The result starts with `..` if it is outside the project. */
export function joinProjectPath(directory: string, path: string): string {
  const joinedPath = normalizePath(directory === '' ? path : `${directory}/${path}`);
  return joinedPath === '.' ? '' : joinedPath;
}

export const isOutsideProject = (path: string): boolean => /^(\.\.($|\/)|[/~]|[A-Z]:)/.test(path);

/** Returns the path of a reference, without its anchor, query, line number and escapes. */
export function getReferencePath({ kind, target }: DocReference): string {
  if (kind === 'path') return target;
  if (kind === 'import') return target.replace(/#.*/, '').replaceAll('\\ ', ' ');
  // Editors and agents open `a.ts:12` at that line.
  const path = target.replace(kind === 'wiki' ? /[#^].*/ : /[#?].*|(?<=\.\w+):\d[\d:,-]*$/, '').trim();
  return path.includes('%') ? unescape(path) : path;
}

/** Returns the file name in lower case, without a Markdown extension. */
export const getFileStem = (path: string): string =>
  getBaseName(path)
    .toLowerCase()
    .replace(/\.(mdx?|markdown)$/, '');

/** Resolves references to files and directories using only the file list, without disk access. */
export class ReferenceResolver {
  readonly directories = new Set(['']);
  /** Maps the `name` in a page's front matter, by which a wiki link may refer to it, to the page's path. */
  readonly pathsByDeclaredName = new Map<string, string>();
  private filesByStem: Map<string, string[]> | undefined;

  constructor(readonly files: ReadonlyMap<string, unknown>) {
    for (const file of files.keys()) {
      for (
        let directory = getParentDirectory(file);
        !this.directories.has(directory);
        directory = getParentDirectory(directory)
      )
        this.directories.add(directory);
    }
  }

  /**
   * Resolves `reference`, which occurs in the doc at `sourcePath`. `siteDirectory` is set if the doc is published from
   * that directory, in which case its links may be web routes.
   */
  resolve(reference: DocReference, sourcePath: string, siteDirectory?: string): ResolvedTarget | undefined {
    const path = getReferencePath(reference);
    const directory = getParentDirectory(sourcePath);
    if (path === '') return undefined;
    if (path.startsWith('/')) {
      // A leading slash may denote the site root, the project root, or the root of a site that is configured elsewhere.
      const roots =
        siteDirectory === undefined
          ? listAncestorDirectories(sourcePath).reverse()
          : [siteDirectory, ...listAncestorDirectories(sourcePath)];
      return findFirstResult(roots, (root) => this.resolveLinkTarget(joinProjectPath(root, path.slice(1) || '.')));
    }
    switch (reference.kind) {
      case 'link': {
        // On a published site, each page's URL is a directory.
        const bases =
          siteDirectory !== undefined || path.endsWith('/')
            ? [directory, sourcePath.replace(/\.\w+$/, '')]
            : [directory];
        return findFirstResult(bases, (base) => this.resolveLinkTarget(joinProjectPath(base, path)));
      }
      case 'wiki':
        return (
          findFirstResult([directory, ''], (base) => this.resolveLinkTarget(joinProjectPath(base, path))) ??
          this.resolveByName(path)
        );
      default:
        return findFirstResult([directory, ''], (base) => this.resolveProsePath(joinProjectPath(base, path)));
    }
  }

  /**
   * Resolves a link path to the exact file, else to a page with that name plus a Markdown extension, else to a
   * directory and its router.
   */
  resolveLinkTarget(path: string): ResolvedTarget | undefined {
    if (this.files.has(path)) return { file: path };
    const basePath = path.replace(/\.html$/, '');
    const extension = MARKDOWN_EXTENSIONS.find((candidate) => this.files.has(basePath + candidate));
    return extension ? { file: basePath + extension } : this.resolveDirectory(path, ROUTER_FILE_NAMES);
  }

  /** Lists the files that have the same name as `path`, ignoring case and Markdown extension. */
  findSameNameFiles(path: string): string[] {
    return (this.filesByStem ??= Map.groupBy(this.files.keys(), getFileStem)).get(getFileStem(path)) ?? [];
  }

  /** Resolves a path written in prose. A glob resolves to its base directory, but not to any doc in it. */
  private resolveProsePath(path: string): ResolvedTarget | undefined {
    if (this.files.has(path)) return { file: path };
    const globOffset = path.search(/[*{]/);
    return globOffset < 0
      ? this.resolveDirectory(path, INDEX_FILE_NAMES)
      : this.resolveDirectory(getParentDirectory(path.slice(0, globOffset)), []);
  }

  private resolveDirectory(directory: string, routerNames: string[]): ResolvedTarget | undefined {
    if (!this.directories.has(directory)) return undefined;
    return {
      directory,
      file: routerNames.map((name) => joinProjectPath(directory, name)).find((path) => this.files.has(path)),
    };
  }

  private resolveByName(name: string): ResolvedTarget | undefined {
    const directorySuffix = `/${getParentDirectory(name).toLowerCase()}`.replace(/^\/$/, '');
    // Wikis treat the separators of words in a page's name as equal.
    const spellings = new Set([name, ...['-', '_', ' '].map((separator) => name.replace(/[-_ ]/g, separator))]);
    const candidates = [...spellings]
      .map((spelling) => this.findSameNameFiles(spelling))
      .find(({ length }) => length > 0);
    const [file, ...otherFiles] = (candidates ?? []).filter(
      (path) => isMarkdownPath(path) && `/${getParentDirectory(path).toLowerCase()}`.endsWith(directorySuffix),
    );
    const uniqueFile = file && otherFiles.length === 0 ? file : this.pathsByDeclaredName.get(name);
    return uniqueFile ? { file: uniqueFile } : undefined;
  }
}

function findFirstResult<T>(bases: string[], resolveFromBase: (base: string) => T | undefined): T | undefined {
  for (const base of bases) {
    const result = resolveFromBase(base);
    if (result) return result;
  }
  return undefined;
}
