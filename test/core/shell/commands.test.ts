import { describe, expect, test } from 'vitest';
import { extractEvents, getFileLines, ROOT, summarizeEvents } from './support';

const FULL_READ_A = 'docs/a.md:1-30';
const FULL_READ_B = 'docs/b.md:1-12';
const FULL_READ_ADRS = 'docs/adr/01.md:1-4; docs/adr/02.md:1-6';
const defineCases = (cases: [string, string][]) =>
  test.each(cases)('%s', (command, expected) => expect(summarizeEvents(command)).toBe(expected));

test('a read event has the line ranges and the line count of the file', () => {
  expect(extractEvents("sed -n '25,200p' docs/a.md; head -2 docs/a.md")).toEqual([
    {
      kind: 'read',
      path: `${ROOT}/docs/a.md`,
      lines: [
        [1, 2],
        [25, 30],
      ],
      lineCount: 30,
      bytes: (getFileLines('docs/a.md', 25) + getFileLines('docs/a.md', 1, 2)).length,
    },
  ]);
});

describe('programs that print files', () =>
  defineCases([
    ['bat --style plain -r 3:5 docs/a.md', 'docs/a.md:3-5'],
    ['less +G docs/a.md', FULL_READ_A],
    ['fold -s -w 80 docs/a.md | pr -t', FULL_READ_A],
    ['head -c 30 docs/a.md', 'docs/a.md:1-2'],
    ['tail -c 10 docs/a.md', 'docs/a.md:30-30'],
    ['tail +28 docs/a.md', 'docs/a.md:28-30'],
    ['cat docs/a.md | tee /tmp/copy | head -2', 'docs/a.md:1-2'],
    ["grep -n '' docs/a.md | sed -n 2,3p", 'docs/a.md:2-3'],
    ["sed -n '/^## Part 1/,/^## /p' docs/a.md | sed '$d'", 'docs/a.md:11-20'],
    ["sed -nE '/^#{2}[[:space:]]+Part (2|7)/,$p' docs/a.md", 'docs/a.md:21-30'],
    ["sed -n '1!G;h;$p' docs/a.md", 'docs/a.md:?'],
    ["awk '/^## /{n++} n==2' docs/a.md", 'docs/a.md:11-20'],
    ["awk 'FNR==1{print FILENAME} FNR<=2' docs/a.md docs/b.md", 'docs/a.md:1-2; docs/b.md:1-2'],
    ['cat src/app.ts', 'src/app.ts:?'],
    ["sed -n '5,9p' src/app.ts", 'src/app.ts:5-9'],
    ['git show HEAD:docs/a.md | head -3', 'docs/a.md:1-3'],
    ['git -C docs --no-pager show HEAD:README.md :./b.md', `README.md:1-8; ${FULL_READ_B}`],
    ['git cat-file -p v1:docs/a.md', 'docs/a.md:?'],
  ]));

describe('word expansion', () =>
  defineCases([
    ['cat -- ~/shop/docs/a.md "$PWD/docs/b.md"', `${FULL_READ_A}; ${FULL_READ_B}`],
    ['cd docs && cat "$(git rev-parse --show-toplevel)/README.md" $(pwd)/b.md', `README.md:1-8; ${FULL_READ_B}`],
    ['cat docs/adr/{01..02}.md', FULL_READ_ADRS],
    ['cat docs/**/0?.md', FULL_READ_ADRS],
    ['cat docs/[ab].md', `${FULL_READ_A}; ${FULL_READ_B}`],
    ["cat 'docs/*.md'", ''],
    ['list=(docs/a.md "docs/my notes.md"); cat "${list[@]}"', `${FULL_READ_A}; docs/my notes.md:1-5`],
    ['f=docs/a.txt; cat ${f%.txt}.md ${DIR:-docs}/b.md', `${FULL_READ_A}; ${FULL_READ_B}`],
    ['export D=docs; n=3; sed -n "$n,$((n + 2))p" $D/a.md', 'docs/a.md:3-5'],
    ['cat $SOMEWHERE/a.md', ''],
    ['x=$(cat docs/a.md)', ''],
    ['x=$(<docs/a.md); printf "%s\\n" "$x" | head -2', 'docs/a.md:1-2'],
    ['cat <(head -2 docs/a.md)', 'docs/a.md:1-2'],
    ['cat <<EOF\n$(cat docs/a.md)\nEOF', FULL_READ_A],
  ]));

describe('control flow', () =>
  defineCases([
    ['pushd docs >/dev/null; cat a.md; popd; cat README.md', `${FULL_READ_A}; README.md:1-8`],
    ['cd docs; cd adr; cd -; cat a.md', FULL_READ_A],
    ['show() { head -n "$2" "$1"; }; show docs/a.md 2', 'docs/a.md:1-2'],
    ['for f in docs/?.md; do case $f in *a.md) continue;; esac; cat $f; done', FULL_READ_B],
    ['for f in docs/x.md docs/b.md docs/a.md; do [[ -f $f ]] && { cat $f; break; }; done', FULL_READ_B],
    ['for ((i = 1; i < 3; i++)); do cat docs/adr/0$i.md; done', FULL_READ_ADRS],
    ['for f in $(ls docs/adr); do cat docs/adr/$f; done', `${FULL_READ_ADRS}; search docs/adr`],
    ['while IFS= read -r line; do echo "$line"; done < docs/a.md', FULL_READ_A],
    ['printf "%s\\n" docs/a.md docs/b.md | while read f; do cat "$f"; done', `${FULL_READ_A}; ${FULL_READ_B}`],
    ["find docs/adr -name '*.md' | sort | head -1 | xargs cat", 'docs/adr/01.md:1-4; search docs/adr for docs'],
    ['find docs/adr -type f -exec cat {} +', `${FULL_READ_ADRS}; search docs/adr`],
    [
      "find docs/adr -type f -print0 | xargs -0 -I{} sh -c 'echo $1; cat $1' _ {}",
      `${FULL_READ_ADRS}; search docs/adr`,
    ],
    ["git ls-files 'docs/adr/*.md' | xargs cat", `${FULL_READ_ADRS}; search docs/adr for docs`],
    ['cat docs/a.md; exit 0; cat docs/b.md', FULL_READ_A],
    ['until curl -s localhost; do sleep 1; done; cat docs/a.md >&2', FULL_READ_A],
    ['time env LC_ALL=C timeout 5 sudo -u dev command /bin/cat docs/a.md', FULL_READ_A],
    [`zsh -lc "cd docs && bash -c 'cat a.md'"; cat docs/b.md`, `${FULL_READ_A}; ${FULL_READ_B}`],
    ["bash <<'EOF'\ncat docs/a.md\nEOF", FULL_READ_A],
    ['head -2 docs/a.md > /tmp/part.txt; cat /tmp/part.txt', 'docs/a.md:1-2; edit /tmp/part.txt'],
  ]));

describe('commands that produce no read event', () =>
  defineCases([
    ['git diff docs/a.md; git show HEAD -- docs/a.md; diff docs/a.md docs/b.md; wc -l < docs/a.md', ''],
    ['{ cat docs/a.md; cat docs/b.md; } &>/dev/null', ''],
    ["awk 'END {print NR}' docs/a.md; sed -n '$=' docs/b.md; head -n 0 README.md", ''],
    ['cat docs/a.md | md5sum; cp docs/a.md docs/c.md; command -v cat docs/a.md', ''],
    ['git commit --dry-run -m "cat docs/a.md"', ''],
  ]));

test('an assignment before a command applies only to that command', () => {
  expect(summarizeEvents(`F=docs/b.md; F=docs/a.md sh -c 'cat $F'; paste $F`)).toBe(`${FULL_READ_A}; ${FULL_READ_B}`);
});

describe('searches', () =>
  defineCases([
    ['rg -n -C 3 README.md docs src/app.ts', 'search docs; search src/app.ts'],
    ['grep -rn -e one -e two --include=*.md .', 'search . for docs'],
    ["rg -t md refund; rg refund -g '!*.md' src", 'search . for docs; search src'],
    ['rg refund', ''],
    ["find docs -name '*.md' | xargs grep refund", 'search docs for docs'],
    ['grep refund docs/*.md', 'search docs for docs'],
    ["git grep -n refund -- '*.md'", 'search . for docs'],
    ['head -20 docs/a.md | grep refund', 'search docs/a.md'],
    ["sed -n '/refund/p' docs/a.md; awk '/refund/' docs/b.md", 'search docs/a.md; search docs/b.md'],
    ['ls -la docs; tree -L 2 docs/adr; fd -e md . src', 'search docs; search docs/adr; search src for docs'],
    ['rg --unknown-option value "secret words" docs', 'search docs'],
  ]));

describe('edits', () =>
  defineCases([
    ['echo done >> docs/a.md; date | tee -a docs/new.md', 'edit docs/a.md; edit docs/new.md'],
    ["sed -i '' 's/a/b/' docs/a.md; sed -i.bak -e 1d docs/b.md", 'edit docs/a.md; edit docs/b.md'],
    ["perl -pi -e 's/a/b/' src/*.ts", 'edit src/app.ts'],
    [
      "apply_patch <<'EOF'\n*** Begin Patch\n*** Update File: src/app.ts\n@@\n+x\n*** End Patch\nEOF",
      'edit src/app.ts',
    ],
    ['echo more >> docs/a.md && tail -3 docs/a.md', 'docs/a.md:?; edit docs/a.md'],
    ['echo a > secret', ''],
    ["rg -l old docs | xargs sed -i 's/old/new/'", 'search docs'],
  ]));

const TRACEBACK = 'Traceback (most recent call last):\nValueError: bad input';

test.each([
  ['npm test', '', 0, 'test passed'],
  ['cd src && python -m pytest -q', '', 1, 'test failed'],
  ['pnpm --filter web run test:unit 2>&1 | tail -5', 'Tests  1 failed | 8 passed', 0, 'test failed'],
  ['npx vitest run | tail -5', 'Tests  9 passed', 0, 'test passed'],
  ['cargo test | head -1', 'Compiling shop', 0, ''],
  ['go test ./... && npm run lint', 'ok  \tshop\t0.1s\n3 problems', 1, 'test passed'],
  ['npm install test; pytest --version; echo npm test', 'ok', 0, ''],
  ['git add -A && git commit -qm Fix', '', 0, 'commit'],
  ['rtk git add -A && rtk git commit -m Fix', 'ok 1a2b3c4', 0, 'commit'],
  ['rtk git commit -m Fix', 'nothing to commit', 1, ''],
  ['git commit -m Fix && git push', '[main 1a2b3c4] Fix\nfatal: no remote', 128, 'commit'],
  ['git commit -m Fix; git status -s', 'nothing to commit, working tree clean', 0, ''],
  ['npm test && git commit -am Fix', '2 failing', 1, 'test failed'],
  ['npx hardhat test 2>&1', '  12 passing (2s)', 0, 'test passed'],
  ['forge test -vv', 'ok', 1, 'test failed'],
  ['php artisan test', 'Tests:  4 passed', 0, 'test passed'],
  ['docker compose exec web pytest | tail -3', '1 failed, 3 passed', 0, 'test failed'],
  ['python3 tests/test_cart.py', 'ok', 0, 'test passed'],
  ['npm run e2e', '7 passed (3s)', 0, 'test passed'],
  ['mkdir test; eslint test; createdb test; python3 make_test_data.py', 'ok', 0, ''],
  ['python3 x.py && git commit -qm Fix && du -sh .', TRACEBACK, 1, ''],
  ['python3 x.py && git commit -qm Fix; ls', TRACEBACK, 0, ''],
  ['python3 x.py && git commit -m Fix; python3 y.py; true', `[main 1a2b3c4] Fix\n${TRACEBACK}`, 0, 'commit'],
  ['./build && echo x >> docs/a.md && ./deploy', 'Failure', 1, ''],
  ['mkdir -p docs && echo x >> docs/a.md && ./deploy', 'Failure', 1, 'edit docs/a.md'],
  ['echo x >> docs/a.md; ./serve; echo x >> docs/b.md', 'Command timed out', 143, 'edit docs/a.md'],
  ['echo x > new/a.md', 'bash: line 1: new/a.md: No such file or directory', 1, ''],
  ['echo x >> docs/a.md', "bash: -c: line 2: unexpected EOF while looking for matching `''", 2, ''],
  ['echo x >> docs/a.md\necho x >> docs/b.md; echo "', 'bash: -c: line 2: unexpected EOF', 2, 'edit docs/a.md'],
  ['echo x >> docs/a.md\necho "', 'zsh:2: unmatched "', 1, ''],
  ['rtk read docs/a.md', getFileLines('docs/a.md'), 0, 'docs/a.md:1-30'],
  ['rtk read docs/a.md docs/b.md | head -8', getFileLines('docs/a.md', 1, 8), 0, 'docs/a.md:1-8'],
  ['viewer --file=docs/adr/01.md', getFileLines('docs/adr/01.md'), 0, 'docs/adr/01.md:1-4'],
  ['markdownlint docs/a.md', getFileLines('docs/a.md', 3, 4), 1, ''],
  ['rtk grep -A9 Part docs/a.md', getFileLines('docs/a.md', 1, 10), 0, ''],
  ['prettier -w docs/a.md && git diff', `@@ -1,9 +1,9 @@\n${getFileLines('docs/a.md', 1, 9)}`, 0, ''],
  ['set -e; false; cat docs/a.md', 'ok', 1, ''],
  ['rg -l Part docs | xargs head -2', getFileLines('docs/b.md', 1, 2), 0, 'docs/b.md:1-2; search docs'],
])('%s, printing %j with exit code %i', (command, output, exitCode, expected) => {
  expect(summarizeEvents(command, { output, exitCode })).toBe(expected);
});

describe('a script in another language', () => {
  const printCommand = "python3 - <<'PY'\nfrom pathlib import Path\nprint(Path('docs/a.md').read_text())\nPY";
  const editCommand = `python3 -c "p='docs/a.md'; open(p, 'a').write('x')"`;
  test.each([
    [printCommand, getFileLines('docs/a.md'), 'docs/a.md:?'],
    [
      `cd docs && uv run python -c 'print(open("my notes.md").read())'`,
      getFileLines('docs/my notes.md'),
      'docs/my notes.md:?',
    ],
    [
      `node -p "['docs/a.md', 'docs/b.md'].map((f) => fs.readFileSync(f, 'utf8'))[1]"`,
      getFileLines('docs/b.md'),
      'docs/b.md:?',
    ],
    ["perl -ne 'print if 5..20' docs/a.md", getFileLines('docs/a.md', 5, 20), 'docs/a.md:?'],
    [printCommand, getFileLines('docs/a.md', 1, 2), ''],
    [editCommand, '', ''],
    [`${editCommand} && git diff`, getFileLines('docs/a.md', 20), ''],
    [`${editCommand} >/dev/null; git diff`, getFileLines('docs/a.md', 20), ''],
    [`${editCommand}; head -9 docs/a.md`, getFileLines('docs/a.md', 1, 9), 'docs/a.md:1-9'],
  ])('%s', (command, output, expected) => expect(summarizeEvents(command, { output })).toBe(expected));
});

test.each([
  ['cat docs/b.md | fold -s -w 120', 'docs/b.md:1-12'],
  ['column -t docs/b.md', 'docs/b.md:1-12'],
  ['grep -n . docs/b.md', 'docs/b.md:?'],
  ["cat docs/b.md | grep -v '^$' | head -5", 'docs/b.md:?'],
  ["grep -v '^#' docs/b.md", 'search docs/b.md'],
  ["rg --files -g '*.{mdc,txt}' docs", 'search docs for docs'],
  ['grep -E "a|Set-Cookie" src/app.ts; for f in docs/b.md; do cat "$f"; done', 'docs/b.md:1-12; search src/app.ts'],
  ['echo > "Ask dana, or see acme.com"', ''],
  ['yarn workspace web test', 'test passed'],
  ['uv run --extra dev pytest', 'test passed'],
  ['make -j 4 test', 'test passed'],
])('%s gives "%s"', (command, expected) => expect(summarizeEvents(command)).toBe(expected));
