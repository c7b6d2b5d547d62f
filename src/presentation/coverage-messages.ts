import { formatSectionName, type CoverageCounts } from '../core/findings/analysis/coverage-messages';
import type { DocCoverage } from '../core/findings/analysis/doc-coverage';
import { formatCount, formatPlural } from '../core/text/format';

const MAX_LISTED_SECTION_COUNT = 12;

/**
 * Returns `linesSeen` as an integer percentage of `lineCount`. It is 0 only if no line was seen, and 100 only if all
 * were.
 */
export function getPercentSeen({ linesSeen, lineCount }: CoverageCounts): number {
  return Math.max(Math.floor((100 * linesSeen) / lineCount), Math.sign(linesSeen));
}

/** Example: "33% seen: 200 of 600 lines, in 9 reads since it last changed". */
export function formatCoverageSummary(coverage: CoverageCounts): string {
  const { linesSeen, lineCount, reads } = coverage;
  const lines = `${formatCount(linesSeen)} of ${formatPlural(lineCount, 'line')}`;
  return `${getPercentSeen(coverage)}% seen: ${lines}, in ${formatPlural(reads, 'read')} since it last changed`;
}

/** Returns the lines of a tooltip. Lists the sections unless every read included all of them. */
export function formatCoverageTooltip(coverage: DocCoverage): string[] {
  const { sections, reads, firstUnseen } = coverage;
  if (sections.every((section) => section.reads === reads)) return [formatCoverageSummary(coverage)];
  // Truncates a long list to a window around the first unseen section.
  const firstUnseenIndex = sections.findIndex(({ startLine }) => startLine === firstUnseen?.startLine);
  const startIndex = Math.max(
    0,
    Math.min(firstUnseenIndex - MAX_LISTED_SECTION_COUNT / 2, sections.length - MAX_LISTED_SECTION_COUNT),
  );
  const listedSections = sections.slice(startIndex, startIndex + MAX_LISTED_SECTION_COUNT);
  const formatOmittedCount = (count: number) => (count > 0 ? [`… ${formatPlural(count, 'more section')}`] : []);
  return [
    formatCoverageSummary(coverage),
    ...formatOmittedCount(startIndex),
    ...listedSections.map(
      (section) => `· ${formatSectionName(section)}: ${section.reads ? formatPlural(section.reads, 'read') : 'unseen'}`,
    ),
    ...formatOmittedCount(sections.length - startIndex - listedSections.length),
  ];
}
