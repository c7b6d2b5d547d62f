import { getClientDisplayName } from '../../clients/definitions';
import type { Doc, DocSet } from '../../docs/doc-set';
import type { ClientLoading } from '../../docs/loading';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { formatPlural } from '../../text/format';
import { isSampleDirectory, readDocLines, SHARED_DIRECTORY_PREFIX } from '../analysis/client-files';
import { createEmptyPlan } from '../fixes/fix-plan';
import type { DefinitionResult } from './invalid-definition';
import type { Fix, RuleResult } from './rule';

/** Matches an index, a template, or a doc with an upper-case name such as README.md. */
const AUXILIARY_NAME_PATTERN = /^(_|[Rr]eadme|index\.|(?!SKILL\.|RULE\.)[A-Z\d_-]+\.)|[Tt]emplate\./;
const DEFINITION_FRONT_MATTER_PATTERN = /^---\n(?:(?!---).*\n)*?(?:description|applyTo|paths|globs):/;

export const isAuxiliaryDoc = (path: string): boolean => AUXILIARY_NAME_PATTERN.test(getBaseName(path));

/** Returns the docs that were written as a skill or rule, but are at a path where `client` does not find them. */
export function findMisplacedDefinitions(client: string, loading: ClientLoading, docSet: DocSet): DefinitionResult[] {
  const { pages } = docSet;
  const { misplacedFiles = [] } = loading.rules;
  const isLoaded = (doc: Doc) => loading.loads.some(({ path }) => pages.get(path)!.realPath === doc.realPath);
  const hasValidSkill = (directory: string) =>
    loading.loads.some(({ kind, path }) => kind === 'skill' && path.startsWith(`${directory}/`));
  const isInSkill = (path: string) =>
    listAncestorDirectories(getParentDirectory(path)).some((directory) => pages.has(`${directory}/SKILL.md`));
  return misplacedFiles.flatMap(({ kind, pattern, replacement }) => {
    const docs = [...pages.values()].filter(({ path }) => pattern.test(path));
    if (docs.some(isForOtherProgram)) return [];
    return docs.flatMap((doc) => {
      const { path } = doc;
      const match = pattern.exec(path)!;
      if (isSampleDirectory(getParentDirectory(path.slice(0, match.index + 1)))) return [];
      const targetPath = path.replace(pattern, replacement);
      const isSetAside = /\/[_.]/.test(match[0]) || isSampleDirectory(getParentDirectory(match[0]));
      if (isSetAside || isAuxiliaryDoc(path) || pages.has(targetPath) || isLoaded(doc) || isInSkill(path)) return [];
      const hasFrontMatter = DEFINITION_FRONT_MATTER_PATTERN.test(readDocLines(doc).join('\n'));
      // Agents can reach a doc without front matter through a link, which may be all that is intended.
      if (!hasFrontMatter && (kind === 'rule' || doc.size === 0 || doc.linkedFrom.length > 0)) return [];
      // Whoever wrote a valid skill in this directory knows the format, so a single plain doc next to it is no attempt at one.
      if (!hasFrontMatter && docs.length === 1 && hasValidSkill(getParentDirectory(path))) return [];
      return {
        path,
        message: `${getClientDisplayName(client)} does not find the ${kind} ${path}; it expects ${targetPath}.`,
        fix: hasFrontMatter && kind === 'skill' ? createMoveFix(doc, targetPath) : undefined,
        cause:
          getBaseName(path) === 'SKILL.md'
            ? createNestingCause(client, getParentDirectory(getParentDirectory(path)))
            : undefined,
      };
    });
  });
}

const createNestingCause = (client: string, directory: string): RuleResult['cause'] => ({
  key: directory,
  formatMessage: ({ length }) =>
    `${getClientDisplayName(client)} does not find the ${formatPlural(length, 'skill')} in ${directory}/; it expects them directly in ${getParentDirectory(directory)}/.`,
});

/** Other programs read flat skills from the shared directory, and select them by a `triggers` field. */
const isForOtherProgram = (doc: Doc) =>
  doc.path.includes(SHARED_DIRECTORY_PREFIX) && readDocLines(doc).some((line) => line.startsWith('triggers:'));

/** There is no fix if the move could break a link, or separate a skill from its other files. */
function createMoveFix(doc: Doc, targetPath: string): Fix | undefined {
  const { path, realPath, linkedFrom } = doc;
  const hasRelativeReference = readDocLines(doc).some((line) => /\]\((?![a-z]+:|[#/])|^\[.+\]: |\.\.\//.test(line));
  if (realPath !== path || linkedFrom.length > 0 || hasRelativeReference || getBaseName(path) === 'SKILL.md')
    return undefined;
  return {
    title: `Move ${path} to ${targetPath}`,
    buildPlan: () => ({ ...createEmptyPlan(), move: { sourcePath: path, targetPath } }),
  };
}
