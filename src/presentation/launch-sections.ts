import type { ContextFile } from '../core/insights/launch-context/launch-context';
import type { LaunchSection } from '../core/insights/launch-context/launch-sections';

/** A single section would repeat the file's row. */
export const listDisplayedSections = ({ sections }: ContextFile): LaunchSection[] =>
  sections.length > 1 ? sections : sections.filter(({ isTruncated }) => isTruncated);

export function formatSectionLabel({ heading, tokens, isTruncated }: LaunchSection): string {
  const truncation = tokens > 0 ? ' (partly cut off)' : ' (cut off)';
  return `${heading || 'Before the first heading'}${isTruncated ? truncation : ''}`;
}
