import { posix } from 'node:path';
import { getClientDisplayName } from '../../clients/definitions';
import type { Doc, DocSet } from '../../docs/doc-set';
import type { ClientLoading } from '../../docs/loading';
import { getBaseName, getParentDirectory } from '../../fs/paths';
import { formatCount, formatPlural } from '../../text/format';
import { isSampleDirectory, readDocLines } from '../analysis/client-files';
import { compareStatements, mentionsClient } from '../analysis/statements';
import { planImport } from '../fixes/definition-edits';
import { createEmptyPlan } from '../fixes/fix-plan';
import { findOppositeDirectives } from './opposite-directives';
import type { FindingRule, RuleResult } from './rule';
import { findSkillDrift } from './skill-drift';

/** The instruction file that is meant for every client. */
const SHARED_FILE = 'AGENTS.md';
const MIN_MISSING_LINE_COUNT = 2;
/** Two files are copies of each other if they share this fraction of the lines of each. */
const MIN_COPY_FRACTION = 0.6;
/** An import would load the shared lines twice, so it is offered only below this fraction. */
const MAX_IMPORT_OVERLAP_FRACTION = 0.34;
/** A smaller file that refers to another doc has no content of its own. */
const MAX_FORWARDING_BYTES = 500;
/** Matches a directory whose shared file is data of a tool, rather than instructions for the files next to it. */
const PAYLOAD_DIRECTORY_PATTERN = /(^|\/)(\.|skills\/|(instructions|prompts|rules)$)/;
const MAX_ADDENDUM_LINE_COUNT = 10;

type DriftResult = Omit<RuleResult, 'rule'>;

/** Rule `instruction-drift`: clients in use get different instructions or skills by accident, or opposite ones. */
export const checkInstructionDrift: FindingRule = ({ docSet, directives = [] }) =>
  [
    ...[...docSet.clients].flatMap(([client, loading]) =>
      loading.isInUse ? (compareWithSharedFile(client, loading, docSet) ?? []) : [],
    ),
    ...findSkillDrift(docSet),
    ...findOppositeDirectives(directives, docSet),
  ].map((result) => ({ ...result, rule: 'instruction-drift' }));

/** Compares the shared file with the files that `client` loads in its place. */
function compareWithSharedFile(client: string, loading: ClientLoading, docSet: DocSet): DriftResult | undefined {
  const { rules, loads } = loading;
  const sharedDoc = docSet.pages.get(SHARED_FILE);
  const launchLoads = loads.filter(({ atLaunch }) => atLaunch);
  const ownLoad = launchLoads.find(({ kind, importedBy }) => kind === 'instructions' && !importedBy);
  if (!sharedDoc || !ownLoad || !rules.maxImportDepth) return undefined;
  const launchDocs = launchLoads.map(({ path }) => docSet.pages.get(path)!);
  if (launchDocs.some(({ realPath }) => realPath === sharedDoc.realPath))
    return findHiddenNestedFiles(client, loading, docSet);

  const ownDoc = docSet.pages.get(ownLoad.path)!;
  // The client may get a part of the shared text from its scoped rules.
  const ruleDocs = loads.flatMap(({ kind, path }) => (kind === 'rule' ? docSet.pages.get(path)! : []));
  const isMentioned = (doc: Doc, path: string) => readDocLines(doc).some((line) => line.includes(getBaseName(path)));
  const { shared, missing } = compareStatements(sharedDoc, [...launchDocs, ...ruleDocs]);
  const sharedFraction = shared.length / (shared.length + missing.length);
  const ownStatements = compareStatements(ownDoc, [sharedDoc]);
  const ownFraction = ownStatements.shared.length / (ownStatements.shared.length + ownStatements.missing.length);
  if (Math.min(sharedFraction, ownFraction) >= MIN_COPY_FRACTION) {
    const [doc, otherDoc, statements] =
      missing.length >= ownStatements.missing.length
        ? [sharedDoc, ownDoc, missing]
        : [ownDoc, sharedDoc, ownStatements.missing];
    // Lines that only the client's own file has may be for that client, unless the copies otherwise differ too.
    if (statements.length < MIN_MISSING_LINE_COUNT || (missing.length === 0 && hasClientSection(ownDoc)))
      return undefined;
    return {
      path: doc.path,
      subject: client,
      line: statements[0]!.line,
      message: `${otherDoc.path} is a copy of ${doc.path} that lacks ${formatCount(statements.length)} of its lines, so ${getClientDisplayName(client)} and other clients get different instructions.`,
      weight: 30,
      advice: `Keep the shared text in ${SHARED_FILE}, and import it in ${ownDoc.path}`,
    };
  }

  const isFuller = missing.length >= MIN_MISSING_LINE_COUNT && missing.length > ownStatements.missing.length;
  const forwardsToSameDoc = sharedDoc.refersTo.some(
    (path) => ownDoc.refersTo.includes(path) && sharedDoc.size < MAX_FORWARDING_BYTES,
  );
  if (!isFuller || forwardsToSameDoc || launchDocs.some((doc) => isMentioned(doc, SHARED_FILE))) return undefined;
  const importedPath = posix.relative(`/${getParentDirectory(ownDoc.path)}`, `/${SHARED_FILE}`);
  const isEditable = ownDoc.realPath === ownDoc.path && !rules.privateFileNames?.includes(getBaseName(ownDoc.path));
  // Two long files mostly say the same in other words, so an import would load that twice.
  const isRewording = ownStatements.missing.length > Math.max(MAX_ADDENDUM_LINE_COUNT, missing.length / 2);
  const title = `Import ${SHARED_FILE} in ${ownDoc.path}`;
  return {
    path: ownDoc.path,
    subject: client,
    message: `${getClientDisplayName(client)} loads ${ownDoc.path} but not ${SHARED_FILE}, so it misses ${formatPlural(missing.length, 'line')} that other clients get.`,
    weight: 50,
    ...(isEditable && sharedFraction < MAX_IMPORT_OVERLAP_FRACTION && !isRewording
      ? { fix: { title, buildPlan: () => planImport(ownDoc.path, importedPath) } }
      : { advice: isRewording ? `Merge the shared text into ${SHARED_FILE}, and import it in ${ownDoc.path}` : title }),
  };
}

const hasClientSection = ({ headings }: Doc) => headings.slice(1).some(({ text }) => mentionsClient(text));

/** Finds the shared files in subdirectories that the client ignores because the root has a file of its own. */
function findHiddenNestedFiles(
  client: string,
  { rules, loads }: ClientLoading,
  { docs, pages }: DocSet,
): DriftResult | undefined {
  const ownFile = rules.defaultEntryPoint;
  const rootLoad = loads.find(({ path }) => path === ownFile);
  if (!ownFile || !rootLoad) return undefined;
  const loadedPaths = new Set(loads.map(({ path }) => pages.get(path)!.realPath));
  const hiddenPaths = [...docs.values()]
    .filter(({ path, realPath }) => {
      const directory = getParentDirectory(path);
      if (getBaseName(path) !== SHARED_FILE || loadedPaths.has(realPath)) return false;
      return (
        !PAYLOAD_DIRECTORY_PATTERN.test(directory) &&
        !isSampleDirectory(directory) &&
        !pages.has(`${directory}/${ownFile}`)
      );
    })
    .map(({ path }) => path);
  // An agent can find a file that another links to, but a fix for the others should not leave it out.
  if (hiddenPaths.every((path) => docs.get(path)!.linkedFrom.length > 0)) return undefined;
  const newFiles = new Map(hiddenPaths.map((path) => [`${getParentDirectory(path)}/${ownFile}`, `@${SHARED_FILE}\n`]));
  const otherFiles =
    hiddenPaths.length > 1 ? ` or ${formatPlural(hiddenPaths.length - 1, `other nested ${SHARED_FILE} file`)}` : '';
  return {
    path: hiddenPaths[0]!,
    subject: client,
    message: `${getClientDisplayName(client)} does not load ${hiddenPaths[0]}${otherFiles}, because the root has a ${ownFile}.`,
    weight: 25,
    fix: {
      title: `Import ${SHARED_FILE} in a new ${[...newFiles.keys()].join(', ')}`,
      buildPlan: () => ({ ...createEmptyPlan(), newFiles }),
    },
  };
}
