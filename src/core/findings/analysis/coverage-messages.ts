import { formatCount, formatPlural, truncateText } from '../../text/format';
import type { DocCoverage, DocSection, UnseenSection } from './doc-coverage';

export type CoverageCounts = Pick<DocCoverage, 'reads' | 'lineCount' | 'linesSeen'>;
const MAX_SECTION_NAME_LENGTH = 60;

export function formatSectionName({ heading, level }: DocSection): string {
  if (heading === '') return level === 0 ? '(opening text)' : '(empty heading)';
  return truncateText(heading, MAX_SECTION_NAME_LENGTH);
}

/** Example: "agents stopped at line 200 in 9 of 9 reads". */
export function formatUnseenReason(
  { gap: [firstLine, lastLine], stops }: UnseenSection,
  { reads, lineCount }: CoverageCounts,
): string {
  const readCountClause = `in ${formatCount(reads)} of ${formatPlural(reads, 'read')}`;
  if (lastLine < lineCount) return `agents skipped lines ${firstLine}–${lastLine} ${readCountClause}`;
  return `agents stopped at ${stops < reads ? 'or before ' : ''}line ${firstLine - 1} ${readCountClause}`;
}
