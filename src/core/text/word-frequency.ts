/** `common`: among the 11,000 most used words. `ordinary`: in a small dictionary. `rare`: only in a larger one. */
export type WordFrequencyClass = 'common' | 'ordinary' | 'rare' | 'unknown';

/** Classifies a lower-case `word` by its frequency in English. The lists include inflections but no proper names. */
export type WordFrequencyClassifier = (word: string) => WordFrequencyClass;

export async function loadWordFrequencyClassifier(): Promise<WordFrequencyClassifier> {
  const { COMMON_WORDS, ORDINARY_WORDS, RARE_WORDS } = await import('./english-word-lists');
  return (word) =>
    COMMON_WORDS.has(word)
      ? 'common'
      : ORDINARY_WORDS.has(word)
        ? 'ordinary'
        : RARE_WORDS.has(word)
          ? 'rare'
          : 'unknown';
}
