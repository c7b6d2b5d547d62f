import { matchesExclusion } from '../config/exclusion-patterns';
import { removeExclusions } from '../config/settings-writer';
import { getRelativePath, normalizePath } from '../fs/paths';
import { resolveProject } from '../projects/project';
import { UserError } from '../util/errors';
import type { Engine } from './engine';

/** Returns the entries of the `exclude` setting, as they are spelt in the file. */
export function listExclusions(engine: Engine): string[] {
  engine.invalidate();
  return engine.settings.exclusionEntries.map(({ text }) => text);
}

/** Removes `entries`, from `listExclusions`, from the `exclude` setting. Erased data is not restored. */
export function removeExclusionEntries(engine: Engine, entries: string[]): void {
  removeExclusions(engine.appPaths, entries);
  engine.invalidate();
  engine.emit({ kind: 'memory' });
}

/**
 * Removes the entries of `exclude` that name the project containing `directory`. Throws if a glob or a parent directory
 * excludes it, because removing that entry would also include other projects.
 */
export function includeProject(engine: Engine, directory: string): { name: string; removedEntries: string[] } {
  const { name, root, mainRoot } = resolveProject(directory, engine.appPaths);
  const roots = [root, mainRoot].map(normalizePath);
  const entries = engine.settings.exclusionEntries.filter(({ patterns }) =>
    roots.some((path) => matchesExclusion(patterns, path)),
  );
  const broaderEntry = entries.find(
    ({ isGlob, patterns }) =>
      isGlob || !patterns.some((pattern) => roots.some((path) => getRelativePath(pattern, path) === '')),
  );
  if (broaderEntry) {
    throw new UserError(
      `${name} is excluded by "${broaderEntry.text}", which can also match other projects. ` +
        `Edit "exclude" in ${engine.appPaths.settingsFile}.`,
    );
  }
  const removedEntries = entries.map(({ text }) => text);
  if (removedEntries.length > 0) removeExclusionEntries(engine, removedEntries);
  return { name, removedEntries };
}
