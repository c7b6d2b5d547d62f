import type { LoadingMode } from '../docs/doc-set';
import type { DocUsage, UsageOverview } from '../usage/usage-summary';
import { DAY_MS } from '../util/time';

const HEAT_THRESHOLDS = [0.05, 0.5, 2, 5, 10];
export const MIN_WARM_HEAT = 0.5;

/** Returns the number of `HEAT_THRESHOLDS` that `heat` reaches, from 0 to 5. */
export function getHeatLevel(heat: number): number {
  // Rounds to the displayed precision, so that five reads from a few hours ago are level 4 despite their decay.
  const displayedHeat = heat < 1 ? heat : Math.round(heat * 10) / 10;
  return HEAT_THRESHOLDS.filter((threshold) => displayedHeat >= threshold).length;
}

/** `loaded`: a client loads the doc without a read. `unknown`: no agent has read any doc, so there is no usage data. */
export type DocState = 'warm' | 'cold' | 'mentioned' | 'loaded' | 'untouched' | 'unknown';

export function getDocState(usage: DocUsage | undefined, loading: LoadingMode, hasAnyRead: boolean): DocState {
  if (usage && usage.heat >= MIN_WARM_HEAT) return 'warm';
  if (loading !== 'read') return 'loaded';
  if (usage?.reads) return 'cold';
  if (usage?.mentions) return 'mentioned';
  if (usage?.loads) return 'loaded';
  return hasAnyRead ? 'untouched' : 'unknown';
}

export type Maturity = 'cold-start' | 'warming' | 'mature';

/** Classifies whether there is enough usage data to draw conclusions. */
export function getMaturity({ totals, timeRange }: UsageOverview): Maturity {
  if (!timeRange || totals.reads < 30 || totals.sessions < 3) return 'cold-start';
  return totals.reads < 100 || timeRange.last - timeRange.first < 7 * DAY_MS ? 'warming' : 'mature';
}
