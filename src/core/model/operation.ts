/**
 * One act of a step, with its text. Unlike events, operations are ordered and may repeat. They exist only in memory and
 * are never stored. Paths are absolute and normalised.
 */
export type Operation =
  | CommandOperation
  | EditOperation
  /** A commit that the log confirms. It follows the operation of its `git commit` command. */
  | { kind: 'commit'; cwd: string }
  /** `passed` is undefined if the log does not show the outcome. */
  | { kind: 'test'; passed: boolean | undefined }
  /** A command line, or a part of one, that could not be interpreted. */
  | { kind: 'opaque' }
  | { kind: 'prompt'; text: string };

/** One invocation of a program. A wrapper such as `sudo` and the command that it runs are separate operations. */
export interface CommandOperation {
  kind: 'command';
  /** The argument vector after expansion. A value that could not be determined contains NUL. */
  args: string[];
  cwd: string;
  /** For git, the text on standard input, if it is known. */
  input?: string;
  /** For `git commit`, the branch that its output names, if that is unambiguous. */
  branch?: string;
  /** The whole command line of the tool call. */
  commandLine: string;
  /** Whether the log shows that it ran. Computing it can replay the command line. */
  isCertain(): boolean;
  /** The user or a policy rejected the call. */
  isDenied?: boolean;
  /** The exit status that best explains the log. */
  succeeded: boolean;
}

export interface EditOperation extends TextChange {
  kind: 'edit';
  path: string;
  /** The log does not confirm the edit, or it is the redirected output of a program. */
  isUncertain?: boolean;
  /** The command line, if a shell command made the edit. */
  commandLine?: string;
}

/** Each field is undefined if the log does not record it. `replacedText` is empty for a new file. */
export interface TextChange {
  addedText?: string;
  replacedText?: string;
}
