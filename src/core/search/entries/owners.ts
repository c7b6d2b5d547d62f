import { tryRealPath } from '../../fs/files';
import type { Project } from '../../model/project';
import { createProjectFinder } from '../../storage/project-registry';
import { foldCaseAndAccents } from '../../text/words';
import { getOrAdd } from '../../util/collections';
import type { EntryOwner } from './entry';
import type { SourceContext } from './source';

/** The project name for entries that belong to no project, such as the user's rules. */
const GLOBAL_PROJECT_NAME = 'global';

/** The project under which an entry is displayed. */
export interface ProjectIdentity {
  name: string;
  /** The main checkout, if known. */
  root: string | null;
}

export type OwnerContext = Pick<SourceContext, 'appPaths' | 'listKnownProjects'>;

export const toOwnerKey = ({ name = '', directory = '', isPathUnknown }: EntryOwner): string =>
  `${name}\0${directory}${isPathUnknown ? '\0unknown' : ''}`;

export const isSameName = (a: string, b: string): boolean => foldCaseAndAccents(a) === foldCaseAndAccents(b);

/** Returns whether another known project, which may have been deleted, has the name of `project`. */
export function hasNamesake(context: OwnerContext, { id, name }: Project): boolean {
  return context.listKnownProjects().some(({ project }) => project.id !== id && isSameName(project.name, name));
}

/**
 * Maps each owner key to its project; owners of the same project share one object. An owner that has only a name
 * resolves to the single project root that other owners explicitly associate with that name, else to the only project
 * with that name, else to no root. A name configured for a project's root overrides the directory name.
 */
export function resolveOwningProjects(
  ownerKeys: Iterable<string>,
  openProject: Project | undefined,
  context: OwnerContext,
): Map<string, ProjectIdentity> {
  const findProject = createProjectFinder(context.appPaths);
  const toProjectKey = (name: string, root: string | null) => `${foldCaseAndAccents(name)}\0${root}`;
  const configuredNames = new Map<string, string>();
  const owners = [...new Set(ownerKeys)].sort().map((key) => {
    const [name = '', directory = '', isPathUnknown] = key.split('\0');
    const project = directory ? findProject(directory) : undefined;
    if (name && project && project.root === tryRealPath(directory))
      configuredNames.set(toProjectKey(project.name, project.mainRoot), name);
    return {
      key,
      name: name || project?.name || GLOBAL_PROJECT_NAME,
      root: project?.mainRoot ?? null,
      isNamed: name !== '',
      hasNameOnly: name !== '' && !project && !isPathUnknown,
    };
  });
  const ownersWithRoot = owners.filter(({ root }) => root !== null);
  const ownersByName = Map.groupBy(ownersWithRoot, (owner) => foldCaseAndAccents(owner.name));
  const findRootByName = (name: string) => {
    const sameNameOwners = ownersByName.get(foldCaseAndAccents(name)) ?? [];
    const explicitRoot = getCommonRoot(sameNameOwners.filter(({ isNamed }) => isNamed));
    if (explicitRoot) return explicitRoot;
    if (!openProject || !isSameName(openProject.name, name)) return getCommonRoot(sameNameOwners);
    return hasNamesake(context, openProject)
      ? null
      : getCommonRoot([...sameNameOwners, { root: openProject.mainRoot }]);
  };
  const projectsByKey = new Map<string, ProjectIdentity>();
  return new Map(
    owners.map(({ key, name, root, hasNameOnly }) => {
      if (hasNameOnly) root = findRootByName(name);
      name = configuredNames.get(toProjectKey(name, root)) ?? name;
      return [key, getOrAdd(projectsByKey, toProjectKey(name, root), () => ({ name, root }))];
    }),
  );
}

function getCommonRoot(owners: { root: string | null }[]): string | null {
  return owners.every(({ root }) => root === owners[0]!.root) ? (owners[0]?.root ?? null) : null;
}
