import { join } from 'node:path';
import { normalizePath, toRelativePath } from '../fs/paths';
import type { ProjectAlias } from '../model/project';
import type { StoredProject } from './project-registry';

/** A directory that belonged to the project at `ownerRoot` between `since` and `until`. */
export interface FormerLocation extends ProjectAlias {
  until: number;
  ownerRoot: string;
}

/**
 * Returns the nonexistent directory that stands for a project which an unrelated one replaced at `mainRoot`. It is below
 * `mainRoot`, so that the same exclusions apply.
 */
export function getArchiveRoot({ mainRoot, name, keptSince }: StoredProject): string {
  return join(mainRoot, `.replaced-${keptSince}`, name);
}

export const isArchiveRoot = (path: string): boolean => /[\\/]\.replaced-\d+[\\/][^\\/]+$/.test(path);

/** Returns the alias of a project's own root. It exists if earlier events at that path belong to another project. */
export function findOwnAlias({ mainRoot, aliases }: StoredProject): ProjectAlias | undefined {
  return aliases.find(({ path }) => path === normalizePath(mainRoot));
}

/** Lists the former locations of `storedProjects`, earliest first. */
export function listFormerLocations(storedProjects: StoredProject[]): FormerLocation[] {
  const locations = storedProjects.flatMap(({ mainRoot, aliases }) =>
    aliases.flatMap(({ path, since, until }) =>
      until === undefined ? [] : { path, since, until, ownerRoot: mainRoot },
    ),
  );
  // Erasing a project does not give its memory to its successor.
  const erasedLocations = storedProjects.flatMap((storedProject) => {
    const { path = '', since } = findOwnAlias(storedProject) ?? {};
    return since === undefined || locations.some((location) => location.path === path)
      ? []
      : { path, until: since, ownerRoot: getArchiveRoot(storedProject) };
  });
  return [...locations, ...erasedLocations].sort((a, b) => a.until - b.until);
}

/** Returns the current root of the project that contained `directory` at `timestamp`, if it has left since. */
export function findFormerOwner(locations: FormerLocation[], directory: string, timestamp: number): string | undefined {
  return locations.find(
    ({ path, since = -Infinity, until }) =>
      timestamp > since && timestamp <= until && toRelativePath(path, directory) !== undefined,
  )?.ownerRoot;
}
