import { spawnSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Sandbox } from '../../support/sandbox';
import { extractEvents, FILES } from './support';

const hasGnuTools = process.platform === 'linux' && /GNU/.test(`${spawnSync('sed', ['--version']).stdout}`);

const { constantFrom: pickConstant, tuple } = fc;
const lineNumberArbitrary = fc.integer({ min: 1, max: 35 });
const fileArbitrary = pickConstant(
  'README.md',
  'docs/a.md',
  './docs/b.md',
  '"docs/my notes.md"',
  'docs/long.md',
  'docs/gone.md',
);
const filesArbitrary = fc.oneof(
  fileArbitrary,
  fileArbitrary,
  tuple(fileArbitrary, fileArbitrary).map((pair) => pair.join(' ')),
  pickConstant('docs/adr/*.md', 'docs/{a,b}.md'),
);
const filterArbitrary = tuple(lineNumberArbitrary, lineNumberArbitrary).chain(([n, m]) =>
  pickConstant(
    ...['cat', 'cat -n', 'nl -ba', 'tac', 'head', 'tail', 'cut -c1-80', `head -${n}`, `head -n -${n}`],
    ...[`tail -n ${n}`, `tail -n +${n}`, `head --lines=${n}`, `sed ${n}q`, `sed '${n},${m}d'`, `sed '${n},${m}!d'`],
    ...[`sed -n '${n},${m}p'`, `sed -n -e ${n}p -e '${m},$p'`, `sed -n '${n},+${m}p'`, `sed -n '$p'`, `sed s/Text/T/`],
    ...[
      `sed -n '${n},${n + m}p;${n + m}q'`,
      `sed -n '${n}~${m}p'`,
      `sed -n '/Part 1 /,/Part 2 /p'`,
      `sed '/Part 1 /q'`,
    ],
    ...[`sed -n '/Part 1 /,/Part/{/Part 2/!p}'`, `sed -n '/Part [12]/,+${n}p'`, `sed '1,/Part/d'`, 'awk 1'],
    ...[`awk 'NR>=${n} && NR<=${m}'`, `awk 'NR==${n},NR==${m} {print NR": "$0}'`, `awk 'FNR<${n}{print}'`],
    ...[`awk '/Part 1 /{f=1;next} /Part/{f=0} f'`, `awk 'NR>${n}{exit} {print}'`, `awk '/Part 1 /,/Part 2 /'`],
    `awk -v s=${n} '{ if (NR >= s && NR < s + ${m}) printf "%d %s\\n", NR, $0 }'`,
  ),
);
// Unlike the other programs, awk exits at a missing file.
const readCommandArbitrary = fc
  .oneof(
    tuple(filterArbitrary, filesArbitrary).map((parts) => parts.join(' ')),
    tuple(filterArbitrary, fileArbitrary).map((parts) => parts.join(' < ')),
    tuple(filesArbitrary, filterArbitrary).map(([a, b]) => `cat ${a} | ${b}`),
    tuple(fileArbitrary, filterArbitrary, filterArbitrary).map(([a, b, c]) => `${b} ${a} | ${c}`),
    tuple(filesArbitrary, filterArbitrary).map(([a, b]) => `for f in ${a}; do echo "== $f"; ${b} "$f"; done`),
    pickConstant(
      'true',
      'false',
      'echo ----',
      'test -f docs/gone.md',
      '[ -f docs/a.md ]',
      'grep -q Part README.md',
      'grep -q Nope README.md',
    ),
  )
  .filter((command) => !/awk.*gone.md ./.test(command));
const wrappedCommandArbitrary = readCommandArbitrary.chain((command) =>
  pickConstant(
    command,
    command,
    `{ ${command}; } 2>/dev/null`,
    `(${command}) >/dev/null`,
    `echo "$(${command})"`,
    `x=$(${command})`,
  ),
);
const scriptArbitrary = fc.oneof(
  wrappedCommandArbitrary,
  tuple(wrappedCommandArbitrary, pickConstant(';', '&&', '||'), wrappedCommandArbitrary).map((parts) =>
    parts.join(' '),
  ),
  tuple(readCommandArbitrary, wrappedCommandArbitrary, wrappedCommandArbitrary).map(
    ([a, b, c]) => `if ${a}; then ${b}; else ${c}; fi`,
  ),
  tuple(wrappedCommandArbitrary, wrappedCommandArbitrary, wrappedCommandArbitrary).map(
    ([a, b, c]) => `${a} && ${b} || ${c}`,
  ),
);

test.runIf(hasGnuTools)(
  'generated commands read exactly the lines that bash prints',
  async () => {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('shop', FILES);
    for (const command of await fc.sample(scriptArbitrary, {
      seed: 7,
      numRuns: Number(process.env.SHELL_TEST_RUNS ?? 200),
    })) {
      const result = spawnSync('bash', ['-c', `exec 2>&1\n${command}`], {
        cwd: root,
        env: sandbox.env,
        encoding: 'utf8',
      });
      const printedLines = new Set(result.stdout.match(/(?<=<)[^<>]+:\d+(?=>)/g));
      const reportedLines = extractEvents(command, { root, output: result.stdout, exitCode: result.status! }).flatMap(
        (event) => {
          if (event.kind !== 'read') return [];
          const lineNumbers = event.lines?.flatMap(([a, b]) => Array.from({ length: b - a + 1 }, (_, i) => a + i)) ?? [
            '?',
          ];
          return lineNumbers.map((line) => `${event.path.slice(root.length + 1)}:${line}`);
        },
      );
      expect.soft(reportedLines.sort().join(), command).toBe([...printedLines].sort().join());
    }
  },
  120_000,
);
