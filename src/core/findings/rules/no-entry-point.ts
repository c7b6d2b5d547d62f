import { posix } from 'node:path';
import { CLIENTS, DEFAULT_ENTRY_POINTS } from '../../clients/definitions';
import { findIntentionallyUnlistedPaths } from '../../docs/broken-links';
import type { Doc } from '../../docs/doc';
import { dependsOnFallbackFiles } from '../../docs/loading';
import { getParentDirectory } from '../../fs/paths';
import type { ClientDefinition } from '../../model/client-definition';
import { formatPlural } from '../../text/format';
import type { AnalysisContext } from '../analysis/analysis-context';
import { isCodebase } from '../analysis/doc-purpose';
import { countSessionsByClient, listClientsWithoutInstructions } from '../analysis/working-clients';
import { AGENTS_FILE_HEADER, createEmptyPlan, type FixPlan } from '../fixes/fix-plan';
import { MIN_INDEX_DOC_COUNT } from '../routing/doc-directories';
import type { DocRouting } from '../routing/doc-routing';
import type { FindingRule, RuleResult } from './rule';

/** The entry point that contains the links to docs. The other clients' entry points import it or link to it. */
const SHARED_ENTRY_POINT = 'AGENTS.md';

/** Returns the content of a client's instruction file that imports or links to `targetPath`. */
const formatForwardingFile = ({ instructions }: ClientDefinition, targetPath: string) =>
  instructions.maxImportDepth
    ? `@${targetPath}\n`
    : `${AGENTS_FILE_HEADER}\nRead [${targetPath}](${targetPath}) first.\n`;

const SECONDARY_ENTRY_POINTS = CLIENTS.flatMap((client) => {
  const file = client.instructions.defaultEntryPoint;
  return file && file !== SHARED_ENTRY_POINT ? { client, file } : [];
});

/**
 * Rule `no-entry-point`: no file is loaded at launch, so no doc is reachable. It has the maximum weight, because all
 * routing depends on it.
 */
export const checkEntryPoint: FindingRule = (context, routing) => {
  const { docSet } = context;
  if (routing.entryPoint) return findClientsWithoutEntryPoint(routing.entryPoint, context);
  if (docSet.docs.size === 0 || DEFAULT_ENTRY_POINTS.some((file) => docSet.pages.has(file))) return [];
  const secondaryFiles = SECONDARY_ENTRY_POINTS.filter(
    ({ client }) => !dependsOnFallbackFiles(docSet.clients.get(client.id)!),
  );
  const title = [`Create ${SHARED_ENTRY_POINT}`, ...secondaryFiles.map(({ file }) => `a ${file} that imports it`)];
  const remedy = hasDocsToLink(context, routing)
    ? { fix: { title: title.join(', and '), buildPlan: () => buildEntryFilesPlan(routing, secondaryFiles) } }
    : { advice: `Write an ${SHARED_ENTRY_POINT} that says how to build and test the project` };
  // A project that ignores these files has decided that each developer writes their own.
  const isIgnored = findIntentionallyUnlistedPaths(docSet.root, DEFAULT_ENTRY_POINTS).size > 0;
  return [
    {
      rule: 'no-entry-point',
      path: '.',
      message: `No ${DEFAULT_ENTRY_POINTS.join(', ')} or the like loads at launch, so agents start with no pointer to the project's ${formatPlural(docSet.docs.size, 'doc')}.`,
      weight: Number.MAX_SAFE_INTEGER,
      ...(!isIgnored && remedy),
    },
  ];
};

/** An entry point that leads to nothing but READMEs tells agents nothing that they would not find. */
function hasDocsToLink({ docSet, usageSummary, now }: AnalysisContext, routing: DocRouting): boolean {
  const { fallbackEntryDocs, directories } = routing;
  const countGuides = ({ refersTo }: Doc) =>
    refersTo.filter((path) => directories.getPurpose(docSet.pages.get(path)!) === 'guide').length;
  if (!isCodebase(docSet)) return directories.routableDocsByDirectory.size > 0;
  return fallbackEntryDocs.some(
    (doc) =>
      getParentDirectory(doc.path) !== '' &&
      (countGuides(doc) >= MIN_INDEX_DOC_COUNT || usageSummary.getDocUsage(now).has(doc.path)),
  );
}

/** Reports each working client that loads no file at launch. */
function findClientsWithoutEntryPoint(entryPoint: Doc, context: AnalysisContext): RuleResult[] {
  const { docSet, usageSummary, now } = context;
  const { readsByClient = {} } = usageSummary.getDocUsage(now).get(entryPoint.path) ?? {};
  return listClientsWithoutInstructions(context).map((client) => {
    const { id, displayName, instructions } = client;
    const file = instructions.defaultEntryPoint ?? instructions.entryPoints?.[0] ?? SHARED_ENTRY_POINT;
    const readCount = readsByClient[id] ?? 0;
    const consequence =
      readCount > 0
        ? `had to find ${entryPoint.path} by itself ${formatPlural(readCount, 'time')}`
        : `ran ${formatPlural(countSessionsByClient(usageSummary).get(id)!, 'session')} without ${entryPoint.path}`;
    const content = formatForwardingFile(client, posix.relative(`/${getParentDirectory(file)}`, `/${entryPoint.path}`));
    const buildPlan = () => ({ ...createEmptyPlan(), newFiles: new Map([[file, content]]) });
    return {
      rule: 'no-entry-point',
      path: entryPoint.path,
      subject: id,
      message: `${displayName} loads no instructions at launch, and ${consequence}.`,
      weight: Number.MAX_SAFE_INTEGER,
      fix: docSet.pages.has(file) ? undefined : { title: `Create ${file}, leading to ${entryPoint.path}`, buildPlan },
    };
  });
}

function buildEntryFilesPlan(
  { fallbackEntryDocs, siteSections }: DocRouting,
  secondaryFiles: typeof SECONDARY_ENTRY_POINTS,
): FixPlan {
  const plan = createEmptyPlan();
  plan.newFiles.set(SHARED_ENTRY_POINT, AGENTS_FILE_HEADER);
  for (const { client, file } of secondaryFiles)
    plan.newFiles.set(file, formatForwardingFile(client, SHARED_ENTRY_POINT));
  const targets = [...new Set([...fallbackEntryDocs, ...siteSections.flatMap(({ linkTargets }) => linkTargets)])];
  if (targets.length > 0) plan.links.set(SHARED_ENTRY_POINT, targets);
  return plan;
}
