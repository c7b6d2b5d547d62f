/** These names are public: users' scripts depend on them. */
export const SOURCE_NAMES = [
  'observations',
  'dossier',
  'auto-memory',
  'codex',
  'ledger',
  'mcp-memory',
  'notes',
  'rules',
  'skills',
  'docs',
  'conversations',
] as const;
export type SourceName = (typeof SOURCE_NAMES)[number];

/** The project that an entry belongs to, according to its source. If neither field is set, the entry is global. */
export interface EntryOwner {
  name?: string;
  /** Any directory in the project. */
  directory?: string;
  /** The entry belongs to one deleted directory, so `name` must not be matched with an existing project. */
  isPathUnknown?: boolean;
}

/** A memory entry as a source's parser returns it. */
export interface ParsedEntry {
  /** Lower case. A compound such as `bugfix/perf` has both types. */
  type: string;
  /** One line. For a ledger entry, it starts with the improvement id. */
  summary: string;
  /** The remaining text, unmodified: Markdown retains its code fences. */
  details: string;
  /** 1-based. */
  line: number;
  /** YYYY-MM-DD */
  date?: string;
  /** `open` or `resolved` for a problem; a ledger entry has its own statuses. */
  status?: string;
  /** An observation's number in its file. */
  number?: number;
  /** The headings that enclose the entry. */
  context?: string;
  /** The files that the entry concerns. */
  files?: string[];
  /** The author of a conversation passage. */
  speaker?: string;
  /** Set if it differs from the owner of the entry's file. */
  owner?: EntryOwner;
}

/** A memory entry as front ends receive it. */
export interface MemoryEntry {
  /** Stable as long as the entry's file and summary do not change. */
  id: string;
  /** The project's name; `global` for an entry that belongs to no project. */
  project: string;
  /** The project's main checkout, if known. */
  projectRoot: string | null;
  /** `graph` for a result that lists a project as a user of a library. */
  source: SourceName | 'graph';
  type: string;
  date: string | null;
  summary: string;
  status: string | null;
  /** The file that contains the entry: project-relative in the open project, otherwise absolute. */
  file: string;
  fullPath: string;
  line: number;
  number: number | null;
  context: string | null;
  files: string[];
  details: string;
  /** For a conversation: the client's session id, and the command that resumes the session. */
  session?: string;
  resume?: string | null;
}
