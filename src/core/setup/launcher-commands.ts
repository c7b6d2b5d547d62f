import { getWindowsShellPath } from '../fs/executables';

// The commands by which each kind of registration starts the launcher. Claude Code runs a command with `sh`; on Windows
// with Git Bash, or with PowerShell if Git Bash is missing, so a Windows command must behave identically in both.

const SHELL_SAFE_WORD_PATTERN = /^[\w./:-]+$/;

export const quoteShellWord = (word: string): string =>
  SHELL_SAFE_WORD_PATTERN.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;

/** Returns the command and arguments for a caller that spawns the launcher without a shell. */
export function createInvocation(launcherPath: string, platform: NodeJS.Platform, args: string[]) {
  if (platform !== 'win32') return { command: launcherPath, args };
  return { command: getWindowsShellPath(), args: ['/d', '/c', 'call', getBatchFileArgument(launcherPath), ...args] };
}

/**
 * cmd splits an unquoted path at its operators and delimiters, and a spawning process quotes only an argument that
 * contains a space. Such a path therefore gets a segment with a space, which Windows removes when it resolves `..`.
 */
export function getBatchFileArgument(launcherPath: string): string {
  const needsQuotes = /[&^(),;=]/.test(launcherPath) && !launcherPath.includes(' ');
  return `${needsQuotes ? launcherPath.replace(/[^\\/]+$/, 'quoted path\\..\\$&') : launcherPath}.cmd`;
}

export function createStatusLineCommand(launcherPath: string, platform: NodeJS.Platform): string {
  if (platform !== 'win32') return `${quoteShellWord(launcherPath)} statusline`;
  const path = launcherPath.replaceAll('\\', '/');
  // No quoting syntax works in both shells, and starting PowerShell for every update is too slow.
  return `${SHELL_SAFE_WORD_PATTERN.test(path) ? `${path}.cmd` : quoteShellWord(path)} statusline`;
}

/**
 * Returns the hook command that runs `dogear sync`. The shell command, not the launcher, discards the output and forces
 * exit code 0, so the hook stays silent even after the launcher is deleted.
 */
export function createHookCommand(launcherPath: string, platform: NodeJS.Platform, projectVariable: string): string {
  if (platform !== 'win32') {
    return `${quoteShellWord(launcherPath)} sync --project "\${${projectVariable}:-.}" >/dev/null 2>&1 || true`;
  }
  const path = `'${launcherPath.replaceAll('\\', '/').replace(/['‘’]/g, '$&$&')}.cmd'`;
  const syncCommand = `& ${path} sync --project ([Environment]::GetEnvironmentVariable('${projectVariable}'))`;
  return `powershell -NoProfile -NonInteractive -Command "try { ${syncCommand} *>&1 | Out-Null } catch {}; exit 0"`;
}
