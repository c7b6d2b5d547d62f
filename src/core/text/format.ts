import type { SkippedInput } from '../util/errors';
import { DAY_MS } from '../util/time';

/** Formats 1234 as "1,234". */
export const formatCount = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** Formats `count` with a noun: "1 doc", "3 docs". */
export function formatPlural(count: number, singular: string, plural = `${singular}s`): string {
  return `${formatCount(count)} ${count === 1 ? singular : plural}`;
}

/** "just now", "5 minutes ago", "3 days ago". */
export function formatTimeAgo(timestamp: number, now: number): string {
  const ageMs = now - timestamp;
  if (ageMs < 60_000) return 'just now';
  if (ageMs < 3_600_000) return `${formatPlural(Math.floor(ageMs / 60_000), 'minute')} ago`;
  if (ageMs < DAY_MS) return `${formatPlural(Math.floor(ageMs / 3_600_000), 'hour')} ago`;
  return `${formatPlural(Math.floor(ageMs / DAY_MS), 'day')} ago`;
}

/** Limits `text` to `maxLength` characters. A truncated result ends in "…". */
export function truncateText(text: string, maxLength: number): string {
  if (text.length <= maxLength) return text;
  const characters = [...text.slice(0, 2 * maxLength + 1)];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join('')}…` : text;
}

/** Formats a location as "docs/api.md:12", or as the file alone if `line` is null. */
export const formatLocation = ({ file, line }: Omit<SkippedInput, 'reason'>): string =>
  line === null ? file : `${file}:${line}`;

export const formatSkippedInput = (skip: SkippedInput): string => `${formatLocation(skip)}: ${skip.reason}`;

/** Formats the number of `skipped` inputs and the first of them. Returns undefined if there are none. */
export function summarizeSkippedInputs(skipped: SkippedInput[]): string | undefined {
  const count = formatPlural(skipped.length, 'file or line was', 'files or lines were');
  return skipped[0] && `${count} skipped. The first is ${formatSkippedInput(skipped[0])}`;
}

/** Joins `items` as "a, b or c". `Intl.ListFormat` is not used, because loading its locale data delays start-up. */
export const formatAlternatives = (items: string[]): string =>
  [items.slice(0, -1).join(', '), ...items.slice(-1)].filter(Boolean).join(' or ');

/** Returns "a", "a and b" or "a, b and c". */
export const formatList = (items: string[]): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;

const MAX_SAMPLE_PATH_COUNT = 3;

/** Lists the first of `paths` and counts the others: "a.md, b.md, c.md and 2 other files". */
export function formatPathSample(paths: string[]): string {
  const omittedCount = paths.length - MAX_SAMPLE_PATH_COUNT;
  return formatList(
    omittedCount > 0 ? [...paths.slice(0, MAX_SAMPLE_PATH_COUNT), formatPlural(omittedCount, 'other file')] : paths,
  );
}

export const joinParts = (...parts: unknown[]): string => parts.filter(Boolean).join(' · ');
