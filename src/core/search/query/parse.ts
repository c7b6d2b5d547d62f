import { UserError } from '../../util/errors';
import { FILTER_NAMES, findSimilarFilterName, isFilterName, parseFilter, type QueryFilter } from './filter';

export interface ParsedQuery {
  /** Free-text tokens, split at whitespace. */
  text: string[];
  /** Whether the query ends in a free-text token, which may be incomplete. */
  endsInText: boolean;
  phrases: string[];
  /** Words and phrases that an entry must not contain. */
  excluded: string[];
  filters: QueryFilter[];
  notices: string[];
}

/** Matches an optional minus, an optional label (but not `std::` or `https://`), and a quoted or unquoted value. */
const TOKEN_PATTERN = /(?=\S)(-?)(?:([a-z]+):(?!:|\/\/))?(?:["“”„«]([^"“”»]*)["“”»]?|(\S*))/gi;
const MAX_QUERY_LENGTH = 2000;

/** Natural-language questions that are rewritten to queries, because their literal words are not the search terms. */
const QUESTION_REWRITES: [question: RegExp, query: string][] = [
  [/^(?:all |any )?(?:open|unresolved) problems(?: (?:across|in) all projects)?$/i, 'type:problem status:open'],
  [/^all bugs in (?:project )?(\S+)$/i, 'type:bugfix,problem project:$1'],
  [/^decision history (?:for|of) (?:project )?(\S+)$/i, 'type:decision project:$1'],
  [/^what changed in (?:file (\S+)|(\S+\.\w+))$/i, 'file:$1$2'],
  [/^what decisions (?:did|have) (?:we|i) (?:make|made) (?:about|on) (.+)/i, 'type:decision $1'],
  [/^(.*)\bwhat (?:do|did|have) (?:we|i|you) (?:know|learn(?:ed|t)?) about (.+)/i, '$1$2'],
  [/^(.*)что мы знаем (?:о|об|про) (.+)/i, '$1$2'],
];

/** Throws a `UserError` for an invalid filter, or if `queryText` exceeds `MAX_QUERY_LENGTH`. */
export function parseQuery(queryText: string): ParsedQuery {
  if (queryText.length > MAX_QUERY_LENGTH)
    throw new UserError(`The query has ${queryText.length} characters; the maximum is ${MAX_QUERY_LENGTH}.`);
  const trimmedText = queryText.trim().replace(/\?+$/, '');
  const [question, replacement = ''] = QUESTION_REWRITES.find(([question]) => question.test(trimmedText)) ?? [];
  const rewrittenText = question ? trimmedText.replace(question, replacement) : queryText;
  const query: ParsedQuery = { text: [], endsInText: false, phrases: [], excluded: [], filters: [], notices: [] };

  const tokens = Array.from(
    rewrittenText.matchAll(TOKEN_PATTERN),
    ([rawText, minus, label = '', quotedValue, unquotedValue = '']) => ({
      rawText,
      minus,
      label,
      quotedValue,
      unquotedValue,
    }),
  );
  for (let token; (token = tokens.shift());) {
    const { rawText, minus, label, quotedValue, unquotedValue } = token;
    const name = label.toLowerCase();
    const value = quotedValue ?? unquotedValue;
    const [nextToken] = quotedValue === undefined && unquotedValue === '' ? tokens : [];
    query.endsInText = false;
    if (isFilterName(name) && nextToken && query.text.length > 0) {
      // After free text, as in `cannot open file: a.json`, the label is more likely part of a pasted message.
      query.text.push(label);
      query.notices.push(`${name}: was searched as text. To filter, write its value after it without a space.`);
    } else if (isFilterName(name)) {
      const valueToken = nextToken && !nextToken.label && !nextToken.minus ? tokens.shift()! : token;
      query.filters.push(
        parseFilter(
          name,
          valueToken.quotedValue ?? valueToken.unquotedValue,
          minus !== '',
          valueToken.quotedValue !== undefined,
        ),
      );
    } else if (quotedValue !== undefined) {
      if (label) query.text.push(label);
      if (quotedValue.trim()) (minus ? query.excluded : query.phrases).push(quotedValue.trim());
    } else if (minus && /^[\p{L}\p{N}]/u.test(rawText.slice(1))) {
      query.excluded.push(rawText.slice(1));
    } else {
      if (label && value) query.notices.push(describeUnknownFilter(name, value));
      query.text.push(rawText);
      query.endsInText = !/[\s?]$/.test(queryText);
    }
  }
  return query;
}

/**
 * Returns a notice that the label is searched as text, as in `node:fs` or `localhost:3000`. Throws for a misspelled
 * filter such as `typ:decision`, which would otherwise silently return the wrong rows.
 */
function describeUnknownFilter(name: string, value: string): string {
  const filterListMessage = `The filters are ${FILTER_NAMES.map((filter) => `${filter}:`).join(' ')}`;
  const suggestedName = /^\w+\/[\w+-]+[;,]/.test(value) ? undefined : findSimilarFilterName(name);
  if (!suggestedName) return `${name}: is not a filter, so it was searched as text. ${filterListMessage}`;
  throw new UserError(
    `Unknown filter ${name}: (did you mean ${suggestedName}:?). ${filterListMessage} Put text in quotes.`,
  );
}
