import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { TokenizationCache } from '../../../src/core/text/tokenization-cache';
import { splitWords } from '../../../src/core/text/words';
import { StringInterner } from '../../../src/core/util/string-interner';

function createWordReader() {
  const words = new StringInterner();
  const tokenizedChunks: string[] = [];
  const cache = new TokenizationCache(
    (chunk) => (tokenizedChunks.push(chunk), splitWords(chunk).map((word) => words.intern(word))),
  );
  const readWords = (text: string) => {
    const result: string[] = [];
    cache.getTokenIds(text).forEach((id) => result.push(words.strings[id]));
    return result;
  };
  return { tokenizedChunks, readWords };
}

test('splitting text into chunks does not change its words', async () => {
  const { readWords } = createWordReader();
  const characterArbitrary = fc.oneof(
    fc.constantFrom(...'Cc+#_ a1.-\n\0é\u0301—я使𠮷😀'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  const property = fc.property(fc.string({ unit: characterArbitrary, maxLength: 40 }), (text) => {
    expect(readWords(text)).toEqual(splitWords(text));
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});

test('each distinct chunk is tokenised once', () => {
  const { readWords, tokenizedChunks } = createWordReader();
  const words = Array.from({ length: 20_000 }, (_, index) => `w${index}`);
  expect(readWords(`${words.join(' ')}, ${words.join('/')}`)).toEqual([...words, ...words]);
  expect(tokenizedChunks).toEqual(words);
});

test('clears the cache at its size limit and returns the same result', () => {
  const { readWords, tokenizedChunks } = createWordReader();
  for (const text of ['one two', Array.from({ length: 9000 }, (_, index) => `${index}`.padEnd(1000, 'x')).join(' ')])
    readWords(text);
  expect(readWords('two one')).toEqual(['two', 'one']);
  expect(tokenizedChunks.filter((chunk) => chunk === 'one')).toHaveLength(2);
});
