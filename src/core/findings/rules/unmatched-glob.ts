import { findClient, getClientDisplayName } from '../../clients/definitions';
import { findIntentionallyUnlistedPaths } from '../../docs/broken-links';
import type { DocSet } from '../../docs/doc-set';
import type { ClientFileLoad } from '../../docs/loading';
import { compileRuleGlob } from '../../docs/rule-globs';
import { isDocPath } from '../../fs/paths';
import { formatAlternatives, formatPlural } from '../../text/format';
import { memoizeWeak } from '../../util/collections';
import { isWrittenForClient, readDocLines } from '../analysis/client-files';
import { hasGlobMatch } from '../analysis/glob-matches';
import type { FindingRule, RuleResult } from './rule';

const MAX_LISTED_GLOB_COUNT = 3;
/** This many rules for types of file that the project lacks are a shared collection, in which they are harmless. */
const MIN_COLLECTION_RULE_COUNT = 3;

/** Rule `unmatched-glob`: none of a scoped rule's globs matches a file, by its client's semantics. */
export const checkRuleGlobs: FindingRule = ({ docSet }) =>
  listUnmatchedRules(docSet).map((load) => createResult(load, docSet));

const listUnmatchedRules = memoizeWeak((docSet: DocSet): ClientFileLoad[] => {
  // The rules of a project that has no code yet describe files to come.
  if (!docSet.files.some((path) => /^[^.].*\./.test(path) && !isDocPath(path))) return [];
  const loads = [...docSet.clients.values()].flatMap((loading) =>
    loading.loads.filter((load) => !load.importedBy && isWrittenForClient(loading, load) && isUnmatched(load, docSet)),
  );
  const unlistedPaths = findIntentionallyUnlistedPaths(docSet.root, loads.flatMap(listSamplePaths));
  const files = new Set(loads.length > 0 ? docSet.files : []);
  // A submodule or a symbolic link to a directory is listed as one file.
  const isInOpaqueDirectory = (path: string) =>
    [...path.matchAll(/\//g)].some(({ index }) => files.has(path.slice(0, index)));
  const unmatchedLoads = loads.filter(
    (load) => !listSamplePaths(load).some((path) => unlistedPaths.has(path) || isInOpaqueDirectory(path)),
  );
  const rules = [...Map.groupBy(unmatchedLoads, ({ path }) => docSet.pages.get(path)!.realPath).values()].map(
    ([load]) => load!,
  );
  const { dormant = [], scoped = [] } = Object.groupBy(rules, (load) =>
    listIncludedGlobs(load).every((glob) => /^\*\*\/[^/]+$/.test(glob)) ? 'dormant' : 'scoped',
  );
  return dormant.length >= MIN_COLLECTION_RULE_COUNT ? scoped : rules;
});

const listIncludedGlobs = ({ globs }: ClientFileLoad) => globs.filter((glob) => !glob.startsWith('!'));

/** A rule in a subdirectory is also tested from the root, because clients differ on which directory is the base. */
function isUnmatched(load: ClientFileLoad, docSet: DocSet): boolean {
  const globs = listIncludedGlobs(load);
  const roles = load.scope === '' ? [load] : [load, { ...load, scope: '' }];
  return (
    globs.length > 0 &&
    globs.every((glob) => roles.every((role) => hasGlobMatch(glob, role, docSet) === false)) &&
    !mayMatchIgnoringCase(load, docSet)
  );
}

/** Whether a .gitignore pattern is case-sensitive depends on the implementation and the file system. */
function mayMatchIgnoringCase(load: ClientFileLoad, docSet: DocSet): boolean {
  if (!findClient(load.client)?.instructions.usesGitignoreGlobs) return false;
  const files = docSet.files.map((path) => path.toLowerCase());
  const role = { ...load, scope: load.scope.toLowerCase() };
  return listIncludedGlobs(load).some((glob) => hasGlobMatch(glob.toLowerCase(), role, { files }));
}

/** Returns one path that each glob would match, to test whether git ignores such files. */
function listSamplePaths(load: ClientFileLoad): string[] {
  return listIncludedGlobs(load).flatMap((glob) => {
    const path = compileRuleGlob(glob, load)!
      .name.replaceAll('**/', '')
      .replace(/\{([^,{}]*)[^{}]*\}/g, '$1')
      .replace(/\.\*$/, '.local')
      .replace(/\*+|\?/g, 'x');
    if (/(^|\/)\.\.(\/|$)/.test(path)) return [];
    return /\.\w+$/.test(path) ? path : [path, `${path}/x`];
  });
}

function createResult(load: ClientFileLoad, docSet: DocSet): RuleResult {
  const globs = listIncludedGlobs(load);
  const doc = docSet.pages.get(load.path)!;
  const listedGlobs = globs.slice(0, MAX_LISTED_GLOB_COUNT).map((glob) => `"${glob}"`);
  if (globs.length > listedGlobs.length)
    listedGlobs.push(formatPlural(globs.length - listedGlobs.length, 'other glob'));
  const nestedGlob = globs
    .map((glob) => `**/${glob.replace(/^\.?\//, '')}`)
    .find((glob) => hasGlobMatch(glob, load, docSet));
  const hint = nestedGlob ? `; "${nestedGlob}" would match` : '';
  return {
    rule: 'unmatched-glob',
    path: docSet.pages.has(doc.realPath) ? doc.realPath : doc.path,
    line:
      readDocLines(doc).findIndex((line) => /^(\s|-|paths|globs|applyTo)/.test(line) && line.includes(globs[0]!)) + 1 ||
      1,
    target: globs[0]!,
    message: `${getClientDisplayName(load.client)} attaches ${load.path} to no file, because none matches ${formatAlternatives(listedGlobs)}${hint}.`,
    weight: nestedGlob ? 25 : 12,
    advice: nestedGlob && `Correct the globs of ${load.path}`,
  };
}
