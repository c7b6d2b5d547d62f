const MAX_SUMMARY_LENGTH = 160;

/**
 * Matches a word that truncation split. The whole word is removed, because a partial token or URL password would no
 * longer be detected as a secret.
 */
const TRUNCATED_WORD_PATTERN = / \S{0,20}$| ?(?<=[^!-~])[!-~]+$|[\ud800-\udbff]$/;

/** Converts `text` to a single line without bold markup, truncated to `MAX_SUMMARY_LENGTH`. */
export function toSummaryLine(text: string): string {
  const line = text
    .slice(0, MAX_SUMMARY_LENGTH * 4)
    .replace(/\*\*([^*]+)\*\*/g, '$1')
    .replace(/\s+/g, ' ')
    .trim();
  return line.length <= MAX_SUMMARY_LENGTH
    ? line
    : `${line.slice(0, MAX_SUMMARY_LENGTH).replace(TRUNCATED_WORD_PATTERN, '')}…`;
}
