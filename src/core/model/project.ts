export type ProjectStatus = 'active' | 'dormant';

/**
 * A git repository with all its worktrees and subdirectories, or a plain directory outside a repository. All paths are
 * real paths.
 */
export interface Project {
  id: string;
  name: string;
  /** The checkout that was opened, whose docs are shown. */
  root: string;
  /** The main checkout, from which the project's id and name are derived. */
  mainRoot: string;
  /** The main checkout and every worktree registered in git, including those whose directory was deleted. */
  checkouts: string[];
  /** The git directory shared by all checkouts; undefined outside a repository. */
  gitDirectory: string | undefined;
}

/** Another directory whose logs belong to the project. */
export interface ProjectAlias {
  path: string;
  /**
   * For a previous location: the timestamp at which it was linked. Later events at `path` belong to whichever project
   * is located there at the time of the event.
   */
  until?: number;
  /** Events at `path` up to this timestamp were erased, or belong to the project that was there before. */
  since?: number;
}

/** Evidence of which directory and repository were at a project's path. */
export interface ProjectFingerprint {
  /** The inode and creation time of the root directory, and of the git directory. A rename preserves both. */
  rootId: string;
  gitId?: string;
  /** The modification time of a file that only `git init` writes. A move to another file system preserves it. */
  initializedAt?: number;
  /** Recent commit ids, newest first. */
  commits: string[];
  /** Hashes of the remotes' URLs, without protocol and credentials. */
  remotes: string[];
  /** The lowest abbreviated blob ids of the tracked files: a MinHash sample of the content. */
  blobs: string[];
  recordedAt: number;
  /** Changes whenever the other fields may have. Absent until git has been queried. */
  version?: string;
}
