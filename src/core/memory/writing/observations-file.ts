import { join, resolve } from 'node:path';
import type { AppPaths } from '../../config/app-paths';
import { getClientDirectory } from '../../config/client-paths';
import { tryRealPath, tryStat } from '../../fs/files';
import { getRelativePath, normalizePath, toRelativePath } from '../../fs/paths';
import type { Project } from '../../model/project';
import { containsHomeDirectory, resolveProject } from '../../projects/project';
import type { EntryOwner } from '../../search/entries/entry';
import { hasNamesake } from '../../search/entries/owners';
import type { SourceContext } from '../../search/entries/source';
import { findFormerOwner, listFormerLocations } from '../../storage/former-locations';
import { createProjectFinder, listStoredProjects } from '../../storage/project-registry';
import { foldCaseAndAccents } from '../../text/words';
import { UserError } from '../../util/errors';
import { createOwnerExclusion } from '../sources/exclusion';
import { parseFileList } from '../formats/fields';
import { parseProjectMarker } from '../formats/observations';
import { OBSERVATIONS_CLIENT, readMemoryConfig, type MemoryConfig } from '../sources/memory-config';
import { readTextOrEmpty, tryListDirectory } from '../sources/walk';

const OBSERVATIONS_FILE_SUFFIX = '.observations.md';

/** The observations file to which a project's new entries are written. */
export interface ObservationsFile {
  project: string;
  file: string;
  /** The project's root. Set only if the memory configuration does not specify it. */
  root: string | undefined;
  /** The owner that search derives from the file's name, before reading it. */
  owner: EntryOwner;
  types: string[];
}

/**
 * Returns the observations file for `project`. `directory`, the user's working directory, is needed because the
 * configuration may split one repository into several projects. If all of an observation's `files` are in one such
 * project below `directory`, that project is selected, so that the result is the same from the repository's root.
 */
export function resolveObservationsFile(
  sourceContext: SourceContext,
  project: Project,
  directory: string,
  files: string[] = [],
): ObservationsFile {
  const { appPaths } = sourceContext;
  const config = readMemoryConfig(getClientDirectory(appPaths, OBSERVATIONS_CLIENT), appPaths.home);
  const projectsDirectory = join(config.root, 'projects');
  const toObservationsFile = (name: string, root?: string): ObservationsFile => {
    if (/[\\/]/.test(name))
      throw new UserError(`The project name "${name}" is not a valid file name: it contains a path separator.`);
    return {
      project: name,
      file: join(projectsDirectory, name + OBSERVATIONS_FILE_SUFFIX),
      root,
      owner: { name, directory: config.projects.get(name) },
      types: config.types,
    };
  };
  const findName = (path: string) => findConfiguredProjectName(appPaths, config, project, path);
  const realDirectory = tryRealPath(directory) ?? directory;
  const [fileProjectName, ...otherNames] = new Set(
    files
      .flatMap(parseFileList)
      .map((file) => resolve(project.root, file))
      .map((path) => (toRelativePath(realDirectory, path) === undefined ? undefined : findName(path))),
  );
  const configuredProjectName = (otherNames.length === 0 ? fileProjectName : undefined) ?? findName(directory);
  if (configuredProjectName !== undefined) return toObservationsFile(configuredProjectName);
  if (containsHomeDirectory(project, appPaths)) return toObservationsFile(config.fallbackProject);

  const existingEntry = tryListDirectory(projectsDirectory, []).find(
    ({ name }) => foldCaseAndAccents(name) === foldCaseAndAccents(project.name + OBSERVATIONS_FILE_SUFFIX),
  );
  const defaultFile = toObservationsFile(
    existingEntry?.name.slice(0, -OBSERVATIONS_FILE_SUFFIX.length) ?? project.name,
    project.mainRoot,
  );
  const findProject = createProjectFinder(appPaths);
  const formerLocations = listFormerLocations(listStoredProjects(appPaths));
  const findOwnerId = ({ project: name, file }: ObservationsFile) => {
    const root = config.projects.get(name) ?? parseProjectMarker(readTextOrEmpty(file));
    return root && findProject(findFormerOwner(formerLocations, root, tryStat(file)?.mtimeMs ?? Infinity) ?? root).id;
  };
  // A file without an owner may have entries of a namesake, and a marker would also claim the namesake's dossier.
  const defaultOwnerId = findOwnerId(defaultFile);
  const isAvailable = defaultOwnerId ? defaultOwnerId === project.id : !hasNamesake(sourceContext, project);
  if (isAvailable && !createOwnerExclusion(sourceContext).isExcluded(defaultFile.owner)) return defaultFile;
  // The projects that were at one path in succession have the same id.
  for (let number = 1; ; number++) {
    const suffix = project.id.slice(0, 6) + (number > 1 ? `-${number}` : '');
    const candidate = toObservationsFile(`${project.name}-${suffix}`, project.mainRoot);
    if (!tryStat(candidate.file) || findOwnerId(candidate) === project.id) return candidate;
  }
}

/**
 * Finds the configured project whose path is the nearest ancestor of `directory`, or else one whose path is a checkout
 * of the repository.
 */
function findConfiguredProjectName(
  appPaths: AppPaths,
  { projects }: MemoryConfig,
  project: Project,
  directory: string,
): string | undefined {
  const currentDirectory = normalizePath(tryRealPath(directory) ?? directory);
  const candidates = [...projects].flatMap(([name, configuredPath]) => {
    const path = configuredPath && tryRealPath(configuredPath);
    if (!path) return [];
    const isAncestor = getRelativePath(normalizePath(path), currentDirectory) !== undefined;
    const isSameProject = project.gitDirectory ? resolveProject(path, appPaths).id === project.id : isAncestor;
    return isSameProject && (isAncestor || project.checkouts.includes(path))
      ? { name, depth: isAncestor ? path.length : 0 }
      : [];
  });
  return candidates.sort((a, b) => b.depth - a.depth)[0]?.name;
}
