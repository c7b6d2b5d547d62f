import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { applyFix, dismissFinding, getFindingsForDocs, planFix } from '../../../src/core/engine/findings';
import { findTargetOffset } from '../../../src/core/text/token-offsets';
import type { FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, type DocProject } from '../docs/support';

const SOURCE_FILES = { 'src/auth.ts': '', 'src/db/pool.ts': '', 'web/lib/api.ts': '', '.gitignore': 'src/secrets/\n' };

async function listTargets(rule: string, files: FileContents | DocProject) {
  const project = 'analyzeFindings' in files ? (files as DocProject) : createDocProject(files);
  const { findings } = await project.analyzeFindings();
  return findings.filter((finding) => finding.rule === rule).map(({ line, target }) => `${line} ${target}`);
}

async function applyFixAndRead({ sandbox, root }: DocProject, id: string) {
  await applyFix(sandbox.createEngine(), root, id);
  return readFileSync(join(root, 'AGENTS.md'), 'utf8');
}

describe('stale-path', () => {
  it('reports each missing path once, on its line', async () => {
    const text = [
      'Never edit `src/token.ts:12`; ask first.',
      'The queue is in src/db/queue.ts. So is `src/token.ts`.',
      '',
      '| Jobs | `src/jobs/` |',
      '',
      '```sh\nnode src/seed.js --all\n```',
      '- The consumer is `worker/consumer.py`, and `src/auth.ts` calls it. See `worker/README.md` and `worker/jobs.py`.',
      '- Retries are in `backoff.py`.',
    ].join('\r\n');
    expect(await listTargets('stale-path', { ...SOURCE_FILES, 'AGENTS.md': text })).toEqual([
      '1 src/token.ts',
      '2 src/db/queue.ts',
      '4 src/jobs/',
      '7 src/seed.js',
      '9 worker/consumer.py',
      '9 worker/README.md',
      '9 worker/jobs.py',
      '10 backoff.py',
    ]);
  });

  it('reports nothing that the text does not present as existing here', async () => {
    const paragraphs = [
      'See `src/auth.ts`, `lib/api.ts`, `pool.ts`, `src/db/pool` and `shop/src/db/pool.ts`.',
      'See `src/<name>.ts`, `src/*.ts`, `src/MyWidget.tsx` and `src/foo.ts`.',
      'See `src/secrets/key.ts` and `src/dist/app.js`.',
      '`src/a1.ts` was\nremoved.\n\nSee `src/a1.ts`.',
      'Create `src/a2.ts`. The tool writes `src/a3.json`.',
      'These were deleted:\n- `src/a4.ts`',
      'Use one file per model, e.g. `src/a5.ts`.',
      'Read `src/a6.md` if it exists. There is no `src/a7.ts`.',
      "In the user's project, open `src/a8.ts`.",
      'The branch is `web/login`, and the repository is `acme/shop`. We use `Next.js`.',
      '<!-- See `src/a9.ts`. -->',
      '```ts\n// See `src/b1.ts`.\n```',
      '## Roadmap\n\n- `src/b2.ts`',
    ];
    expect(await listTargets('stale-path', { ...SOURCE_FILES, 'AGENTS.md': paragraphs.join('\n\n') })).toEqual([]);
  });

  it.each([
    ['a search order', 'The script detects the directory from:\n\n1. `src/db`\n2. `src/models`'],
    ['a response format', '## Format for plans\n\nSimilar code is in `src/check.ts`.'],
    ['the caption of a file to add', '## Adding a table\n\n### Step 2\n\n**`src/db/002.sql`**:'],
    ['dated history', 'Split from `src/parser.ts` on 2026-07-09.\n\n- `src/lexer.ts` (2026-07-10)'],
    ['a milestone', '- `src/lab/` shows benchmarks (Week 5)'],
    ['a translated heading', '## 已删除\n\n- `src/derived/`'],
    [
      'prose in another language',
      '函数自 `src/parser.ts` 迁入。\n\nLa logique vient de notre ancien `src/lexer.ts` supprimé.',
    ],
    ['name templates', 'See `src/db/T-###.md`, `src/test_file.py` and `src/mi-servicio.ts`.'],
    ['a destination', 'Add a collector under `src/collectors/`. Hooks go in `src/hooks/`.'],
    ['a section about the future', '## Tests\n\nThere are no tests yet.\n\n### API\n\nTests live in `src/tests/`.'],
    [
      'a section about another tree',
      '## Image\n\nSee `../image/`.\n\n### Files\n\nIt runs `docker/start.sh` and `src/auth.ts`.',
    ],
    ['a sentence that wraps at a plus sign', '`src/a.ts` + `src/b.ts`\n+ the templates are gone.'],
    ['a sample with a nested code block', '```md\n```sh\nls\n```\nSee `src/a.ts`.\n```'],
    ['a file of a language that the project lacks', 'Like `src/auth.ts`.\n\nThe labels are in `chip_label.dart`.'],
    ['a file name pattern', 'See `src/auth.ts`.\n\n| Pattern | Use |\n|-|-|\n| `_shell.ts` | Wrapper |'],
    ['a file name in running text', 'Like `src/auth.ts`.\n\nTheir pool is in `common_pool.ts`.'],
    ['one path in a checkout with a proper name', 'Like `src/auth.ts`.\n\nRead `Upper-Tool/src/parser.ts`.'],
    ['a list of file names of which none exists', 'Like `src/auth.ts`.\n\n## Server\n\n- `mailer.ts`'],
    ['a naming rule', '- Use PascalCase (`src/UserMenu.ts`).\n- Describe it in `src/myplugin.ts`.'],
    ['a change log', '## Change log\n\n- `src/extract.ts`'],
    ['a pair of products', 'The adapter is over auth/sql.js.'],
    ['a translated procedure', '## 添加表\n\n### 步骤 2\n\n**`src/db/002.sql`**：'],
  ])('ignores %s, but not the next section', async (_, text) => {
    const files = { ...SOURCE_FILES, 'AGENTS.md': `# Shop\n\n${text}\n\n## Layout\n\n**\`src/jobs.ts\`**:` };
    expect(await listTargets('stale-path', files)).toEqual([expect.stringContaining('src/jobs.ts')]);
  });

  it('reports a list entry in any language, and a path once per block', async () => {
    const text =
      '- `src/cart.ts` - カート\n\nCalls go through `src/client.ts`; see `client.ts` and `src/auth.ts`. Limits are in `RateLimitHint.ts`.';
    expect(await listTargets('stale-path', { ...SOURCE_FILES, 'AGENTS.md': text })).toEqual([
      '1 src/cart.ts',
      '3 src/client.ts',
      '3 RateLimitHint.ts',
    ]);
  });

  it('accepts a path that has a space in prose', async () => {
    const files = { 'AGENTS.md': 'Read 01 Project/goals.md first.', '01 Project/goals.md': '' };
    expect(await listTargets('stale-path', files)).toEqual([]);
  });

  it('lists a doc whose paths are mostly missing once, and marks each path in the editor', async () => {
    const paths = Array.from({ length: 8 }, (_, index) => `src/step${index}.ts`);
    const project = createDocProject({ ...SOURCE_FILES, 'AGENTS.md': paths.map((path) => `- \`${path}\`\n`).join('') });
    expect((await project.analyzeFindings()).findings).toMatchObject([
      {
        message: expect.stringMatching(/^Most of the paths in AGENTS.md do not exist: src\/step0.ts, /),
        occurrences: paths.map((target, index) => ({ line: index + 1, target })),
      },
    ]);
    expect((await getFindingsForDocs(project.sandbox.createEngine(), project.root, ['AGENTS.md']))[0]).toHaveLength(8);
  });

  it.each([
    ['became a directory', { 'src/types/user/index.ts': '', 'src/db/user.ts': '' }],
    ['has a one-word namesake in another tree', { 'src/types/cart.ts': '', 'demo/user.ts': '' }],
  ])('offers no fix for a module that %s', async (_, sourceFiles) => {
    const files = { 'AGENTS.md': 'See `src/types/user.ts`.', ...sourceFiles };
    const { findings } = await createDocProject(files).analyzeFindings();
    expect(findings.map(({ rule, fixTitle }) => [rule, fixTitle])).toEqual([['stale-path', undefined]]);
  });

  it('needs files of the project as evidence that a skill is about it, and that no one else wrote it', async () => {
    const createSkill = (text: string, fields = '') => `---\nname: a\ndescription: A\n${fields}---\n${text}`;
    const text = 'See `src/auth.ts`, `src/db/pool.ts` and `src/db/seed.ts`.';
    const targets = await listTargets('stale-path', {
      ...SOURCE_FILES,
      'skills-lock.json': '{"skills":{"locked":{}}}',
      '.claude/skills/locked/SKILL.md': createSkill(text),
      '.claude/skills/licensed/SKILL.md': createSkill(text, 'license: MIT\n'),
      '.claude/agents/design.md': createSkill('| `src/auth.ts` | `src/db/pool.ts` | `web/design/pool/index.md` |'),
      '.claude/agents/generic.md': createSkill('- `web/DESIGN.md`'),
      '.claude/agents/steps.md': createSkill('For `src/auth.ts` or `src/db/pool.ts`, run `src/db/job.ts`.'),
      '.claude/skills/framework/SKILL.md': createSkill('See `src/db/`, `web/lib/` and `src/db/post.ts`.'),
      '.claude/skills/own/SKILL.md': createSkill(`${text.replace('seed', 'plan')} List the jobs in \`src/queue/\`.`),
    });
    expect(targets).toEqual(['5 src/db/plan.ts']);
  });

  it('ignores instructions that are shipped as assets, and what a tool says about its own directory', async () => {
    const targets = await listTargets('stale-path', {
      ...SOURCE_FILES,
      'assets/AGENTS.md': 'See `src/main.ts`.',
      'CLAUDE.md': '@.planner/CLAUDE.md',
      '.planner/CLAUDE.md': 'See `.planner/docs/goals.md`.',
      '.planner/docs/goals.txt': '',
      '.claude/CLAUDE.md': 'See `.claude/rules/api.md`.',
      '.claude/rules/db.md': '',
    });
    expect(targets).toEqual(['1 .claude/rules/api.md']);
  });

  it('reports a doc whose whole directory has moved, but not an abbreviated path', async () => {
    const text = '`docs/tax.md`, `docs/example.md`, `bus.md` and `events/bus.md`';
    const docs = { 'guide/tax.md': '', 'guide/events/bus.md': '', 'notes.md': text };
    expect(await listTargets('stale-path', { 'CLAUDE.md': text, ...docs })).toEqual(['1 docs/tax.md']);
  });

  it("checks a skill's resources, and its other paths only if it is about this project", async () => {
    const createSkill = (text: string) => `---\nname: a\ndescription: A\n---\n${text}`;
    const targets = await listTargets('stale-path', {
      ...SOURCE_FILES,
      '.claude/skills/a/SKILL.md': createSkill('See `references/api.md`, `src/main.tsx` and `src/store/cart.ts`.'),
      '.claude/skills/b/SKILL.md': createSkill('\nSee `src/auth.ts`, `src/db/pool.ts` and `src/db/seed.ts`.'),
    });
    expect(targets).toEqual(['5 references/api.md', '6 src/db/seed.ts']);
  });

  it('checks a doc once agents read it, and ranks a launch file and then a hot section first', async () => {
    const project = createDocProject({
      ...SOURCE_FILES,
      'CLAUDE.md': 'See `src/launch.ts` and docs/guide.md.',
      'docs/guide.md': '# One\nSee `src/cold.ts`.\n# Two\nSee `src/hot.ts`.\n',
    });
    expect(await listTargets('stale-path', project)).toEqual(['1 src/launch.ts']);
    const log = new TranscriptBuilder(project.sandbox, project.root).addPrompt('Go');
    log.addRead('docs/guide.md', { startLine: 3, numLines: 2, totalLines: 4 });
    expect(await listTargets('stale-path', project)).toEqual(['1 src/launch.ts', '4 src/hot.ts', '2 src/cold.ts']);
  });

  it('follows a renamed file or directory, and changes only whole paths', async () => {
    const project = createDocProject({
      'AGENTS.md': 'See `src/tax.ts:3` and `src/db/`, not `web/src/tax.ts`.\r\n',
      'src/tax.ts': 'tax',
      'src/db/pool.ts': 'pool',
      'web/index.ts': '',
    });
    project.sandbox.runGit(project.root, ['mv', 'src/tax.ts', 'src/duty.ts']);
    project.sandbox.runGit(project.root, ['mv', 'src/db', 'src/store']);
    await applyFixAndRead(project, 'stale-path:AGENTS.md:src/tax.ts');
    expect(await applyFixAndRead(project, 'stale-path:AGENTS.md:src/db/')).toBe(
      'See `src/duty.ts:3` and `src/store/`, not `web/src/tax.ts`.\r\n',
    );
  });
});

describe('stale-command', () => {
  it('reports scripts, targets, recipes and tasks that no manifest defines', async () => {
    const text = [
      '`pnpm run old-lint`, `pnpm test`, `pnpm install`, `yarn db:seed`, `pnpm vitest`, `npm run e2e`',
      '`make build`, `make docs-html`, `make  deploy ENV=prod`, `just fmt`, `just f`, `just ship`',
      '`task db:up`, `task down`, `npm run <script>`, `npm run db:`, `npm run seed-`, `cd web && npm run test`',
      '',
      '`npm run legacy` was removed. Run `cd ../other && npm run fly`.\n\nThen:',
      '```\nmake sure that it works\nCI=1 npm run bench # slow\n```',
    ].join('\n');
    const targets = await listTargets('stale-command', {
      'AGENTS.md': text,
      'package.json': '{"scripts":{"test":""}}',
      'web/package.json': '{"scripts":{"e2e":""}}',
      Makefile: 'build lint: deps\n\techo deploy: x\ndocs-%:\n',
      justfile: 'alias f := fmt\n@fmt *args:\n  echo\n',
      'Taskfile.yml': 'includes:\n  db: ./.taskfiles/db.yml\n',
      '.taskfiles/db.yml': 'tasks:\n  up:\n    cmd: echo\n',
    });
    expect(targets.sort()).toEqual([
      '1 pnpm run old-lint',
      '1 yarn db:seed',
      '10 npm run bench',
      '2 just ship',
      '2 make  deploy',
      '3 npm run test',
      '3 task down',
    ]);
  });

  it('ignores a fallback command and the command that it replaces', async () => {
    const lines = [
      'npm run test || npm run spec',
      'npm run style || npm run test',
      'npm run types || npx tsc',
      '# If that script does not exist:',
      'npm run verify',
      '# Then bundle',
      'npm run bundle || exit 1',
    ];
    const files = { 'AGENTS.md': ['```sh', ...lines, '```'].join('\n'), 'package.json': '{"scripts":{"test":""}}' };
    expect(await listTargets('stale-command', files)).toEqual(['8 npm run bundle']);
  });

  it('needs more than a common script as evidence that a skill is about this project', async () => {
    const createSkill = (name: string) =>
      `---\nname: a\ndescription: A\n---\nRun \`npm run ${name}\` and \`npm test\`.`;
    const { findings } = await createDocProject({
      'CLAUDE.md': 'Run `npm run lint` or its equivalent.',
      'package.json': '{"scripts":{"build":"","db:seed":""}}',
      '.claude/skills/generic/SKILL.md': createSkill('build'),
      '.claude/skills/own/SKILL.md': createSkill('db:seed'),
    }).analyzeFindings();
    expect(findings.map(({ id }) => id)).toEqual(['stale-command:.claude/skills/own/SKILL.md:npm test']);
  });

  it('reports nothing if a manifest is absent, invalid or incomplete', async () => {
    const files = { 'package.json': '{', Makefile: 'include $(SDK)/rules.mk\n' };
    const text = '`npm run lint`, `make flash`, `just ship`';
    expect(await listTargets('stale-command', { ...files, 'AGENTS.md': text })).toEqual([]);
  });
});

describe('broken-anchor', () => {
  it("accepts GitHub's slugs and explicit ids, and reports one finding per target doc", async () => {
    const anchors = ['set-up', 'set-up-1', 'a--b', 'caf%C3%A9', 'pin', 'L3', 'gone', 'lost'];
    const project = createDocProject({
      'AGENTS.md': `# Rules\n${anchors.map((anchor) => `[a](a.md#${anchor})`).join(' ')}\n[a](#rules) [a](#laws)`,
      'a.md': '# Set up\n# Set up\n# `A` & B\n# Café\n<a id="pin"></a>\n```\n# Gone\n```',
    });
    const { findings } = await project.analyzeFindings();
    expect(findings.flatMap(({ rule, message }) => (rule === 'broken-anchor' ? message : []))).toEqual([
      'AGENTS.md links to #gone and #lost, but a.md has no such headings.',
      'AGENTS.md links to #laws, but it has no such heading.',
    ]);
  });

  it("accepts a site's slugs and generated headings", async () => {
    const targets = await listTargets('broken-anchor', {
      'mkdocs.yml': '',
      'docs/index.md':
        '[a](a.md#a-b) [a](a.md#cafe) [a](a.md#custom) [a](api.md#shop.Cart) [a](a.md#gone) [a](cli.md#run)',
      'docs/cli.md': '::: mkdocs-click\n    :module: shop',
      'docs/a.md': '# A & B\n# Café\n# C { #custom }',
      'docs/api.md': '::: shop.Cart',
    });
    expect(targets).toEqual(['1 a.md#gone']);
  });

  it('accepts an id that starts with the heading above', async () => {
    const text = '[a](#Options-envPrefix) [b](#Usage-envPrefix)\n## Usage\n## Options\n### envPrefix';
    expect(await listTargets('broken-anchor', { 'AGENTS.md': text })).toEqual(['1 #Usage-envPrefix']);
  });

  it('ignores punctuation in a skill, the docs of a past version, and a library in the tests', async () => {
    const text = '[a](#read-write) [b](#gone)\n# Read / write';
    const targets = await listTargets('broken-anchor', {
      '.claude/skills/a/SKILL.md': `---\nname: a\ndescription: A\n---\n${text}`,
      'docs/v1.2/io.md': text,
      'test/runner/README.md': text,
    });
    expect(targets).toEqual(['5 #gone']);
  });

  it('follows a heading that was renumbered or moved, unless several match', async () => {
    const project = createDocProject({
      'AGENTS.md': '[a](docs/a.md#2-deploy) [b](docs/a.md#roll-back) [c](docs/a.md#keys) `docs/a.md#2-deploy`',
      'docs/a.md': '# 3. Deploy',
      'docs/b.md': '# Roll back\n# Keys',
      'docs/c.md': '# Keys',
    });
    expect(await applyFixAndRead(project, 'broken-anchor:AGENTS.md:docs/a.md')).toBe(
      '[a](docs/a.md#3-deploy) [b](docs/b.md#roll-back) [c](docs/a.md#keys) `docs/a.md#2-deploy`',
    );
  });
});

it('finds the same problems in a shallow clone', async () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': 'Read `docs/net.md`, `tax.md` and [the guide](docs/index.md).',
    'mkdocs.yml': 'nav:\n  - index.md\n  - net.md\n',
    'docs/index.md': '[Net](net.md) [Tax](tax)',
    'docs/net.md': '# Net',
    'docs/tax.md': '# Tax',
  });
  sandbox.runGit(root, ['rm', 'docs/net.md']);
  sandbox.runGit(root, ['mv', 'docs/tax.md', 'docs/duty.md']);
  sandbox.commitAll(root, 'Reorganize');
  sandbox.runGit(root, ['clone', '--depth=1', `file://${root}`, `${root}-shallow`]);
  const listIds = async (directory: string) =>
    (await checkDocs(sandbox.createEngine(), directory)).findings.map(({ id }) => id).sort();
  const ids = await listIds(root);
  expect(ids).toContain('stale-path:CLAUDE.md:docs/net.md');
  expect(await listIds(`${root}-shallow`)).toEqual(ids);
});

it('reports, fixes and dismisses findings in unsaved text, without caching that text', async () => {
  const { sandbox, root } = createDocProject({ ...SOURCE_FILES, 'AGENTS.md': '[a](gone.md)\n' });
  const engine = sandbox.createEngine();
  const unsavedTexts = { 'AGENTS.md': 'See `src/pool.ts`.\n\n[a](gone.md)\n' };
  const listLabels = async (texts = {}) =>
    (await getFindingsForDocs(engine, root, ['AGENTS.md'], texts))[0]!
      .map(({ rule, line }) => `${line} ${rule}`)
      .sort();
  expect(await listLabels(unsavedTexts)).toEqual(['1 stale-path', '3 broken-link']);
  expect(await listLabels()).toEqual(['1 broken-link']);
  const id = 'stale-path:AGENTS.md:src/pool.ts';
  expect((await planFix(engine, root, id, unsavedTexts))?.edits[0]?.after).toContain('`src/db/pool.ts`');
  await dismissFinding(engine, root, id, unsavedTexts);
  expect(await listLabels(unsavedTexts)).toEqual(['3 broken-link']);
});

it('locates a target as a whole path, and in a link as its destination', () => {
  expect(findTargetOffset('`src/a.ts` and `web/src/a.ts`', 'src/a.ts')).toBe(1);
  expect(findTargetOffset('[a.md](a.md) and docs/a.md', 'a.md')).toBe(7);
});
