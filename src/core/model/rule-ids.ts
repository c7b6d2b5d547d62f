/** The ids of the finding rules. Baselines, dismissals and `.dogear.json` refer to them. */
export const RULE_IDS = [
  'router-gap',
  'unreachable',
  'no-index',
  'broken-link',
  'broken-anchor',
  'stale-path',
  'stale-command',
  'no-entry-point',
  'hunting',
  'oversized-context',
  'unread-section',
  'missed-doc',
  'violated-directive',
  'invalid-definition',
  'unmatched-glob',
  'instruction-drift',
  'context-budget',
] as const;

export type RuleId = (typeof RULE_IDS)[number];

export const isRuleId = (value: string): value is RuleId => RULE_IDS.includes(value as RuleId);
