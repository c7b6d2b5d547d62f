import { describe, expect, it } from 'vitest';
import { extractDirectives } from '../../../src/core/directives/extraction/extract-directives';
import { SOURCE_GLOBS, TEST_GLOBS } from '../../../src/core/directives/extraction/globs';
import { compileDirectiveGlobs } from '../../../src/core/directives/matching/path-matcher';
import { compileDirectivePattern } from '../../../src/core/directives/matching/pattern-batch';

const extractChecks = (text: string, path = 'AGENTS.md') =>
  extractDirectives(text, path).directives.map((directive) =>
    Object.fromEntries(Object.entries(directive).filter(([key]) => !['id', 'origin', 'source'].includes(key))),
  );
const avoidCommands = (...commands: string[]) => ({ type: 'command_avoided', commands });
const avoidPaths = (...globs: string[]) => ({ type: 'path_avoided', globs });
const runBeforeCommit = (...commands: string[]) => ({ type: 'command_before_commit', commands });
const runAfterEdit = (globs: string[], ...commands: string[]) => ({ type: 'command_after_edit', globs, commands });

describe('stated rules', () => {
  it.each<[string, ...object[]]>([
    ['Use pnpm, not npm.', avoidCommands('npm')],
    ['Always use `uv` instead of `pip` or `poetry`.', avoidCommands('pip', 'poetry')],
    ['- **Packages**: `bun` (not `yarn`)', avoidCommands('yarn')],
    ['Never run `git stash`, because other checkouts share it.', avoidCommands('git stash')],
    ['Never run bare `cargo test`.', { ...avoidCommands('cargo test'), isExact: true }],
    ['Use `go test ./api`, not `go test`.', { ...avoidCommands('go test'), isExact: true }],
    ['ONLY use bun, NEVER yarn', avoidCommands('yarn')],
    ['Never run `tsc` or other compilers.', avoidCommands('tsc')],
    ['- `scripts/publish` - never run this', avoidCommands('scripts/publish')],
    ['Do not edit generated files (`*.pb.go`, `gen/`).', avoidPaths('*.pb.go', 'gen/**')],
    ['## Checks (run before committing)\n\n- `make vet`', runBeforeCommit('make vet')],
    ['After changing code, run the linter (`make vet`) before committing.', runBeforeCommit('make vet')],
    ['| After editing | Run |\n|-|-|\n| `db/` | `make models` |', runAfterEdit(['db/**'], 'make models')],
    ['After changing the queries in `db/queries/`, run `make models`.', runAfterEdit(['db/queries/**'], 'make models')],
    ['Do not edit gen/api.ts, instead edit the schema.', avoidPaths('gen/api.ts')],
    ['Types come from the schema\nDo not edit `gen/`', avoidPaths('gen/**')],
    ['See `api/`. The generated client is in `sdk/` — never edit it.', avoidPaths('sdk/**')],
    ['| Event | Check |\n|-|-|\n| Before every commit | `make vet` |', runBeforeCommit('make vet')],
    ['If you changed Go files, run `make vet` before finishing.', runAfterEdit(['**/*.go'], 'make vet')],
    ['Fix lint/format before committing: `make tidy`', runBeforeCommit('make tidy')],
    [
      'The design is in `design.md`. Read it before editing `db/`.',
      { type: 'doc_before_edit', globs: ['db/**'], doc: 'design.md' },
    ],
    ['Do not force-push.', avoidCommands('git push --force', 'git push -f')],
    ['Never pass `--no-verify`.', avoidCommands('git commit --no-verify', 'git push --no-verify')],
    [
      '## Never run these commands\n\n- `terraform destroy`\n- `git clean`',
      avoidCommands('terraform destroy'),
      avoidCommands('git clean'),
    ],
    ["## Don't\n\n- Use yarn\n- Edit `gen/`", avoidCommands('yarn'), avoidPaths('gen/**')],
    ['Do not edit files under `api/gen` by hand.', avoidPaths('api/gen/**')],
    ['`src/routes.gen.ts` is generated. Never modify it.', avoidPaths('src/routes.gen.ts')],
    ['| Rule | Reason |\n|-|-|\n| Never touch `Cargo.lock` | Generated |', avoidPaths('Cargo.lock')],
    ['Run `make vet` and `make unit` before committing.', runBeforeCommit('make vet'), runBeforeCommit('make unit')],
    ['Before each commit, run `just ci` or `make ci`.', runBeforeCommit('just ci', 'make ci')],
    ['Run npm run verify before you push.', { ...runBeforeCommit('npm run verify'), before: 'push' }],
    ['`tox` must pass before opening a pull request.', { ...runBeforeCommit('tox'), before: 'pull-request' }],
    [
      '## Before committing\n\n```sh\ncargo fmt && cargo clippy # lints\ngit add -A\n```',
      runBeforeCommit('cargo fmt'),
      runBeforeCommit('cargo clippy'),
    ],
    ['Before committing:\n\n1. Lint: `make vet`\n2. If the API changed, run `make api`', runBeforeCommit('make vet')],
    ['After editing `db/schema.sql`, run `make models`.', runAfterEdit(['db/schema.sql'], 'make models')],
    ['Run `ruff format <file>` whenever you change Python files.', runAfterEdit(['**/*.py'], 'ruff format')],
    ['Run `make vet` after making changes.', runAfterEdit(SOURCE_GLOBS, 'make vet')],
    [
      'Read [the guide](docs/db.md) before changing `db/`.',
      { type: 'doc_before_edit', globs: ['db/**'], doc: 'docs/db.md' },
    ],
    [
      'When you change `api.proto`, also update `docs/api.md`.',
      { type: 'edited_together', globs: ['api.proto'], companionGlobs: ['docs/api.md'] },
    ],
    ['Install with uv (not pip).', avoidCommands('pip')],
    ['The workspace uses Yarn, not npm.', avoidCommands('npm')],
    ['Edit the manifest instead of running `cargo add`.', avoidCommands('cargo add')],
    ['Never run python/pytest directly.', avoidCommands('python', 'pytest')],
    [
      'Do not run dangerous git commands (`git clean`, `git reset --hard`).',
      avoidCommands('git clean', 'git reset --hard'),
    ],
    ['Never run `cargo update` with `--aggressive`.', avoidCommands('cargo update --aggressive')],
    ['Never push with `--tags` or `--all`.', avoidCommands('git push --tags', 'git push --all')],
    ['Do not use `home-manager switch`.', avoidCommands('home-manager switch')],
    [
      '- make lint && make test - required pre-commit check',
      runBeforeCommit('make lint'),
      runBeforeCommit('make test'),
    ],
    ['After changing code, run `make tags` (header-only, fast).', runAfterEdit(SOURCE_GLOBS, 'make tags')],
    ['# Shop\n\nRead `design.md` first.', { type: 'doc_before_edit', globs: SOURCE_GLOBS, doc: 'design.md' }],
    ['Do not edit these - change the source instead:\n\n- `tox.ini`', avoidPaths('tox.ini')],
    ['- `sdk/` - [generated - never edit] the client', avoidPaths('sdk/**')],
    ['The code inside `./sdk` is generated, do not edit it.', avoidPaths('sdk/**')],
    ['Before committing:\n\n```sh\nmake vet \\\n  lint\n```', runBeforeCommit('make vet')],
    ['Do not say "done" until:\n\n- `make vet` passes', runAfterEdit(SOURCE_GLOBS, 'make vet')],
    [
      'Before changing `db/`, read these files:\n\n- `db.md` - rules for queries\n- `locks.md` - if you change a lock',
      { type: 'doc_before_edit', globs: ['db/**'], doc: 'db.md' },
    ],
    ['Absolutely forbidden: running `git clean`.', avoidCommands('git clean')],
    ['Never:\n\n- force-push any branch', avoidCommands('git push --force', 'git push -f')],
    ['Never edit `uv.lock` or any `api.gen.ts`.', avoidPaths('uv.lock', 'api.gen.ts')],
    ['Use `bun`, not `npm`, for project commands.', avoidCommands('npm')],
    ['Rules when working in this repository:\n\n- Never run `yarn`', avoidCommands('yarn')],
    ['Never: edit `gen/`\nNever: run `yarn`', avoidPaths('gen/**'), avoidCommands('yarn')],
    ['Run Ruff on the changed files before committing (`ruff check`).', runBeforeCommit('ruff check')],
    ['Run `make fmt` before committing to sort the imports.', runBeforeCommit('make fmt')],
    ['Use `just ci` before every commit.', runBeforeCommit('just ci')],
    [
      'Before committing:\n\n```sh\nmake vet\ncd web\nmake lint\ncd ../api && make unit\ncd $OUT\nmake docs\n```',
      runBeforeCommit('make vet'),
      { ...runBeforeCommit('make lint'), globs: [`web/${SOURCE_GLOBS[0]}`] },
      { ...runBeforeCommit('make unit'), globs: [`api/${SOURCE_GLOBS[0]}`] },
    ],
    [
      'Run `cd web && npm test` before committing.',
      { ...runBeforeCommit('npm test'), globs: [`web/${SOURCE_GLOBS[0]}`] },
    ],
    [
      'Run `make a` or `make b` and `make c` before committing.',
      runBeforeCommit('make a', 'make b'),
      runBeforeCommit('make c'),
    ],
    ['Never run `tsc` on the host. The exception is `docker run tsc`.', avoidCommands('tsc')],
    ['Do not push straight to `trunk`.', avoidCommands('git push origin trunk', 'git push origin HEAD:trunk')],
    ['No force pushes to main.', avoidCommands('git push --force origin main', 'git push --force origin HEAD:main')],
    ['Never commit directly to `main` or `dev`.', { ...avoidCommands('git commit'), branches: ['main', 'dev'] }],
    [
      'After a change to `db/`, the seeds or `api.proto`, run `make models` in `tools/`.',
      runAfterEdit(['db/**', 'api.proto'], 'make models'),
    ],
    ['Before committing, run the following. Quote the output:\n\n```sh\nmake vet\n```', runBeforeCommit('make vet')],
    ['## Linting (run `make vet` before each commit)', runBeforeCommit('make vet')],
    ['Before committing:\n\n```sh\nmake vet\n```\n\nAll must pass before a release.', runBeforeCommit('make vet')],
    [
      'Before each commit, run the checks for both apps, and only commit if they pass:\n\n- `make vet`',
      runBeforeCommit('make vet'),
    ],
    ['Before committing, run the checks CI runs: `make vet`.', runBeforeCommit('make vet')],
    ['Format the code (required before committing):\n\n```sh\nmake fmt\n```', runBeforeCommit('make fmt')],
    ['## Pitfalls\n\n- ✅ Run `make vet` before committing', runBeforeCommit('make vet')],
    ['Linter: run before every commit with `make vet`', runBeforeCommit('make vet')],
    [
      'Required before a PR is ready:\n\n| Gate | Command |\n|-|-|\n| Lint | `make vet` |',
      runAfterEdit(SOURCE_GLOBS, 'make vet'),
    ],
    [
      '```sh\nmake models # generate the models after editing db/schema.sql\n```',
      runAfterEdit(['db/schema.sql'], 'make models'),
    ],
    ['Never hand-edit an API snapshot (`*.snap`).', avoidPaths('*.snap')],
    ['Never run `yarn`. Omit file names from messages unless they help.', avoidCommands('yarn')],
    [
      'Before opening a PR that touches `db/`, run `make dump`.',
      { ...runBeforeCommit('make dump'), before: 'pull-request', globs: ['db/**'] },
    ],
    ['Run `make fmt` after finishing work on a task.', runAfterEdit(SOURCE_GLOBS, 'make fmt')],
    ['Do not update `NEWS.md` because it is generated.', avoidPaths('NEWS.md')],
    ['## Git: never work on main', { ...avoidCommands('git commit'), branches: ['main'] }],
    ['Never use `src/legacy/`.', avoidPaths('src/legacy/**')],
    ['- `man/`: generated `roff` pages. Do not edit directly.', avoidPaths('man/**')],
    ['Do not create pull requests.', avoidCommands('gh pr create')],
    ['No destructive commands: `git clean`, `git restore`', avoidCommands('git clean', 'git restore')],
    ['## When staging\n\n- Never run `git add .`', avoidCommands('git add .')],
    ['## Never run `yarn`', avoidCommands('yarn')],
    ['Rebase onto main before pushing.', { ...runBeforeCommit('git rebase', 'git pull --rebase'), before: 'push' }],
    ['Run `make vet` before committing. Never disable a rule unless it is wrong.', runBeforeCommit('make vet')],
    ['Run `make vet` (the only gate) before committing.', runBeforeCommit('make vet')],
    ['`make vet` must pass with no warnings.', runAfterEdit(SOURCE_GLOBS, 'make vet')],
    ['Format Go files after editing them: `gofmt -w`', runAfterEdit(['**/*.go'], 'gofmt -w')],
    [
      'After changing the Prisma schema, run `prisma migrate dev`.',
      runAfterEdit(['**/*.prisma'], 'prisma migrate dev'),
    ],
    [
      '1. Edit `api.proto`\n2. Run `make stubs`\n3. Write a handler\n4. Run `make docs`',
      runAfterEdit(['api.proto'], 'make stubs'),
    ],
    ['## Workflow\n\n1. Make your changes\n2. Run `make vet`', runAfterEdit(SOURCE_GLOBS, 'make vet')],
    ['When editing `db/`, read `db.md`.', { type: 'doc_before_edit', globs: ['db/**'], doc: 'db.md' }],
    ['## Required reading\n\n- `design.md`', { type: 'doc_before_edit', globs: SOURCE_GLOBS, doc: 'design.md' }],
    ['Protected files: `sdk/`, `tox.ini`', avoidPaths('sdk/**', 'tox.ini')],
    ['Never edit lockfiles by hand.', avoidPaths('*.lock', 'package-lock.json', 'pnpm-lock.yaml', 'go.sum')],
    ['The stubs (`sdk/`) are generated. Never edit them.', avoidPaths('sdk/**')],
    ['## For the mobile app\n\nDo not hand-edit `sdk/` or anything that is copied from it.', avoidPaths('sdk/**')],
    ['Do not run pre-commit, we have not set it up.', avoidCommands('pre-commit')],
    ['Never use system `python` or bare `pip`.', avoidCommands('python', 'pip')],
    ['Run `make fmt` prior to committing, to sort the imports.', runBeforeCommit('make fmt')],
    ['Do not skip the git hooks.', avoidCommands('git commit --no-verify', 'git push --no-verify')],
    ['Never run `make nuke` or edit `gen/`.', avoidCommands('make nuke'), avoidPaths('gen/**')],
    ['The following commands are banned:\n\n```sh\ngit clean\n```', avoidCommands('git clean')],
    ['## Build and release\n\n- Never run `yarn`', avoidCommands('yarn')],
    ['Ask us when in doubt.\n\n- Never run `yarn`', avoidCommands('yarn')],
    ['Never run `yarn`; clear the cache if needed.', avoidCommands('yarn')],
    ['Do not edit `README.md`.', avoidPaths('/README.md')],
    ['Never modify the root `NOTICE.txt` or `web/NOTICE.txt`.', avoidPaths('/NOTICE.txt', 'web/NOTICE.txt')],
    ['Do not create, edit or delete files ending in `.g.dart`.', avoidPaths('**/*.g.dart')],
    ['- **Client**: `sdk/api.ts` - generated from `api.yaml` (do not edit)', avoidPaths('sdk/api.ts')],
    ['`make sdk` generates `sdk/`. Never edit it.', avoidPaths('sdk/**')],
    ['## Generated files (do not edit)\n\n- `sdk/` - the client', avoidPaths('sdk/**')],
    ['Never commit without running `make vet` first.', runBeforeCommit('make vet')],
    ['Do not commit until `make vet` passes.', runBeforeCommit('make vet')],
    ['Every commit must pass `make vet`.', runBeforeCommit('make vet')],
    ['Run `make vet` before committing - CI fails if it reports anything.', runBeforeCommit('make vet')],
    ['Run `make vet` before committing Go changes.', { ...runBeforeCommit('make vet'), globs: ['**/*.go'] }],
    ['After editing `db/`, run `make vet` before committing.', { ...runBeforeCommit('make vet'), globs: ['db/**'] }],
    ['## Pre-commit checks\n\n- [ ] The linter is clean (`make vet`)', runBeforeCommit('make vet')],
    ['Check your work before you commit:\n\n```sh\nmake vet\n```', runBeforeCommit('make vet')],
    ['```sh\nmake vet\n```\n\nAll of these must pass before committing.', runBeforeCommit('make vet')],
    ['```sh\nmake app\nmake vet # lint before committing\n```', runBeforeCommit('make vet')],
    ['- `make vet` - static checks (run before every commit)', runBeforeCommit('make vet')],
    ['## Definition of done\n\n- `make vet` passes', runAfterEdit(SOURCE_GLOBS, 'make vet')],
    ['At the end of each task, run `make vet`.', runAfterEdit(SOURCE_GLOBS, 'make vet')],
    ['Changes to `db/` require running `make models`.', runAfterEdit(['db/**'], 'make models')],
    ['Before writing tests, read `testing.md`.', { type: 'doc_before_edit', globs: TEST_GLOBS, doc: 'testing.md' }],
  ])('extracts %j', (text, ...expected) => expect(extractChecks(text)).toEqual(expected));

  it.each([
    ['Never use `any`.', 'let a: any = 1;', '// note: any, really\nconst many = 1;'],
    ['No `console.log` in committed code.', 'a();\n  console.log(1);', "warn('console.log(1)');"],
    ['Never use bare `except`.', 'except:', 'except OSError:'],
    ['Avoid `print()`.', 'print(1)', 'pprint(1)'],
    ['Do not add `@ts-ignore`.', '// @ts-ignore', '// @ts-expect-error'],
    ['Use Conventional Commits.', 'fix(cli)!: exit with 2', 'Fix the exit code\n\nnote: it was 1'],
    ['Never add `Co-Authored-By` trailers.', 'x\n\nCo-authored-by: Claude <a@b>', 'Support Claude'],
    ['No AI attribution in commits.', 'x\n\nCo-authored-by: Codex <a@b>', 'x\n\nCo-authored-by: A <a@b>'],
    ['Commits must include a `Co-Authored-By` trailer.', 'x\n\nCo-authored-by: A <a@b>', 'x'],
    ['## Commits\n\nFormat: `<type>(<scope>): <subject>`', 'fix: a', 'Fix a'],
    ['Small commits, one topic each, as Conventional Commits.', 'fix: a', 'Fix a'],
    ['Types: strictly no any.', 'let a: any;', 'let a: many;'],
    ['Avoid `DB::`.', 'DB::table($a);', 'MyDB::table($a);'],
    ['Use `pathe`, not `node:path`.', "import a from 'node:path';", "import a from 'pathe';"],
    ['Models: `.dump()`, not `.dict()`.', 'a.dict()', 'a.dump()'],
    ['## Commit format\n\n`{type}({scope}): {subject}`', 'fix: a', 'Fix a'],
    ['No debug statements (`debugger`).', 'debugger;', 'startDebugger();'],
    ['Use the `sleep` helper from `util/time` instead of `window.setTimeout`.', 'window.setTimeout(a)', 'sleep(1)'],
    ['Add a `Co-Authored-By` line to every commit.', 'x\n\nCo-Authored-By: A <a@b>', 'x'],
    ['Strict mode, no any types.', 'let a: any;', 'let a: many;'],
    ['Never use `console.log/warn`.', 'console.warn(1)', 'console.error(1)'],
    ['Never use `datetime.now()`; use `datetime.now(UTC)`.', 'a = datetime.now()', 'a = datetime.now(UTC)'],
    ['Do not import from `lodash`.', "import a from 'lodash';", "import a from 'lodash-es';"],
    ['Never import `requests`.', 'import os\nfrom requests import get', 'import requests_mock'],
    ['Do not use `@ts-ignore` to silence errors.', '// @ts-ignore', '// ts'],
    ['When committing, always add a co-author trailer.', 'x\n\nCo-authored-by: A <a@b>', 'x'],
    ['Every commit must carry a DCO sign-off.', 'x\n\nSigned-off-by: A <a@b>', 'x'],
    ['## Git\n\n- `type(scope): summary`', 'fix: a', 'Fix a'],
    ['Commits must end with:\n\n```\nCo-Authored-By: <name>\n```', 'x\n\nCo-Authored-By: A', 'x'],
    [
      'Never use `page.waitForLoadState("networkidle")`.',
      "page.waitForLoadState('networkidle')",
      "page.waitForLoadState('load')",
    ],
    ['Types: `X | None` (not `Optional[X]`).', 'a: Optional[int]', 'a: int | None'],
    ['Do not use Conventional Commits.', 'fix: a', 'Fix a'],
    ['## Commits\n\nAllowed types: `feat`, `fix`, `docs`, `test`', 'feature(a): b', 'feat(a): b\n\nnote: c'],
    ['Keep the commit subject within 20 characters.', 'a'.repeat(21), `${'a'.repeat(20)}\n\n${'b'.repeat(30)}`],
    ['## Commits\n\nImperative mood, no trailing period', 'Fix a.\n\nb', 'Fix a\n\nIt failed.'],
    ['No emojis in commit messages.', '🐛 Fix a', 'Fix ü'],
    ['Named exports (never default exports).', 'export default a;', 'export { a };'],
    ['Use hooks instead of class components.', 'class A extends React.Component {', 'class A extends Error {'],
    ['No non-null assertions.', 'a!.b;', 'a !== !b;'],
    ['Do not write comments.', '  // Adds one.', '// @ts-expect-error\nconst url = "a://b";'],
    ['No `assert` in library code.', '    assert a', 'check(assert_that)'],
    ['No print() in production code.', 'print(a)', 'sprint(a)'],
    ['Never use `Optional[T]`.', 'a: Optional[int]', 'a: int | None'],
    ['Never call `loadSync`.', 'a.loadSync()', 'preloadSync()'],
    ['Do not use the `@Autowired` annotation.', '@Autowired', '@AutowiredLike'],
    ['Do not use `<img>` tags.', '<img src={a} />', '<image />'],
    ['Never use `bg-red-500`.', '<a class="p-1 bg-red-500">', '<a class="bg-red-500/50">'],
    ['Never write `raise AppError(...)`.', 'raise AppError("a")', 'raise ValueError("a")'],
    [
      'Avoid deep copies such as `JSON.parse(JSON.stringify(foo))`.',
      'JSON.parse(JSON.stringify(a.b))',
      'JSON.parse(a)',
    ],
    ['Use fetch. No axios.', "import a from 'axios';", 'const axios = 1;'],
    ['Use `pytest` style, not `unittest.TestCase`.', 'class A(unittest.TestCase):', 'class A:'],
  ])('derives a pattern from %j', (text, matchingText, otherText) => {
    const pattern = compileDirectivePattern(extractChecks(text)[0]!.pattern as string);
    expect(pattern.filterPaths([matchingText, otherText])).toEqual(new Set([matchingText]));
  });
});

it.each([
  ['No `console.log` in production code.', 'src/a.ts', ['src/a.test.ts', 'scripts/a.ts']],
  ['Do not import `pg` outside `src/db/`.', 'src/a.ts', ['src/db/a.ts', 'test/a.ts']],
  ['No `console.log`, except in `cli/`.', 'src/a.ts', ['cli/a.ts']],
  ['## Testing and style\n\nNever use `any`.', 'src/a.ts', ['a.py']],
  ['Do not edit `README.md`.', 'README.md', ['web/README.md']],
])('limits %j to its location', (text, path, exemptPaths) => {
  const matchesPath = compileDirectiveGlobs(extractChecks(text)[0]!.globs as string[])!;
  expect([path, ...exemptPaths].filter((candidate) => matchesPath(candidate))).toEqual([path]);
});

describe('text that states no checkable rule', () => {
  it.each([
    '## Commands\n\n- `npm test` runs the tests\n\n```sh\nnpm run lint\n```',
    'Never run `git push` unless the user asks.',
    'Never run `git push`. The exception is a release branch.',
    'Never run `git push` on `main`.',
    'Never run `git push origin <tag>`.',
    'Do not use `npm` (on Windows).',
    'On Windows: never use `make`.',
    'If the daemon is up, do not run `make db`.',
    '## When releasing\n\n- Never run `npm publish`',
    '## Common mistakes\n\n- Use `npm` instead of `pnpm`',
    'Prefer `rg` to `grep`.',
    'Close dialogs through the manager: `dismiss()`, never `.remove()`.',
    'Close dialogs with `dismiss()`, never `.remove()`.',
    'Use `make new a` instead of `make new src/SomeName`.',
    'No `docker`. No database.',
    'Never run `tsc` or other compilers on the CI runner.',
    'Never commit `config.local`.',
    'After changing the routes in `app.py`, run `make client`.',
    'Run `make e2e` before committing or pushing UI changes.',
    'Run `cd ../web && npm test` before committing.',
    'Never rebase, force-push or touch `main`.',
    'Never run `tsc`. The exception is `tsc --noEmit`.',
    'No dynamic imports. They broke the bundle. The exception is a native module.',
    'Use `rg -l` for secret files, never `rg -n`.',
    "Loaders are plain functions (no `'use server'`).",
    'Use `<button>`, not `<div>`.',
    'Short names: use `title`, not `titleText`.',
    'Do not write `if (!done) { ... }`.',
    'Avoid unnecessary casts such as `as any`.',
    'No `camelCase`.',
    'Naming: be specific. `listOpenOrders()`, not `list()`.',
    'Valid HTML (no `<span />`).',
    '- `make fmt` (uses `biome`, not `prettier`)',
    '```sh\nmake vectors # after changing reader/writer\n```',
    '## Pull request descriptions\n\nNo co-author footers.',
    'Before committing:\n\n| Gate | Command | Note |\n|-|-|-|\n| Speed | `make bench` | Required for hot paths |',
    'The `Instant` → `LocalDate` cast is banned.',
    'Never run `git push`. Do not push anything unless asked.',
    'Do not use `fix/` or `chore/`.',
    'Never commit secrets to `main`.',
    'After changing `db/` or a query in an incompatible way, run `make dump`.',
    'Do not edit generated `.ts` files.',
    '## CI\n\n- `make e2e` must pass',
    '## When reviewing\n\n- Do not edit `src/`',
    '## Adding a page\n\n1. Edit `src/routes.ts`\n2. Run `make sitemap`',
    '## Adding a page\n\n1. Make your changes\n2. Run `make sitemap`',
    '## Commits\n\n- Aim for a subject under 50 characters\n- Body lines: at most 72 characters',
    '## Commits\n\nTypes: feat, fix, docs, test, etc.',
    '## Pull requests\n\n- Title under 70 characters, no trailing period',
    '## Frontend\n\nRun `npm test` before committing.',
    'Do not edit existing files in `migrations/`.',
    'Do not edit `Config`.',
    'The hook runs `make vet` before each commit.',
    'Do not run `make vet` before committing.',
    'Run `make e2e` before committing UI changes.',
    'Before committing, run one of:\n\n- `make a`\n- `make b`',
    '## Pre-commit hooks\n\n- `ruff check`',
    'PR titles use Conventional Commits.',
    '## Pull requests\n\n- Title: `type(scope): summary`',
    'Conventional Commits are encouraged.',
    'Run `make html` after making changes to templates.',
    'Run `make e2e` before pushing to staging.',
    'Use `planner` before committing.',
    'Never force-push or rebase shared branches.',
    '```sh\nmake cluster\nmake destroy # when done\n```',
    'Fixtures share a directory and must not use `t.Parallel()`.',
    '## Never modify\n\n- `schema.sql` - without a migration',
    '# Shop\n\n## Billing\n\nRead `billing.md` first.',
    '## Billing\n\nRead `billing.md` first.',
    'Billing: read `billing.md` first.',
    'Never commit without a `Co-Authored-By` trailer.',
    'Run the benchmarks with `pnpm bench` (not `pnpm test`).',
    'The image is built with `npm` in CI, not `pnpm`.',
    'Never run `make a` or edit `gen/` on a release branch.',
    'Never run `yarn` - only if the lock file is missing.',
    'Run `make vet` before committing - only if the API changed.',
    'Before committing, run the relevant checks:\n\n- `make a`\n- `make b`',
    'Before committing, you can run:\n\n- `make a`',
    'Before committing:\n\n- Do not run `make e2e`',
    '## Database\n\nAfter making changes, run `make models`.',
    '`sdk/` wraps `api/`. Do not edit it.',
    'Do not import `ref` or `useRoute`.',
    'No `.unwrap()` in production code.',
    '```md\nNever run `npm`.\n```\n\n<!-- Never run `npm`. -->\n\n~~Never run `npm`.~~',
  ])('extracts nothing from %j', (text) => expect(extractChecks(text)).toEqual([]));

  it.each(['Before ', 'Never force push ', 'Never run `a b` ', 'Never edit '])(
    'terminates on %j followed by many conjunctions',
    (prefix) => {
      for (const words of ['or ', 'and ', 'commit or '])
        expect(extractChecks(`${prefix}${words.repeat(60)}%`)).toEqual([]);
    },
  );

  it('lists the rule-like lines without a directive', () => {
    const text =
      '# Rules\n\nThis is a parser.\n\n- Keep functions short.\n- Never use `yarn`.\n- Never push unless asked.';
    expect(extractDirectives(text, 'AGENTS.md').uncheckedLines).toEqual([5, 7]);
  });
});

describe('scope', () => {
  it('resolves the paths of a nested file against its directory', () => {
    expect(extractChecks('Never edit `gen/` or `apps/web/out/`.', 'apps/web/AGENTS.md')).toEqual([
      { ...avoidPaths('apps/web/gen/**', 'apps/web/out/**'), scopeDirectory: 'apps/web' },
    ]);
  });

  it('takes the scope of a rule from its front matter', () => {
    expect(extractChecks('---\npaths:\n  - "api/**"\n---\nNever use `pip`.', '.claude/rules/api.md')).toEqual([
      { ...avoidCommands('pip'), scopeGlobs: ['api/**'] },
    ]);
  });
});

describe('identity', () => {
  const text =
    "# Rules\n\nIt is a parser. Don't use `npm ci` or `yarn`.\n\nBefore committing:\n\n```sh\nmake vet\n```\n";
  const extracted = extractDirectives(text, 'AGENTS.md');

  it('gives each line that repeats a rule its own id', () => {
    const { directives } = extractDirectives('- Never use `npm`.\n- Use `pnpm`, not `npm`.', 'AGENTS.md');
    expect(new Set(directives.map(({ id }) => id)).size).toBe(2);
  });

  it('keeps ids and updates lines when the text moves or is reflowed', () => {
    const { directives } = extractDirectives(
      `Title\n\n${text.replace(" Don't use `npm ", "\nDon't use `npm\n")}`,
      'AGENTS.md',
    );
    expect(directives.map(({ id }) => id)).toEqual(extracted.directives.map(({ id }) => id));
    expect(directives.map(({ source }) => source)).toEqual([
      { file: 'AGENTS.md', line: 6, endLine: 7 },
      { file: 'AGENTS.md', line: 12 },
    ]);
  });

  it.each([
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['a byte order mark', `\uFEFF${text}`],
    ['curly quotes', text.replaceAll("'", '’')],
    ['non-breaking spaces', text.replaceAll(' ', '\u00A0')],
  ])('gives the same result with %s', (_, variant) =>
    expect(extractDirectives(variant, 'AGENTS.md')).toEqual(extracted),
  );
});
