import { memoize } from './collections';

export const DAY_MS = 86_400_000;

export const formatIsoTime = (timestamp: number): string => new Date(timestamp).toISOString();
export const formatIsoDate = (timestamp: number): string => formatIsoTime(timestamp).slice(0, 10);
/** Formats `timestamp` as "2027-01-02 14:05". */
export const formatIsoMinute = (timestamp: number): string => formatIsoTime(timestamp).slice(0, 16).replace('T', ' ');

/**
 * Shifts `timestamp` so that the formatters above show local time. `Intl` is avoided because it takes 25 ms to
 * initialise.
 */
export const shiftToLocalTime = (timestamp: number): number =>
  timestamp - new Date(timestamp).getTimezoneOffset() * 60_000;

export const formatLocalDate = (timestamp: number): string => formatIsoDate(shiftToLocalTime(timestamp));

/** Formats `timestamp` in the user's time zone, as "2027-01-02 14:05 UTC-08:00". A zero offset is omitted. */
export function formatLocalMinuteWithOffset(timestamp: number): string {
  const offset = shiftToLocalTime(timestamp) - timestamp;
  const offsetText = offset === 0 ? '' : `${offset < 0 ? '-' : '+'}${formatIsoTime(Math.abs(offset)).slice(11, 16)}`;
  return `${formatIsoMinute(timestamp + offset)} UTC${offsetText}`;
}

/** Returns a cache key for values that contain local dates: the time zone's offsets in January and July. */
export const getTimeZoneKey = (): string =>
  [0, 6].map((month) => new Date(Date.UTC(2026, month)).getTimezoneOffset()).join();

const ISO_TIME = /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d([.,]\d+)?)? ?(Z|[+-]\d\d(:?\d\d)?)?)?$/i;

const getStartOfDay = memoize((packedDate: number): number | undefined => {
  const [year, month, day] = [
    Math.floor(packedDate / 10_000),
    (Math.floor(packedDate / 100) % 100) - 1,
    packedDate % 100,
  ];
  const start = new Date(Date.UTC(year, month, day));
  return start.getUTCMonth() === month ? start.getTime() : undefined;
});

/**
 * Parses an ISO 8601 date or time to epoch milliseconds. Unlike `Date.parse`, it treats a time without an offset as UTC
 * on every machine, rejects dates such as 30 February, and is fast enough for millions of calls.
 */
export function parseTime(text: unknown): number | undefined {
  if (typeof text !== 'string' || !ISO_TIME.test(text)) return undefined;
  const day = getStartOfDay(
    parseTwoDigits(text, 0) * 1e6 +
      parseTwoDigits(text, 2) * 1e4 +
      parseTwoDigits(text, 5) * 100 +
      parseTwoDigits(text, 8),
  );
  if (day === undefined || text.length === 10) return day;
  const minutes = parseTwoDigits(text, 11) * 60 + parseTwoDigits(text, 14);
  const seconds = text[16] === ':' ? parseTwoDigits(text, 17) : 0;
  let milliseconds = 0;
  let zoneIndex = text[16] === ':' ? 19 : 16;
  if (text[zoneIndex] === '.' || text[zoneIndex] === ',') {
    for (let unit = 100; isDigit(text, ++zoneIndex); unit /= 10)
      milliseconds += Math.floor(parseDigit(text, zoneIndex) * unit);
  }
  if (text[zoneIndex] === ' ') zoneIndex++;
  const sign = text[zoneIndex] === '+' ? 1 : text[zoneIndex] === '-' ? -1 : 0;
  const offsetMinutes =
    sign &&
    sign *
      (parseTwoDigits(text, zoneIndex + 1) * 60 +
        (text.length > zoneIndex + 3 ? parseTwoDigits(text, text.length - 2) : 0));
  if (minutes > 24 * 60 || parseTwoDigits(text, 14) > 59 || seconds > 60) return undefined;
  return day + (minutes - offsetMinutes) * 60_000 + seconds * 1000 + milliseconds;
}

const parseDigit = (text: string, index: number) => text.charCodeAt(index) - 48;
const isDigit = (text: string, index: number) => parseDigit(text, index) >= 0 && parseDigit(text, index) <= 9;
const parseTwoDigits = (text: string, index: number) => parseDigit(text, index) * 10 + parseDigit(text, index + 1);

/** Returns milliseconds on a monotonic clock. `performance` is avoided because it takes 3 ms to load. */
export const getMonotonicTime = (): number => process.uptime() * 1000;
