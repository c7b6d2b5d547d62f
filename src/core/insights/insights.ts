import { setImmediate } from 'node:timers/promises';
import { getClientDisplayName } from '../clients/definitions';
import type { AnalysisContext } from '../findings/analysis/analysis-context';
import { getProtectionReasons } from '../findings/analysis/doc-protection';
import { computeRankedFindings, type RankedFindings } from '../findings/evaluate-rules';
import { removeRevertedFixNotes } from '../ingestion/fix-notes';
import type { TimelineNote } from '../storage/timeline-notes';
import type { UsageTotals } from '../usage/usage-summary';
import { formatIsoTime } from '../util/time';
import { compareClients, type ClientUsage } from './client-comparison';
import { summarizeDirectives, type DirectiveSummary } from './directive-summary';
import { classifyDocs, listHottestDocs, type InsightDoc } from './doc-classification';
import { computeHealth, type Health } from './health';
import type { Maturity } from './heat';
import { computeLaunchContext, type ClientContext, type PersonalFile } from './launch-context/launch-context';
import { computeClusters, type TaskCluster } from './patterns/clusters';
import { computeDocPairs, type DocPair } from './patterns/doc-pairs';
import { OutcomeCollector, type SessionOutcomes } from './patterns/outcomes';
import { TaskSetCollector } from './patterns/task-sets';
import { ToolUsageCollector, type ToolUsageStats } from './patterns/tool-usage';
import { computeStatus, listDocStatuses } from './status';
import { TrendCollector, type ComparedNote, type TrendPeriod } from './trend';

const MAX_HOTTEST_DOC_COUNT = 10;
const TASKS_PER_YIELD = 2000;

/** Intended for sharing, so it must never contain a prompt, prompt hash or session id. */
export interface Insights extends ToolUsageStats, RankedFindings, DirectiveSummary {
  project: { name: string };
  /** The client to which the usage is restricted; null for all clients. */
  client: { client: string; title: string } | null;
  /** Every client that has a session, regardless of `client`. */
  clients: ClientUsage[];
  /** ISO timestamps of the current time and (`since`) of the oldest event. */
  now: string;
  since: string | null;
  health: Health | null;
  maturity: Maturity;
  totals: UsageTotals & { docs: number; docsRead: number };
  hottest: InsightDoc[];
  trend: TrendPeriod[];
  notes: ComparedNote[];
  clusters: TaskCluster[];
  pairs: DocPair[];
  context: ClientContext[];
  /** Null unless TT_EXPERIMENTAL_OUTCOMES is on. */
  outcomes: SessionOutcomes | null;
  docs: InsightDoc[];
}

export interface ClientFilter {
  client: string;
  /** Contains the usage of `client` only. */
  context: AnalysisContext;
}

/**
 * Findings and the standing of docs ignore `clientFilter`, because one client's usage is insufficient evidence for
 * changing a doc.
 */
export async function computeInsights(
  projectContext: AnalysisContext & { project: { name: string }; notes: TimelineNote[] },
  dismissedIds: ReadonlySet<string>,
  personalFiles: PersonalFile[],
  clientFilter?: ClientFilter,
): Promise<Insights> {
  const { project, settings, notes, now, docSet } = projectContext;
  const context = clientFilter?.context ?? projectContext;
  const { usageSummary } = context;
  const status = computeStatus(context);
  const projectDocs = clientFilter ? listDocStatuses(projectContext) : status.docs;
  const docs = classifyDocs(status.docs, projectDocs, getProtectionReasons(projectContext), docSet);

  // Tasks are built lazily and may number 100,000, so all collectors share one pass.
  const trend = new TrendCollector(usageSummary.timeRange);
  const toolUsage = new ToolUsageCollector();
  const taskSetCollector = new TaskSetCollector();
  const outcomes = settings.areOutcomesEnabled ? new OutcomeCollector() : undefined;
  let taskCount = 0;
  for (const task of usageSummary.iterateTasks()) {
    trend.add(task);
    toolUsage.add(task);
    taskSetCollector.add(task);
    outcomes?.add(task);
    // Yields to the event loop, because requests for file badges run on the same thread.
    if (++taskCount % TASKS_PER_YIELD === 0) await setImmediate();
  }
  const taskSets = taskSetCollector.getResult();
  const rankedFindings = computeRankedFindings(projectContext, dismissedIds);

  return {
    project: { name: project.name },
    client: clientFilter ? { client: clientFilter.client, title: getClientDisplayName(clientFilter.client) } : null,
    clients: compareClients(projectContext),
    now: formatIsoTime(now),
    since: usageSummary.timeRange ? formatIsoTime(usageSummary.timeRange.first) : null,
    health: computeHealth(context),
    maturity: status.maturity,
    totals: { ...status.totals, docs: docs.length, docsRead: docs.filter(({ reads }) => reads > 0).length },
    hottest: listHottestDocs(docs, MAX_HOTTEST_DOC_COUNT),
    trend: trend.listPeriods(),
    notes: trend.compareNotes(removeRevertedFixNotes(notes, rankedFindings.findings)),
    clusters: computeClusters(taskSets),
    pairs: computeDocPairs(taskSets),
    ...toolUsage.getResult(),
    context: computeLaunchContext(context, personalFiles).filter(
      ({ client }) => !clientFilter || client === clientFilter.client,
    ),
    outcomes: outcomes?.getResult(now) ?? null,
    ...rankedFindings,
    ...summarizeDirectives(context.getDirectiveReport?.()),
    docs,
  };
}
