import type { RuleId } from '../../model/rule-ids';

export interface Finding {
  /** Stable for as long as the problem persists, so that the finding can be dismissed, fixed or added to a baseline. */
  id: string;
  rule: RuleId;
  /** The affected doc or directory. For a broken link, the doc that contains the link. */
  path: string;
  line: number;
  /** The affected text on `line`, such as a link's target. */
  target?: string;
  /** One sentence that states the problem and the supporting numbers. */
  message: string;
  /** Short description of the automatic fix; absent if there is none. */
  fixTitle?: string;
  /** Short description of a manual fix, if the remedy is clear but cannot be applied automatically. */
  advice?: string;
  /** Every location, if the finding stands for several with one cause. */
  occurrences?: Pick<Finding, 'path' | 'line' | 'target'>[];
}
