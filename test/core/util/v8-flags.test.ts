import { cachedDataVersionTag } from 'node:v8';
import { expect, test } from 'vitest';
import { withFastRegexCompilation } from '../../../src/core/util/v8-flags';

test('the flags are restored after an error, so that cached code stays valid', () => {
  const versionTag = cachedDataVersionTag();
  const failingOperation = () => {
    throw new Error('The operation failed.');
  };
  expect(() => withFastRegexCompilation(failingOperation)).toThrow('The operation failed.');
  expect(cachedDataVersionTag()).toBe(versionTag);
});
