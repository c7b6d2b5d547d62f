import { delimiter, isAbsolute, join, win32 } from 'node:path';
import { tryStat } from './files';

// Given a bare name, Windows searches the current directory first, and that may be an untrusted repository.

/** Returns the absolute path of the program `name`. Relative entries of `searchPath` are not searched. */
export function findExecutable(name: string, searchPath = process.env.PATH ?? '/usr/bin:/bin'): string | undefined {
  const isWindows = process.platform === 'win32';
  return searchPath
    .split(delimiter)
    .map((directory) => join(directory.replace(/^"(.*)"$/, '$1'), isWindows ? `${name}.exe` : name))
    .find((file) => {
      const stats = isAbsolute(file) ? tryStat(file) : undefined;
      return stats?.isFile() && (isWindows || (stats.mode & 0o111) !== 0);
    });
}

export const getWindowsShellPath = (): string =>
  win32.join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'cmd.exe');
