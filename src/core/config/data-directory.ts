import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

// The part of `AppPaths` that the CLI needs before it loads any chunk.

export type Environment = Record<string, string | undefined>;

export function expandHome(path: string, home: string): string {
  return /^~([\\/]|$)/.test(path) ? join(home, path.slice(1)) : path;
}

export const resolveHomeDirectory = (env: Environment): string =>
  (process.platform === 'win32' ? env.USERPROFILE : env.HOME) || homedir();

export const resolveDataDirectory = (env: Environment): string =>
  resolve(expandHome(env.DOGEAR_HOME || '~/.dogear', resolveHomeDirectory(env)));

export const resolveCacheDirectory = (env: Environment): string => join(resolveDataDirectory(env), 'cache');
