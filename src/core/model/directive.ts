/**
 * What a directive checks.
 *
 * A command is a prefix of an argument vector, written as in a shell: `git push --force`. An option matches at any
 * position. Globs and paths are relative to the project root and use `/`; a glob without a `/` matches a base name in
 * any directory, and one with a leading `!` excludes paths. A `pattern` is the source of a JavaScript regular expression.
 */
export type DirectiveCheck =
  /**
   * With `isExact`, a command matches only without further operands: bare `pytest`, but not `pytest tests/a.py`. With
   * `branches`, it matches only if it made a commit on one of them.
   */
  | { type: 'command_avoided'; commands: string[]; isExact?: boolean; branches?: string[] }
  | { type: 'path_avoided'; globs: string[] }
  /** One of `commands` must run between the last edit, of `globs` if set, and `before`, which defaults to `commit`. */
  | { type: 'command_before_commit'; commands: string[]; pattern?: string; before?: PublishEvent; globs?: string[] }
  /** In both command types, `pattern` is an alternative to `commands` that is tested against each command line. */
  | { type: 'command_after_edit'; globs: string[]; commands: string[]; pattern?: string }
  | { type: 'doc_before_edit'; globs: string[]; doc: string }
  | { type: 'edited_together'; globs: string[]; companionGlobs: string[] }
  /** The message must match `pattern`; with `isForbidden`, it must not. */
  | { type: 'commit_message'; pattern: string; isForbidden?: boolean }
  | { type: 'text_avoided'; globs: string[]; pattern: string }
  | { type: 'skill_used'; topics: string[]; skills: string[] }
  | { type: 'route_followed'; topics: string[]; paths: string[] }
  | { type: 'tests_before_commit' };

export type DirectiveType = DirectiveCheck['type'];

export type PublishEvent = 'commit' | 'push' | 'pull-request';

export type DirectiveOrigin = 'extracted' | 'configured' | 'trigger-tree';

/** The lines that state a directive. `file` is project-relative; lines are 1-based and inclusive. */
export interface DirectiveSource {
  file: string;
  line: number;
  endLine?: number;
}

/** One checkable instruction. */
export type Directive = DirectiveCheck & {
  /** Unique in a project. An extracted id depends on the file and the check, never on the line number. */
  id: string;
  origin: DirectiveOrigin;
  /** Absent only if a configured directive names no source. */
  source?: DirectiveSource;
  /** The directive applies only below this project-relative directory. Absent for the whole project. */
  scopeDirectory?: string;
  /** The directive applies only to sessions that edit a matching path, like the scoped rule that states it. */
  scopeGlobs?: string[];
};

/** The checkable instructions of one file. */
export interface ExtractedDirectives {
  directives: Directive[];
  /** The first line of each instruction for which no check was found. */
  uncheckedLines: number[];
}

export type Verdict = 'followed' | 'violated' | 'unknown';

export type ViolationCause = 'not-loaded' | 'compacted' | 'ignored';
