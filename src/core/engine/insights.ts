import { CLIENTS_WITH_DATA } from '../clients/definitions';
import { assertIgnoreRulesKnown, listIgnoredPaths, selectDeletedIgnoredPaths } from '../docs/ignored-files';
import { readDismissedFindingIds } from '../findings/dismissed-findings';
import { computeInsights, type ClientFilter, type Insights } from '../insights/insights';
import type { PersonalFile } from '../insights/launch-context/launch-context';
import { readPersonalFiles } from '../insights/launch-context/personal-files';
import { formatAlternatives } from '../text/format';
import { UserError, type SkippedInput } from '../util/errors';
import type { Engine } from './engine';
import { filterSnapshotByClient, type ProjectSnapshot } from './services/project-snapshot';

export interface InsightsResult extends Insights {
  skipped: SkippedInput[];
}

/** With `client`, usage is counted only in the sessions of that client. */
export async function getInsights(engine: Engine, directory: string, client?: string): Promise<InsightsResult> {
  const projectState = engine.openProject(directory);
  const personalFiles = await readPersonalFiles(engine.appPaths, projectState.project, await projectState.getDocs());
  return computeInsightsResult(engine, directory, personalFiles, client);
}

async function computeInsightsResult(
  engine: Engine,
  directory: string,
  personalFiles: PersonalFile[],
  client: string | undefined,
): Promise<InsightsResult> {
  const snapshot = await engine.openProject(directory).getRecentSnapshot();
  const dismissedIds = readDismissedFindingIds(engine.appPaths, snapshot.project.id);
  const clientFilter = client === undefined ? undefined : createClientFilter(snapshot, client);
  return { ...(await computeInsights(snapshot, dismissedIds, personalFiles, clientFilter)), skipped: snapshot.skipped };
}

/** Accepts the id of a supported client, or of a tool whose events were ingested. */
function createClientFilter(snapshot: ProjectSnapshot, client: string): ClientFilter {
  const clientIds = new Set([
    ...CLIENTS_WITH_DATA.map(({ id }) => id),
    ...snapshot.usageSummary.listSessions().map((session) => session.client),
  ]);
  if (!clientIds.has(client))
    throw new UserError(`Unknown client "${client}". Expected ${formatAlternatives([...clientIds])}.`);
  return { client, context: filterSnapshotByClient(snapshot, client) };
}

/**
 * Renders the insights as a self-contained HTML page for sharing. `webviewDirectory` contains the built assets of the
 * insights panel.
 */
export async function renderInsightsReport(
  engine: Engine,
  directory: string,
  webviewDirectory: string,
  client?: string,
): Promise<{ html: string; skipped: SkippedInput[] }> {
  assertIgnoreRulesKnown(engine.openProject(directory).project);
  // Loaded on demand, because only an export needs the secret patterns.
  const { createExportRedactor, createIgnoredPathRedactor } = await import('../findings/export-redaction');
  const { omitDocs, renderHtmlReport } = await import('../insights/html-report');
  // The page omits `skipped`, whose log paths contain session ids, and the user's personal files, which are private.
  const { skipped, ...fullInsights } = await computeInsightsResult(engine, directory, [], client);
  const projectState = engine.openProject(directory);
  const [localDocSet, sharedDocSet] = [await projectState.getDocs(), await projectState.getSharedDocs()];
  const { project } = projectState;
  const shareableInsights = omitDocs(new Set(localDocSet.pages.keys()).difference(sharedDocSet.pages), fullInsights);
  const redactText = createExportRedactor(sharedDocSet.files, [project.root, project.mainRoot, engine.appPaths.home]);
  const usedPaths = [...(await projectState.getSnapshot()).usageSummary.getDocUsage(engine.now()).keys()];
  const redactIgnoredPaths = createIgnoredPathRedactor([
    ...listIgnoredPaths(project),
    ...selectDeletedIgnoredPaths(project, usedPaths),
  ]);
  return {
    html: renderHtmlReport(shareableInsights, webviewDirectory, (text) => redactIgnoredPaths(redactText(text))),
    skipped,
  };
}
