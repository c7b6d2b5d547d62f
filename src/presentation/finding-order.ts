import type { RankedFindings } from '../core/findings/evaluate-rules';
import type { Finding } from '../core/findings/rules/finding';

/** Returns the suggestions, followed by all other findings. */
export function listFindingsByPriority({ suggestions, findings }: Omit<RankedFindings, 'dismissed'>): Finding[] {
  return [...suggestions, ...findings.filter(({ id }) => !suggestions.some((suggestion) => suggestion.id === id))];
}
