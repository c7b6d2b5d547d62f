/** Replaces each part of an output that a script did not print. */
export const OMISSION_MARKER = '…not printed…';

/** A shell command as recorded in a log. */
export interface ShellCall {
  /** A command line, or the arguments of a process such as `['bash', '-lc', 'cat a.md']`. */
  command: string | string[];
  /** The language of a command line, if the log specifies it. */
  dialect?: 'posix' | 'powershell';
  /** The working directory, as a normalised path. */
  cwd: string;
  home: string;
  timestamp: number;
  /** The stdout and stderr that the model received, without the client's header. Undefined if not logged. */
  output: string | undefined;
  /** Whether the client truncated `output`. */
  truncated?: boolean;
  exitCode: number | undefined;
}
