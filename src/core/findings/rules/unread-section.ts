import { formatPlural } from '../../text/format';
import { formatSectionName, formatUnseenReason } from '../analysis/coverage-messages';
import { filterUnseenSections } from '../analysis/doc-coverage';
import { discountWeight } from './finding-weights';
import type { FindingRule, RuleResult } from './rule';

const MIN_READ_COUNT = 5;
const MAX_WEIGHTED_RANGED_READ_COUNT = 20;
/** Moving more sections up would only push other sections out of the range that agents read. */
const MAX_MOVED_SECTION_COUNT = 5;

/**
 * Rule `unread-section`: agents repeatedly read a doc but never one of its sections. There is no automatic fix, because
 * the user must decide where the section belongs.
 */
export const checkUnreadSections: FindingRule = ({ getCoverage, usageSummary, now }) =>
  [...getCoverage()].flatMap(([path, docCoverage]): RuleResult[] => {
    const { firstUnseen: section, reads } = docCoverage;
    // A doc that a client loads automatically is in context in full, so none of its sections is unread.
    const isLoaded = usageSummary.getDocUsage(now).get(path)!.loads > 0;
    if (!section || reads < MIN_READ_COUNT || isLoaded) return [];
    const laterSectionCount = filterUnseenSections(docCoverage.sections).length - 1;
    const name = `“${formatSectionName(section)}”`;
    const messagePrefix =
      laterSectionCount > 0
        ? `${name} and ${formatPlural(laterSectionCount, 'later section')} of ${path} go`
        : `${name} in ${path} goes`;
    const pronoun = laterSectionCount > 0 ? 'them' : 'it';
    const canMove = section.gap[0] > 1 && laterSectionCount < MAX_MOVED_SECTION_COUNT;
    const remedy = canMove ? `move ${pronoun} up or split the doc` : 'split the doc';
    return [
      {
        rule: 'unread-section',
        path,
        line: section.startLine,
        message: `${messagePrefix} unseen: ${formatUnseenReason(section, docCoverage)}, so ${remedy}.`,
        weight: discountWeight(path, 10) + 2 * Math.min(reads, MAX_WEIGHTED_RANGED_READ_COUNT),
        advice: canMove ? `Move ${name} up, or split ${path}` : `Split ${path}`,
      },
    ];
  });
