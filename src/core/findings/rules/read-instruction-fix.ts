import { collectFromClients, findClient } from '../../clients/definitions';
import { getClientRoles } from '../../docs/client-roles';
import type { Doc, DocSet } from '../../docs/doc-set';
import { getFileStem } from '../../docs/reference-resolver';
import { getBaseName, getParentDirectory, getRelativePath } from '../../fs/paths';
import type { ClientDefinition } from '../../model/client-definition';
import type { CodeEditActivity } from '../analysis/code-edits';
import { CodeScopeIndex, createScopeFileFinder, getScopedRuleClient, type CodeScope } from '../analysis/code-scopes';
import { canAddLinks } from '../analysis/instruction-limits';
import { AGENTS_FILE_HEADER, FixPlanner, type FixPlan } from '../fixes/fix-plan';
import type { DocRouting } from '../routing/doc-routing';
import type { Fix } from './rule';

const MAX_LISTED_SCOPE_COUNT = 3;
const PRIVATE_FILE_NAMES = collectFromClients(({ instructions }) => instructions.privateFileNames);

/**
 * Returns the instruction files and scoped rules that associate `doc` with the edited code. A link in a root file's
 * general list of docs does not count.
 */
export function findCodeReferrers(doc: Doc, editActivity: CodeEditActivity, docSet: DocSet): Doc[] {
  const findEditedFiles = createScopeFileFinder(editActivity.files);
  const hasEditedFiles = (codeScope: CodeScope) => findEditedFiles(codeScope).length > 0;
  const isScopedToCode = (sourceDoc: Doc, scope: string) => {
    if (getScopedRuleClient(sourceDoc))
      return CodeScopeIndex.getOrCreate(docSet).getScopes(sourceDoc).some(hasEditedFiles);
    if (scope !== '') return hasEditedFiles({ name: `${scope}/`, directory: scope });
    return (
      getScopedRuleClient(doc) !== undefined ||
      editActivity.codeScopes.some(({ name }) => sourceDoc.referencedPaths.includes(name.replace(/\/$/, '')))
    );
  };
  const referrers = docSet.loads.flatMap(({ path, kind, scope }) => {
    const sourceDoc = docSet.pages.get(path)!;
    const isInstructionOrRule = kind === 'instructions' || kind === 'rule';
    return isInstructionOrRule && sourceDoc.refersTo.includes(doc.path) && isScopedToCode(sourceDoc, scope)
      ? sourceDoc
      : [];
  });
  return [...new Set(referrers)];
}

/** Creates a fix that adds "Before editing …, read …" to a file that each of `clients` loads. */
export function createReadInstructionFix(
  doc: Doc,
  editedScopes: CodeScope[],
  clients: Set<string>,
  referrers: Doc[],
  routing: DocRouting,
): Fix | undefined {
  const { docSet } = routing;
  const codeScopes = editedScopes.slice(0, MAX_LISTED_SCOPE_COUNT);
  // The files to edit. The value is the initial content of a new file, or undefined for an existing one.
  const initialContentByPath = new Map<string, string | undefined>();
  // A client that supports scoped rules is processed last: it needs no new rule if it loads a file that the fix already
  // edits for another client.
  const getSortKey = ({ instructions }: ClientDefinition) => (instructions.scopedRules ? 1 : 0);
  const knownClients = [...clients]
    .sort()
    .reverse()
    .flatMap((id) => findClient(id) ?? []);
  for (const client of knownClients.sort((a, b) => getSortKey(a) - getSortKey(b))) {
    const { scopedRules, defaultEntryPoint } = client.instructions;
    const hasInstruction = (path: string) =>
      initialContentByPath.has(docSet.pages.get(path)!.realPath) ||
      (!scopedRules && referrers.some((referrer) => referrer.path === path));
    const clientInstructions = listApplicableInstructions(client, codeScopes, docSet);
    if (clientInstructions.some(({ path }) => hasInstruction(path))) continue;
    const nearestFile = clientInstructions[0] && routing.getEditableDoc(clientInstructions[0]);
    // If the client has not followed an existing link, prefer a scoped rule, which is loaded together with the code.
    if (nearestFile && !(scopedRules && nearestFile.refersTo.includes(doc.path)))
      initialContentByPath.set(nearestFile.path, undefined);
    else if (scopedRules) {
      if (referrers.some(({ loading }) => loading !== 'launch')) continue;
      const rulePath = findUnusedRulePath(scopedRules.directory, doc, docSet);
      initialContentByPath.set(rulePath, scopedRules.formatFrontMatter(codeScopes.map(toGlob)));
    } else if (defaultEntryPoint && clientInstructions.length === 0 && routing.entryPoint)
      initialContentByPath.set(defaultEntryPoint, AGENTS_FILE_HEADER);
  }
  if (initialContentByPath.size === 0) return undefined;
  return {
    title: `Point at ${doc.path} from ${[...initialContentByPath.keys()].join(' and ')}`,
    buildPlan: () => buildReadInstructionPlan(doc, codeScopes, initialContentByPath, routing),
  };
}

/** Returns the instruction files of `client` that apply to all `codeScopes`, nearest first. */
function listApplicableInstructions(
  client: ClientDefinition,
  codeScopes: CodeScope[],
  { loads, pages }: DocSet,
): Doc[] {
  const isApplicable = (scope: string) =>
    scope === '' ||
    (!client.instructions.ignoresNestedFiles &&
      codeScopes.every(({ directory }) => getRelativePath(scope, directory) !== undefined));
  const isShared = (path: string) => getClientRoles(path).length > 0 && !PRIVATE_FILE_NAMES.includes(getBaseName(path));
  return loads
    .filter((load) => load.client === client.id && load.kind === 'instructions')
    .filter(({ path, scope }) => isApplicable(scope) && isShared(path))
    .sort((a, b) => b.scope.length - a.scope.length)
    .map(({ path }) => pages.get(path)!);
}

function findUnusedRulePath(directory: string, { path }: Doc, { pages }: DocSet): string {
  const stem = /^(readme|_?index)$/.test(getFileStem(path)) ? getBaseName(getParentDirectory(path)) : getFileStem(path);
  const name = stem.replace(/[^\p{L}\p{N}]+/gu, '-');
  for (let suffixNumber = 1; ; suffixNumber++) {
    const rulePath = `${directory}/${name}${suffixNumber > 1 ? `-${suffixNumber}` : ''}.md`;
    if (!pages.has(rulePath)) return rulePath;
  }
}

const toGlob = ({ name, matches }: CodeScope) =>
  matches ? name : name.replace(/[*?[\]{}]/g, '\\$&').replace(/\/$/, '/**');

function buildReadInstructionPlan(
  doc: Doc,
  codeScopes: CodeScope[],
  initialContentByPath: Map<string, string | undefined>,
  routing: DocRouting,
): FixPlan | undefined {
  const { docSet, directories } = routing;
  const planner = new FixPlanner(routing).markReachable(doc.path);
  // A reference to a directory also references its README.
  for (const { name, directory } of codeScopes) {
    const [router] = name.endsWith('/') ? directories.listRouters(directory) : [];
    if (router) planner.markReachable(router.path);
  }
  const plan = planner.buildPlan();
  if (!plan) return undefined;
  for (const [sourcePath, initialContent] of initialContentByPath) {
    const existingDoc = docSet.pages.get(sourcePath);
    if (existingDoc && !canAddLinks(docSet, existingDoc, (plan.links.get(sourcePath)?.length ?? 0) + 2))
      return undefined;
    if (initialContent !== undefined) plan.newFiles.set(sourcePath, initialContent);
  }
  return { ...plan, readInstruction: { sourcePaths: [...initialContentByPath.keys()], codeScopes, target: doc } };
}
