import { expect, test } from 'vitest';
import { COMMON_WORDS, ORDINARY_WORDS, RARE_WORDS } from '../../../src/core/text/english-word-lists';
import { getStemPrefix, stemWord } from '../../../src/core/text/stem';
import { foldCaseAndAccents, listCharacterBigrams, splitIdentifier, splitWords } from '../../../src/core/text/words';

test('splits text into words, keeping identifiers and language names whole', () => {
  expect(splitWords('Use `get_user()` in C++, not C#; см. 使用Redis缓存')).toEqual(
    ['Use', 'get_user', 'in', 'C++', 'not', 'C#', 'см', '使用', 'Redis', '缓存'], // prettier-ignore
  );
});

test.each([
  ['getUserProfile', ['get', 'User', 'Profile']],
  ['parseHTMLDocument', ['parse', 'HTML', 'Document']],
  ['MAX_RETRY_COUNT', ['MAX', 'RETRY', 'COUNT']],
  ['userIDs', ['user', 'IDs']],
  ['redis', ['redis']],
])('splits the identifier %s', (word, expectedParts) => expect(splitIdentifier(word)).toEqual(expectedParts));

test('folds case, accents and width, but retains marks that form a different letter', () => {
  expect(foldCaseAndAccents('Café Straße Łódź ＡＰＩ Ёлка новый がぎ')).toBe('cafe strasse lodz api елка новый がぎ');
});

test('maps the inflections of English and Russian words to one stem, and does not stem acronyms', () => {
  expect(new Set(['cache', 'caches', 'cached', 'caching'].map(stemWord)).size).toBe(1);
  expect(new Set(['очередь', 'очереди', 'очередью'].map(stemWord)).size).toBe(1);
  expect(stemWord('aws')).toBe('aws');
});

test('every word starts with the prefix derived from its stem', () => {
  const words = [...COMMON_WORDS, ...ORDINARY_WORDS, ...RARE_WORDS, 'очередью', 'красивейшими', 'длинного'].map(
    foldCaseAndAccents,
  );
  expect(words.filter((word) => !word.startsWith(getStemPrefix(stemWord(word))))).toEqual([]);
});

test('builds bigrams, including characters outside the Basic Multilingual Plane', () => {
  expect(listCharacterBigrams('𠮷野家')).toEqual(['𠮷野', '野家']);
});
