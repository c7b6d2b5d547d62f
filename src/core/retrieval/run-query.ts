import { findSessions, type SessionMatch } from '../conversations/find-sessions';
import { interleaveMatches } from '../conversations/interleave';
import type { MemoryEntry } from '../search/entries/entry';
import type { ProjectIdentity } from '../search/entries/owners';
import {
  compileFilters,
  createRowPredicate,
  type FacetCondition,
  type FilterContext,
} from '../search/query/conditions';
import type { SearchCorpus } from '../search/query/corpus';
import { createHighlighter } from '../search/query/highlight';
import type { ParsedQuery } from '../search/query/parse';
import { createExclusionMatcher, createPhraseMatcher } from '../search/query/phrases';
import { rankRows, type ScoredRows } from '../search/query/rank-rows';
import { rerankMatches } from '../search/query/rerank';
import type { SearchHit, SearchOptions, SearchResult, SortOrder } from '../search/query/results';
import { Bm25Scorer } from '../search/query/scorer';
import { addSynonymExpansions } from '../search/query/synonyms';
import { addPrefixExpansions, correctTypos } from '../search/query/term-expansion';
import { TopKCollector, type RowMatch } from '../search/query/top-k-collector';
import { parseVersion } from '../search/query/units';
import { parseQueryWords, type QueryWord } from '../search/query/words';
import { splitWords } from '../text/words';
import { compareText, incrementCount } from '../util/collections';
import { findUnmatchedWords, isQueryCovered, listUnmatchedTerms } from './query-coverage';

export const DEFAULT_RESULT_LIMIT = 20;
/**
 * The summary is computed from up to this many entries, more than one page of results, so that it can include rules and
 * other projects.
 */
const MAX_SUMMARIZED_ENTRY_COUNT = 60;
/**
 * A query with at least this many unquoted words may be a natural-language question. It also finds related words, and
 * if its phrases match nothing, it is retried without them.
 */
const MIN_QUESTION_WORD_COUNT = 4;
/** Advice is based only on this many top hits, so one of them must cover the query. */
const MAX_COVERING_RANK = 5;
const OPEN_PROJECT_WEIGHT = 1.15;

interface SearchRequest {
  corpus: SearchCorpus;
  query: ParsedQuery;
  conditions: FacetCondition[];
  limit: number;
  sort: SortOrder;
  /** Score multipliers, keyed by project root. */
  weights: Map<string, number>;
}

export function runQuery(
  corpus: SearchCorpus,
  parsedQuery: ParsedQuery,
  options: SearchOptions,
  { listRootsUsingLibrary, weights }: Pick<FilterContext, 'listRootsUsingLibrary'> & Pick<SearchRequest, 'weights'>,
): Omit<SearchResult, 'query' | 'summary'> & { topEntries: MemoryEntry[] } {
  const query = convertSymbolsToPhrase(parsedQuery);
  const notices = [...query.notices, ...corpus.listOwnershipNotices(), ...(corpus.conversations?.notices ?? [])];
  const conditions = compileFilters(query.filters, { corpus, notices, listRootsUsingLibrary });
  const hasText = query.text.length + query.phrases.length > 0;
  const sort = hasText ? (options.sort ?? 'relevance') : 'date';
  const { limit = DEFAULT_RESULT_LIMIT } = options;
  const request = { corpus, query, conditions, sort, weights, limit: Math.max(limit, MAX_SUMMARIZED_ENTRY_COUNT) };

  const words = parseQueryWords([...query.phrases, ...query.text]);
  if (query.endsInText) addPrefixExpansions(words, query.text.at(-1) ?? '', corpus.vocabulary);
  if (query.text.length > 0) addSynonymExpansions(words, corpus, isQuestion(query));
  if (query.text.length > 0 && query.phrases.length + words.length === 0) {
    notices.push('Words this common are not searched. Put them in quotes to look for them as they are.');
  }
  let matchResult = findMatches(request, words);
  let unmatchedWords = findUnmatchedWords(corpus, matchResult.scorer, conditions);
  let unmatchedTerms = listUnmatchedTerms(words, unmatchedWords);
  let isPartialMatch = false;
  if (matchResult.total === 0 && query.phrases.length > 0 && isQuestion(query)) {
    matchResult = findMatches({ ...request, query: { ...query, phrases: [] } }, words);
    if (matchResult.total > 0)
      notices.push('Nothing has the quoted words in that order. These match without the quotes.');
  } else if (matchResult.total === 0 && query.phrases.length === 0) {
    // A token of up to three characters, such as the `py` of a file name, is not meaningful on its own.
    const tokens = query.text.filter((token) => !token.includes('://') && !parseVersion(token)).flatMap(splitWords);
    const unjoinedWords = parseQueryWords(tokens.filter(({ length }) => length > 3));
    const correctedWords = correctTypos(unjoinedWords, corpus);
    const findCorrection = (text: string) => correctedWords.find(({ originalText }) => originalText === text);
    const retriedWords = unjoinedWords.map((word) => ({
      ...word,
      expansions: [...(findCorrection(word.originalText)?.expansions ?? []), ...word.expansions],
    }));
    matchResult = findMatches(request, retriedWords);
    unmatchedWords = findUnmatchedWords(corpus, matchResult.scorer, conditions);
    const stillUnmatchedTerms = listUnmatchedTerms(retriedWords, unmatchedWords);
    unmatchedTerms = unmatchedTerms.filter((term) => !findCorrection(term) || stillUnmatchedTerms.includes(term));
    isPartialMatch = words.some(({ originalText }) => unmatchedTerms.includes(originalText));
    const matchDescription = correctedWords.length > 0 ? 'a near spelling' : 'a part of it';
    if (matchResult.total > 0) notices.push(`Nothing matches as typed. These match ${matchDescription}.`);
  }

  const highlightEntry = createHighlighter(matchResult.scorer);
  const entries = matchResult.topMatches.map(({ segment, row }) => corpus.readEntry(segment, row));
  const results = matchResult.topMatches.slice(0, limit).map((match, index): SearchHit => {
    const entry = entries[index]!;
    const explainScore = () =>
      'explain' in match ? match.explain() : matchResult.scorer.explainScore(match.segment, match.row, match.score);
    return {
      ...entry,
      score: match.score,
      ...highlightEntry(entry, match),
      ...(options.explain && { explanation: explainScore() }),
    };
  });
  const projects = Array.from(matchResult.countsByProject, ([project, matches]) => ({
    ...project,
    label: corpus.getProjectLabel(project),
    matches,
  }));
  projects.sort((a, b) => b.matches - a.matches || compareText(`${a.name} ${a.root}`, `${b.name} ${b.root}`));
  // For a query of three or more words, the summary must not be based on entries that match only one incidental word.
  const matchedWordCounts = matchResult.topMatches
    .slice(0, MAX_SUMMARIZED_ENTRY_COUNT)
    .map((match) => (words.length > 2 ? matchResult.countMatchedWords(match) : 1));
  const minMatchedWordCount = Math.max(...matchedWordCounts) / 2;
  const isCovered =
    !isPartialMatch &&
    isQueryCovered(matchResult.topMatches.slice(0, MAX_COVERING_RANK), matchResult.scorer, unmatchedWords);
  const topEntries = entries.filter(
    (_, index) => isCovered && index < matchedWordCounts.length && matchedWordCounts[index]! >= minMatchedWordCount,
  );
  return {
    sort,
    total: matchResult.total,
    projects,
    unmatchedTerms,
    results,
    notices,
    skipped: corpus.skipped,
    topEntries,
  };
}

const isQuestion = ({ text }: ParsedQuery) => text.length >= MIN_QUESTION_WORD_COUNT;

/** The index has no term for `=>` or an emoji, but a phrase search can still find it in an entry's text. */
function convertSymbolsToPhrase(query: ParsedQuery): ParsedQuery {
  const text = query.text.join(' ');
  // A lone minus is an incomplete exclusion.
  if (text === '-') return { ...query, text: [] };
  return text && splitWords(text).length === 0 ? { ...query, text: [], phrases: [...query.phrases, text] } : query;
}

/** An entry must contain every phrase or, if the query has no phrase, at least one word. */
function findMatches({ corpus, query, conditions, limit, sort, weights }: SearchRequest, words: QueryWord[]) {
  const scorer = new Bm25Scorer(corpus, words);
  const requiresWordMatch = query.text.length > 0 && query.phrases.length === 0;
  const [phraseMatchers, exclusionMatchers] = [
    query.phrases.map(createPhraseMatcher),
    query.excluded.map(createExclusionMatcher),
  ];
  const collector = new TopKCollector(limit, sort);
  const countsByProject = new Map<ProjectIdentity, number>();
  const scoredSegments = corpus.segments.map((segment): ScoredRows => {
    const predicates = [
      createRowPredicate(segment, conditions),
      ...exclusionMatchers
        .map((createPredicate) => createPredicate(segment))
        .map((matchesRow) => (row: number) => !matchesRow(row)),
      ...phraseMatchers.map((createPredicate) => createPredicate(segment)),
    ];
    const scores = scorer.scoreRows(segment);
    return { segment, scores, rows: filterRows(predicates, scores, requiresWordMatch) };
  });
  let total = 0;
  for (const scoredRows of scoredSegments) {
    const projects = scoredRows.segment.data.columns.owner.values.map((key) => corpus.getOwningProject(key));
    const ownerWeights = projects.map(({ root }) =>
      root === corpus.openProject?.mainRoot ? OPEN_PROJECT_WEIGHT : (weights.get(root ?? '') ?? 1),
    );
    rankRows(collector, scoredRows, ownerWeights).forEach(
      (count, index) => count > 0 && incrementCount(countsByProject, projects[index]!, count),
    );
    total += scoredRows.rows.length;
  }

  const sessionCollector = new TopKCollector<SessionMatch>(limit, sort);
  for (const match of findSessions(corpus.conversations?.segments ?? [], query, conditions, words)) {
    sessionCollector.add(match);
    incrementCount(countsByProject, corpus.getOwningProject(match.segment.getFacetValue('owner', match.row)));
    total++;
  }
  const countMatchedWords = (match: RowMatch | SessionMatch) =>
    'matchedWordCount' in match
      ? match.matchedWordCount
      : scorer.listWordMatches(match.segment, match.row).filter(Boolean).length;
  return {
    scorer,
    countMatchedWords,
    total,
    countsByProject,
    topMatches: interleaveMatches(
      sort === 'relevance' ? rerankMatches(collector.getTopMatches(), scorer) : collector.getTopMatches(),
      sessionCollector.getTopMatches(),
      sort,
      countMatchedWords,
      MAX_SUMMARIZED_ENTRY_COUNT,
    ).slice(0, limit),
  };
}

function filterRows(
  predicates: ((row: number) => boolean)[],
  scores: Float64Array,
  requiresWordMatch: boolean,
): number[] {
  const rows: number[] = [];
  for (let row = 0; row < scores.length; row++) if (!requiresWordMatch || scores[row]! > 0) rows.push(row);
  return predicates.reduce((remainingRows, predicate) => remainingRows.filter(predicate), rows);
}
