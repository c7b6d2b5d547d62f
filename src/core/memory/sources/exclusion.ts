import { isExcluded } from '../../config/user-settings';
import { listDirectory, tryRealPath, tryStat } from '../../fs/files';
import { getBaseName, normalizePath } from '../../fs/paths';
import type { SourceContext } from '../../search/entries/source';
import type { OwnerExclusion } from '../../search/index/segmented-index';
import { createProjectFinder } from '../../storage/project-registry';
import { foldCaseAndAccents } from '../../text/words';
import { memoize } from '../../util/collections';
import { listRecordedProjectDirectories } from './project-directories';

/**
 * Applies the user's `exclude` setting to entry owners. An owner without a directory is excluded if an excluded project
 * has the same name.
 */
export function createOwnerExclusion(sourceContext: SourceContext): OwnerExclusion {
  const { settings } = sourceContext;
  if (settings.exclude.length === 0) return { cacheKey: '', isExcluded: () => false };
  const findProject = createProjectFinder(sourceContext.appPaths);
  const isDirectoryExcluded = memoize((directory: string) =>
    [directory, tryRealPath(directory) ?? directory, findProject(directory).mainRoot].some((path) =>
      isExcluded(settings, path),
    ),
  );
  const childRepositories = settings.exclude
    .filter((directory) => tryStat(directory)?.isDirectory())
    .flatMap((directory) => listDirectory(directory).map(({ name }) => `${directory}/${name}`))
    .filter((child) => tryStat(`${child}/.git`));
  const excludedDirectories = [
    ...settings.exclude,
    ...childRepositories,
    ...listRecordedProjectDirectories(sourceContext).filter(isDirectoryExcluded),
  ];
  const excludedNames = new Set(
    excludedDirectories.map((directory) => foldCaseAndAccents(getBaseName(normalizePath(directory)))),
  );
  return {
    cacheKey: settings.exclude.join('\n'),
    isExcluded: ({ name = '', directory }) =>
      directory ? isDirectoryExcluded(directory) : excludedNames.has(foldCaseAndAccents(name)),
  };
}
