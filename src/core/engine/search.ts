import { getProjectGraph } from './services/project-graph';
import { formatLibraryRequirements, parseLibraryQuestion } from '../project-graph/library-usage';
import { answerQuery } from '../retrieval/answer-query';
import { computeMemoryOverview } from '../retrieval/memory-overview';
import { createMissingFileFinder } from '../retrieval/missing-files';
import type { MemoryEntry } from '../search/entries/entry';
import { selectProjectFilterValue } from '../search/query/conditions';
import type { SearchCorpus } from '../search/query/corpus';
import { parseFilter } from '../search/query/filter';
import { parseQuery } from '../search/query/parse';
import type { MemoryOverview, SearchOptions, SearchResult, SearchScope } from '../search/query/results';
import { memoizeWeak } from '../util/collections';
import type { Engine } from './engine';
import { getConversationIndex } from './services/conversation-index';
import { getMemoryIndex } from './services/memory-index';

export type { MemoryOverview, SearchHit, SearchOptions, SearchResult, SearchScope } from '../search/query/results';

const getMissingFileFinder = memoizeWeak((corpus: SearchCorpus) => createMissingFileFinder(corpus.openProject));

/** Searches all memory sources. Throws a `UserError` that lists the allowed values if `query` has an invalid filter. */
export async function searchMemory(engine: Engine, query: string, options: SearchOptions = {}): Promise<SearchResult> {
  const libraries = parseLibraryQuestion(query);
  const parsedQuery = parseQuery(libraries ? '' : query);
  for (const alternatives of libraries ?? [])
    parsedQuery.filters.push(parseFilter('uses', alternatives.join(), false, false));
  const corpus = await loadCorpus(engine, options);
  const result = await answerQuery(corpus, getProjectGraph(engine), parsedQuery, options);
  for (const hit of result.results) {
    const missingFiles = getMissingFileFinder(corpus)(hit);
    if (missingFiles.length > 0) hit.missingFiles = missingFiles;
  }
  if (!libraries || result.total > 0) return { query, ...result };

  // Fall back to a text search, because a manifest may not list every dependency.
  const textSearchResult = await searchMemory(engine, `${libraries.flat().join(' ')} `, options);
  const libraryList = formatLibraryRequirements(libraries);
  const notice = corpus.scopedProject
    ? `This project's manifests do not name ${libraryList}, so its memory was searched. Other projects were not searched.`
    : `No project's manifest names ${libraryList}, so memory was searched for it.`;
  return { ...textSearchResult, query, skipped: result.skipped, notices: [notice, ...textSearchResult.notices] };
}

/** Returns the entries with the given `ids`, omitting ids that are unknown or outside `scope`. */
export async function getMemoryEntries(engine: Engine, ids: string[], scope: SearchScope = {}): Promise<MemoryEntry[]> {
  const corpus = await loadCorpus(engine, scope);
  return ids.flatMap((id) => corpus.findEntryById(id) ?? []);
}

/** Returns the `project:` value that selects the project of `directory`, with all its worktrees, and no namesake. */
export async function getProjectFilterValue(engine: Engine, directory: string): Promise<string> {
  return selectProjectFilterValue(await loadCorpus(engine, { directory }), engine.openProject(directory).project);
}

export async function getMemoryOverview(engine: Engine, scope: SearchScope): Promise<MemoryOverview> {
  return computeMemoryOverview(await loadCorpus(engine, scope));
}

/** Invalidates the search index and starts watching its sources. Each later change emits a `memory` event. */
export async function watchMemory(engine: Engine): Promise<void> {
  const { startMemoryWatcher } = await import('./services/memory-watcher');
  startMemoryWatcher(engine);
  engine.changes.emit('memory');
}

async function loadCorpus(engine: Engine, scope: SearchScope) {
  // Opening the project can reassign stored conversations, so it precedes indexing them.
  if (scope.directory !== undefined) engine.openProject(scope.directory);
  return getMemoryIndex(engine).getCorpus(scope, await getConversationIndex(engine).getIndexedConversations());
}
