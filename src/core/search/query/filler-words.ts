import { parseWordList } from '../../text/word-list';
import type { QueryWord } from './words';

/**
 * Words that frame a question. They are rare in terse notes, so their IDF overstates them; but each can be a technical
 * term too, so they are not stop words.
 */
const FILLER_WORDS = new Set(
  parseWordList(`
    able across actually against ago already always another anymore anything anyway around away back bad best better
    came cannot come comes else enough even ever every everything exactly find found get gets getting give given gives go
    goes going gone good got happen happened happening happens help instead keep keeps kind know learn learned learnt let
    like look looking looks lot made make makes making many may maybe mean means much need needed needs never next
    nothing now off often ok okay one ones out over please properly put really right said say says see seem seems
    several since someone something sometimes somewhere still stuff supposed sure take takes tell thing things think
    tried try trying two under up use used uses using usually want wanted wants way ways well went without work working
    works worth wrong yet`),
);
const FILLER_WORD_IMPORTANCE = 0.6;

export const isFillerWord = ({ originalText }: QueryWord): boolean => FILLER_WORDS.has(originalText.toLowerCase());

export const getWordImportance = (word: QueryWord): number => (isFillerWord(word) ? FILLER_WORD_IMPORTANCE : 1);
