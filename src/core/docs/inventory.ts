import { join } from 'node:path';
import { collectFromClients } from '../clients/definitions';
import { listDirectory, tryStat } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { isToolDirectory } from '../fs/paths';
import { runGit } from '../git/git';
import type { FileRename } from '../git/renames';
import type { Project } from '../model/project';
import { formatCount } from '../text/format';
import { formatErrorMessage, type SkippedInput } from '../util/errors';
import { CLIENT_CONFIG_DIRECTORIES, hasClientRole, INSTRUCTION_FILE_NAMES } from './client-roles';
import { createIgnoredPathMatcher, tryListIgnoredPaths } from './ignored-files';
import { detectUnstagedRenames } from './unstaged-renames';

/**
 * Limits the directory walk that replaces `git ls-files` outside a repository, so that opening a home directory
 * finishes quickly.
 */
const MAX_WALKED_FILE_COUNT = 100_000;
const CLIENT_SUBDIRECTORY_PATTERN = new RegExp(
  `^(${collectFromClients(({ instructions }) => instructions.configSubdirectories).join('|')})$`,
);

export interface FileInventory {
  /** Maps each file's NFC-normalised path to its path on disk. Sorted by path. */
  files: Map<string, string>;
  /**
   * Instruction files that a client finds through a symlinked directory. Each is an alias of another file, not a
   * separate doc.
   */
  symlinkedInstructionFiles: string[];
  /** Renames that are not in the git index yet. */
  unstagedRenames: FileRename[];
  skipped: SkippedInput[];
  /**
   * If `true`, only the listed files may be read, even if an instruction file imports another file,
   * and the user's settings do not apply.
   */
  restrictsReads?: boolean;
}

/**
 * Lists the files that are tracked or not ignored, plus the instruction files that clients load even if git ignores
 * them.
 */
export function buildFileInventory({ root, gitDirectory }: Project): FileInventory {
  const skipped: SkippedInput[] = [];
  const gitListing = gitDirectory === undefined ? undefined : listFilesWithGit(root);
  if (gitDirectory && !gitListing) {
    skipped.push({ file: '.gitignore', line: null, reason: 'git ls-files failed, so ignore rules are not applied' });
  }
  const { listedPaths, unstagedRenames } = gitListing ?? {
    listedPaths: walkDirectory(root, '', skipped).files,
    unstagedRenames: [],
  };

  const symlinkedInstructionFiles: string[] = [];
  for (const directory of CLIENT_CONFIG_DIRECTORIES.filter((name) => isDirectoryInProject(root, name))) {
    const { files, symlinks } = walkDirectory(root, directory, [], CLIENT_SUBDIRECTORY_PATTERN);
    (listedPaths.includes(directory) ? symlinkedInstructionFiles : listedPaths).push(...files.filter(hasClientRole));
    for (const symlink of symlinks.filter((path) => isDirectoryInProject(root, path))) {
      const linkedContents = walkDirectory(root, symlink, []);
      const skillFiles = linkedContents.symlinks.map((path) => `${path}/SKILL.md`);
      symlinkedInstructionFiles.push(...[...linkedContents.files, ...skillFiles].filter(hasClientRole));
    }
  }
  return {
    files: new Map(listedPaths.sort().map((path) => [path.normalize('NFC'), path])),
    symlinkedInstructionFiles,
    unstagedRenames,
    skipped,
  };
}

/** Builds the inventory that a fresh clone would have: it omits git-ignored files, which are personal. */
export function buildSharedFileInventory(project: Project): FileInventory {
  const inventory = buildFileInventory(project);
  // `git check-ignore` is not used: it fails altogether if one path is in a submodule or behind a symbolic link.
  const isIgnored = createIgnoredPathMatcher(tryListIgnoredPaths(project) ?? []);
  for (const path of inventory.files.keys()) if (hasClientRole(path) && isIgnored(path)) inventory.files.delete(path);
  const symlinkedInstructionFiles = inventory.symlinkedInstructionFiles.filter((path) => !isIgnored(path));
  return { ...inventory, symlinkedInstructionFiles, restrictsReads: true };
}

const isDirectoryInProject = (root: string, path: string) =>
  tryStat(join(root, path))?.isDirectory() === true && isContainedPath(root, path);

function listFilesWithGit(root: string): { listedPaths: string[]; unstagedRenames: FileRename[] } | undefined {
  const includeArguments = INSTRUCTION_FILE_NAMES.map((name) => `--exclude=!${name}`);
  const output = runGit(root, ['ls-files', '-z', '-t', '-cod', '--exclude-standard', ...includeArguments]);
  if (output === undefined) return undefined;
  const files = new Set<string>();
  const entries = output.split('\0');
  for (const entry of entries) {
    // A deleted file is listed a second time with the tag `R`. The path of a nested repository or worktree ends in a
    // slash.
    if (entry.startsWith('R')) files.delete(entry.slice(2));
    else if (entry !== '' && !entry.endsWith('/')) files.add(entry.slice(2));
  }
  const listPathsWithTag = (tag: string) =>
    entries.filter((entry) => entry.startsWith(tag)).map((entry) => entry.slice(2));
  return {
    listedPaths: [...files],
    unstagedRenames: detectUnstagedRenames(root, listPathsWithTag('R'), listPathsWithTag('?')),
  };
}

/**
 * Recursively lists the files and symbolic links under `startDirectory`. Does not follow symbolic links or enter nested
 * repositories. Of the direct subdirectories of `startDirectory`, enters only those that match `topLevelPattern`.
 */
function walkDirectory(root: string, startDirectory: string, skipped: SkippedInput[], topLevelPattern = /./) {
  const files: string[] = [];
  const symlinks: string[] = [];
  const directories = [startDirectory];
  for (const directory of directories) {
    if (files.length > MAX_WALKED_FILE_COUNT) {
      const reason = `only ${formatCount(MAX_WALKED_FILE_COUNT)} files are listed outside a git repository`;
      skipped.push({ file: directory, line: null, reason });
      break;
    }
    try {
      const entries = listDirectory(join(root, directory));
      if (directory !== startDirectory && entries.some((entry) => entry.name === '.git')) continue;
      for (const entry of entries.filter(({ name }) => !isToolDirectory(name))) {
        const path = directory === '' ? entry.name : `${directory}/${entry.name}`;
        if (!entry.isDirectory()) files.push(path);
        else if (directory !== startDirectory || topLevelPattern.test(entry.name)) directories.push(path);
        if (entry.isSymbolicLink()) symlinks.push(path);
      }
    } catch (error) {
      skipped.push({ file: directory, line: null, reason: formatErrorMessage(error) });
    }
  }
  return { files, symlinks };
}
