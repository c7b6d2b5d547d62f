import { basename } from 'node:path';
import { isProjectExcluded } from '../config/user-settings';
import { findNestedRepositories } from '../projects/nested-repositories';
import { findProject } from '../projects/project';
import { createProjectLabeler } from '../storage/project-labels';
import { compareText } from '../util/collections';
import type { Engine } from './engine';

/**
 * Returns the display label of each checkout in `roots`: its directory name, with a suffix such as `api (work)` if
 * another of `roots` or a stored project has that name.
 */
export function getProjectLabels(engine: Engine, roots: string[]): string[] {
  const projects = roots.map((root) => ({ name: basename(root) || root, root }));
  return projects.map(createProjectLabeler(engine.appPaths, projects));
}

/**
 * If `directory` is in no repository, returns the roots of the repositories below it that are not excluded, the one
 * with the latest session first.
 */
export function listNestedRepositories(engine: Engine, directory: string): string[] {
  const { root, gitDirectory } = findProject(directory, engine.appPaths);
  const repositories = (gitDirectory ? [] : findNestedRepositories(root))
    .map((repositoryRoot) => findProject(repositoryRoot, engine.appPaths))
    .filter((repository) => !isProjectExcluded(engine.settings, repository));
  if (repositories.length === 0) return [];
  const lastWriteTimeById = new Map(
    engine
      .listKnownProjects()
      .map(({ project, logs }) => [project.id, logs.reduce((time, log) => Math.max(time, log.modifiedAt), 0)]),
  );
  const getLastWriteTime = (id: string) => lastWriteTimeById.get(id) ?? 0;
  return repositories
    .sort((a, b) => getLastWriteTime(b.id) - getLastWriteTime(a.id) || compareText(a.root, b.root))
    .map((repository) => repository.root);
}
