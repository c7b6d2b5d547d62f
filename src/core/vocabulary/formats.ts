export const VOCABULARY_FORMATS = ['lines', 'json', 'prompt'] as const;
export type VocabularyFormat = (typeof VOCABULARY_FORMATS)[number];

export interface Vocabulary {
  limit: number;
  /** The number of terms before `limit` is applied. */
  total: number;
  terms: { term: string; score: number; count: number }[];
}

/** The result has no trailing newline. A term never contains a space, a comma or a control character. */
export function formatVocabulary(vocabulary: Vocabulary, format: VocabularyFormat): string {
  if (format === 'json') return JSON.stringify(vocabulary, null, 2);
  return vocabulary.terms.map(({ term }) => term).join(format === 'prompt' ? ', ' : '\n');
}
