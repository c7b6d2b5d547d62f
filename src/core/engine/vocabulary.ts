import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { getProjectCacheDirectory } from '../config/app-paths';
import { createCacheFile } from '../fs/cache-file';
import { getFileVersion, tryStat } from '../fs/files';
import { getBaseName } from '../fs/paths';
import type { StoredEntry } from '../search/index/segment';
import type { SkippedInput } from '../util/errors';
import type { Vocabulary } from '../vocabulary/formats';
import type { RankedTerm } from '../vocabulary/rank';
import type { SpellingCounts } from '../vocabulary/spelling-counts';
import { readStopWordFile } from '../vocabulary/stop-word-file';
import type { Engine } from './engine';

const DEFAULT_LIMIT = 100;

export interface VocabularyOptions {
  limit?: number;
  /** The absolute path of a yore index, to read instead of the project's docs. */
  index?: string | undefined;
  /** The absolute path of a file of additional stopwords. */
  stopwords?: string | undefined;
  /** If false, common English words are included. */
  defaultStopwords?: boolean;
  /** If true, includes the stems in a yore index whose original spelling is unknown. */
  includeStemming?: boolean;
}

/** Returns the project-specific terms, most distinctive first. */
export async function getProjectVocabulary(
  engine: Engine,
  directory: string,
  { limit = DEFAULT_LIMIT, index, stopwords, defaultStopwords = true, includeStemming = false }: VocabularyOptions = {},
): Promise<Vocabulary & { skipped: SkippedInput[] }> {
  const customStopwords = stopwords === undefined ? new Set() : readStopWordFile(stopwords);
  const rankedTerms = await (index === undefined
    ? rankDocTerms(engine, directory)
    : rankYoreTerms(engine, directory, index, includeStemming));
  if (!rankedTerms) {
    return { limit, total: 0, terms: [], skipped: [{ file: index!, line: null, reason: 'it contains no yore index' }] };
  }
  const retainedTerms = rankedTerms.filter(
    ({ isCommonWord, forms }) =>
      !(isCommonWord && defaultStopwords) && !forms.some((form) => customStopwords.has(form)),
  );
  const terms = retainedTerms.slice(0, limit).map(({ term, score, count }) => ({ term, score, count }));
  return { limit, total: retainedTerms.length, terms, skipped: [] };
}

/**
 * Ranks the terms of the project's docs. The ranking is cached until a doc changes, and then only that doc is
 * recounted.
 */
async function rankDocTerms(engine: Engine, directory: string): Promise<RankedTerm[]> {
  const projectState = engine.openProject(directory);
  const fileVersionsHash = createHash('sha1');
  for (const { file } of (await projectState.getDocs()).docs.values()) {
    const stats = tryStat(file);
    fileVersionsHash.update(`${file}\0${stats ? getFileVersion(stats) : ''}\0`);
  }
  const getCachePath = (name: string) => join(getProjectCacheDirectory(engine.appPaths, projectState.project.id), name);
  // Cached as a JSON string, which loads in half the time.
  const rankingCache = createCacheFile<string>(getCachePath('vocabulary.bin'), fileVersionsHash.digest('hex'));
  const cachedJson = rankingCache.load();
  if (cachedJson) return JSON.parse(cachedJson) as RankedTerm[];

  const [{ rankTerms }, { countSpellings }, { aggregateWords }] = await Promise.all([
    import('../vocabulary/rank'),
    import('../vocabulary/spelling-counts'),
    import('../vocabulary/words'),
  ]);
  const termCountsCache = createCacheFile<SpellingCounts>(getCachePath('vocabulary-counts.bin'));
  const termCounts = countSpellings(await getIndexedDocReaders(engine, directory), termCountsCache.load());
  termCountsCache.save(termCounts);
  const rankedTerms = await rankTerms(aggregateWords(termCounts), projectState.project.name);
  rankingCache.save(JSON.stringify(rankedTerms));
  return rankedTerms;
}

/** Ranks the terms of the yore index at `indexPath`. Returns `undefined` if there is no index there. */
async function rankYoreTerms(engine: Engine, directory: string, indexPath: string, includeStems: boolean) {
  const [{ rankTerms }, { readYoreIndex, extractYoreWords }] = await Promise.all([
    import('../vocabulary/rank'),
    import('../vocabulary/yore'),
  ]);
  const yoreIndex = readYoreIndex(indexPath);
  return (
    yoreIndex &&
    rankTerms(
      extractYoreWords(yoreIndex, await getIndexedDocReaders(engine, directory), includeStems),
      engine.openProject(directory).project.name,
    )
  );
}

/** Returns a function for each doc that reads its text from the search index. A key changes when its doc does. */
async function getIndexedDocReaders(engine: Engine, directory: string): Promise<Map<string, () => string>> {
  const { getMemoryIndex } = await import('./services/memory-index');
  const docPathsByFile = new Map(
    Array.from((await engine.openProject(directory).getDocs()).docs.values(), ({ file, path }) => [file, path]),
  );
  const memoryIndex = getMemoryIndex(engine);
  // The ranking's cache key uses the file versions on disk, so the index must be at least as recent.
  engine.changes.emit('memory');
  const readers = new Map<string, () => string>();
  for (const { file, fileVersion, readEntries } of (
    await memoryIndex.getCorpus({ directory, onlyThisProject: true })
  ).listProjectFiles()) {
    const path = docPathsByFile.get(file);
    if (path === undefined) continue;
    // A doc without a title is indexed under its file name, which is not part of its text.
    const getEntryText = ({ summary, details }: StoredEntry) =>
      summary === getBaseName(path) ? details : `# ${summary}\n${details}`;
    readers.set(`${file}\n${fileVersion}`, () => readEntries().map(getEntryText).join('\n'));
  }
  return readers;
}
