import { findNearestWords } from '../../text/term-dictionary';
import { foldCaseAndAccents } from '../../text/words';
import { UserError } from '../../util/errors';
import { SOURCE_NAMES } from '../entries/entry';

export const FILTER_NAMES = ['type', 'project', 'file', 'date', 'status', 'source', 'uses'] as const;
export type FilterName = (typeof FILTER_NAMES)[number];

export const STATUS_FILTER_VALUES = ['open', 'resolved'];

/** An entry matches if it has any of `values` or, if `isNegated`, none of them. */
export interface QueryFilter {
  name: FilterName;
  /** Case-folded. A date is an inclusive range of days, `first..last`. */
  values: string[];
  isNegated: boolean;
}

const EXAMPLE_FILTER_VALUES: Record<FilterName, string> = {
  type: 'decision',
  project: 'my-app',
  file: 'auth.ts',
  date: '2026-02',
  status: 'open',
  source: 'observations',
  uses: 'redis',
};

export const isFilterName = (name: string): name is FilterName => Object.hasOwn(EXAMPLE_FILTER_VALUES, name);

export function findSimilarFilterName(name: string): string | undefined {
  const prefixMatch = FILTER_NAMES.find((filter) => name.length >= 3 && filter.startsWith(name));
  // `uses` is not a candidate: `user:` is one edit away from it, and is far more often plain text.
  return prefixMatch ?? (name === 'state' ? 'status' : findNearestWords(name, FILTER_NAMES.slice(0, -1), 1)[0]);
}

export function parseFilter(name: FilterName, text: string, isNegated: boolean, isQuoted: boolean): QueryFilter {
  const values = (isQuoted ? [text] : text.split(/,(?![^{]*\})/))
    .map((value) => foldCaseAndAccents(value.trim()))
    .filter(Boolean);
  if (values.length === 0)
    throw new UserError(`${name}: needs a value, such as ${name}:${EXAMPLE_FILTER_VALUES[name]}.`);
  const allowedValues = name === 'status' ? STATUS_FILTER_VALUES : name === 'source' ? SOURCE_NAMES : undefined;
  if (allowedValues) assertAllowedValues(name, values, allowedValues);
  return { name, values: name === 'date' ? values.map(parseDateRange) : values, isNegated };
}

export function assertAllowedValues(name: FilterName, values: string[], allowedValues: readonly string[]): void {
  const invalidValue = values.find((value) => !allowedValues.includes(value));
  if (invalidValue !== undefined)
    throw new UserError(`Unknown ${name} "${invalidValue}". ${name}: takes ${allowedValues.join(', ')}.`);
}

function parseDateRange(text: string): string {
  const [from = '', to = from, ...rest] = text.split('..');
  const [firstDay, lastDay] = [parseDateBound(from || '0000', '00'), parseDateBound(to || '9999', '99')];
  if (!firstDay || !lastDay || rest.length > 0 || text === '..') {
    const exampleFormats = '2026, 2026-02, 2026-02-14 or 2026-01..2026-03';
    throw new UserError(`"${text}" is not a date. date: takes a year, a month, a day or a range: ${exampleFormats}.`);
  }
  if (firstDay > lastDay) throw new UserError(`date:${text} ends before it starts. Write date:${to}..${from}.`);
  return `${firstDay}..${lastDay}`;
}

/** Fills an omitted month or day with `padding`, so that a year or month compares as its first or last day. */
function parseDateBound(text: string, padding: string): string | undefined {
  const [, year, month, day] = /^(\d{4})(?:[-/](0?[1-9]|1[0-2])(?:[-/](0?[1-9]|[12]\d|3[01]))?)?$/.exec(text) ?? [];
  if (day && new Date(Date.UTC(+year!, +month! - 1, +day)).getUTCDate() !== +day) return undefined;
  return year && [year, ...[month, day].map((part) => part?.padStart(2, '0') ?? padding)].join('-');
}
