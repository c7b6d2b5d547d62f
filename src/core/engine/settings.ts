import { isProjectExcluded } from '../config/user-settings';
import type { Engine } from './engine';

export function isExcludedProject(engine: Engine, directory: string): boolean {
  return isProjectExcluded(engine.settings, engine.openProject(directory).project);
}

/** Reads only the `conversations` setting, which is fast. `getConversationsStatus` would index the conversations. */
export function areConversationsEnabled(engine: Engine): boolean {
  return engine.settings.conversations;
}
