/** Quotes the value of a query filter if it contains a separator: whitespace or a comma. */
export const quoteFilterValue = (value: string): string => (/[\s,]/.test(value) ? `"${value}"` : value);
