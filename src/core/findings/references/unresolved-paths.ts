import type { Doc } from '../../docs/doc-set';
import { isOutsideProject, joinProjectPath } from '../../docs/reference-resolver';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import type { ExaminedDoc } from './examined-docs';
import {
  isListEntry,
  isPresentedAsCurrent,
  isPresentedAsExample,
  isPresentedAsLocation,
  isPresentedAsOutput,
  statesAbsence,
} from './mention-context';
import { PathIndex } from './path-index';
import { hasKnownExtension, isPlaceholder, toPathSuffix, type PathMention } from './path-mentions';

/** A path that a doc presents as existing, and that does not exist. */
export interface StalePath {
  doc: Doc;
  mention: PathMention;
  /** The project-relative paths that the mention may denote, the most plausible first. */
  missingPaths: string[];
  /** Whether so few of the doc's paths exist that it describes another tree, or an old one. */
  isInOutdatedDoc?: boolean;
}

export interface UnresolvedPath extends StalePath {
  /** The mention without leading `./` or `../` and trailing slash. */
  suffix: string;
  /** The number of leading segments of `suffix` that exist as directories. */
  existingDepth: number;
}

const GENERATED_PATH_PATTERN =
  /(^|\/)(dist|build|out|outputs?|target|bin|obj|gen|_*generated_*|coverage|node_modules|vendor|te?mp|logs?|cache|data|results|reports|artifacts|\.?venv|\.git)(\/|$)|\.(local|gen|generated|auto|min|d)\.|(^|\/)\.env/;

/** Other hidden directories hold the state of tools, or configuration that tools look for in any project. */
const HIDDEN_DIRECTORY_PATTERN = /^\.(?!github\/workflows\/)[^/]+(\/[^/]+)?$/;

/** Returns the paths that do not resolve and may denote an existing file, and those that resolve. */
export function resolveMentions({ doc, kind, paths }: ExaminedDoc, index: PathIndex) {
  const unresolvedPaths: UnresolvedPath[] = [];
  const resolvedPaths: string[] = [];
  /** The `headings` of the blocks that name an existing file. */
  const resolvedSections = new Set<string[]>();
  const skillDirectory = getSkillDirectory(doc);
  for (const [suffix, mentions] of Map.groupBy(paths, ({ text }) => toPathSuffix(text))) {
    const listMissingPaths = (mention: PathMention) => listCandidatePaths(doc, mention, index);
    if (listMissingPaths(mentions[0]!).some((path) => index.has(path)) || index.listBySuffix(suffix).length > 0) {
      // The files of a skill are no evidence that it was written for this project.
      const isOwnFile = skillDirectory && index.has(joinProjectPath(skillDirectory, suffix));
      if (suffix.includes('/') && !suffix.startsWith('.') && !isOwnFile) resolvedPaths.push(suffix);
      if (hasKnownExtension(suffix)) for (const { block } of mentions) resolvedSections.add(block.headings);
      continue;
    }
    if (isPlaceholder(suffix) || GENERATED_PATH_PATTERN.test(suffix) || HIDDEN_DIRECTORY_PATTERN.test(suffix)) continue;
    if (isInToolDirectory(suffix, doc)) continue;
    if (mentions.some((mention) => statesAbsence(mention) || isPresentedAsOutput(mention))) continue;
    const currentMentions = mentions.filter(isPresentedAsCurrent);
    const mention = currentMentions.find((candidate) => !isPresentedAsExample(candidate)) ?? currentMentions[0];
    if (!mention || isAbbreviation(suffix, mention, index) || isInExternalDirectory(mention, index)) continue;
    // Git does not list an empty directory, and a procedure often names one that is filled only at times.
    const claimsDirectory = kind === 'instructions' ? isPresentedAsLocation : isListEntry;
    if (!hasKnownExtension(suffix) && !currentMentions.some(claimsDirectory)) continue;
    const missingPaths = listMissingPaths(mention);
    if (missingPaths.length === 0 || missingPaths.some((path) => index.isUnderUnlistedDirectory(path))) continue;
    const getDepth = (path: string) => {
      const missingCount = listAncestorDirectories(path).findIndex((directory) => index.isDirectory(directory));
      return suffix.split('/').length - 1 - missingCount;
    };
    missingPaths.sort((a, b) => getDepth(b) - getDepth(a));
    unresolvedPaths.push({ doc, mention, missingPaths, suffix, existingDepth: getDepth(missingPaths[0]!) });
  }
  return { unresolvedPaths, resolvedPaths, resolvedSections };
}

export const getSkillDirectory = ({ path }: Doc) =>
  getBaseName(path) === 'SKILL.md' ? getParentDirectory(path) : undefined;

export const getFirstSegment = (path: string) => path.split('/', 1)[0]!;

/** A tool that installs `doc` in its hidden directory describes the files that any project may have there. */
const isInToolDirectory = (path: string, { loads }: Doc) =>
  loads.some(({ scope }) => scope.startsWith('.') && path.startsWith(`${scope}/`));

/** Whether the text places `mention` in a directory that the project does not have, such as another checkout. */
function isInExternalDirectory({ block, offset, text }: PathMention, index: PathIndex): boolean {
  const directory = /^`? (?:in|inside|from|of|under) (?:the )?`([\w.-]+)\/?`/.exec(
    block.text.slice(offset + text.length),
  )?.[1];
  return directory !== undefined && index.listBySuffix(directory).length === 0;
}

/** Resolves `mention` against the directories above `doc`, the project root first. */
function listCandidatePaths(doc: Doc, { text, directory = '' }: PathMention, index: PathIndex): string[] {
  const bases = text.startsWith('../') ? [getParentDirectory(doc.path)] : listAncestorDirectories(doc.path).reverse();
  return bases
    .map((base) => joinProjectPath(base, directory))
    .filter((base) => index.isDirectory(base))
    .map((base) => joinProjectPath(base, text.replace(/\/$/, '')))
    .filter((path) => !isOutsideProject(path));
}

/** Whether `suffix` is another spelling of an existing path. */
function isAbbreviation(suffix: string, { text }: PathMention, index: PathIndex): boolean {
  const [, ...innerSegments] = suffix.split('/');
  return (
    index.hasPathWithSpace(suffix) ||
    // An import specifier, which may name the compiled file.
    (text.startsWith('.') && index.listBySuffix(suffix.replace(/\.[cm]?js$/, '')).length > 0) ||
    // A symbol of a module, as in `pkg/store.Open` or `src/store/open`.
    (!hasKnownExtension(suffix) &&
      (/\.\w+$/.test(suffix) || index.listBySuffix(getParentDirectory(suffix)).some(hasKnownExtension))) ||
    // A path that starts with the name of the checkout, or with an import alias.
    (innerSegments.length > 1 && !index.has(getFirstSegment(suffix)) && index.has(innerSegments.join('/'))) ||
    // Alternatives, as in `a.ts/b.ts` or `client/server`.
    (innerSegments.length > 0 &&
      suffix.split('/').every((segment) => index.has(segment) && !hasKnownExtension(suffix))) ||
    suffix.split('/').slice(0, -1).some(hasKnownExtension)
  );
}
