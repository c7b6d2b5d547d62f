import { isGeneratedString } from '../text/prose';
import { isUnsegmentedScript } from '../text/words';
import { compareText } from '../util/collections';
import { aggregateSpellingUsage, type SpellingCounts, type SpellingUsage } from './spelling-counts';

/** A word in the docs, with all its case variants merged. */
export interface VocabularyWord {
  /** The predominant spelling. */
  spelling: string;
  count: number;
  /** The count with occurrences in headings weighted up and those in code weighted down. */
  weightedCount: number;
  /** The distinct indexes of the docs that contain it outside code blocks. */
  docIndexes: number[];
  /** The number of capitalized mid-sentence occurrences if they predominate; otherwise 0. */
  properNounCount: number;
  /** Whether it occurs more often in code spans than in prose. */
  isCode: boolean;
  /** Whether nearly all its occurrences are in the prose of non-English docs. */
  isNonEnglish: boolean;
}

const MIN_CAPITALIZED_RATIO = 0.6;
/** Below 1, because a partly translated doc is detected as English. */
const NON_ENGLISH_RATIO_THRESHOLD = 0.95;
/**
 * The extra weight of an occurrence in a heading. A heading states a topic of the docs, whereas a sentence may mention
 * a word incidentally.
 */
const HEADING_BONUS = 2;

export function aggregateWords(spellingCounts: SpellingCounts): VocabularyWord[] {
  const spellings = aggregateSpellingUsage(spellingCounts).filter(({ spelling }) => isWord(spelling));
  return Array.from(
    Map.groupBy(spellings, ({ spelling }) => spelling.toLowerCase()),
    ([lowercaseSpelling, variants]) => mergeVariants(lowercaseSpelling, variants),
  );
}

function mergeVariants(lowercaseSpelling: string, variants: SpellingUsage[]): VocabularyWord {
  const totals = {
    midSentence: 0,
    capitalized: 0,
    heading: 0,
    prose: 0,
    codeSpan: 0,
    codeBlock: 0,
    nonEnglishCount: 0,
  };
  for (const usage of variants) {
    totals.midSentence += usage.midSentence;
    totals.capitalized += usage.spelling === lowercaseSpelling ? 0 : usage.midSentence;
    totals.heading += usage.heading;
    totals.prose += usage.midSentence + usage.heading + usage.sentenceStart + usage.titleCase;
    totals.codeSpan += usage.codeSpan;
    totals.codeBlock += usage.codeBlock;
    totals.nonEnglishCount += usage.nonEnglishCount;
  }
  const { midSentence, capitalized, heading, prose, codeSpan, codeBlock, nonEnglishCount } = totals;
  return {
    spelling: variants.sort((a, b) => scoreSpelling(b) - scoreSpelling(a) || compareText(b.spelling, a.spelling))[0]!
      .spelling,
    count: prose + codeSpan + codeBlock,
    // Code blocks repeat keywords many times, so their count is scaled logarithmically.
    weightedCount: prose + HEADING_BONUS * heading + 0.5 * codeSpan + 0.2 * Math.log2(1 + codeBlock),
    docIndexes: mergeDocIndexes(variants),
    properNounCount: capitalized >= MIN_CAPITALIZED_RATIO * midSentence ? capitalized : 0,
    isCode: codeSpan > prose,
    isNonEnglish: nonEnglishCount > NON_ENGLISH_RATIO_THRESHOLD * (prose + codeSpan),
  };
}

/** Returns the union of the doc indexes of `items`. */
export function mergeDocIndexes(items: { docIndexes: number[] }[]): number[] {
  return items
    .map(({ docIndexes }) => docIndexes)
    .reduce((merged, docIndexes) => [...new Set(merged.concat(docIndexes))]);
}

/** A word has at least two characters and is not a number with a unit, a version or a hash. */
export function isWord(spelling: string): boolean {
  return (
    spelling.length > 1 &&
    !/^(v?\d+|\d{2}.*|\d[a-z]{1,2}|\d[KMGT]B?|0x.*)$/.test(spelling) &&
    !isGeneratedString(spelling) &&
    !isUnsegmentedScript(spelling)
  );
}

/**
 * Scores a case variant as a candidate for the predominant spelling. Mid-sentence occurrences weigh most, because code
 * is often in a single case.
 */
function scoreSpelling({
  spelling,
  midSentence,
  sentenceStart,
  titleCase,
  heading,
  codeSpan,
  codeBlock,
}: SpellingUsage): number {
  const isMixedCase = /.\p{Lu}/u.test(spelling) && /\p{Ll}/u.test(spelling);
  return (
    midSentence +
    0.5 * titleCase +
    (isMixedCase ? 1 : 0.1) * (sentenceStart + heading) +
    0.05 * codeSpan +
    0.01 * codeBlock
  );
}
