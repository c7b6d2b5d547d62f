import { DAY_MS } from '../util/time';

const MONTHS = 'january february march april may june july august september october november december'.split(' ');
const DAY_PATTERN = String.raw`(\d{1,2})(?:st|nd|rd|th)?\b`;
const TEXT_DATE_PATTERN = new RegExp(
  String.raw`\b(?:(in|during|of|last|early|mid|late)[ -]|${DAY_PATTERN} (?:of )?)?(${MONTHS.join('|')})\b(?: ${DAY_PATTERN})?(?:,? ?(\d{4})\b)?`,
  'gi',
);
const ISO_DATE_PATTERN = /\b(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?\b/;
/** Events are often discussed in the following days, so dates this long after the period still get half the score. */
const GRACE_PERIOD_MS = 7 * DAY_MS;

/**
 * If `text` names a day or month, such as "in March" or "on 8 May, 2026", returns a function that scores a date's
 * proximity to that period from 0 to 1. A period without a year matches in any year.
 */
export function createDateProximityScorer(text: string): ((date: string) => number) | undefined {
  const period = parsePeriod(text);
  if (!period) return undefined;
  const { year, month, day } = period;
  return (date) => {
    const timestamp = Date.parse(date);
    const effectiveYear = year || new Date(timestamp).getUTCFullYear();
    const [firstDayTimestamp, lastDayTimestamp] = [
      Date.UTC(effectiveYear, month, day || 1),
      Date.UTC(effectiveYear, day ? month : month + 1, day),
    ];
    return timestamp < firstDayTimestamp || timestamp > lastDayTimestamp + GRACE_PERIOD_MS
      ? 0
      : timestamp > lastDayTimestamp
        ? 0.5
        : 1;
  };
}

/** `year` and `day` are 0 when `text` omits them. `month` is 0-based. */
function parsePeriod(text: string): { year: number; month: number; day: number } | undefined {
  const isoMatch = ISO_DATE_PATTERN.exec(text);
  if (isoMatch) return { year: +isoMatch[1]!, month: +isoMatch[2]! - 1, day: +(isoMatch[3] ?? 0) };
  for (const [, preposition, dayBefore, name = '', dayAfter, year] of text.matchAll(TEXT_DATE_PATTERN)) {
    const month = MONTHS.indexOf(name.toLowerCase());
    const isVerb = name.toLowerCase() === 'may' && !(preposition ?? dayBefore ?? dayAfter ?? year);
    if (!isVerb) return { year: +(year ?? 0), month, day: +(dayBefore ?? dayAfter ?? 0) };
  }
  return undefined;
}
