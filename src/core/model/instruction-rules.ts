import type { JsonObject } from '../util/json';

/**
 * `instructions` is a file such as AGENTS.md. A `skill` or `subagent` adds only its description to the context until it
 * is used.
 */
export type ClientFileKind = 'instructions' | 'rule' | 'skill' | 'subagent' | 'command';

/** The front matter of a rule, skill or subagent, without its prose. */
export interface ClientMetadata {
  /** `absent` unless `---` is line 1. `unquoted-colon`: valid YAML once the values that contain a colon are quoted. */
  syntax: 'absent' | 'valid' | 'unquoted-colon' | 'invalid';
  name: string | undefined;
  /** The sizes of `description`, `when_to_use` and the first line after the front matter. */
  textSizes: Record<'description' | 'whenToUse' | 'firstLine', TextSize>;
  /** The globs of each field that some client reads as a scope. */
  globs: Record<'paths' | 'globs' | 'applyTo', string[]>;
  alwaysApply: boolean;
  /** Whether `disable-model-invocation` is set. */
  isUserOnly: boolean;
  hasLicense?: boolean;
}

export interface TextSize {
  characters: number;
  bytes: number;
}

/** Where a client finds a file, as seen from the directory that the file applies to. */
type DirectoryPredicate = (
  relativePath: string,
  hasSibling: (relativePath: string) => boolean,
  /** Tests the project's root and the directories above it. */
  hasLaunchFile: (relativePath: string) => boolean,
) => boolean;

/** Which files of a project a client loads, and when. */
export interface InstructionRules {
  /** Each pattern matches a whole path, relative to the directory that the file applies to. It has no anchors. */
  pathPatterns: Partial<Record<ClientFileKind, RegExp>>;
  /** Names of instruction files that are included even if git ignores them. */
  fileNames?: string[];
  /** Those of `fileNames` that belong to one user, and which a fix therefore never edits. */
  privateFileNames?: string[];
  /** Top-level directories that the client reads, whether or not git ignores them. */
  configDirectories: string[];
  /** The subdirectories of `configDirectories` in which `pathPatterns` can match. */
  configSubdirectories: string[];
  /** Those of `configDirectories` in which users also store docs that need a link. */
  docDirectories?: string[];
  /** Variables at the start of a path that the client expands to the doc's directory or the project's root. */
  pathVariables?: string[];
  /** Project-relative instruction files that load at launch, in order of preference for new links. */
  entryPoints?: string[];
  /** The entry point that a fix creates if the client loads none. */
  defaultEntryPoint?: string;
  /** Matches the paths that show that a project uses the client. Default: every file that the client loads. */
  ownFilePattern?: RegExp;

  /** Whether the client loads no instruction file below its working directory. */
  ignoresNestedFiles?: boolean;
  /** The instruction files that the client loads only from the project's root. */
  rootOnlyFiles?: string[];
  /** The instruction files that also load from each directory above the project, in addition to its fallback files. */
  ancestorFiles?: string[];
  /** The paths to test with `isFallbackFile`, in addition to the files that another client loads. */
  fallbackFiles?: string[];
  /** Whether the client loads `relativePath` as instructions although its `pathPatterns` do not match it. */
  isFallbackFile?: DirectoryPredicate;
  /** Whether the client ignores the instruction file `relativePath`, because of a sibling file or a setting. */
  isOverriddenFile?: DirectoryPredicate;
  /** Globs for the absolute paths of instruction files, rules and imports that do not load. */
  excludedGlobs?: string[];
  /** Returns why the client ignores a file that `pathPatterns` match, as a clause. Undefined if it loads. */
  getSkipReason?(file: ClientFile): string | undefined;
  /** Returns how a rule or skill that the client loads differs from what its front matter intends. */
  findMetadataProblem?(file: ClientFile): MetadataProblem | undefined;
  /** Paths at which users store definitions that the client does not find. */
  misplacedFiles?: MisplacedFilePattern[];
  tomlSubagents?: TomlSubagentRules;
  /** Whether the client's logs list every instruction file and rule that it loaded at launch, except fallback files. */
  logsLaunchFiles?: boolean;

  /** The maximum length of an `@path` import chain. Undefined if the client does not follow imports. */
  maxImportDepth?: number;
  /** Whether imports in this file are followed. Default: in every instruction file and rule. */
  followsImports?(file: Pick<ClientFile, 'kind' | 'path'>): boolean;
  /**
   * Returns the path that `text`, the word after an `@`, imports, or undefined for none. `followsWhitespace` is false
   * at the start of a link's text or of emphasis. Default: `text` without an anchor or trailing punctuation.
   */
  parseImport?(candidate: { text: string; followsWhitespace: boolean }): string | undefined;

  /** Whether a rule with this front matter loads in every session. */
  isUnconditionalRule?(metadata: ClientMetadata): boolean;
  /** Returns the globs of the files with which a rule loads. */
  getRuleGlobs?(metadata: ClientMetadata): string[];
  /** Whether globs follow .gitignore, where `*.md` matches at any depth. Otherwise it matches only at the root. */
  usesGitignoreGlobs?: boolean;
  /** How a fix creates a rule that loads together with the files that match `globs`. */
  scopedRules?: { directory: string; formatFrontMatter(globs: string[]): string };

  /** Whether the client removes front matter and block-level HTML comments from instruction files and rules. */
  stripsComments?: boolean;
  /** The number of characters after which an instruction file, rule or import that loads on demand is truncated. */
  maxOnDemandLength?: number;
  sizeLimit?: InstructionSizeLimit;
  skillListing?: SkillListing;

  /** Relative to the data directory. The client loads the first one that is not empty into every session. */
  userFiles?: string[];
  /** The user's own definitions. A path is relative to the data directory unless it starts with `~/`. */
  userDirectories?: Partial<Record<'rule' | 'skill' | 'subagent', string[]>>;
  settings?: InstructionSettings;
}

export interface ClientFile {
  kind: ClientFileKind;
  path: string;
  size: number;
  metadata: ClientMetadata;
}

export interface MetadataProblem {
  /** What the client does, as a verb phrase in which `%s` is the file's path. */
  effect: string;
  /** A clause, such as "its front matter is not valid YAML". */
  reason: string;
  /** The front matter field that has no effect. */
  field?: keyof ClientMetadata['globs'];
  /** The name under which the client would read `field`. */
  expectedField?: keyof ClientMetadata['globs'];
}

/** Subagents that are defined in TOML files. A file that the project's settings name takes its fields from there. */
export interface TomlSubagentRules {
  /** Project-relative. It is searched recursively. */
  directory: string;
  /** The client skips a file in which one of these is not a string with text. */
  requiredFields: string[];
}

export interface MisplacedFilePattern {
  kind: 'rule' | 'skill';
  /** Matches the end of a path. */
  pattern: RegExp;
  /** Replaces the match of `pattern` to give a path that the client finds. */
  replacement: string;
}

/** Matches `NAME.md` directly in the `skills` directory of one of `configDirectories`. */
export const createFlatSkillPattern = (...configDirectories: string[]): MisplacedFilePattern => ({
  kind: 'skill',
  pattern: new RegExp(
    `((?:${configDirectories.join('|').replaceAll('.', '\\.')})/skills/(?!SKILL\\.)[^/]+?)(?:\\.skill)?\\.md$`,
  ),
  replacement: '$1/SKILL.md',
});

/** How the client lists its skills in every session. Lengths are in characters. */
export interface SkillListing {
  /** Returns the parts of a skill's description; undefined if the skill is not listed. */
  getDescription?: (metadata: ClientMetadata) => TextSize[] | undefined;
  maxDescriptionLength?: number;
  /** The length that all descriptions share, with the client's default context window. */
  maxTotalLength?: number;
}

/** The settings files that change what a client loads. A file is TOML if its name ends in `.toml`, and otherwise JSON. */
export interface InstructionSettings {
  /** Relative to the data directory. */
  userFile: string;
  /** Relative to the project's root, in ascending precedence. */
  projectFiles: string[];
  /** Returns the rules that the settings replace. `roots` are the absolute paths of the checkout and its main one. */
  getOverrides(user: JsonObject, project: JsonObject[], roots: string[]): Partial<InstructionRules>;
}

export interface InstructionSizeLimit {
  unit: 'lines' | 'bytes';
  max: number;
  /** Whether the files from the project's root down to a directory share the limit. */
  isCumulative: boolean;
  /** Whether the client drops the text after the limit. Otherwise the limit is a recommendation. */
  truncates: boolean;
  /** `size` includes `precedingSize`, the size of the files that load before `path`. Both are in `unit`. */
  formatViolation(usage: { path: string; size: number; precedingSize: number }): string;
}
