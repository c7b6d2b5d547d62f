import type { SkippedInput } from '../../util/errors';
import type { MemoryEntry } from '../entries/entry';
import type { SourceLocation } from '../entries/source';
import type { SearchSummary } from './summary';

/** The search view shows its button for enabling conversations in place of this notice. */
export const CONVERSATIONS_OFF_NOTICE = 'Conversations are off. "dogear conversations on" turns them on.';

export interface SearchScope {
  /** A directory in the open project, whose docs, rules and skills are also searched. */
  directory?: string;
  /** If `true`, no part of the response contains data from another project or from the user's global files. */
  onlyThisProject?: boolean;
}

export type SortOrder = 'relevance' | 'date';

export interface SearchOptions extends SearchScope {
  /** Defaults to 20. */
  limit?: number;
  /** Defaults to `relevance`. A query without text is always sorted by `date`. */
  sort?: SortOrder;
  explain?: boolean;
}

/** The contribution of one query word to a hit's score. */
export interface TermScore {
  word: string;
  /** The index terms that the word matched. */
  terms: string[];
  match: 'exact' | 'parts' | 'prefix' | 'typo' | 'synonym';
  score: number;
}

export interface SearchHit extends MemoryEntry {
  score: number;
  /** The best-matching line of `details`; empty if no line matches. */
  snippet: string;
  /** The matched words, as written in the entry. */
  matched: string[];
  /** Those of `files` that the entry's project does not contain. Absent if there are none. */
  missingFiles?: string[];
  explanation?: TermScore[];
}

export interface SearchResult {
  query: string;
  sort: SortOrder;
  /** The number of matches before `limit` is applied. */
  total: number;
  /** The match count of each project, in descending order. `label` distinguishes projects with the same name. */
  projects: { name: string; label: string; root: string | null; matches: number }[];
  /** The query's words, as typed, that match no entry within its scope and filters. */
  unmatchedTerms: string[];
  /** A summary of the results; `null` if the query has only filters, or if no hit covers enough of it. */
  summary: SearchSummary | null;
  results: SearchHit[];
  /** Messages that explain a non-obvious interpretation of the query. */
  notices: string[];
  skipped: SkippedInput[];
}

/** Statistics of the searchable data, for the search view's filter chips and empty state. */
export interface MemoryOverview {
  total: number;
  /** The possible values of each filter, most frequent first. */
  values: Record<string, { value: string; count: number }[]>;
  sourceLocations: SourceLocation[];
  conversationsEnabled: boolean;
}
