import { truncateText } from '../../core/text/format';
import { redactSecrets } from '../../core/text/redact';

/** About 6,000 tokens, well below the clients' limits for a tool result. */
const MAX_RESPONSE_LENGTH = 24_000;
export const MAX_TEXT_LENGTH = 8000;

/**
 * Redacts `text`, then truncates it to `maxLength`. The order matters: a truncated secret no longer matches the
 * redaction patterns.
 */
export function redactAndTruncate(text: string, maxLength = MAX_TEXT_LENGTH): string {
  return truncateText(redactSecrets(text), maxLength);
}

/**
 * Serializes `response` as compact JSON without secrets or nulls, shortening its lists to fit `MAX_RESPONSE_LENGTH`.
 * The `omitted` field counts the items removed from each list.
 */
export function serializeResponse(response: object): string {
  const lists: [name: string, items: unknown[]][] = [];
  const sanitizeValue = (name: string, value: unknown): unknown => {
    if (typeof value === 'string') return redactAndTruncate(value);
    if (typeof value !== 'object' || value === null) return value ?? undefined;
    if (!Array.isArray(value))
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, sanitizeValue(key, item)]));
    const items = value.map((item) => sanitizeValue(name, item));
    lists.push([name, items]);
    return items;
  };
  const sanitizedResponse = sanitizeValue('', response) as object;
  const omitted: Record<string, number> = {};
  const getJsonLength = (value: unknown) => JSON.stringify(value).length;
  let text = JSON.stringify(sanitizedResponse);
  while (text.length > MAX_RESPONSE_LENGTH) {
    const [largestList] = lists
      .filter(([, items]) => items.length > 1)
      .sort((a, b) => getJsonLength(b[1]) - getJsonLength(a[1]));
    if (!largestList) break;
    const [name, items] = largestList;
    const removedItems = items.splice(-Math.ceil(items.length / 4));
    omitted[name] = (omitted[name] ?? 0) + removedItems.length;
    text = JSON.stringify({ ...sanitizedResponse, omitted });
  }
  return text;
}
