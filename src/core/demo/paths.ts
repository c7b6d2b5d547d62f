import { basename, dirname, join } from 'node:path';
import type { Environment } from '../config/app-paths';

// The demo has a separate home directory for its client logs and Dogear data, so it is isolated from the user's
// history.

const DEMO_HOME_NAME = 'dogear-demo';

export const getDemoHome = (parentDirectory: string): string => join(parentDirectory, DEMO_HOME_NAME);
export const getDemoProjectRoot = (home: string, name = 'ferry-booking'): string => join(home, 'code', name);

/** Returns the demo's home directory if `directory` is the root of a demo project, otherwise `undefined`. */
export function findDemoHome(directory: string): string | undefined {
  const home = dirname(dirname(directory));
  return basename(home) === DEMO_HOME_NAME && basename(dirname(directory)) === 'code' ? home : undefined;
}

/** Returns the complete environment for a demo engine, which confines it to `home`. */
export function createDemoEnvironment(home: string): Environment {
  return {
    HOME: home,
    USERPROFILE: home,
    CLAUDE_CONFIG_DIR: join(home, '.claude'),
    CODEX_HOME: join(home, '.codex'),
    DOGEAR_HOME: join(home, '.dogear'),
    TT_USER_CONFIG: '',
    MEMORY_FILE_PATH: '',
  };
}
