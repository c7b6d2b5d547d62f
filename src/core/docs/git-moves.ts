import { runGit } from '../git/git';
import { applyRenames, type FileRename } from '../git/renames';
import type { ReferenceResolver } from './reference-resolver';

/** Renames from git. Git is queried lazily, when a broken link needs the history. */
export class GitMoveHistory {
  private cachedRenames: FileRename[] | undefined;
  private previousPaths: Map<string, string> | undefined;
  private committedPaths: Set<string> | undefined;

  /** `listRenames` returns the renames in chronological order. */
  constructor(
    private readonly root: string,
    private readonly listRenames: () => FileRename[],
    private readonly resolver: ReferenceResolver,
  ) {}

  /** Returns the path after all renames, or `undefined` if no file exists there. */
  getCurrentPath(path: string): string | undefined {
    const currentPath = applyRenames(path, this.renames);
    return this.resolver.files.has(currentPath) ? currentPath : undefined;
  }

  /** Returns a doc's path before its most recent rename. */
  getPreviousPath(path: string): string | undefined {
    return (this.previousPaths ??= new Map(this.renames.map(({ from, to }) => [to, from]))).get(path);
  }

  /** Whether `HEAD` contains all `paths`. If it contains two files, one cannot be a rename of the other. */
  wereCommitted(...paths: string[]): boolean {
    const listCommittedPaths = () =>
      runGit(this.root, ['ls-tree', '-r', '-z', '--name-only', 'HEAD'])?.normalize('NFC').split('\0');
    const committedPaths = (this.committedPaths ??= new Set(listCommittedPaths()));
    return paths.every((path) => committedPaths.has(path));
  }

  private get renames(): FileRename[] {
    return (this.cachedRenames ??= this.listRenames());
  }
}
