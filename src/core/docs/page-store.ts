import { lstatSync, type Stats } from 'node:fs';
import { join, normalize, sep } from 'node:path';
import { reportAccess } from '../fs/access-recorder';
import { createCacheFile, type CacheFile } from '../fs/cache-file';
import { getFileVersion, ignoreMissingFile, readText, tryStat } from '../fs/files';
import { resolveRelativeRealPath } from '../fs/path-containment';
import { getParentDirectory, isMarkupPath } from '../fs/paths';
import { computeProjectId } from '../projects/project';
import { memoize } from '../util/collections';
import {
  EXTERNAL_SYMLINK_REASON,
  formatErrorMessage,
  formatSizeLimitReason,
  UserError,
  type SkippedInput,
} from '../util/errors';
import { hasClientRole } from './client-roles';
import { parseMarkup } from './markup-outline';
import type { ParsedDoc } from './parse-doc';

export const MAX_DOC_BYTES = 2 * 1024 * 1024;
const EMPTY_PARSED_DOC: ParsedDoc = {
  titleLine: undefined,
  lineCount: 0,
  headings: [],
  hasPreamble: false,
  references: [],
  isMarkedCritical: false,
  hasMenuPosition: false,
};

const parseMarkupDoc = (text: string, path: string): ParsedDoc => ({
  ...EMPTY_PARSED_DOC,
  ...parseMarkup(text, path).structure,
});

/** A project file that was read as Markdown. */
export interface MarkdownPage {
  path: string;
  file: string;
  /** The project-relative path after resolving symbolic links. */
  realPath: string;
  size: number;
  mtime: number;
  parsed: ParsedDoc;
  /** The text that `parsed` describes, if that is not the file's. */
  unsavedText?: string;
}

/** The editor's text of modified files, by project-relative path. */
export type UnsavedTexts = Record<string, string>;

type ParseCache = Map<string, { fileVersion: string; parsed: ParsedDoc }>;

/** Reads pages, and parses a page again only when its file version has changed. */
export class PageStore {
  private readonly cache: CacheFile<ParseCache>;
  private parseCache: ParseCache | undefined;
  private isDirty = false;

  constructor(
    private readonly root: string,
    cacheDirectory: string,
  ) {
    // Each checkout of a project has its own docs, and therefore its own cache file.
    this.cache = createCacheFile(join(cacheDirectory, `docs-${computeProjectId(root)}.bin`));
  }

  /**
   * Reads the pages at `paths`, which are in their on-disk Unicode form. A file is parsed only if `isTextFile` accepts
   * it and its size is at most `MAX_DOC_BYTES`.
   */
  async read(
    paths: string[],
    isTextFile: (path: string) => boolean,
    skipped: SkippedInput[],
    unsavedTexts: UnsavedTexts,
  ): Promise<MarkdownPage[]> {
    const parseCache = (this.parseCache ??= this.cache.load() ?? (new Map() as ParseCache));
    const resolveRealDirectory = memoize((directory: string) =>
      resolveRelativeRealPath(this.root, join(this.root, directory)),
    );
    const pages: MarkdownPage[] = [];
    let parser: typeof import('./parse-doc') | undefined;
    const parseText = async (text: string, path: string) =>
      isMarkupPath(path)
        ? parseMarkupDoc(text, path)
        : (parser ??= await import('./parse-doc')).parseDoc(text, hasClientRole(path));
    for (const diskPath of paths) {
      const path = diskPath.normalize('NFC');
      let page: MarkdownPage | undefined;
      try {
        const location = this.locateFile(
          diskPath,
          resolveRealDirectory(getParentDirectory(diskPath)) === getParentDirectory(path),
        );
        if (!location) continue;
        const { file, realPath, stats } = location;
        pages.push((page = { path, file, realPath, size: stats.size, mtime: stats.mtimeMs, parsed: EMPTY_PARSED_DOC }));
        if (!isTextFile(path)) continue;
        if (stats.size > MAX_DOC_BYTES)
          throw new UserError(`${formatSizeLimitReason(MAX_DOC_BYTES)}, so its links and headings are not parsed`);
        if (Object.hasOwn(unsavedTexts, realPath)) {
          page.unsavedText = unsavedTexts[realPath]!;
          page.parsed = await parseText(page.unsavedText, path);
          continue;
        }
        let entry = parseCache.get(path);
        if (entry?.fileVersion !== getFileVersion(stats)) {
          entry = { fileVersion: getFileVersion(stats), parsed: await parseText(readText(file) ?? '', path) };
          parseCache.set(path, entry);
          this.isDirty = true;
        }
        page.parsed = entry.parsed;
      } catch (error) {
        skipped.push({ file: path, line: null, reason: formatErrorMessage(error) });
      }
    }
    return pages;
  }

  /** Evicts every page that is not in `activePages`, and saves the cache if it changed. */
  save(activePages: ReadonlyMap<string, MarkdownPage>): void {
    if (!this.parseCache) return;
    for (const path of this.parseCache.keys()) if (!activePages.has(path)) this.isDirty = this.parseCache.delete(path);
    if (this.isDirty) this.cache.save(this.parseCache);
    this.isDirty = false;
  }

  private locateFile(
    diskPath: string,
    isDirectoryCanonical: boolean,
  ): { file: string; realPath: string; stats: Stats } | undefined {
    const file = this.root + sep + (sep === '/' ? diskPath : normalize(diskPath));
    reportAccess(file);
    const linkStats = ignoreMissingFile(() => lstatSync(file));
    if (!linkStats) return undefined;
    if (linkStats.nlink > 1) reportAccess(file, 'hardLink');
    if (isDirectoryCanonical && linkStats.isFile())
      return { file, realPath: diskPath.normalize('NFC'), stats: linkStats };
    const stats = tryStat(file);
    if (!stats) throw new UserError('the target of the symbolic link does not exist');
    const realPath = resolveRelativeRealPath(this.root, file);
    if (realPath === undefined) throw new UserError(EXTERNAL_SYMLINK_REASON);
    return stats.isFile() ? { file, realPath, stats } : undefined;
  }
}
