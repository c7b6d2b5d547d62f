import type { Step } from '../../model/events';
import type { LineRange } from '../../model/line-ranges';
import type { ShellCall } from '../../shell/runtime/shell-call';
import type { JsonObject } from '../../util/json';

/**
 * One fact of a log in a client-neutral form, with its text. `StepBuilder` converts actions to events, which contain no
 * text. A path is as logged: absolute, relative to `ActionOrigin.cwd`, or starting with `~`.
 */
export type AgentAction =
  | ReadAction
  | SearchAction
  | CommandAction
  /** `addedText` is the replacement text, or the content of a written file. */
  | { kind: 'edit'; path: string; addedText?: string; replacedText?: string }
  /** `directory` contains the SKILL.md that the client loaded. `name` is validated by the builder. */
  | { kind: 'skill'; name: unknown; directory?: string }
  | { kind: 'subagent'; name: unknown }
  /** What the user typed, or what the main agent answered. Both are ignored in a subagent's step. */
  | { kind: 'prompt' | 'reply'; text: string }
  | { kind: 'mention' | 'load'; path: string }
  | { kind: 'compaction' }
  /** A tool call failed with this output. A failed command needs only its `command` action. */
  | { kind: 'error'; output: string }
  /**
   * A successful call of a tool that the parser does not map. It may belong to a filesystem MCP server. Unless it
   * `isKnown`, its name is reported as skipped.
   */
  | { kind: 'unmapped'; toolName: string; input: JsonObject; output: string; isKnown: boolean }
  /** A call of a mapped tool lacks a required argument. It is reported as skipped. */
  | { kind: 'malformed'; toolName: string };

/** The model received text of a file. */
export interface ReadAction {
  kind: 'read';
  path: string;
  /** The lines that the model received, after truncation. Clamped to `lineCount`. Undefined if unknown. */
  lines?: LineRange;
  /** The file's length at the time of the read. */
  lineCount?: number;
  /**
   * Instead of `lineCount`, for a client that splits the file at each line feed: the number of parts, which includes an
   * empty last one if the file ends in a line feed.
   */
  splitLength?: number;
  /** The text that the model received, from which the size of the read is computed. */
  output?: string;
}

/** A search or listing in `path`, of the files that match `glob` or have the ripgrep type `fileType`. */
export interface SearchAction {
  kind: 'search';
  path?: string;
  glob?: string;
  fileType?: string;
}

export interface CommandAction extends Omit<ShellCall, 'cwd' | 'home' | 'timestamp'> {
  kind: 'command';
  /** The tool's directory argument. */
  cwd?: string;
  /** Set if the user or a policy rejected the command, or if its result is not logged. It then has no events. */
  unconfirmedExecution?: 'possible' | 'denied';
}

/** The fields of a step, and the normalised directory against which its paths are resolved. */
export interface ActionOrigin extends Omit<Step, 'events'> {
  cwd: string;
  /** The logged version of the client, for diagnostics. */
  clientVersion?: string;
}
