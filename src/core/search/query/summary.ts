import type { ProjectStatus } from '../../model/project';
import type { MemoryEntry } from '../entries/entry';

/** The source of a summary line: a file or a conversation's session. */
export type Citation = Pick<MemoryEntry, 'file' | 'fullPath' | 'line' | 'session'>;

export interface CitedLine {
  text: string;
  /** `null` if the text comes from the graph alone. */
  source: Citation | null;
}

export interface ProjectEvidence extends CitedLine {
  name: string;
  /** The name, plus enough of the path to distinguish projects with the same name. */
  label: string;
  root: string | null;
  /** Null until the project is indexed. */
  status: ProjectStatus | null;
  exists: boolean;
}

/** A summary of search results. Every line is derived from a hit or from the graph. */
export interface SearchSummary {
  /** One or two sentences. */
  overview: string;
  /** Sorted by descending relevance, with dormant and deleted projects last. */
  projects: ProjectEvidence[];
  /** Rules and skills. */
  guidance: CitedLine[];
  ledger: CitedLine[];
  nextStep: CitedLine | null;
}
