import { randomUUID } from 'node:crypto';
import { mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { findDemoHome, getDemoHome, getDemoProjectRoot } from '../demo/paths';
import { tryRealPath, tryStat } from '../fs/files';
import { UserError, wrapFileError } from '../util/errors';
import { DAY_MS } from '../util/time';
import type { Engine } from './engine';

const DEMO_SEED = 1;
const ACTION_DELAY_MS = 2500;

/**
 * Creates the demo in `parentDirectory` and returns its project root. A demo created in the last day is reused, because
 * it may be open in an editor.
 */
export async function createDemo(engine: Engine, parentDirectory: string): Promise<string> {
  const { generateDemo } = await import('../demo/generate');
  return wrapFileError(`create the demo in ${parentDirectory}`, () => {
    mkdirSync(parentDirectory, { recursive: true });
    const home = getDemoHome(realpathSync.native(parentDirectory));
    const completionMarker = join(home, '.finished');
    if (engine.now() - (tryStat(completionMarker)?.mtimeMs ?? 0) > DAY_MS) {
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
      generateDemo(home, engine.now(), DEMO_SEED);
      writeFileSync(completionMarker, '');
    }
    return getDemoProjectRoot(home);
  });
}

/** Writes a synthetic session to the demo's logs, one action every `delayMs` milliseconds. */
export async function playDemoSession(engine: Engine, directory: string, delayMs = ACTION_DELAY_MS): Promise<void> {
  const { root } = engine.openProject(directory).project;
  const home = findDemoHome(root);
  if (!home || home !== tryRealPath(engine.appPaths.home))
    throw new UserError('A session can be played only in the demo.');
  const [{ createClaudeLogWriter }, { LIVE_SESSION_ACTIONS }] = await Promise.all([
    import('../demo/log-writers'),
    import('../demo/tasks'),
  ]);
  const writeAction = createClaudeLogWriter({ home, root, now: engine.now, generateId: randomUUID });
  for (const action of LIVE_SESSION_ACTIONS) {
    await setTimeout(delayMs);
    writeAction(action);
  }
}
