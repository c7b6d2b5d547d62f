import { incrementCount } from '../util/collections';

const WINDOW_LENGTH = 100;
const BASE = 37n;
const END_OF_FILE = '\uffff';

/**
 * Computes GitHub code scanning's `primaryLocationLineHash` for each line of `text`: a 64-bit polynomial hash of the 100
 * characters from the line's start, without spaces and tabs, followed by the occurrence number of that hash.
 */
export function computeLineHashes(text: string): string[] {
  const content = text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '') + END_OF_FILE;
  const occurrenceCounts = new Map<bigint, number>();
  return [0, ...content.matchAll(/\n/g).map(({ index }) => index + 1)].map((offset) => {
    let hash = 0n;
    for (let index = offset; index < offset + WINDOW_LENGTH; index++)
      hash = BigInt.asUintN(64, hash * BASE + BigInt(content.charCodeAt(index) || 0));
    incrementCount(occurrenceCounts, hash);
    return `${hash.toString(16)}:${occurrenceCounts.get(hash)}`;
  });
}
