import { expect, test } from 'vitest';
import { getFileLines, summarizeEvents } from './support';

const root = 'C:/code/shop';
const FULL_READ_A = 'docs/a.md:1-30';
const FULL_READ_B = 'docs/b.md:1-12';

test.each([
  ['Get-Content -Raw -Encoding UTF8 .\\docs\\a.md', FULL_READ_A],
  ["Get-Content -LiteralPath 'c:\\code\\shop\\docs\\my notes.md' -TotalCount 3", 'docs/my notes.md:1-3'],
  ['gc -Path docs\\a.md,docs\\b.md', `${FULL_READ_A}; ${FULL_READ_B}`],
  ['type docs\\a.md -Tail 2; cat docs/b.md -Head 1', 'docs/a.md:29-30; docs/b.md:1-1'],
  ['Get-Content docs\\a.md |\n Select-Object -Skip 10 -First 5', 'docs/a.md:11-15'],
  ['Get-Content docs\\a.md | select -Last 3', 'docs/a.md:28-30'],
  ['Get-Content docs\\a.md | Select-Object -Index (4..6)', 'docs/a.md:5-7'],
  ['(Get-Content docs\\a.md)[9..19] -join "`n"', 'docs/a.md:10-20'],
  ['$p = "docs\\a.md"; $lines = Get-Content $p; $lines[-2..-1]', 'docs/a.md:29-30'],
  ["$c = gc docs\\a.md; for ($i = 2; $i -lt 5; $i++) { '{0}: {1}' -f ($i + 1), $c[$i] }", 'docs/a.md:3-5'],
  ['$c = gc docs\\a.md; 3..5 | % { "{0}: {1}" -f $_, $c[$_-1] }', 'docs/a.md:3-5'],
  ['$n = 0; Get-Content docs\\a.md | ForEach-Object { $n++; "${n}: $_" }', FULL_READ_A],
  ['$i=1; Get-Content docs\\a.md | % { "{0,4}: {1}" -f $i++, $_ } | select -First 4', 'docs/a.md:1-4'],
  ['if (Test-Path docs\\x.md) { gc docs\\a.md }\nelse { gc docs\\b.md }', FULL_READ_B],
  ['if (-not (Test-Path -LiteralPath docs\\a.md)) { exit 1 }; gc docs\\a.md', FULL_READ_A],
  [
    'foreach ($f in @(\'a\', \'b\')) { Write-Host "== $f"; Get-Content "docs\\$f.md" }',
    `${FULL_READ_A}; ${FULL_READ_B}`,
  ],
  ["$d = 'docs'; Get-Content $d\\a.md; Get-Content (Join-Path $d 'b.md')", `${FULL_READ_A}; ${FULL_READ_B}`],
  ['Set-Location docs; Get-Content ?.md', `${FULL_READ_A}; ${FULL_READ_B}`],
  ['gci docs\\adr -Filter *1.md | % { gc $_.FullName }', 'docs/adr/01.md:1-4; search docs/adr for docs'],
  ["[Console]::OutputEncoding = [Text.Encoding]::UTF8; [IO.File]::ReadAllText('docs\\a.md')", FULL_READ_A],
  ['git show HEAD:docs/a.md | Select-Object -First 2', 'docs/a.md:1-2'],
  ['$x = Get-Content docs\\a.md; (Get-Content docs\\b.md).Count; gc README.md | Measure-Object -Line', ''],
  ['gc docs\\a.md | Out-Null; gc docs\\b.md > $null # gc README.md', ''],
  ["Select-String -Path docs\\*.md -Pattern 'README.md'", 'search docs for docs'],
  ['Get-Content docs\\a.md | Select-String refund', 'search docs/a.md'],
  ["(gc docs\\a.md) -replace 'a', 'b' | Set-Content docs\\a.md", 'edit docs/a.md'],
  ["@'\nGet-Content docs\\a.md\n'@ | Out-File -FilePath notes.md", 'edit notes.md'],
  ['$n=0; gc docs\\a.md | % { $n++; if ($n -ge 4 -and $n -le 6) { "$n $_" } }', 'docs/a.md:4-6'],
  ['$c = gc docs\\a.md; $c[25..([Math]::Min(99, $c.Count - 1))]', 'docs/a.md:26-30'],
  ['npm test 2>&1', 'test passed'],
])('%s', (command, expected) => expect(summarizeEvents(command, { root, dialect: 'powershell' })).toBe(expected));

test.each([
  [['C:\\Windows\\System32\\WindowsPowerShell\\v1.0\\powershell.exe', '-NoProfile', '-Command', 'gc docs\\a.md']],
  [['cmd.exe', '/c', 'cd /d docs && type a.md']],
  ['pwsh -c "Get-Content docs/a.md"'],
  ['Get-Content docs\\a.md'],
])('PowerShell is recognised in %j', (command) => expect(summarizeEvents(command, { root })).toBe(FULL_READ_A));

test('a file that PowerShell could not find is not read', () => {
  const output = `Get-Content : Cannot find path 'C:\\code\\shop\\docs\\a.md' because it does not exist.\r\nAt line:1 char:1\r\n${getFileLines('docs/b.md')}`;
  expect(summarizeEvents('Get-Content docs\\a.md; Get-Content docs\\b.md', { root, output })).toBe(FULL_READ_B);
});

test.each([
  "cat > docs/new.md <<'EOF'\n> secret.com\nEOF",
  "node - <<'NODE'\nusers.map(u => u.password)\nNODE",
  "(Get-Content docs/a.md -Raw).Contains('x')",
])('%j neither reads nor edits', (command) => {
  expect(summarizeEvents(command, { root, dialect: 'powershell', exitCode: undefined })).toBe('');
});
