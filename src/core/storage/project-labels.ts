import type { AppPaths } from '../config/app-paths';
import { getBaseName, getParentDirectory, normalizePath } from '../fs/paths';
import { listStoredProjects } from './project-registry';

export interface NamedRoot {
  name: string;
  /** `null` if only the name is known. */
  root: string | null;
}

export type ProjectLabeler = (project: NamedRoot) => string;

/**
 * Returns a function that labels a project for display. Projects with the same name get the shortest distinguishing
 * suffix of their parent path: `api (work)`, `api (home)`. Every stored project is compared in addition to
 * `projects`, so that a label does not depend on which projects a list contains.
 */
export function createProjectLabeler(appPaths: AppPaths, projects: Iterable<NamedRoot>): ProjectLabeler {
  const storedProjects = listStoredProjects(appPaths).map(({ name, mainRoot }) => ({ name, root: mainRoot }));
  const projectsByName = Map.groupBy([...storedProjects, ...projects], getDisplayName);
  return (labeledProject) => {
    const [name, root] = [getDisplayName(labeledProject), labeledProject.root];
    if (root === null) return name;
    const sameNameRoots = (projectsByName.get(name) ?? []).flatMap((project) => project.root ?? []);
    const roots = [...new Set([root, ...sameNameRoots].map(normalizePath))];
    return roots.length > 1 ? `${name} (${computeDistinctSuffixes(roots)[0]})` : name;
  };
}

/** Removes the id suffix that resolves a name collision between observations files, as in `api-3fa2c1`. */
function getDisplayName({ name, root }: NamedRoot): string {
  const baseName = /^(.+)-[\da-f]{6}(?:-\d+)?$/.exec(name)?.[1];
  const directoryName = root === null ? undefined : getBaseName(normalizePath(root)).replace(/(?<=.)\.git$/, '');
  return baseName !== undefined && baseName === directoryName ? baseName : name;
}

/** Returns the shortest suffixes of the parent paths of `roots`, all of one depth, that differ from each other. */
function computeDistinctSuffixes(roots: string[]): string[] {
  const parentSegments = roots.map((root) => getParentDirectory(root).split('/'));
  const maxDepth = Math.max(...parentSegments.map(({ length }) => length));
  for (let depth = 1; depth <= maxDepth; depth++) {
    const suffixes = parentSegments.map((segments) => segments.slice(-depth).join('/'));
    if (new Set(suffixes).size === roots.length) return suffixes;
  }
  // Siblings have one name if it was configured, or as `api` and `api.git`.
  return roots;
}
