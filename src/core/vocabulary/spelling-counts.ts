import { TokenizationCache } from '../text/tokenization-cache';
import { splitWords } from '../text/words';
import { incrementCount } from '../util/collections';
import { StringInterner } from '../util/string-interner';
import { splitByPosition, WORD_POSITIONS, type WordPosition } from './positions';

/** The occurrence counts of one spelling, by position. */
export interface SpellingUsage extends Record<WordPosition, number> {
  spelling: string;
  /** The number of occurrences outside code in non-English docs. */
  nonEnglishCount: number;
  /** The indexes of the docs that contain it outside code blocks, ascending. */
  docIndexes: number[];
}

/** Spelling counts per doc, so that a change to one doc does not invalidate the counts of the others. */
export interface SpellingCounts {
  spellings: string[];
  /**
   * The counts of each doc, indexed by a key that changes with the doc's text. `counts` is a flat list of (spelling id,
   * position index, count) triples.
   */
  docs: Map<string, { counts: Uint32Array; isNonEnglish: boolean }>;
}

/** Counts the spellings in the Markdown `docs`. Reads only the docs whose key is not in `previousCounts`. */
export function countSpellings(docs: Map<string, () => string>, previousCounts?: SpellingCounts): SpellingCounts {
  const interner = new StringInterner();
  const tokenizationCache = new TokenizationCache((chunk) => splitWords(chunk).map((word) => interner.intern(word)));
  const countDoc = (markdown: string) => {
    const { texts, isNonEnglish } = splitByPosition(markdown);
    const counts: number[] = [];
    WORD_POSITIONS.forEach((position, positionIndex) => {
      const countsBySpellingId = new Map<number, number>();
      tokenizationCache
        .getTokenIds(texts[position])
        .forEach((spellingId) => incrementCount(countsBySpellingId, spellingId));
      countsBySpellingId.forEach((count, spellingId) => counts.push(spellingId, positionIndex, count));
    });
    return { counts: new Uint32Array(counts), isNonEnglish };
  };
  // Reassigning the ids drops the spellings that no longer occur in any doc.
  const newIdByOldId = new Int32Array(previousCounts?.spellings.length ?? 0).fill(-1);
  const remapSpellingIds = (counts: Uint32Array) => {
    for (let offset = 0; offset < counts.length; offset += 3) {
      const oldId = counts[offset]!;
      if (newIdByOldId[oldId]! < 0) newIdByOldId[oldId] = interner.intern(previousCounts!.spellings[oldId]!);
      counts[offset] = newIdByOldId[oldId]!;
    }
    return counts;
  };

  const result: SpellingCounts = { spellings: interner.strings, docs: new Map() };
  for (const [key, readText] of docs) {
    const cached = previousCounts?.docs.get(key);
    result.docs.set(
      key,
      cached ? { ...cached, counts: remapSpellingIds(cached.counts.slice()) } : countDoc(readText()),
    );
  }
  return result;
}

/** Sums the counts of each spelling over all docs. */
export function aggregateSpellingUsage({ spellings, docs }: SpellingCounts): SpellingUsage[] {
  const usages = spellings.map((spelling): SpellingUsage => {
    return {
      spelling,
      midSentence: 0,
      sentenceStart: 0,
      titleCase: 0,
      heading: 0,
      codeSpan: 0,
      codeBlock: 0,
      nonEnglishCount: 0,
      docIndexes: [],
    };
  });
  [...docs.values()].forEach(({ counts, isNonEnglish }, docIndex) => {
    for (let offset = 0; offset < counts.length; offset += 3) {
      const usage = usages[counts[offset]!]!;
      const position = WORD_POSITIONS[counts[offset + 1]!]!;
      usage[position] += counts[offset + 2]!;
      if (isNonEnglish && !position.startsWith('code')) usage.nonEnglishCount += counts[offset + 2]!;
      if (position !== 'codeBlock' && usage.docIndexes.at(-1) !== docIndex) usage.docIndexes.push(docIndex);
    }
  });
  return usages;
}
