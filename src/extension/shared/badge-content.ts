import { getClientDisplayName } from '../../core/clients/definitions';
import type { StatusReport } from '../../core/engine/status';
import { getHeatLevel, type DocState } from '../../core/insights/heat';
import type { DirectoryStatus, DocStatus, ReadCounts } from '../../core/insights/status';
import { formatCount, formatPlural } from '../../core/text/format';
import { PARTIAL_COUNTS_MESSAGE } from '../../core/usage/messages';
import { formatCoverageTooltip } from '../../presentation/coverage-messages';
import { formatHeat, formatLoadedLabel } from '../../presentation/insights-messages';
import { formatActor, formatLocalDateTime } from './formatters';

/** `glyph` must identify the state without `color`, which source control decorations may override. */
interface BadgeMarker {
  glyph?: string;
  color?: `dogear.${string}`;
}

export interface Badge extends BadgeMarker {
  tooltip: string;
}

const COLD_MARKER: BadgeMarker = { glyph: 'zz', color: 'dogear.cold' };

/** Indexed by heat level. A bar lower than `▃` would look like an underscore. */
const HEAT_MARKERS: BadgeMarker[] = [
  COLD_MARKER,
  COLD_MARKER,
  { glyph: '▃', color: 'dogear.heatLow' },
  { glyph: '▅', color: 'dogear.heatMedium' },
  { glyph: '▆', color: 'dogear.heatHigh' },
  { glyph: '█', color: 'dogear.heatHighest' },
];

const UNREAD_STATE_MARKERS: Partial<Record<DocState, BadgeMarker>> = {
  untouched: { glyph: '○', color: 'dogear.untouched' },
  mentioned: { glyph: '@', color: 'dogear.mentioned' },
  loaded: { glyph: '↧', color: 'dogear.loaded' },
};

const LOADING_DESCRIPTIONS = {
  launch: 'in context from the start of every session',
  conditional: 'the agent gets it when it applies',
  read: 'an agent put it in context by itself',
};

export function getHeatMarker(heat: number): BadgeMarker {
  return HEAT_MARKERS[getHeatLevel(heat)] ?? COLD_MARKER;
}

export function createDocBadge(doc: DocStatus, status: StatusReport): Badge | undefined {
  if (doc.state === 'unknown') return undefined;
  const lines = [
    doc.state === 'untouched' && 'Untouched: no agent has read it',
    doc.state === 'mentioned' && 'Only mentioned: no agent found it by itself',
    doc.state === 'cold' && 'Cold: not read lately',
    (doc.state === 'loaded' || doc.loading !== 'read') &&
      `${formatLoadedLabel(doc.reads)}: ${LOADING_DESCRIPTIONS[doc.loading]}`,
    ...formatReadCountLines(doc, status),
    doc.tokensRead > 0 && `About ${formatPlural(doc.tokensRead, 'token')} read`,
    doc.repeatedReads > 0 && `${formatPlural(doc.repeatedReads, 'read')} of text that the agent already had`,
    doc.subagentReads > 0 && `${formatPlural(doc.subagentReads, 'read')} by subagents`,
    ...Object.entries(doc.unconfirmedReadsByClient).map(
      ([client, count]) =>
        `${formatPlural(count, 'read')} unconfirmed: ${getClientDisplayName(client)} logs no results`,
    ),
    doc.mentions > 0 && `Mentioned in ${formatPlural(doc.mentions, 'prompt')}`,
    ...(doc.coverage ? formatCoverageTooltip(doc.coverage) : []),
  ];
  return { ...(UNREAD_STATE_MARKERS[doc.state] ?? getHeatMarker(doc.heat)), tooltip: lines.filter(Boolean).join('\n') };
}

/**
 * A directory with no reads gets only a tooltip. Otherwise every source directory with a README would have a marker.
 */
export function createDirectoryBadge(directory: DirectoryStatus, status: StatusReport): Badge | undefined {
  if (status.totals.reads === 0) return undefined;
  const counts = [
    formatPlural(directory.docs, 'doc'),
    directory.untouched > 0 && `${formatCount(directory.untouched)} untouched`,
    directory.searches > 0 && `${formatPlural(directory.searches, 'search', 'searches')} of this folder itself`,
  ];
  const tooltip = [counts.filter(Boolean).join(', '), ...formatReadCountLines(directory, status)].join('\n');
  return { ...(directory.reads > 0 ? getHeatMarker(directory.heat) : {}), tooltip };
}

/** Uses an absolute time, because the editor caches a tooltip until the badge changes. */
function formatReadCountLines(counts: ReadCounts, { agents, isPartial }: StatusReport): string[] {
  const { heat, reads, reads7d, reads30d, reads90d, lastRead, lastReadBy } = counts;
  if (!lastRead || !lastReadBy) return [];
  return [
    `Heat ${formatHeat(heat)}, ${formatPlural(reads, 'read')} in all`,
    `${formatCount(reads7d)} in 7 days, ${formatCount(reads30d)} in 30, ${formatCount(reads90d)} in 90`,
    `Last read ${formatLocalDateTime(Date.parse(lastRead))} by ${formatActor(lastReadBy, agents)}`,
    ...(isPartial ? [PARTIAL_COUNTS_MESSAGE] : []),
  ];
}
