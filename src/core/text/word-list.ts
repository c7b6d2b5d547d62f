/** Splits a whitespace-separated `list` that is written as a literal in the source. */
export const parseWordList = (list: string): string[] => list.trim().split(/\s+/);
