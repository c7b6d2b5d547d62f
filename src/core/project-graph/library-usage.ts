import { join } from 'node:path';
import { tryStat } from '../fs/files';
import type { ProjectStatus } from '../model/project';
import type { ProjectStack } from './graph';
import { findLibrary, getLibraryDisplayName } from './libraries';
import { getActivityRank, getLastActivityTime, readProjectActivity } from './node';

const USAGE_QUESTION_PATTERN =
  /^(?:(?:which|what|list|show|find)(?: of)?(?: me)?(?: my| our| the)? )?(?:projects?|repos?|repositories) (?:that |which |are |is |do |does )?(?:uses?|used|using|depends? on|built (?:with|on)|written in) (.+)$/i;

/** A project must use at least one library of each inner list. */
export type LibraryRequirements = string[][];

export const formatLibraryRequirements = (requirements: LibraryRequirements): string =>
  requirements.map((alternatives) => alternatives.join(' or ')).join(' and ');

/** A project that uses the requested libraries. */
export interface LibraryUsage {
  name: string;
  root: string;
  /** Null until the project is indexed. */
  status: ProjectStatus | null;
  exists: boolean;
  /** `file` is the project-relative manifest or source file that declares the library. */
  libraries: { name: string; file: string; fullPath: string }[];
}

/**
 * Returns the library names in a question such as "which projects use SwiftData?", or `undefined` for any other
 * `query`.
 */
export function parseLibraryQuestion(query: string): LibraryRequirements | undefined {
  const libraryList = USAGE_QUESTION_PATTERN.exec(query.trim().replace(/\s+/g, ' '))?.[1]?.replace(/["“”`?!]|\.$/g, '');
  const splitNames = (list: string) => list.split(/,? or |,/i).map((name) => name.trim());
  // Commas mean "or" in "a, b or c", and "and" in "a, b and c".
  const requirements = libraryList
    ?.replace(/\b(either|both) /gi, '')
    .replace(/ and\/or /gi, ' or ')
    .split(/,? and /i)
    .flatMap((list) => (/ or /i.test(list) ? [splitNames(list)] : splitNames(list).map((name) => [name])));
  return requirements?.flat().every((name) => /^[^\s:]+( [^\s:]+){0,2}$/.test(name)) ? requirements : undefined;
}

/** Returns the projects among `stacks` that satisfy `requirements`, active ones first. */
export function findProjectsUsingLibraries(
  stacks: ProjectStack[],
  requirements: LibraryRequirements,
  now: number,
): LibraryUsage[] {
  const usages = stacks
    .toSorted((a, b) => (b.node ? getLastActivityTime(b.node) : 0) - (a.node ? getLastActivityTime(a.node) : 0))
    .flatMap(({ name, path, checkoutRoot, node, libraries }): LibraryUsage[] => {
      const matchedLibraries = requirements.map((alternatives) =>
        alternatives.flatMap((libraryName) => findLibrary(libraries, libraryName) ?? []),
      );
      if (matchedLibraries.some(({ length }) => length === 0)) return [];
      const usedLibraries = [...new Set(matchedLibraries.flat())].map(({ name, file }) => ({
        name: getLibraryDisplayName(name),
        file,
        fullPath: join(checkoutRoot, file),
      }));
      const activity = node ? readProjectActivity(node, now) : { status: null, exists: !!tryStat(path) };
      return [
        {
          name,
          root: path,
          ...activity,
          libraries: usedLibraries,
        },
      ];
    });
  return usages.sort((a, b) => getActivityRank(a) - getActivityRank(b));
}
