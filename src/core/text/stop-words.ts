import { parseWordList } from './word-list';

const ENGLISH_STOP_WORDS = `
  a about after again all also am an and any are aren as at be because been before being between both but by can
  could couldn d did didn do does doesn doing don during each for from had hadn has hasn have haven having he her here
  hers him his how i if in into is isn it its itself just ll m me might more most must my no nor not of on once only
  or other our ours re s same shall she should shouldn so some such t than that the their theirs them then there these
  they this those through to too until us ve very was wasn we were weren what when where whether which while who whom
  whose why will with would wouldn you your yours`;

const RUSSIAN_STOP_WORDS = `
  а без бы был была были было быть в во вот все вы где да для до его ее если есть еще же за и из или им их к как
  когда кто ли мы на над не нет но о об он она они оно от по под при про с со так там то тоже только ты у уже чем что
  чтобы эта эти это этот я`;

const STOP_WORDS = new Set([ENGLISH_STOP_WORDS, RUSSIAN_STOP_WORDS].flatMap(parseWordList));

/** Returns whether the case-folded `word` is a function word rather than a content word. */
export const isStopWord = (word: string): boolean => STOP_WORDS.has(word);
