import { expect, test } from 'vitest';
import { findSnippetLine } from '../../../src/core/search/query/snippet';
import { createSandboxWithFiles, getSearchResults } from '../../support/memory';

test.each([
  ['a list item with bold text', '- A **stampede** follows', 'stampede '],
  ['a long line', `${'word '.repeat(80)}stampede ${'word '.repeat(80)}`, 'stampede '],
  ['a line that is a part of the heading', 'Cache', 'cache '],
  ['the typed word, not a line with more of its synonyms', 'Delete it', 'delete '],
])('the matching line is %s', async (_, matchingLine, query) => {
  const text = ['# Notes', 'Stampede', '## Cache rules', 'Remove, erase or purge', matchingLine, 'End'].join('\r\n');
  const directory = 'code/shop';
  const sandbox = createSandboxWithFiles({ [`${directory}/README.md`]: text });
  const hits = await getSearchResults(sandbox, query, { directory: sandbox.writeFiles(directory, {}) });
  const { line, snippet } = hits.find(({ summary }) => summary === 'Cache rules')!;
  expect(findSnippetLine(text, line, snippet)).toBe(5);
});

test("an edited snippet gives the entry's line", () => {
  expect(findSnippetLine('Old text\n# Title\nNew text', 2, 'Old text')).toBe(2);
});
