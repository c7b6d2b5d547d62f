import { describe, expect, test } from 'vitest';
import { searchMemory } from '../../../src/core/engine/search';
import { createSandboxWithFiles, getObservationsPath, getSearchResults } from '../../support/memory';

async function parseEntries(content: string | Uint8Array) {
  const hits = await getSearchResults(createSandboxWithFiles({ [getObservationsPath('shop')]: content }), '');
  return hits
    .sort((a, b) => a.line - b.line)
    .map(({ number, date, type, summary, status, files, details, line }) => ({
      number,
      date,
      type,
      summary,
      status,
      files,
      details,
      line,
    }));
}

const CANONICAL_FILE = `# Observations - shop

## Index
| # | Date | Type | Summary | Files |
|---|------|------|---------|-------|
| 1 | 2026-05-02 | problem | Café totals drift | cart.ts, tax/* |
| 2 | 2026-05-13 | decision | Деньги в центах | - |

## Details

### [1] 2026-05-02 | problem | Café totals drift
**Status:** Resolved

### [2] 2026-05-13 | decision | Деньги в центах
**Why:** Floats round
`;

describe('parses the same entries for every encoding and formatting variant', () => {
  const expected = [
    { number: 1, date: '2026-05-02', type: 'problem', summary: 'Café totals drift', status: 'resolved', line: 11, files: ['cart.ts', 'tax/*'] },
    { number: 2, date: '2026-05-13', type: 'decision', summary: 'Деньги в центах', status: null, line: 14, details: '**Why:** Floats round' },
  ]; // prettier-ignore

  test.each(
    Object.entries({
      canonical: CANONICAL_FILE,
      'CRLF with a byte order mark': `\ufeff${CANONICAL_FILE.replaceAll('\n', '\r\n')}`,
      'CR alone': CANONICAL_FILE.replaceAll('\n', '\r'),
      'UTF-16': Buffer.from(`\ufeff${CANONICAL_FILE}`, 'utf16le'),
      'decomposed accents': CANONICAL_FILE.normalize('NFD'),
      'no-break spaces': CANONICAL_FILE.replaceAll(' ', '\u00a0'),
      'no final newline': CANONICAL_FILE.trimEnd(),
      'colour codes from a terminal': CANONICAL_FILE.replace(/^\|.*/gm, '\x1b[32m$&\x1b[0m'),
      'indented, with trailing spaces': CANONICAL_FILE.replace(/^[|#].*/gm, '  $&  '),
      'no outer pipes': CANONICAL_FILE.replace(/^\| ?| ?\|$/gm, ''),
      'no padding': CANONICAL_FILE.replace(/ ?\| ?/g, '|'),
      'uppercase in the header and the types': CANONICAL_FILE.replace(/Date|Summary|problem|decision|Index/g, (word) =>
        word.toUpperCase(),
      ),
      'columns in another order': CANONICAL_FILE.replace(/^(\|[^|]+\|)([^|]+\|)([^|]+\|)/gm, '$1$3$2'),
      'dates with slashes': CANONICAL_FILE.replaceAll('2026-05-02', '2026/5/2').replaceAll('2026-05-13', '13/05/2026'),
      'dates in words': CANONICAL_FILE.replaceAll('2026-05-02', 'May 2, 2026').replaceAll('2026-05-13', '13 May 2026'),
      'the colon outside the bold': CANONICAL_FILE.replace('**Status:**', '- **status**:'),
      'headings without brackets': CANONICAL_FILE.replace(/### \[(\d)\]/g, '#### $1.'),
      'brackets escaped by a formatter': CANONICAL_FILE.replace(/\[(\d)\]/g, '\\[$1\\]'),
      'Russian headings': CANONICAL_FILE.replace('Index', 'Индекс')
        .replace('Details', 'Детали')
        .replace('Date | Type | Summary', 'Дата | Тип | Суть'),
    }),
  )('%s', async (_, content) => expect(await parseEntries(content)).toMatchObject(expected));
});

test('parses every entry of an irregularly formatted file', async () => {
  expect(
    await parseEntries(`## Index
| # | Date | Type | Summary | Files |
|---|---|---|---|---|
| 7 | 2026-05-07 | release | Shipped a | b toggle | \`src/{a,b}.ts\` |

| 3 | 2026-05-03 | bugfix/perf | First three | x.ts |
| 3 | 2026-05-04 | feature | Second three | x.ts |
## Details
### [3] 2026-05-04 | feature | The second, at length
**Owner:** payments
### [3] 2026-05-03 | bugfix/perf | First three
| 1 | 40 ms | cold | run | ok |
\`\`\`md
### [1] 2020-01-01 | feature | Only an example
\`\`\`
| 8 | 2026-05-08 | discovery | Row below the details | - |
### [9] 2026-05-09 | discovery | Block without a row
\`\`\` never closed
### [10] 2026-05-10 | discovery | After an open fence
## Ideas
- Try a bloom filter
`),
  ).toMatchObject([
    { number: 7, type: 'release', summary: 'Shipped a | b toggle', files: ['src/a.ts', 'src/b.ts'], line: 4 },
    { number: 3, summary: 'Second three', details: 'The second, at length\n**Owner:** payments', line: 9 },
    { number: 3, summary: 'First three', details: expect.stringMatching(/40 ms[^]*Only an example\n```$/) },
    { number: 8, summary: 'Row below the details' },
    { number: 9, summary: 'Block without a row' },
    { number: 10, summary: 'After an open fence' },
    { number: null, summary: 'Try a bloom filter', line: 21 },
  ]);
});

test.each([
  ['problem', '[R] Slow', '', 'resolved'],
  ['problem', 'Slow', '**Status:** ✅ resolved (2026-05-04)', 'resolved'],
  ['problem', 'Slow', '**Status:** Open\n**Resolved:** 2026-05-04 - added an index', 'resolved'],
  ['problem', 'Slow', '**Status:** Not resolved\n**Resolved:** -', 'open'],
  ['problem', 'Slow', '**Status:** Unresolved\n**Resolved:** not yet', 'open'],
  ['problem', 'Slow', '', 'open'],
  ['bugfix', '[R] Slow', '', 'resolved'],
  ['bugfix', 'Slow', '', null],
  ['decision', 'Slow', '**Status:** Resolved', null],
])('a %s "%s" with %j has status %s', async (type, summary, fields, status) => {
  const text = `| 1 | 2026-05-02 | ${type} | ${summary} | - |\n### [1] 2026-05-02 | ${type} | Slow\n${fields}`;
  expect(await parseEntries(text)).toMatchObject([{ summary: 'Slow', status }]);
});

test('ignores [R] inside a word, and an invalid calendar date', async () => {
  expect(await parseEntries('| 1 | 2026-02-31 | problem | Result[R] loses its error | - |')).toMatchObject([
    { summary: 'Result[R] loses its error', status: 'open', date: null },
  ]);
});

test('reports a malformed row and an ambiguous date', async () => {
  const sandbox = createSandboxWithFiles({
    [getObservationsPath('shop')]: '## Index\n| oops |\n| 1 | 01/02/2026 | feature | Kept | - |\n',
  });
  expect(await searchMemory(sandbox.createEngine(), 'kept')).toMatchObject({
    results: [{ summary: 'Kept', date: null }],
    skipped: [{ line: 2 }, { line: 3, reason: expect.stringContaining('YYYY-MM-DD') }],
  });
});
