import { getBaseName, normalizePath } from '../../fs/paths';
import type { Project } from '../../model/project';
import { foldCaseAndAccents } from '../../text/words';
import type { ProjectIdentity } from '../entries/owners';
import type { Facet, IndexSegment } from '../index/segment';
import type { SearchCorpus } from './corpus';
import { createFileMatcher } from './file-match';
import { assertAllowedValues, type FilterName, type QueryFilter } from './filter';
import { CONVERSATIONS_OFF_NOTICE } from './results';

const MAX_SUGGESTED_PROJECT_COUNT = 12;

/** A predicate on the value of one facet. */
export interface FacetCondition {
  facet: Facet;
  matchesValue(value: string): boolean;
}

export interface FilterContext {
  corpus: SearchCorpus;
  notices: string[];
  /** Lists the main checkouts of the projects that use `library`. */
  listRootsUsingLibrary(library: string): string[];
}

/** Splits a compound type such as `bugfix/perf`. */
export const splitCompoundType = (type: string): string[] => foldCaseAndAccents(type).split(/\s*[/,+&]\s*/);

function listAvailableTypes(corpus: SearchCorpus): string[] {
  return [...new Set([...corpus.types, ...[...corpus.countFacetValues('type').keys()].flatMap(splitCompoundType)])];
}

/**
 * Filters with the same name are combined with OR, because `type:a type:b` could otherwise match nothing. `file`,
 * `uses` and negated filters are combined with AND.
 */
export function compileFilters(filters: QueryFilter[], context: FilterContext): FacetCondition[] {
  const { corpus } = context;
  const selectsConversations = ({ name, values, isNegated }: QueryFilter) =>
    !isNegated && values.includes(name === 'source' ? 'conversations' : name === 'type' ? 'conversation' : '');
  if (!corpus.conversations && filters.some(selectsConversations)) {
    context.notices.push(CONVERSATIONS_OFF_NOTICE);
  }
  const getGroupKey = (filter: QueryFilter) =>
    filter.isNegated || ['file', 'uses'].includes(filter.name) ? filter : filter.name;
  const conditions = [...Map.groupBy(filters, getGroupKey).values()].map((group): FacetCondition => {
    const { name, isNegated } = group[0]!;
    const condition = compileFilter(
      name,
      group.flatMap(({ values }) => values),
      context,
    );
    return isNegated ? { facet: condition.facet, matchesValue: (value) => !condition.matchesValue(value) } : condition;
  });
  return [{ facet: 'owner', matchesValue: (owner) => corpus.isVisible(corpus.getOwningProject(owner)) }, ...conditions];
}

/** Creates a predicate for the rows of `segment`. It evaluates each condition at most once per distinct value. */
export function createRowPredicate(segment: IndexSegment, conditions: FacetCondition[]): (row: number) => boolean {
  const columnConditions = conditions.map((condition) => {
    const { values, valueIndexes } = segment.data.columns[condition.facet];
    return { condition, values, valueIndexes, cachedResults: new Int8Array(values.length) };
  });
  return (row) => {
    for (let conditionIndex = 0; conditionIndex < columnConditions.length; conditionIndex++) {
      const { condition, values, valueIndexes, cachedResults } = columnConditions[conditionIndex]!;
      const valueIndex = valueIndexes[row]!;
      if ((cachedResults[valueIndex] ||= condition.matchesValue(values[valueIndex]!) ? 1 : -1) < 0) return false;
    }
    return true;
  };
}

function compileFilter(name: FilterName, values: string[], context: FilterContext): FacetCondition {
  const { corpus } = context;
  const createProjectCondition = (projects: ProjectIdentity[]): FacetCondition => ({
    facet: 'owner',
    matchesValue: (owner) => projects.includes(corpus.getOwningProject(owner)),
  });
  switch (name) {
    case 'status':
    case 'source':
      return { facet: name, matchesValue: (value) => values.includes(value) };
    case 'type': {
      const customTypes = values
        .flatMap(splitCompoundType)
        .filter((type) => !corpus.types.includes(type) && !BUILT_IN_ENTRY_TYPES.includes(type));
      if (customTypes.length > 0) assertAllowedValues(name, customTypes, listAvailableTypes(corpus));
      const matchesValue = (type: string) =>
        values.some((value) =>
          splitCompoundType(value).every((typePart) => splitCompoundType(type).includes(typePart)),
        );
      return { facet: name, matchesValue };
    }
    case 'date': {
      const ranges = values.map((range) => range.split('..') as [string, string]);
      return {
        facet: name,
        matchesValue: (date) => ranges.some(([firstDay, lastDay]) => firstDay <= date && date <= lastDay),
      };
    }
    case 'file': {
      const matchers = values.map(createFileMatcher);
      return { facet: 'files', matchesValue: (files) => matchers.some((matchesFiles) => matchesFiles(files)) };
    }
    case 'project':
      return createProjectCondition(values.flatMap((value) => findProjectsByName(value, context)));
    case 'uses': {
      const roots = values.flatMap((library) => context.listRootsUsingLibrary(library));
      const names = roots.map(getFoldedRootName);
      const usesLibrary = ({ name, root }: ProjectIdentity) =>
        root === null ? names.includes(foldCaseAndAccents(name)) : roots.includes(root);
      return createProjectCondition(corpus.listVisibleProjects().filter(usesLibrary));
    }
  }
}

/** Types that are valid in a filter even if no entry currently has them. */
const BUILT_IN_ENTRY_TYPES = [
  'note',
  'next-step',
  'session',
  'user',
  'feedback',
  'project',
  'reference',
  'improvement',
  'rule',
  'skill',
  'doc',
  'conversation',
];

const getFoldedRootName = (root: string) => foldCaseAndAccents(getBaseName(normalizePath(root)));

/** A project matches the case-folded `name` by its name in the memory configuration, its directory name, or its path. */
const hasProjectName = (project: ProjectIdentity, name: string) =>
  foldCaseAndAccents(project.name) === name ||
  (project.root !== null && [getFoldedRootName(project.root), foldCaseAndAccents(project.root)].includes(name));

/** Returns the projects with the case-folded `name`, or else those with that label. */
function listNamedProjects(corpus: SearchCorpus, name: string): ProjectIdentity[] {
  const projects = corpus.listVisibleProjects();
  const namedProjects = projects.filter((project) => hasProjectName(project, name));
  const hasLabel = (project: ProjectIdentity) => foldCaseAndAccents(corpus.getProjectLabel(project)) === name;
  return namedProjects.length > 0 ? namedProjects : projects.filter(hasLabel);
}

/** Returns the name or else the label of `project` if `project:` then selects only that project, otherwise its path. */
export function selectProjectFilterValue(corpus: SearchCorpus, { name, mainRoot }: Project): string {
  const selectsOnlyProject = (value: string) => {
    const namedProjects = listNamedProjects(corpus, foldCaseAndAccents(value));
    return namedProjects.length > 0 && namedProjects.every(({ root }) => root === mainRoot);
  };
  return [name, corpus.getProjectLabel({ name, root: mainRoot })].find(selectsOnlyProject) ?? mainRoot;
}

function findProjectsByName(name: string, { corpus, notices }: FilterContext): ProjectIdentity[] {
  const projects = corpus.listVisibleProjects();
  const namedProjects = listNamedProjects(corpus, name);
  const { scopedProject } = corpus;
  if (scopedProject && namedProjects.length === 0) {
    if (!hasProjectName({ name: scopedProject.name, root: scopedProject.mainRoot }, name))
      notices.push(`Only ${scopedProject.name} is searched, so no memory of "${name}" is shown.`);
  } else if (namedProjects.length === 0) {
    const names = [...new Set(projects.map(corpus.getProjectLabel))].sort();
    const similarNames = names.filter((projectName) => foldCaseAndAccents(projectName).includes(name));
    const suggestions = (similarNames.length > 0 ? similarNames : names)
      .slice(0, MAX_SUGGESTED_PROJECT_COUNT)
      .join(', ');
    notices.push(`There is no memory of a project "${name}".${suggestions && ` There is some of: ${suggestions}.`}`);
  }
  return projects.filter((project) =>
    namedProjects.some(
      (namedProject) => namedProject === project || (project.root && project.root === namedProject.root),
    ),
  );
}
