import type { Doc, DocSet } from '../../docs/doc-set';
import { getBaseName, getParentDirectory } from '../../fs/paths';
import { memoizeWeak } from '../../util/collections';
import { CodeScopeIndex } from '../analysis/code-scopes';
import { isCodebase } from '../analysis/doc-purpose';
import { findGuideTopic, RELEASE_TOPIC, SETUP_TOPIC } from '../analysis/guide-topics';
import { isSourcePath, listSourceFiles } from '../analysis/program-inputs';
import { MIN_INDEX_DOC_COUNT } from './doc-directories';
import type { DocRouting } from './doc-routing';

/** A shorter doc says no more than the instruction file could. */
const MIN_LINKED_DOC_BYTES = 1500;
const MIN_POLICY_BYTES = 300;
const MIN_SOURCE_FILE_COUNT = 3;
const MIN_NAMED_PATH_COUNT = 2;
const MAX_MISSING_PATH_RATIO = 0.1;
/** An index that lists a smaller share of its directory is a selection, so an omission is no oversight. */
const MIN_LISTED_SIBLING_RATIO = 0.75;
const MIN_ENGLISH_WORD_RATIO = 0.02;
const ENGLISH_WORD_PATTERN = /\b(the|and|of|with|for|is|are|when|from)\b/gi;
/** The directories, relative to a link's source, in which a doc is about the whole of the source's scope. */
const GENERAL_DIRECTORY_PATTERN =
  /^((\.?docs?|documentation|dev-?docs)(\/(dev|develop(ment|ers?)|contributing|engineering|internal))?)?$/i;

/**
 * Whether the files alone show that `sourceDoc` should link to `targetPath`, although no agent has looked for it. In a
 * codebase they never justify a new index, which is one more file to maintain.
 */
export function hasLinkEvidence(sourceDoc: Doc, targetPath: string, routing: DocRouting): boolean {
  const { docSet, directories } = routing;
  const targetDoc = docSet.pages.get(targetPath);
  if (targetDoc?.isMarkedCritical || !canShowEvidence(targetPath, routing)) return true;
  if (!targetDoc) return false;
  if (isOmittedFromIndex(targetDoc, sourceDoc, routing)) return isCurrent(targetDoc, docSet);
  // The added heading and description are in English.
  if (!isWrittenInEnglish(sourceDoc) || isPolicyOnly(sourceDoc)) return false;

  const isIndex = directories.isRouter(targetPath);
  const directory = getParentDirectory(isIndex ? getParentDirectory(targetPath) : targetPath);
  if (!isGeneralDirectory(directory, sourceDoc)) return false;
  if (isIndex) return countUnroutedGuides(targetDoc, routing) >= MIN_INDEX_DOC_COUNT;
  const topic = findGuideTopic(targetPath);
  // Publishing is often reserved for maintainers.
  if (!topic || topic === RELEASE_TOPIC || sourceDoc.refersTo.some((path) => findGuideTopic(path) === topic))
    return false;
  if (topic === SETUP_TOPIC && sourceDoc.traits.includes('build-commands')) return false;
  return (
    targetDoc.size >= MIN_LINKED_DOC_BYTES &&
    CodeScopeIndex.getOrCreate(docSet).listReferencedPaths(targetDoc).length >= MIN_NAMED_PATH_COUNT &&
    isCurrent(targetDoc, docSet)
  );
}

/** In a small project, only a doc of some length can show that it is about the code. A new index stands for its docs. */
function canShowEvidence(path: string, { docSet, directories }: DocRouting): boolean {
  if (isCodebase(docSet)) return true;
  const doc = docSet.pages.get(path);
  const docs = doc ? [doc] : directories.listIndexedDocs(getParentDirectory(path));
  return (
    listSourceFiles(docSet).length >= MIN_SOURCE_FILE_COUNT && docs.some(({ size }) => size >= MIN_LINKED_DOC_BYTES)
  );
}

/** Whether an instruction file says nothing about the project's files or commands, as one on conduct does. */
const isPolicyOnly = ({ size, refersTo, referencedPaths, unresolvedPaths, traits }: Doc) =>
  size >= MIN_POLICY_BYTES &&
  refersTo.length + referencedPaths.length + unresolvedPaths.length === 0 &&
  !traits.includes('build-commands');

function isGeneralDirectory(directory: string, { path, loading }: Doc): boolean {
  // A launch file applies to the whole project, also from a directory such as `.github`.
  const scope = loading === 'launch' ? '' : getParentDirectory(path);
  const isInScope = scope === '' || `${directory}/`.startsWith(`${scope}/`);
  return isInScope && GENERAL_DIRECTORY_PATTERN.test(directory.slice(scope.length).replace(/^\//, ''));
}

const countUnroutedGuides = ({ refersTo }: Doc, { unroutedDocs }: DocRouting) =>
  unroutedDocs.filter(({ path }) => refersTo.includes(path)).length;

/** Whether `index` lists nearly all the siblings of `doc`, under one heading, so that the missing entry's position is known. */
function isOmittedFromIndex(doc: Doc, index: Doc, { directories }: DocRouting): boolean {
  const directory = getParentDirectory(doc.path);
  if (index.loading !== 'read' || getParentDirectory(index.path) !== directory) return false;
  const names = index.refersTo.filter((path) => getParentDirectory(path) === directory).map(getBaseName);
  if (names.length < Math.max(MIN_INDEX_DOC_COUNT, MIN_LISTED_SIBLING_RATIO * (directories.countDocs(directory) - 2)))
    return false;
  const sections = index.readText().split(/^#+ /m);
  return sections.some((section) => names.every((name) => section.includes(name)));
}

/** Whether the links of `doc` work, and nearly all the source files that it names exist. */
function isCurrent(doc: Doc, docSet: DocSet): boolean {
  const existingPaths = CodeScopeIndex.getOrCreate(docSet).listReferencedPaths(doc);
  const missingPaths = new Set(
    doc.unresolvedPaths.filter((path) => isSourcePath(path) && !getFileNames(docSet).has(getBaseName(path))),
  );
  return doc.brokenLinks.length === 0 && missingPaths.size <= MAX_MISSING_PATH_RATIO * existingPaths.length;
}

const getFileNames = memoizeWeak(({ files }: DocSet) => new Set(files.map(getBaseName)));

const isWrittenInEnglish = memoizeWeak((doc: Doc): boolean => {
  const text = doc.readText();
  // Scripts without spaces between words count one word per character.
  const wordCount = text.match(/[a-z]+|\p{L}/giu)?.length ?? 0;
  return (text.match(ENGLISH_WORD_PATTERN)?.length ?? 0) >= Math.floor(MIN_ENGLISH_WORD_RATIO * wordCount);
});
