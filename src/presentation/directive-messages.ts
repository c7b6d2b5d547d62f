import type { VerdictCounts } from '../core/directives/report';
import type { ViolationCause } from '../core/model/directive';
import { formatCount, formatPlural } from '../core/text/format';

export const CAUSE_LABELS: Record<ViolationCause, string> = {
  'not-loaded': 'the line was not loaded',
  compacted: 'after a compaction',
  ignored: 'loaded and ignored',
};

/** Returns a text such as "followed in 14 of 17 sessions". Sessions with an unknown verdict are not counted. */
export function formatFollowRate({ followedCount, violatedCount }: VerdictCounts): string {
  return `followed in ${formatCount(followedCount)} of ${formatPlural(followedCount + violatedCount, 'session')}`;
}
