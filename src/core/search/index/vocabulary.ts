import { stemWord } from '../../text/stem';
import { TermDictionary } from '../../text/term-dictionary';
import { getOrAdd } from '../../util/collections';
import type { IndexSegment } from './segment';
import { SURFACE_FORM_PREFIX } from './terms';

export interface VocabularyWord {
  /** Whether the word is itself an index term. Otherwise it is only a surface form, and is indexed under its stem. */
  isStem: boolean;
  postingCount: number;
}

/** The stems and surface forms of a set of segments. */
export type Vocabulary = TermDictionary<VocabularyWord>;

export function createVocabulary(segments: IndexSegment[]): Vocabulary {
  return new TermDictionary((prefix) => {
    const words = new Map<string, VocabularyWord>();
    for (const marker of ['', SURFACE_FORM_PREFIX]) {
      for (const segment of segments) {
        segment.forEachTermWithPrefix(marker + prefix, (term, start, end) => {
          const word = getOrAdd(words, term.slice(marker.length), () => ({ isStem: marker === '', postingCount: 0 }));
          word.postingCount += end - start;
        });
      }
    }
    return words;
  });
}

export const toIndexTerm = (text: string, { isStem }: VocabularyWord): string => (isStem ? text : stemWord(text));
