import { getClientDisplayName } from '../../clients/definitions';
import type { Doc, DocSet } from '../../docs/doc-set';
import type { ClientFileLoad, ClientLoading, IgnoredClientFile } from '../../docs/loading';
import { getParentDirectory } from '../../fs/paths';
import type { MetadataProblem } from '../../model/instruction-rules';
import { formatCount } from '../../text/format';
import { findFieldLine, isWrittenForClient } from '../analysis/client-files';
import { hasGlobMatch } from '../analysis/glob-matches';
import { planScopeFieldRename } from '../fixes/definition-edits';
import { computeExposure } from './exposure';
import { findMisplacedDefinitions, isAuxiliaryDoc } from './misplaced-definition';
import type { FindingRule, Fix, RuleResult } from './rule';
import { findSkippedTomlSubagents } from './toml-subagents';

/** Added to the exposure, which is low for a definition that does not load. */
const BASE_WEIGHT = 15;
/** Matches a skill that exists to be copied, and is not meant to load. */
const SAMPLE_SKILL_PATTERN = /[/_-](example|sample|template)\/SKILL\.md$/;

/** Rule `invalid-definition`: the client that a skill, rule or subagent is for skips, truncates or does not scope it. */
export const checkDefinitions: FindingRule = (context) => {
  const { docSet } = context;
  const results = [...docSet.clients].flatMap(([client, loading]) => [
    ...loading.ignoredFiles.flatMap((file) => checkSkippedFile(file, loading, docSet) ?? []),
    ...loading.loads.flatMap((load) => checkLoadedFile(load, loading, docSet) ?? []),
    ...findMisplacedDefinitions(client, loading, docSet),
    ...findSkippedTomlSubagents(client, loading, docSet),
  ]);
  // A file that several clients share, directly or through symbolic links, is reported once.
  const resultsByPath = Map.groupBy(results, ({ path }) => docSet.pages.get(path)?.realPath ?? path);
  return [...resultsByPath].map(([realPath, [result]]) => ({
    ...result!,
    rule: 'invalid-definition',
    path: docSet.pages.has(realPath) ? realPath : result!.path,
    // Definitions in one directory usually share a mistake, and equal advice is suggested once.
    advice: result!.fix
      ? undefined
      : `Correct this definition, and any like it in ${getDefinitionDirectory(result!.path)}/`,
    weight: computeExposure(context, result!.path).weight + BASE_WEIGHT,
  }));
};

const getDefinitionDirectory = (path: string) => getParentDirectory(path.replace(/\/SKILL\.md$/, ''));

export type DefinitionResult = Omit<RuleResult, 'rule' | 'weight'>;

function checkSkippedFile(
  file: IgnoredClientFile,
  loading: ClientLoading,
  docSet: DocSet,
): DefinitionResult | undefined {
  const { client, kind, path } = file;
  const doc = docSet.pages.get(path)!;
  const metadata = doc.clientMetadata;
  if (kind === 'instructions' || !metadata || doc.size === 0 || !isWrittenForClient(loading, file)) return undefined;
  if (SAMPLE_SKILL_PATTERN.test(path) && metadata.syntax === 'absent') return undefined;
  // A file that the settings exclude has no skip reason.
  const reason = loading.rules.getSkipReason?.({ kind, path, size: doc.size, metadata });
  if (!reason || (kind !== 'skill' && !isIntendedDefinition(doc, docSet))) return undefined;
  return { path, message: `${getClientDisplayName(client)} skips the ${kind} ${path}, because ${reason}.` };
}

/** Directories of rules and subagents also contain ordinary docs, and sources from which definitions are generated. */
function isIntendedDefinition(doc: Doc, { pages }: DocSet): boolean {
  const { textSizes, globs, alwaysApply, name } = doc.clientMetadata!;
  const stem = doc.path.replace(/\.\w+$/, '.');
  if (isAuxiliaryDoc(doc.path) || pages.keys().some((path) => path !== doc.path && path.startsWith(stem))) return false;
  if (name || alwaysApply || textSizes.description.bytes > 0 || Object.values(globs).flat().length > 0) return true;
  const isInSubdirectory = !/(^|\/)\.[^/]+\/[^/]+$/.test(getParentDirectory(doc.path));
  return !isInSubdirectory && doc.linkedFrom.length === 0 && doc.loading === 'read';
}

function checkLoadedFile(load: ClientFileLoad, loading: ClientLoading, docSet: DocSet): DefinitionResult | undefined {
  const { client, kind, path, importedBy, description } = load;
  const doc = docSet.pages.get(path)!;
  const metadata = doc.clientMetadata;
  if (importedBy || !metadata || !isWrittenForClient(loading, load)) return undefined;
  const clientName = getClientDisplayName(client);
  const problem = loading.rules.findMetadataProblem?.({ kind, path, size: doc.size, metadata });
  if (problem) {
    return {
      path,
      ...(problem.field && { line: findFieldLine(doc, problem.field), target: problem.field }),
      message: `${clientName} ${problem.effect.replace('%s', () => path)}, because ${problem.reason}.`,
      fix: createScopeFieldFix(problem, load, docSet),
    };
  }
  if (!description?.isTruncated) return undefined;
  const maxLength = formatCount(loading.rules.skillListing!.maxDescriptionLength!);
  return {
    path,
    line: findFieldLine(doc, 'description'),
    message: `${clientName} lists only the first ${maxLength} characters of the description of ${path}.`,
  };
}

/** There is no fix if another client may read the field, or if the rule would then apply to no file. */
function createScopeFieldFix(
  { field, expectedField }: MetadataProblem,
  load: ClientFileLoad,
  docSet: DocSet,
): Fix | undefined {
  const { path, realPath, clientMetadata } = docSet.pages.get(load.path)!;
  if (!field || !expectedField || realPath !== path || clientMetadata!.syntax === 'absent') return undefined;
  const globs = clientMetadata!.globs[field];
  const isShared = docSet.pages.values().some((page) => page.realPath === path && page.path !== path);
  if (isShared || !globs.some((glob) => hasGlobMatch(glob, load, docSet))) return undefined;
  return {
    title: `Rename "${field}" to "${expectedField}" in ${path}`,
    buildPlan: () => planScopeFieldRename(path, field, expectedField, globs),
  };
}
