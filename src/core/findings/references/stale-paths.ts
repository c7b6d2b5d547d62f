import { extname } from 'node:path';
import { findIntentionallyUnlistedPaths } from '../../docs/broken-links';
import type { DocSet } from '../../docs/doc-set';
import { joinProjectPath } from '../../docs/reference-resolver';
import { getBaseName, getParentDirectory, isMarkdownPath } from '../../fs/paths';
import type { ExaminedDoc } from './examined-docs';
import { isListEntry, isPresentedAsExample, isPresentedAsLocation, mentionsRepository } from './mention-context';
import { PathIndex } from './path-index';
import {
  hasKnownExtension,
  isSourceFilePath,
  SKILL_RESOURCE_PATTERN,
  toTypeScriptPath,
  type PathMention,
} from './path-mentions';
import {
  getFirstSegment,
  getSkillDirectory,
  resolveMentions,
  type StalePath,
  type UnresolvedPath,
} from './unresolved-paths';

/** A doc is about this project if at least this many of its files with a directory exist. */
const MIN_RESOLVED_PATH_COUNT = 2;
/** Matches a file name of three or more words, which is unlikely to be that of a dependency's file. */
const LONG_NAME_PATTERN = /^([A-Z]?[a-z\d]+(?![a-z\d])[-_.]?){4}/;
/** A skill or command with such a name illustrates the files that it creates. */
const SCAFFOLDING_PATH_PATTERN = /\/(add|create|new|scaffold|generate)[-_][^/]+(\/SKILL\.md)?$/;
const MIN_MISSING_DIRECTORY_PATH_COUNT = 3;
/** With this many stale paths, and no more that exist, the whole doc is outdated. */
const MIN_OUTDATED_PATH_COUNT = 8;

/** Finds the stale paths of `examinedDocs`. The result does not depend on git history. */
export function findStalePaths(examinedDocs: ExaminedDoc[], docSet: DocSet): StalePath[] {
  const index = PathIndex.getOrCreate(docSet);
  const candidates = examinedDocs.flatMap((examinedDoc) => {
    const resolution = resolveMentions(examinedDoc, index);
    const paths = removeRepetitions(findCandidates(examinedDoc, resolution, index));
    // The paths under one missing directory have one cause.
    const causeCount = new Set(paths.map(({ suffix, existingDepth }) => suffix.split('/', existingDepth + 1).join()))
      .size;
    const isInOutdatedDoc = causeCount >= Math.max(MIN_OUTDATED_PATH_COUNT, resolution.resolvedPaths.length);
    return paths.map((path) => ({ ...path, isInOutdatedDoc }));
  });
  // A pattern such as `cache/` matches a path that does not exist only if the path ends in a slash.
  const listSpellings = ({ missingPaths }: StalePath) => missingPaths.flatMap((path) => [path, `${path}/`]);
  const unlistedPaths = findIntentionallyUnlistedPaths(docSet.root, candidates.flatMap(listSpellings));
  return candidates.filter((candidate) => !listSpellings(candidate).some((path) => unlistedPaths.has(path)));
}

/** Selects the unresolved paths for which there is evidence that they belong to this project. */
function findCandidates(
  { doc, kind, paths }: ExaminedDoc,
  { unresolvedPaths, resolvedPaths, resolvedSections }: ReturnType<typeof resolveMentions>,
  index: PathIndex,
): UnresolvedPath[] {
  const skillDirectory = getSkillDirectory(doc);
  const claimedPaths = unresolvedPaths.filter(({ mention }) => !isPresentedAsExample(mention));
  // A skill about writing skills names the resources of imaginary ones.
  const isSkillResource = ({ suffix }: UnresolvedPath) =>
    skillDirectory !== undefined &&
    !/skill/i.test(getBaseName(skillDirectory)) &&
    SKILL_RESOURCE_PATTERN.test(suffix) &&
    hasKnownExtension(suffix) &&
    (suffix.startsWith('reference') || index.isDirectory(joinProjectPath(skillDirectory, getFirstSegment(suffix))));
  if (kind === 'distributed-skill' || (kind === 'skill' && SCAFFOLDING_PATH_PATTERN.test(doc.path)))
    return claimedPaths.filter(isSkillResource);

  const anchoredPaths = claimedPaths.filter((path) => isAnchored(path, index));
  if (kind !== 'instructions') {
    // Every project of a framework has the same directories, so only files identify this one.
    const isAboutProject =
      resolvedPaths.filter(hasKnownExtension).length >= MIN_RESOLVED_PATH_COUNT &&
      resolvedPaths.length >= anchoredPaths.length;
    // A doc with too few paths to tell is trusted only with a file in an existing directory.
    const isPlausibleAlone = (path: UnresolvedPath) =>
      hasExistingParent(path) && (kind === 'guide' ? hasKnownExtension : isSourceFilePath)(path.suffix);
    const isTrusted = (path: UnresolvedPath) =>
      (isAboutProject || (paths.length <= MIN_RESOLVED_PATH_COUNT && isPlausibleAlone(path))) &&
      (kind === 'guide' || isClaimedByProcedure(path));
    return claimedPaths.filter((path) => isSkillResource(path) || (anchoredPaths.includes(path) && isTrusted(path)));
  }

  // Programs rarely create source files, so one in a directory that does not exist shows that the directory is gone.
  // A section in which no file exists may instead describe a planned part of the project.
  const localSourcePaths = claimedPaths.filter(
    ({ suffix, mention }) =>
      resolvedPaths.length > 0 &&
      resolvedSections.has(mention.block.headings) &&
      mention.syntax !== 'prose' &&
      isSourceFilePath(suffix) &&
      !mentionsRepository(mention),
  );
  // A few paths under an unknown directory may be in another checkout, a package or a scratch directory.
  const isOwnDirectory = (name: string) =>
    claimedPaths.filter(({ suffix }) => getFirstSegment(suffix) === name).length >= MIN_MISSING_DIRECTORY_PATH_COUNT;
  const unanchoredPaths = localSourcePaths.filter(
    ({ suffix, existingDepth }) => existingDepth === 0 && suffix.includes('/'),
  );
  const orphanedPaths = unanchoredPaths.some(({ suffix }) => isOwnDirectory(getFirstSegment(suffix)))
    ? unanchoredPaths
    : [];
  const missingDirectories = new Set(orphanedPaths.map(({ suffix }) => getFirstSegment(suffix)));
  const isOwnFileName = (path: UnresolvedPath) =>
    orphanedPaths.some((other) => extname(other.suffix) === extname(path.suffix)) ||
    isListedWithOwnFile(path, paths, index) ||
    index.has(toTypeScriptPath(path.suffix)) ||
    (index.hasFileOfType(path.suffix) && LONG_NAME_PATTERN.test(path.suffix));
  return unresolvedPaths.filter(
    (path) =>
      anchoredPaths.includes(path) ||
      missingDirectories.has(getFirstSegment(path.suffix)) ||
      (claimedPaths.includes(path) && isMovedDoc(path, index)) ||
      (localSourcePaths.includes(path) && isSpecificFileName(path) && isOwnFileName(path)),
  );
}

/** Text also names the files of dependencies and of other projects, but not in one list with the project's own. */
function isListedWithOwnFile(
  { suffix, mention: { block } }: UnresolvedPath,
  mentions: PathMention[],
  index: PathIndex,
): boolean {
  const isInSameList = (other: PathMention) =>
    other.block === block ||
    (isListEntry(other) && other.block.parent === block.parent && other.block.headings === block.headings);
  return mentions.some(
    (other) =>
      isInSameList(other) &&
      !other.text.includes('/') &&
      extname(other.text) === extname(suffix) &&
      index.listBySuffix(other.text).length > 0,
  );
}

const hasExistingParent = ({ suffix, existingDepth }: UnresolvedPath) => existingDepth === suffix.split('/').length - 1;

/** A procedure illustrates its steps with paths, and writes docs and data into new directories. */
const isClaimedByProcedure = (path: UnresolvedPath) =>
  (path.mention.syntax === 'command' || isPresentedAsLocation(path.mention)) &&
  (isSourceFilePath(path.suffix) || hasExistingParent(path));

/** Removes a file name that abbreviates another of `paths` in the same block. */
const removeRepetitions = (paths: UnresolvedPath[]) =>
  paths.filter(
    ({ suffix, mention }) =>
      !paths.some((other) => other.mention.block === mention.block && other.suffix.endsWith(`/${suffix}`)),
  );

/** Whether the path starts in a directory of the project, and cannot be a branch, a package or a route. */
function isAnchored(path: UnresolvedPath, index: PathIndex): boolean {
  const { suffix, mention, existingDepth } = path;
  if (!suffix.includes('/')) return false;
  if (!hasKnownExtension(suffix)) {
    const isOtherName = /\b(branch(es)?|prefix|routes?|endpoints?|methods?|labels?|imports?|rules?)\b/i;
    return (
      existingDepth > 0 &&
      (hasExistingParent(path) || isListEntry(mention)) &&
      (mention.text.endsWith('/') || !isOtherName.test(mention.block.text))
    );
  }
  // Agents and scripts create docs and data on demand, with their directory.
  if (!isSourceFilePath(suffix))
    return existingDepth > 0 && (hasExistingParent(path) || index.listBySuffix(getBaseName(suffix)).length > 0);
  return (
    existingDepth > 0 ||
    index.listBySuffix(getParentDirectory(suffix)).some((directory) => index.hasFileOfType(suffix, directory))
  );
}

/** Whether the path names a doc in a missing directory, and one other directory has a doc with that name. */
function isMovedDoc({ suffix, mention }: UnresolvedPath, index: PathIndex): boolean {
  return (
    suffix.includes('/') &&
    isMarkdownPath(suffix) &&
    // Many projects have the docs whose names are in upper case, such as README.md.
    !/^([A-Z_]+|index)\./.test(getBaseName(suffix)) &&
    index.listBySuffix(getBaseName(suffix)).length === 1 &&
    !mentionsRepository(mention)
  );
}

/** Whether a file name without a directory denotes one file, rather than a convention or a product such as Next.js. */
function isSpecificFileName({ suffix, mention }: UnresolvedPath): boolean {
  if (
    suffix.includes('/') ||
    /^[\w-]+\.js$|^(index|main|mod|lib|app|setup|conftest|page|layout|loading|error|__\w+__|(util|helper|type|route|service|model|schema|controller|handler|constant|view|test)s?)\.|\.config\./.test(
      suffix,
    )
  )
    return false;
  const { parent, headings } = mention.block;
  if (/\b(pattern|convention)s?\b/i.test(`${parent?.text} ${headings.at(-1)}`)) return false;
  return mention.syntax === 'command' || isPresentedAsLocation(mention);
}
