// Messages and formatters shared by the Insights panel and the CLI.
import type { VerdictCounts } from '../core/directives/report';
import type { MissedDoc } from '../core/insights/client-comparison';
import { getHeatLevel, MIN_WARM_HEAT, type Maturity } from '../core/insights/heat';
import type { Insights } from '../core/insights/insights';
import type { OutcomeStats } from '../core/insights/patterns/outcomes';
import type { ComparedNote, TrendSample } from '../core/insights/trend';
import { formatCount, formatPlural } from '../core/text/format';
import { NO_SESSIONS_MESSAGE } from '../core/usage/messages';
import type { UsageSummary } from '../core/usage/usage-summary';

export const COMPARISON_DISCLAIMER =
  'Before and after is a comparison. It does not show that the change was the cause.';
export const OUTCOME_DISCLAIMER = 'A correlation only: it does not show that reading a doc led to a commit.';
export const UNREAD_DOCS_DISCLAIMER = 'No agent has read these. That is a reason to review them, never to delete them.';

export const MATURITY_LABELS: Record<Maturity, { name: string; description: string }> = {
  'cold-start': { name: 'Cold start', description: 'A grade needs 30 reads in 3 sessions.' },
  warming: { name: 'Warming up', description: 'Provisional until there are 100 reads over 7 days.' },
  mature: { name: 'Mature', description: 'There is enough evidence to act on.' },
};

/** A cold doc's heat is never rounded up to `MIN_WARM_HEAT`. */
export function formatHeat(heat: number): string {
  if (heat < MIN_WARM_HEAT) return Math.min(heat, MIN_WARM_HEAT - 0.1).toFixed(1);
  return heat < 100 ? heat.toFixed(1) : formatCount(Math.round(heat));
}

/** Describes a doc that a client loads by itself, and that agents may also have read. */
export const formatLoadedLabel = (readCount: number): string =>
  readCount > 0 ? 'Also loaded automatically' : 'Loaded without reading';

export const formatRatio = (ratio: number | null): string => ratio?.toFixed(2) ?? '–';

export const formatDirectoryLabel = (path: string): string => (path === '' ? './' : `${path}/`);

export function describeEvents(totals: UsageSummary['totals']): string[] {
  return [
    formatPlural(totals.reads, 'read'),
    formatPlural(totals.searches, 'search', 'searches'),
    formatPlural(totals.skillUses, 'skill use'),
    formatPlural(totals.sessions, 'session'),
  ];
}

/** Returns one phrase per total. Each starts with the count, which the Insights panel renders in bold. */
export function describeTotals(totals: Insights['totals']): string[] {
  return [...describeEvents(totals), `${formatCount(totals.docsRead)} of ${formatPlural(totals.docs, 'doc')} read`];
}

export function describeMissingSessions(client: Insights['client']): string {
  return client ? `No session of ${client.title} was found in this project.` : NO_SESSIONS_MESSAGE;
}

export function describeReaders({ readBy }: MissedDoc): string {
  return readBy.map(({ title, sessions }) => `${title} in ${formatPlural(sessions, 'session')}`).join(', ');
}

/** Formats the sessions that followed a directive, of those with a known verdict. */
export function formatFollowedShare({ followedCount, violatedCount }: VerdictCounts): string {
  const decidedCount = followedCount + violatedCount;
  return decidedCount > 0 ? `${formatCount(followedCount)} of ${formatCount(decidedCount)}` : '–';
}

export function describeVerdicts({ followedCount, violatedCount, unknownCount }: VerdictCounts): string {
  return `${formatCount(followedCount)} followed, ${formatCount(violatedCount)} violated, ${formatCount(unknownCount)} unknown`;
}

export const describeUncheckedLines = (lineCount: number): string =>
  `${formatPlural(lineCount, 'instruction')} could not be checked.`;

export function describeCounts({ reads, searches }: TrendSample): string {
  return `${formatPlural(searches, 'search', 'searches')}, ${formatPlural(reads, 'read')}`;
}

export function describeSample(sample: TrendSample): string {
  return `${formatRatio(sample.huntingRatio)} (${describeCounts(sample)})`;
}

export function getInconclusiveReason({ before, after }: ComparedNote): string | undefined {
  if (after.small) return 'Too early to tell.';
  return before.small ? 'Too little came before it to compare.' : undefined;
}

export function describeSubagent({ runs, reads }: { runs: number; reads: number }): string {
  return runs > 0 ? `${formatPlural(runs, 'run')}, ${formatPlural(reads, 'read')}` : formatPlural(reads, 'read');
}

export function describeOutcome({ sessions, testsPassed, testsFailed }: OutcomeStats): string {
  const testClause =
    testsPassed + testsFailed > 0 ? `; the last test passed in ${testsPassed}, failed in ${testsFailed}` : '';
  return formatPlural(sessions, 'session') + testClause;
}

/** Formats `heat` as a five-cell bar such as `███··`. */
export function formatHeatBar(heat: number, filledCell = '█', emptyCell = '·'): string {
  return filledCell.repeat(getHeatLevel(heat)).padEnd(getHeatLevel(Infinity), emptyCell);
}
