import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { extractEvents, FILES, generateDoc, getFileLines, ROOT, summarizeEvents } from './support';

const [pathA, pathB, longPath] = ['docs/a.md', 'docs/b.md', 'docs/long.md'];
const FULL_READ_B = 'docs/b.md:1-12';

describe('a file tree that changed after the call', () => {
  test('a read of a since-deleted doc is reported', () => {
    const output = generateDoc('old', 5);
    expect(summarizeEvents('cat docs/old.md', { output })).toBe('docs/old.md:?');
    expect(summarizeEvents('cd was && sed -n 1,5p old.md', { output })).toBe('was/old.md:1-5');
    expect(summarizeEvents(`cat docs/old.md 2>/dev/null || cat ${pathB}`, { output })).toBe('docs/old.md:?');
    expect(summarizeEvents('[ -f docs/old.md ] && cat docs/old.md || true', { output })).toBe('docs/old.md:?');
  });

  test('a modified doc retains only the line ranges that do not depend on its text', () => {
    const options = { output: generateDoc('before', 3), newerPaths: [pathA] };
    expect(summarizeEvents(`tail -3 ${pathA}`, options)).toBe('docs/a.md:?');
    expect(summarizeEvents(`sed -n '/Gone/,/Too/p' ${pathA}`, options)).toBe('docs/a.md:?');
    expect(extractEvents(`sed -n 41,43p ${pathA}`, options)).toEqual([
      { kind: 'read', path: `${ROOT}/${pathA}`, lines: [[41, 43]], bytes: options.output.length },
    ]);
  });

  test.each([[[pathA]], [[]]])('a doc that did not exist at call time is not read (newer: %j)', (newerPaths) => {
    const errorMessage = `cat: ${pathA}: No such file or directory\n`;
    expect(
      summarizeEvents(`cat ${pathA}; cat ${pathB}`, { newerPaths, output: errorMessage + getFileLines(pathB) }),
    ).toBe(FULL_READ_B);
    expect(summarizeEvents(`cat ${pathA} 2>/dev/null; cat ${pathB}`, { newerPaths, output: getFileLines(pathB) })).toBe(
      FULL_READ_B,
    );
    expect(
      summarizeEvents(`test -f ${pathA} && cat ${pathA} || cat ${pathB}`, { newerPaths, output: getFileLines(pathB) }),
    ).toBe(FULL_READ_B);
    expect(summarizeEvents(`cat ${pathA} 2>/dev/null || true`, { newerPaths, output: '' })).toBe('');
  });

  test('a range beyond the current end of a modified doc is read if the output has its text', () => {
    const command = `sed -n 200,240p ${pathA} && cat src/app.ts`;
    const summarize = (docText: string) =>
      summarizeEvents(command, { newerPaths: [pathA], output: docText + getFileLines('src/app.ts') });
    expect(summarize(getFileLines(pathA, 1, 9))).toBe(`${pathA}:200-240; src/app.ts:?`);
    expect(summarize('')).toBe('src/app.ts:?');
  });

  test('a glob reads only the docs that existed at call time, even if they share a template', () => {
    const createAdr = (name: string) => `## Status\nAccepted\n## Context\nAbout ${name}\n`;
    const files = { 'adr/1.md': createAdr('one'), 'adr/2.md': createAdr('two') };
    for (const newerPaths of [['adr/2.md'], Object.keys(files)]) {
      expect(summarizeEvents('cat adr/*.md', { files, newerPaths, output: createAdr('one') })).toBe('adr/1.md:1-4');
    }
    expect(summarizeEvents('cat adr/*.md', { files, newerPaths: ['adr/2.md'] })).toBe('adr/1.md:1-4');
  });

  test('a glob reads a deleted doc if the output contains its name', () => {
    const output = `==> docs/adr/00.md <==\nGone since\n\n==> docs/adr/01.md <==\n${getFileLines('docs/adr/01.md', 1, 1)}`;
    const options = { output, newerPaths: ['docs/adr/02.md'] };
    expect(summarizeEvents('head -1 docs/adr/*.md', options)).toBe('docs/adr/00.md:1-1; docs/adr/01.md:1-1');
  });
});

describe('programs whose exit status is not logged', () => {
  test('the output determines which branch ran', () => {
    expect(summarizeEvents(`make || cat ${pathB}`, { output: `Error 2\n${getFileLines(pathB)}` })).toBe(FULL_READ_B);
    expect(summarizeEvents(`make || cat ${pathB}`, { output: 'Built\nDone' })).toBe('');
    expect(summarizeEvents(`make && cat ${pathB}; ls`, { output: 'Error 2\nMakefile' })).toBe('');
  });

  test('a failed call reads only the files that appear in its output', () => {
    expect(summarizeEvents(`make && cat ${pathB}`, { output: 'Error 2', exitCode: 2 })).toBe('');
    expect(summarizeEvents(`cat ${pathB} && make`, { output: `${getFileLines(pathB)}Error 2`, exitCode: 2 })).toBe(
      FULL_READ_B,
    );
    expect(
      summarizeEvents(`cat ${pathA} ${pathB} | head -99`, { output: 'The user denied this command.', exitCode: 1 }),
    ).toBe('');
  });
});

describe('output truncated by the client', () => {
  const summarizeTruncated = (command: string, output: string) => summarizeEvents(command, { output, truncated: true });

  test('a preview covers only its complete lines and no later file', () => {
    expect(summarizeTruncated(`cat ${longPath} ${pathB}`, `${getFileLines(longPath, 1, 40)}## Pa`)).toBe(
      `${longPath}:1-40`,
    );
  });

  test('truncation in the middle excludes lines and whole files', () => {
    const output = `${getFileLines(pathA, 1, 4)}Te…900 tokens truncated…>\n${getFileLines(longPath, 91)}`;
    expect(summarizeTruncated(`cat ${pathA} ${pathB} ${longPath}`, output)).toBe(`${pathA}:1-4; ${longPath}:91-100`);
  });

  test.each(['... 4096 bytes omitted ...', '... command output truncated for persistence ...'])(
    'the text between two markers counts: %s',
    (marker) => {
      const parts = [getFileLines(longPath, 1, 5), getFileLines(longPath, 41, 50), getFileLines(longPath, 96)];
      expect(summarizeTruncated(`cat ${longPath}`, parts.join(`${marker}\n`))).toBe(`${longPath}:1-5,41-50,96-100`);
    },
  );

  test('line numbers in the output are ignored', () => {
    const getNumberedLines = (first: number, last: number) =>
      getFileLines(longPath, first, last).replace(/^(?=.)/gm, () => `   ${first++}\t`);
    const output = `${getNumberedLines(1, 20)}\n... [70 lines truncated] ...\n\n${getNumberedLines(91, 100)}`;
    expect(summarizeTruncated(`nl -ba ${longPath}`, output)).toBe(`${longPath}:1-20,91-100`);
  });
});

describe('a doc rewritten after the call', () => {
  const rewrittenOptions = { files: { [pathA]: '# All new\n' }, newerPaths: [pathA] };

  test('is not confused with a missing file of the same name outside the working directory', () => {
    expect(summarizeEvents('cd docs; cat a.md', { ...rewrittenOptions, output: FILES[pathA] })).toBe(`${pathA}:?`);
  });

  test('is read if the shell reports that the preceding program was not found', () => {
    const output = `bash: line 1: glow2: command not found\n${FILES[pathA]}`;
    expect(summarizeEvents(`glow2 ${pathA} || cat ${pathA}`, { ...rewrittenOptions, output })).toBe(`${pathA}:?`);
  });

  test('is not read by counting its lines', () => {
    expect(summarizeEvents(`sed -n '$=' ${pathA}`, { ...rewrittenOptions, output: '30\n' })).toBe('');
  });
});

describe('pathological commands', () => {
  test.each([
    ['endless loops', 'while true; do while true; do x=$x$x.; done; done'],
    ['recursion', 'f() { f; f; }; f'],
    ['deep nesting', `${'$('.repeat(5000)}cat ${pathA}${')'.repeat(5000)}`],
    ['a brace bomb', `cat ${'{a,b}'.repeat(40)}`],
    ['a regex with catastrophic backtracking', `echo ${'a'.repeat(60)}! | sed -nE '/^(a+)+$/,$p'`],
    [
      'a wildcard that would backtrack exponentially as a regex',
      `case ${'a'.repeat(900)} in ${'*a'.repeat(40)}b) cat ${pathA};; esac`,
    ],
    ['a command over the length limit', `cat ${pathA} # ${'x'.repeat(1_000_000)}`],
  ])('%s: produces no events', (_, command) => expect(summarizeEvents(command)).toBe(''));

  test.each([
    ['is longer than 1000000 characters', `cat ${pathA} # ${'x'.repeat(1_000_000)}`],
    ['exceeds the maximum of 100000 interpreter steps', 'for x in {1..999}; do for y in {1..999}; do :; done; done'],
    ['has a brace expansion of more than 1000 words', `cat ${'{a,b}'.repeat(40)}`],
    ['has a regex that timed out or has unsupported syntax', `sed -nE '/(/,$p' ${pathA}`],
  ])('a command that %s is reported as skipped', (expectedReason, command) => {
    const reasons: string[] = [];
    extractEvents(command, { reportSkipped: (reason) => reasons.push(reason) });
    expect(reasons).toEqual([`a shell command that ${expectedReason}`]);
  });

  test('reads that precede a limit error are reported', () =>
    expect(summarizeEvents(`cat ${pathB}; f() { f; }; f`)).toBe(FULL_READ_B));

  test('no input throws, produces a range outside its file, or records a plain word as a path', async () => {
    const tokens =
      `cat sed awk head rg find xargs git show for in do done if then fi -n -e -exec 1,5p 3 ${pathA} docs/*.md secret ` +
      `| || && ; > < << ( ) { } [ ] $( \${ $x ' " \` \\ \n \0 gc % Select-Object -First @( .. , =`;
    const command = fc.array(fc.oneof({ arbitrary: fc.constantFrom(...tokens.split(' ')), weight: 9 }, fc.string()));
    const dialect = fc.constantFrom('posix' as const, 'powershell' as const);
    const output = fc.constantFrom(undefined, 'ok', FILES[pathA]);
    const property = fc.property(command, dialect, output, fc.boolean(), (words, dialect, output, truncated) => {
      for (const event of extractEvents(words.join(' '), { dialect, output, truncated })) {
        if ('path' in event) expect(event.path).not.toMatch(/secret$|\0/);
        if (event.kind !== 'read') continue;
        for (const [first, last] of event.lines ?? [])
          expect(first >= 1 && first <= last && last <= (event.lineCount ?? last)).toBe(true);
      }
    });
    await fc.assert(property, { seed: 11, numRuns: 2000 });
  });
});

test('prose and search matches that resemble error messages are not treated as errors', () => {
  const files = { ...FILES, 'AGENTS.md': `If ${pathA} does not exist, create it.\n` };
  const output = files['AGENTS.md'] + getFileLines(pathA, 1, 5);
  expect(summarizeEvents(`cat AGENTS.md; sed -n 1,5p ${pathA}`, { files, output })).toBe(`AGENTS.md:1-1; ${pathA}:1-5`);
  expect(summarizeEvents(`grep -Hn 404 ${pathA}`, { output: `${pathA}:3:404 means not found\n` })).toBe(
    `search ${pathA}`,
  );
});

test('a doc that appears in full in truncated output is read, even if it was modified after the call', () => {
  const output = `${getFileLines('README.md')}${getFileLines(pathB).replace('md:5>', 'was>')}${getFileLines(longPath, 1, 9)}Te…900 tokens truncated…>\n${getFileLines(longPath, 91)}`;
  const events = summarizeEvents(`cat README.md ${pathB} ${longPath}`, {
    output,
    truncated: true,
    newerPaths: [pathB],
  });
  expect(events).toContain(`${pathB}:?`);
});

test('a traversal skips installed packages and reports when it reaches its limit', () => {
  const createManyFiles = (directory: string) =>
    Object.fromEntries(Array.from({ length: 5001 }, (_, index) => [`${directory}/${index}.py`, '']));
  const [command, skipped] = ["find . -name 'b.md' -exec cat {} +", [] as string[]];
  const options = { output: getFileLines(pathB), reportSkipped: (reason: string) => void skipped.push(reason) };
  expect(summarizeEvents(command, { ...options, files: { ...FILES, ...createManyFiles('.venv') } })).toContain(
    FULL_READ_B,
  );
  expect(skipped).toEqual([]);
  summarizeEvents(command, { ...options, files: { ...FILES, ...createManyFiles('build') } });
  expect(skipped).toEqual(['a shell command that traverses more than 5000 files']);
});
