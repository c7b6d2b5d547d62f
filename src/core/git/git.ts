import { spawnSync } from 'node:child_process';
import { devNull } from 'node:os';
import { findExecutable } from '../fs/executables';

// A repository is untrusted input: its configuration must not start a program or access the network.
const SAFE_CONFIG_ARGS = [
  'core.fsmonitor=false',
  `core.hooksPath=${devNull}`,
  'log.showSignature=false',
  'protocol.allow=never',
].flatMap((setting) => ['-c', setting]);

/**
 * Returns git's output, or undefined if git fails or is not installed. Use it only for commands that do not read the
 * content of the work tree (`ls-files`, `log`, `diff-tree`, `check-ignore`): `status` and `diff` run the repository's
 * filters.
 */
export function runGit(root: string, args: string[], input?: string): string | undefined {
  const { status, stdout } = spawnGit(root, args, input);
  return status === 0 ? stdout : undefined;
}

/**
 * Returns the `paths` that git ignores, or undefined if git fails. A tracked file is not reported unless
 * `includeTracked` is true.
 */
export function findIgnoredPaths(
  root: string,
  paths: string[],
  { includeTracked = false } = {},
): Set<string> | undefined {
  // The `./` prefix prevents a name that starts with a colon from being parsed as pathspec magic.
  const input = paths.map((path) => `./${path}\0`).join('');
  const args = ['check-ignore', '-z', '--stdin', ...(includeTracked ? ['--no-index'] : [])];
  const { status, stdout } = spawnGit(root, args, input);
  // Exit status 1 means that no path is ignored.
  if (status !== 0 && status !== 1) return undefined;
  return new Set(
    stdout
      .split('\0')
      .slice(0, -1)
      .map((path) => path.slice(2)),
  );
}

/** Returns the reason why git cannot tell which files of the repository are ignored; undefined if it can. */
export function findIgnoreRulesProblem(root: string): string | undefined {
  const { status, stderr } = spawnGit(root, ['ls-files', '--others', '--directory', '--exclude-standard'], undefined);
  // Git only warns about an ignore file that it cannot read, and then lists the files that it would ignore.
  if (status === 0) return /unable to access .*/.exec(stderr)?.[0];
  return /^(?:fatal: )?(.+)/.exec(stderr ?? '')?.[1] ?? 'git ls-files failed';
}

let gitPath: string | undefined;

function spawnGit(root: string, args: string[], input: string | undefined) {
  // Inside a git hook, these variables would point to the hook's repository.
  const unsetVariables = { GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  gitPath ??= findExecutable('git');
  if (!gitPath) return { status: null, stdout: '', stderr: 'git is not installed' };
  return spawnSync(gitPath, ['--no-pager', '--no-optional-locks', ...SAFE_CONFIG_ARGS, '-C', root, ...args], {
    env: { ...process.env, ...unsetVariables, GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', LC_ALL: 'C' },
    input,
    encoding: 'utf8',
    maxBuffer: 1 << 29,
    timeout: 30_000,
    windowsHide: true,
  });
}
