/**
 * The current state of the file system, used to infer what a command printed. Paths are absolute and normalised, as
 * they appear in logs.
 */
export interface FileTree {
  /** Returns undefined if `path` does not exist or is outside the project. */
  getEntry(path: string): FileTreeEntry | undefined;
  /** Returns the sorted entry names of `directory`; empty outside the project. */
  listNames(directory: string): string[];
  /** Returns a doc's lines without line endings; undefined for any other file, or one that is too large. */
  readLines(path: string): string[] | undefined;
  /** Whether `path` is in the project, in which case an undefined result of `getEntry` means that it does not exist. */
  isInProject(path: string): boolean;
}

export interface FileTreeEntry {
  isDirectory: boolean;
  modifiedAt: number;
}
