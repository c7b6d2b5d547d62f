import type { ClientConfigFile, ClientRegistration } from './client-registration';
import type { InstructionRules } from './instruction-rules';

/**
 * Everything about one client except how its logs are parsed. A definition is loaded by every command and by the
 * webviews, so it must import neither a parser nor a Node module. Paths use `/`.
 */
export interface ClientDefinition {
  id: string;
  /** The product name shown to users. */
  displayName: string;
  /**
   * The directory of the client's logs and user-level files. The setting `<id>Folders` lists further ones. Undefined if
   * Dogear knows only the client's files in a project.
   */
  dataDirectory?: ClientLocation & { defaultPath: HomePath };
  /** Other paths of the client's logs, by a name that its adapter passes to `findClientLocation`. */
  locations?: Record<string, ClientLocation>;
  /** The project-relative directory in which the client creates git worktrees. */
  worktreeDirectory?: string;
  /** The environment variable in which the client passes the project's directory to hooks and MCP servers. */
  projectDirectoryVariable?: string;
  /** Matches the text that the client inserts where it truncated a command's output. It has no capture group. */
  truncationMarker?: RegExp;
  instructions: InstructionRules;
  denyRules?: DenyRules;
  memory?: MemoryLocations;
  /** The entries that `dogear setup` can add to the client's configuration. Requires `dataDirectory`. */
  registrations?: ClientRegistration[];
}

/** How a project makes the client reject a command or an edit. */
export interface DenyRules {
  /** Relative to the project's root. */
  file: string;
  /** The keys of the array of rules in a JSON file. Without them, each rule is a line of the file. */
  jsonKeys?: string[];
  formatCommandRule: (words: string[]) => string;
  /** Whether a command rule also matches a path that ends in the program's name. */
  matchesProgramPaths?: boolean;
  /** `glob` is relative to the project's root. */
  formatPathRule?: (glob: string) => string;
}

type HomePath = `~/${string}`;

/** A path that depends on the environment and the platform. */
export interface ClientLocation {
  /** `NAME` or `NAME/subdirectory`. Of several, the first whose variable is set applies. */
  environmentVariable?: string | string[];
  /** The name of an earlier location, against which a relative value of the variable is resolved. */
  relativeTo?: string;
  /** A JSON file in the data directory, and the keys of the value in it that applies if no variable is set. */
  setting?: { file: string; keys: string[] };
  /** Replaces `defaultPath`, by the value of `process.platform`. */
  platformPaths?: Partial<Record<string, HomePath>>;
  defaultPath?: HomePath;
}

/** The files of a client that Dogear searches. Paths are relative to the data directory, unless stated otherwise. */
export interface MemoryLocations {
  userInstructionFiles?: string[];
  userRuleDirectories?: string[];
  userSkillDirectories?: string[];
  /** Relative to the project's root. */
  projectRuleDirectories?: string[];
  /** Relative to the project's root. */
  projectSkillDirectories?: string[];
  /** Directories of topic files that apply to all projects. */
  userMemoryDirectories?: string[];
  /** Directories of topic files, relative to the project's root. */
  projectMemoryDirectories?: string[];
  /** JSON files relative to the project's root, and the key in them that can name one more memory directory. */
  projectMemorySetting?: { files: string[]; key: string };
  /** The files that can configure an MCP memory server. */
  mcpConfigFiles?: ClientConfigFile[];
  /** A JSON file that records the directories in which the client has run. */
  projectList?: { file: ClientConfigFile; listDirectories(json: unknown): string[] };
  /** Whether the data directory contains observations, dossiers and the improvement ledger. */
  hostsObservations?: boolean;
  autoMemory?: AutoMemoryLayout;
  /** Directories of Markdown files, relative to an editor's `globalStorage` and to each workspace's storage. */
  editorMemory?: { label: string; globalDirectory: string; workspaceDirectory: string };
  /** Markdown files that hold the memory of all projects. `source` names their format and their search source. */
  sharedMemory?: { label: string; directories: string[]; source: 'codex' };
}

/** A client's memory of each project: an index file and topic files in `<projectsDirectory>/<slug>/memory`. */
export interface AutoMemoryLayout {
  label: string;
  projectsDirectory: string;
  toProjectSlug: (path: string) => string;
  matchesProjectSlug: (slug: string, path: string) => boolean;
  /** The number of hex digits of the path's SHA-256 that follow the slug and a dash in the directory's name. */
  slugHashLength?: number;
  /** A file in the slug's directory that contains the project's path. If set, it alone identifies the project. */
  projectPathFile?: string;
  /** A directory of memory that applies to all projects. */
  userDirectory?: string;
  /** A JSON file, and the key in it, that can name one more memory directory. */
  customDirectorySetting?: { file: string; key: string };
  /**
   * Returns how many bytes of the index file's `text` the client loads, and a warning if it truncates the text. By
   * default it loads all of them.
   */
  measureLoadedIndex?(text: string): { bytes: number; warning: string | undefined };
}
