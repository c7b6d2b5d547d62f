import { basename, dirname, join, parse } from 'node:path';
import { CLIENT_ADAPTERS } from '../../clients/registry';
import { getProjectStorageDirectory } from '../../config/app-paths';
import { readProjectPathFile } from '../../config/auto-memory-paths';
import { splitAtWildcards } from '../../config/exclusion-patterns';
import { tryStat } from '../../fs/files';
import { listAncestorDirectories } from '../../fs/paths';
import type { AutoMemoryLayout } from '../../model/client-definition';
import type { EntryOwner } from '../../search/entries/entry';
import type { SourceContext } from '../../search/entries/source';
import { createWildcardMatcher } from '../../util/wildcard';
import { ensureStoredProject, listStoredProjects, writeStoredProject } from '../../storage/project-registry';
import { formatErrorMessage, type SkippedInput } from '../../util/errors';
import { listRecordedProjectDirectories } from './project-directories';
import { tryListDirectory } from './walk';

/**
 * Resolves a slug directory such as `-home-dev-my-app` to its project. A slug cannot be decoded, because every
 * non-alphanumeric character was replaced by a dash, so candidate paths are encoded and compared with it.
 */
export class SlugOwnerResolver {
  private storedDirectories: Map<string, string> | undefined;
  /** The directories found in logs, by slug directory. */
  private readonly directoriesFromLogs = new Map<string, string>();
  private recordedDirectories: string[] | undefined;

  constructor(
    private readonly sourceContext: SourceContext,
    private readonly layout: AutoMemoryLayout,
  ) {}

  /** Returns `undefined` for a deleted project that was in an excluded directory, or if `projectPathFile` is missing. */
  resolveOwner(slugDirectory: string): EntryOwner | undefined {
    const { toProjectSlug, matchesProjectSlug, projectPathFile } = this.layout;
    if (projectPathFile) {
      const directory = readProjectPathFile(slugDirectory, projectPathFile);
      return directory ? { directory } : undefined;
    }
    const slug = basename(slugDirectory);
    this.storedDirectories ??= new Map(
      listStoredProjects(this.sourceContext.appPaths).flatMap(({ directoriesBySlug = {} }) =>
        Object.entries(directoriesBySlug),
      ),
    );
    const directory =
      this.storedDirectories.get(slug) ??
      this.findLaunchDirectory(slugDirectory) ??
      (this.recordedDirectories ??= listRecordedProjectDirectories(this.sourceContext)).find((recordedDirectory) =>
        matchesProjectSlug(slug, recordedDirectory),
      );
    if (directory) return { directory };
    const nearestDirectory = findNearestSlugPath(this.layout, slugDirectory);
    if (matchesProjectSlug(slug, nearestDirectory)) return { directory: nearestDirectory };
    const matchesSlug = (pattern: string) =>
      createWildcardMatcher(`${splitAtWildcards(pattern).map(toProjectSlug).join('*')}-*`)(`${slug}-`);
    if (this.sourceContext.settings.exclude.some(matchesSlug)) return undefined;
    // The project was deleted or is on another machine, so the unmatched part of the slug is the best available name.
    const name = slug.replace(/^(-|[a-z]--)(home|users)-[^-]+-/i, '');
    const slugRemainder = slug.startsWith(`${toProjectSlug(nearestDirectory)}-`)
      ? slug.slice(toProjectSlug(nearestDirectory).length + 1)
      : slug;
    return {
      name: (slugRemainder.length < name.length ? slugRemainder : name).replace(/^-+/, ''),
      isPathUnknown: true,
    };
  }

  /** Stores each directory that was found in a log with its project, because clients delete logs but not memory. */
  save(skipped: SkippedInput[]): void {
    if (this.directoriesFromLogs.size === 0) return;
    const { appPaths } = this.sourceContext;
    for (const { project, logs } of this.sourceContext.listKnownProjects()) {
      const entries = [...new Set(logs.map(({ file }) => dirname(file)))]
        .filter((slugDirectory) => this.directoriesFromLogs.has(slugDirectory))
        .map((slugDirectory) => [basename(slugDirectory), this.directoriesFromLogs.get(slugDirectory)!] as const);
      if (entries.length === 0) continue;
      try {
        const storedProject = ensureStoredProject(appPaths, project);
        const directoriesBySlug = { ...storedProject.directoriesBySlug, ...Object.fromEntries(entries) };
        writeStoredProject(appPaths, { ...storedProject, directoriesBySlug });
      } catch (error) {
        skipped.push({
          file: getProjectStorageDirectory(appPaths, project.id),
          line: null,
          reason: formatErrorMessage(error),
        });
      }
    }
  }

  private findLaunchDirectory(slugDirectory: string): string | undefined {
    const isLogFile = (path: string) => CLIENT_ADAPTERS.some((adapter) => adapter.getStorePath(path) !== undefined);
    // `listLogs` scans every client's directories, so it is not called if `slugDirectory` contains no log file.
    if (!tryListDirectory(slugDirectory, []).some(({ name }) => isLogFile(join(slugDirectory, name)))) return undefined;
    const logs = this.sourceContext.listLogs().filter(({ file }) => dirname(file) === slugDirectory);
    const directories = logs.flatMap(({ cwd }) => [cwd, ...listAncestorDirectories(cwd)]);
    const directory =
      directories.find((cwd) => this.layout.matchesProjectSlug(basename(slugDirectory), cwd)) ?? directories[0];
    if (directory) this.directoriesFromLogs.set(slugDirectory, directory);
    return directory;
  }
}

/** Returns the deepest existing directory whose encoded path is a prefix of the name of `slugDirectory`. */
export function findNearestSlugPath(layout: AutoMemoryLayout, slugDirectory: string): string {
  const slug = basename(slugDirectory);
  const fileSystemRoot = /^[a-z]--/i.test(slug) ? `${slug[0]}:\\` : parse(slugDirectory).root;
  return findDeepestMatchingDirectory(layout, slug, fileSystemRoot);
}

/**
 * Descends from `directory` into the subdirectories whose encoded path is a prefix of `slug`, and returns the deepest
 * one.
 */
function findDeepestMatchingDirectory(layout: AutoMemoryLayout, slug: string, directory: string): string {
  const { toProjectSlug, matchesProjectSlug } = layout;
  let deepestDirectory = directory;
  for (const { name } of tryListDirectory(directory, [])) {
    const child = join(directory, name);
    if (!`${slug}-`.startsWith(`${toProjectSlug(child)}-`) && !matchesProjectSlug(slug, child)) continue;
    if (!tryStat(child)?.isDirectory()) continue;
    const descendant = matchesProjectSlug(slug, child) ? child : findDeepestMatchingDirectory(layout, slug, child);
    if (descendant.length > deepestDirectory.length) deepestDirectory = descendant;
  }
  return deepestDirectory;
}
