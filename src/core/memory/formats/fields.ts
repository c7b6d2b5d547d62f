import { parseTime } from '../../util/time';
const MAX_BRACE_EXPANSION_COUNT = 64;
const MONTH_ABBREVIATIONS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');

/**
 * Parses the date at the start of `text` as YYYY-MM-DD. Returns `undefined` for an ambiguous date such as 01/02/2026.
 */
export function parseLeadingDate(text: string): string | undefined {
  const prefix = text.replace(/^[\s[(*_`]+/, '').slice(0, 24);
  const yearFirstMatch = /^(\d{4})[-‐‑–/.](\d\d?)[-‐‑–/.](\d\d?)(?!\d)/.exec(prefix);
  if (yearFirstMatch) return toIsoDate(yearFirstMatch[1], yearFirstMatch[2], yearFirstMatch[3]);

  const [, firstNumber = '', separator, secondNumber = '', year] = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})/.exec(prefix) ?? [];
  if (separator === '.' || +firstNumber > 12 || (year && +firstNumber === +secondNumber))
    return toIsoDate(year, secondNumber, firstNumber);
  if (+secondNumber > 12) return toIsoDate(year, firstNumber, secondNumber);

  const monthNameMatch = /^(?:(\d\d?)[ -])?([a-z]{3})[a-z]*\.?(?: (\d\d?))?,?[ -](\d{4})/i.exec(prefix);
  return monthNameMatch
    ? toIsoDate(
        monthNameMatch[4],
        MONTH_ABBREVIATIONS.indexOf(monthNameMatch[2]!.toLowerCase()) + 1,
        monthNameMatch[1] ?? monthNameMatch[3],
      )
    : undefined;
}

function toIsoDate(year: string | undefined, month: string | number = 0, day: string | number = 0): string | undefined {
  const date = `${year}-${String(+month).padStart(2, '0')}-${String(+day).padStart(2, '0')}`;
  return parseTime(date) === undefined ? undefined : date;
}

/** Parses a Files cell or field, removing backticks and expanding `{a,b}` groups. */
export function parseFileList(list: string): string[] {
  return (list.replaceAll('`', '').match(/(?:\{[^{}]*\}|[^,;\n])+/g) ?? [])
    .flatMap((item) => expandBraces(item.trim().replaceAll('\\', '/')))
    .filter((item) => !/^([-–—]*|n\/a|none)$/i.test(item));
}

function expandBraces(pattern: string): string[] {
  return pattern.split(/(\{[^{}]*,[^{}]*\})/).reduce(
    (prefixes, part, index) => {
      const alternatives =
        index % 2 === 1 && prefixes.length < MAX_BRACE_EXPANSION_COUNT ? part.slice(1, -1).split(/\s*,\s*/) : [part];
      return prefixes.flatMap((prefix) => alternatives.map((alternative) => prefix + alternative));
    },
    [''],
  );
}

/** Extracts the file paths that `text` mentions in backticks. */
export function extractMentionedFiles(text: string): string[] {
  return [...new Set(text.match(/(?<=`)[\w@~./*-]*[\w*]\.[a-z][a-z\d]{0,5}(?=(?::\d+)?`)/gi))];
}
