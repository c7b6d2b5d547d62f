import { collectFromClients } from '../../clients/definitions';
import { hasClientRole } from '../../docs/client-roles';
import type { Doc, DocSet } from '../../docs/doc-set';
import { MANIFEST_FILE_NAMES } from '../../docs/likely-target';
import { joinProjectPath } from '../../docs/reference-resolver';
import { findSiteForPath, isSiteConfigFile } from '../../docs/sites';
import { isTranslatedDoc } from '../../docs/translations';
import { getBaseName, getParentDirectory, listAncestorDirectories } from '../../fs/paths';
import { memoize, memoizeWeak } from '../../util/collections';
import { CodeScopeIndex } from './code-scopes';
import { isTemplate } from './doc-protection';
import { toWords } from './guide-topics';
import { findProgramInputs, listSourceFiles } from './program-inputs';

/**
 * - `instructions`: a client loads it, or is meant to.
 * - `guide`: plausibly guides work on the code. Only these docs are routed by fixes and counted by the grade.
 * - `reference`: documentation without such evidence, such as a user manual or a plan. Reported, but without a fix.
 * - `published`: a page of a site or of an application's help.
 * - `record`: dated, archived, generated, or declared obsolete.
 * - `program-input`: a prompt, template, command, fixture or data file.
 * - `human`: a translation, a legal text or a community file.
 */
export type DocPurpose = 'instructions' | 'guide' | 'reference' | 'published' | 'record' | 'program-input' | 'human';

const HIDDEN_DOC_DIRECTORIES = [
  '.ai',
  '.docs',
  ...collectFromClients(({ instructions }) => instructions.docDirectories),
];
/** Any other hidden directory belongs to a tool that discovers its own files. */
const TOOL_DIRECTORY_PATTERN = new RegExp(
  String.raw`(^|/)\.(?!(${HIDDEN_DOC_DIRECTORIES.map((name) => name.slice(1)).join('|')})/)[^/]+/`,
);
const INPUT_PATH_PATTERN =
  /^(?!docs?\/)(.*\/)?((tests?|__tests__|e2e|playground|evals?|examples?|samples?)\/.+\/|(fixtures?|datasets?|corpus|assets|([^/]*[-_])?templates?|prompts?)\/|([^/]*[-_.])?prompt\.md$)/;
const PLUGIN_MANIFEST_PATTERN = /(^|\/)(\.[\w-]+-plugin\/)?([\w-]+[-.])?(plugin|extension)\.json$/;
const PLUGIN_COMPONENT_PATTERN = /(^|\/)(commands|agents|skills|rules|hooks|workflows)\//;
const COMMAND_PATH_PATTERN = /^(?!(.*\/)?(docs?|documentation)\/)(.*\/)?commands\/[^/]+$/i;
const COMMUNITY_FILE_PATTERN =
  /(^|\/)(CODE[-_]OF[-_]CONDUCT|SECURITY|SUPPORT|GOVERNANCE|MAINTAINERS|AUTHORS|CONTRIBUTORS|CREDITS|HISTORY|NEWS|PRIVACY|CLA|ADOPTERS)\b[^/]*$|^((\.github|docs)\/)?CONTRIBUTING\b[^/]*$/;
const LEGAL_OR_NEWS_PATTERN =
  /^readme\b[^/]*$|(^|\/)(whats[-_]?new|release[-_]?notes|([^/]*[-_.])?licen[cs]es)(\.\w+)+$/i;
const RECORD_PATH_PATTERN =
  /(^|\/)(_?archived?|attic|deprecated|obsolete|versioned_docs|retros?|newsletters?|announcements|release[-_]?notes)\/|(?<!\d)20\d\d-(q[1-4]|jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)|(?<!\d)20\d\d-?(0[1-9]|1[0-2])-?[0-3]\d(?!\d)/i;
const SITE_PARTIAL_OR_BLOG_PATTERN = /(^|\/)(snippets\/|includes\/|partials\/|blog\/|_)/;
const APPLICATION_CONTENT_PATTERN =
  /(^|\/)(src|app|public|static|assets|resources)\/(.*\/)?(content|pages|posts|help)\//;
/** Words in the name of a doc about one piece of work, which is finished or will be. */
const WORKING_NOTE_PATTERN =
  /\b(plans?|planning|propos(als?|ed)|rfcs?|specs?|prds?|roadmap|todos?|tasks|backlog|audits?|reports?|analysis|investigations?|research|findings|results|summary|handoff|status|progress|checklist|migration|cleanup|removal|notes|ideas|drafts?|legacy|old|reviews?|mortems?|postmortems?|proof|evidence|fix(es)?|refactor\w*|comparison|inventory|matrix|repro|incident|scratch|(pr|issue|phase|[a-z]?ep) ?\d+|v\d+)\b/;
const WORKING_DIRECTORY_PATTERN = /(^|\/)(plans?|todos?|backlog|drafts?)\//i;
const DEVELOPMENT_TOPIC_PATTERN =
  /\b(architecture|internals|contributing|develop(ment|ing|ers?)|hacking|conventions|(code|coding) (style|standards|guidelines)|style ?guide|styles|build system|testing|debugging|error handling|releasing|release process|adrs?|runbooks?)\b/;
/** Words in the name of a doc for the users of a product, which may name source files as examples. */
const USER_TOPIC_PATTERN =
  /\b(install(ation|ing)?|getting started|quick ?start|tutorials?|usage|users?( guide)?|manual|faq|troubleshooting|features?|examples?|upgrad(e|ing))\b/;
/** The name of a doc that may be only an invitation to the community. */
const CONTRIBUTION_GUIDE_PATTERN = /(^|\/)(contribut(e|ing)|hacking)\.\w+$/i;
/** The name of a site page that may be about the project's own code rather than that of its users. */
const INTERNALS_PAGE_PATTERN = /(^|\/)(architecture|internals|development)\.\w+$/i;
const SCRIPT_FILE_PATTERN = /\.(sh|bash|ps1|sql|tf|nix)$/;
/** Below this number of source files, a doc has too little code to refer to for a lack of references to be evidence. */
const MIN_CODEBASE_FILE_COUNT = 20;
const MIN_CODE_REFERENCE_COUNT = 3;
const MIN_GUIDE_BYTES = 500;
/** A larger doc is a reference, often a copied one, that no agent reads as guidance. */
const MAX_GUIDE_BYTES = 100_000;
/** In a longer name, a topic's word is incidental. */
const MAX_TOPIC_WORD_COUNT = 3;

/**
 * Decides what `doc` is for. `isReadByAgents` makes a guide of documentation that has no other evidence of being one. It
 * does not apply to program input, which agents read in order to edit it.
 */
export function getDocPurpose(doc: Doc, docSet: DocSet, isReadByAgents = false): DocPurpose {
  const purpose = getClassifier(docSet)(doc);
  return isReadByAgents && ['reference', 'published', 'record'].includes(purpose) ? 'guide' : purpose;
}

/** Whether the project has enough code that a doc about it would name some. */
export const isCodebase = memoizeWeak(
  (docSet: DocSet): boolean =>
    listSourceFiles(docSet).length + docSet.files.filter((path) => SCRIPT_FILE_PATTERN.test(path)).length >=
    MIN_CODEBASE_FILE_COUNT,
);

/** Whether a plugin or a program ships `doc`, so that an edit would change the product. */
export const isShippedFile = (doc: Doc, docSet: DocSet): boolean => getProgramInputs(docSet).has(doc.path);

/** Whether `doc` is the README of a package, which a registry shows to its users without the files next to it. */
export const isPackageReadme = ({ path }: Doc, docSet: DocSet): boolean =>
  /^readme\b/i.test(getBaseName(path)) &&
  MANIFEST_FILE_NAMES.some((name) => getFileSet(docSet).has(joinProjectPath(getParentDirectory(path), name)));

const getFileSet = memoizeWeak(({ files }: DocSet) => new Set(files));

/** Whether the name of the doc at `path`, or of its directory, is a topic of software development. */
export const hasDevelopmentTopic = (path: string): boolean =>
  path
    .split('/')
    .slice(-2)
    .map((name) => toWords(name.replace(/\.\w+$/, '')))
    .some((words) => words.split(' ').length <= MAX_TOPIC_WORD_COUNT && DEVELOPMENT_TOPIC_PATTERN.test(words));

export const isDecisionRecord = (path: string): boolean => /(^|\/)(adrs?|decisions)\//i.test(path);

/** Whether `doc` is about one piece of work, such as a plan or an audit. */
export const isWorkingNote = ({ path, traits }: Doc): boolean =>
  !isDecisionRecord(path) && (traits.includes('provisional') || WORKING_NOTE_PATTERN.test(toWords(path)));

const getProgramInputs = memoizeWeak((docSet: DocSet) => {
  const isCandidate = ({ path, loading }: Doc) =>
    loading === 'launch' ||
    (loading === 'read' &&
      !/^readme\b/i.test(getBaseName(path)) &&
      !hasInputPath(path) &&
      !findSiteForPath(docSet.sites, path));
  const candidatePaths = [...docSet.docs.values()].filter(isCandidate).map(({ path }) => path);
  return findProgramInputs(docSet, candidatePaths);
});

const hasInputPath = (path: string) =>
  isTemplate(path) || TOOL_DIRECTORY_PATTERN.test(path) || INPUT_PATH_PATTERN.test(path);

const getClassifier = memoizeWeak((docSet: DocSet) => {
  const { files, pages, sites } = docSet;
  const sourceFiles = new Set(listSourceFiles(docSet).filter((path) => !isSiteConfigFile(path)));
  const pluginRoots = new Set(
    files.flatMap((path) => (PLUGIN_MANIFEST_PATTERN.test(path) ? path.replace(PLUGIN_MANIFEST_PATTERN, '') : [])),
  );
  const isPluginComponent = (path: string) =>
    pluginRoots.has(path.slice(0, Math.max(0, path.search(PLUGIN_COMPONENT_PATTERN)))) &&
    PLUGIN_COMPONENT_PATTERN.test(path);
  const sourceDirectories = new Set(Array.from(sourceFiles, getParentDirectory));
  const isCommandFile = (path: string) =>
    COMMAND_PATH_PATTERN.test(path) && !sourceDirectories.has(getParentDirectory(path));
  const findSkillFile = (path: string) =>
    listAncestorDirectories(path)
      .map((directory) => `${directory}/SKILL.md`)
      .find((skillFile) => pages.has(skillFile));
  const countCodeReferences = (doc: Doc) =>
    new Set(
      CodeScopeIndex.getOrCreate(docSet)
        .listReferencedPaths(doc)
        .filter((path) => sourceFiles.has(path)),
    ).size;

  const isContributorPage = (doc: Doc) =>
    (CONTRIBUTION_GUIDE_PATTERN.test(doc.path) && doc.traits.includes('build-commands')) ||
    ((CONTRIBUTION_GUIDE_PATTERN.test(doc.path) || INTERNALS_PAGE_PATTERN.test(doc.path)) &&
      countCodeReferences(doc) >= MIN_CODE_REFERENCE_COUNT);

  const guidesWork = (doc: Doc) => {
    if (doc.size < MIN_GUIDE_BYTES) return !isCodebase(docSet) && !WORKING_DIRECTORY_PATTERN.test(doc.path);
    if (doc.size > MAX_GUIDE_BYTES || isWorkingNote(doc)) return false;
    if (!isCodebase(docSet)) return true;
    if (CONTRIBUTION_GUIDE_PATTERN.test(doc.path)) return isContributorPage(doc);
    if (hasDevelopmentTopic(doc.path)) return true;
    if (doc.traits.includes('for-developers')) return countCodeReferences(doc) > 0;
    const isUserManual = doc.linkedFrom.includes('README.md') || USER_TOPIC_PATTERN.test(toWords(doc.path));
    // A doc without a title is a fragment or a personal note.
    return !isUserManual && countCodeReferences(doc) >= MIN_CODE_REFERENCE_COUNT && doc.title !== getBaseName(doc.path);
  };

  return memoize((doc: Doc): DocPurpose => {
    const { path, loading, traits } = doc;
    // A definition that its client skips needs a correction, not a link.
    if (loading !== 'read' || (doc.clientMetadata?.syntax ?? 'absent') !== 'absent') return 'instructions';
    if (COMMUNITY_FILE_PATTERN.test(path) || LEGAL_OR_NEWS_PATTERN.test(path)) return 'human';
    if (isTranslatedDoc(path, pages)) return 'human';
    if (hasInputPath(path)) return 'program-input';
    if (doc.isMarkedCritical) return 'guide';
    if (findSiteForPath(sites, path)) {
      const isExtraContent = SITE_PARTIAL_OR_BLOG_PATTERN.test(path) || RECORD_PATH_PATTERN.test(path);
      // In a project without code, the site is what agents work on.
      return (sourceFiles.size === 0 || isContributorPage(doc)) && !isExtraContent ? 'guide' : 'published';
    }
    const skillFile = findSkillFile(path);
    if (skillFile) return hasClientRole(skillFile) ? 'reference' : 'program-input';
    if (traits.includes('prompt') || isPluginComponent(path) || isCommandFile(path) || isShippedFile(doc, docSet))
      return 'program-input';
    if (traits.includes('content') || APPLICATION_CONTENT_PATTERN.test(path)) return 'published';
    if (RECORD_PATH_PATTERN.test(path) && !isDecisionRecord(path)) return 'record';
    if (traits.some((trait) => trait === 'obsolete' || trait === 'generated' || trait === 'pointer')) return 'record';
    return guidesWork(doc) && !/\p{Cc}/u.test(path) ? 'guide' : 'reference';
  });
});
