import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';

test('no chunk imports `node:process`, whose interop reads `title` and aborts in a hidden Windows console', () => {
  const chunks = globSync('dist/chunks/*.js');
  expect(chunks).not.toEqual([]);
  expect(chunks.filter((file) => /require\("(node:)?process"\)/.test(readFileSync(file, 'utf8')))).toEqual([]);
});
