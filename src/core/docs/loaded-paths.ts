import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { createCacheFile, type CacheFile } from '../fs/cache-file';
import { getFileVersion, readText } from '../fs/files';
import { computeProjectId } from '../projects/project';

const MAX_SOURCE_BYTES = 256 * 1024;
const MAX_LINE_LENGTH = 400;
const MANIFEST_PATTERN = /\.(json|toml|bazel|csproj|cfg)$|(^|\/)BUILD$/;
const COMMENT_PATTERN = /^\s*(\/\/|\/?\*|#(?![[!])|--)/;
const EMBED_DIRECTIVE_PATTERN = /^\s*\/\/go:embed (.+)/;
const DIRECTORY_LOADER_PATTERN = /include_dir!|#\[folder|require\.context/;
const FILE_LOADER_PATTERN = /include_|import|require|from ['"]|glob|read|open|load|resource|join|resolve|path|new URL/i;
const PATH_LITERAL_PATTERN = /(?<=["'`])[^\s"'`:]+(?=["'`])/g;

type ScanCache = Map<string, { fileVersion: string; loadedPaths: string[] }>;

/** Finds the paths and globs that source and build files load. Scans a file again only when its version has changed. */
export class LoadedPathScanner {
  private readonly cacheFile: CacheFile<ScanCache>;
  private cache: ScanCache | undefined;

  constructor(
    private readonly root: string,
    cacheDirectory: string,
  ) {
    this.cacheFile = createCacheFile(join(cacheDirectory, `loaded-paths-${computeProjectId(root)}.bin`));
  }

  /** Maps each of `sourcePaths` to the paths that it loads, as written. Symbolic links are not followed. */
  scanFiles(sourcePaths: string[]): Map<string, string[]> {
    if (sourcePaths.length === 0) return new Map();
    const previousCache = this.cache ?? this.cacheFile.load();
    const cache: ScanCache = new Map();
    this.cache = cache;
    for (const path of sourcePaths) {
      try {
        const file = join(this.root, path);
        const stats = lstatSync(file);
        if (!stats.isFile() || stats.size > MAX_SOURCE_BYTES) continue;
        const [fileVersion, entry] = [getFileVersion(stats), previousCache?.get(path)];
        if (entry?.fileVersion === fileVersion) cache.set(path, entry);
        else cache.set(path, { fileVersion, loadedPaths: extractLoadedPaths(readText(file) ?? '', path) });
      } catch {
        // An unreadable source file provides no evidence.
      }
    }
    if ([...cache].some(([path, entry]) => previousCache?.get(path) !== entry)) this.cacheFile.save(cache);
    return new Map([...cache].map(([path, { loadedPaths }]) => [path, loadedPaths]));
  }
}

/** A path in a comment or inside a longer message only mentions a doc, so it is not returned. */
function extractLoadedPaths(text: string, sourcePath: string): string[] {
  if (!/\.\{?md|go:embed/.test(text) && !DIRECTORY_LOADER_PATTERN.test(text)) return [];
  const isManifest = MANIFEST_PATTERN.test(sourcePath);
  return text.split('\n').flatMap((line, index, lines) => {
    if (line.length > MAX_LINE_LENGTH) return [];
    const embeddedPaths = EMBED_DIRECTIVE_PATTERN.exec(line)?.[1];
    if (embeddedPaths) return embeddedPaths.replaceAll('all:', '').trim().split(/\s+/);
    const loadsDirectory = DIRECTORY_LOADER_PATTERN.test(line);
    if ((!loadsDirectory && !/\.\{?md/.test(line)) || COMMENT_PATTERN.test(line)) return [];
    // A formatter may wrap the argument of a call onto the next line.
    const statement = (/[([]\s*$/.test(lines[index - 1] ?? '') ? lines[index - 1]! : '') + line;
    if (!isManifest && !loadsDirectory && !FILE_LOADER_PATTERN.test(statement.replace(PATH_LITERAL_PATTERN, '')))
      return [];
    // Joins the segments of `join('a', 'b.md')` and of `Path('a') / 'b.md'`.
    const joinedLine = /join|resolve|Path/i.test(line) ? line.replace(/["']\s*[,/]\s*["']/g, '/') : line;
    return (joinedLine.match(PATH_LITERAL_PATTERN) ?? [])
      .filter((literal) => loadsDirectory || /\.\{?md/.test(literal))
      .map((literal) => literal.replace(/\?\w+$|^\$\{?\w+\}?\/|^\//g, '').replace(/\$?\{\w*\}|%s/g, '*'));
  });
}
