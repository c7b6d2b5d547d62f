import { DEFAULT_ENTRY_POINTS } from '../clients/definitions';
import { getBaseName, getParentDirectory } from '../fs/paths';
import { isStopWord } from '../text/stop-words';
import { parseWordList } from '../text/word-list';
import { foldCaseAndAccents, isUnsegmentedScript, splitWords } from '../text/words';
import { memoize } from '../util/collections';

// Agents read the index file directly, so a key must be a real word: it is singularized, never stemmed.

/** Additional stop words that the index format specifies. Search retains them, for queries such as "log out". */
const EXTRA_STOP_WORDS = new Set(
  parseWordList('above against below either every few may neither off out over own under yet'),
);

/**
 * Each line is a key followed by the words that map to it: synonyms, and plurals that `singularize` does not handle.
 */
const CANONICAL_KEYS = new Map(
  `auth authentication authenticate authenticated authenticating authn
   authorization authorisation authorize authorise authorized authz
   config configuration configure configured configuring cfg
   database db dbs
   deploy deployment deployed deploying
   doc documentation
   env environment
   repo repository
   kubernetes k8s
   postgres postgresql
   javascript js
   typescript ts
   index indices
   matrix matrices
   vertex vertices
   analysis analyses
   echo echoes
   hero heroes
   alias aliases
   status statuses
   bus buses
   cache caches
   cookie cookies
   movie movies
   id ids
   pr prs`
    .split('\n')
    .flatMap((line) => parseWordList(line).map((word, _, [key = word]) => [word, key] as const)),
);

const NON_PLURAL_WORDS = new Set(
  parseWordList(`
    always analytics atlas bias canvas chaos cors devops gitops hdfs https iaas jenkins kudos lens macos
    mlops mtls news paas pandas perhaps rails saas series species tfvars whereas axios nixos centos cmos bios`),
);
/**
 * Matches singular words that end in "s", such as `redis`, `status`, `class` and `nodejs`, and words too short to be
 * plurals, such as `aws`.
 */
const SINGULAR_ENDING = /(?:[isuj]s|\ds)$|^.{0,3}$/;
const PLURAL_DESPITE_ENDING = /^(?:api|uri|cli|gui|kpi|wiki|emoji|[cgt]pu|sku|menu)s$/;

let segmenter: Intl.Segmenter | undefined;

function singularize(word: string): string {
  if (!word.endsWith('s') || NON_PLURAL_WORDS.has(word)) return word;
  if (SINGULAR_ENDING.test(word) && !PLURAL_DESPITE_ENDING.test(word)) return word;
  if (/..ies$/.test(word)) return `${word.slice(0, -3)}y`;
  return word.slice(0, /(?:ss|x|ch|sh)es$/.test(word) ? -2 : -1);
}

const normalizeCase = (text: string) => text.normalize('NFKC').toLowerCase();

/** Applies NFKC normalization, lowercases, and collapses whitespace. */
export const normalizeTerm = (text: string): string => normalizeCase(text).trim().replace(/\s+/g, ' ');

/** Returns the keys of one lowercase word: none for a stop word, and several for a run of Chinese or Japanese. */
function extractWordKeys(word: string): string[] {
  if (isUnsegmentedScript(word))
    return Array.from(
      (segmenter ??= new Intl.Segmenter('en', { granularity: 'word' })).segment(word),
      ({ segment }) => segment,
    );
  if (isStopWord(foldCaseAndAccents(word)) || EXTRA_STOP_WORDS.has(word)) return [];
  const singularForm = CANONICAL_KEYS.get(word) ?? singularize(word);
  return [CANONICAL_KEYS.get(singularForm) ?? singularForm];
}

/** Returns the keys of one space-delimited `token`. */
function extractTokenKeys(token: string): string[] {
  const lowercaseToken = normalizeCase(token);
  // The underscores of `__init__` or `__proto__` are part of the name.
  const dunder = lowercaseToken.includes('__') ? /\b__([a-z\d]+)__\b/.exec(lowercaseToken) : null;
  const keys: string[] = [];
  for (const word of splitWords(lowercaseToken)) {
    if (word === dunder?.[1]) keys.push(dunder[0]);
    else for (const key of extractWordKeys(word)) keys.push(key);
  }
  return keys;
}

/** Returns a function that converts text to keys. It memoizes each token, so create one per batch of texts. */
export function createKeyExtractor(): (text: string) => string[] {
  const getTokenKeys = memoize(extractTokenKeys);
  return (text) => {
    const keys: string[] = [];
    for (const token of text.replaceAll('\n', ' ').split(' ')) for (const key of getTokenKeys(token)) keys.push(key);
    return keys;
  };
}

/** Returns the words of a file's name. For a README, index, SKILL or instruction file, uses the name of its directory. */
export function getFileNameWords(path: string): string {
  const isNestedInstructionFile = path.includes('/') && DEFAULT_ENTRY_POINTS.includes(getBaseName(path));
  const namePath = isNestedInstructionFile
    ? getParentDirectory(path)
    : path.replace(/(\/(readme|index|skill))?\.\w+$/i, '');
  return getBaseName(namePath).replaceAll('_', ' ');
}
