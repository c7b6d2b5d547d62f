import { expect, it } from 'vitest';
import { createDocProject } from '../docs/support';

const listEditedLines = (files: Record<string, string>) => {
  const { sandbox, root } = createDocProject(files);
  return sandbox
    .runCliJson(root, ['suggestions'])
    .findings.flatMap(({ edits }: any) => edits.map(({ path, line, added }: any) => `${path}:${line} ${added}`));
};
const listFindings = async (rule: string, files: Record<string, string>) =>
  (await createDocProject(files).analyzeFindings()).findings.filter((finding) => finding.rule === rule);

it('repairs every link that starts at the root, also to a common name, and shows only the changed lines', () => {
  const files = {
    'AGENTS.md': 'docs/guide.md',
    'docs/guide.md': '[a](src/cart.ts)\n\nText.\n\n[b](src/tax.ts)\n\n[c](AGENTS.md)\n',
    'src/cart.ts': '',
    'src/tax.ts': '',
  };
  expect(listEditedLines(files)).toEqual([
    'docs/guide.md:1 [a](../src/cart.ts)',
    'docs/guide.md:5 [b](../src/tax.ts)',
    'docs/guide.md:7 [c](../AGENTS.md)',
  ]);
});

it("makes the link to a site's file relative", () => {
  const files = {
    'AGENTS.md': 'See `docs/`.',
    'mkdocs.yml': 'site_name: Shop',
    'docs/cart/index.md': '[Tax](/old/tax-rates.md)\n',
    'docs/cart/tax-rates.md': '# Tax\n',
  };
  expect(listEditedLines(files)).toContain('docs/cart/index.md:1 [Tax](tax-rates.md)');
});

it('corrects the extension of a converted file at the root', () => {
  const files = {
    'AGENTS.md': '## Files\n\n- `src/cart.ts`: carts\n- `jest.setup.js`: test hooks\n',
    'src/cart.ts': '',
    'tools/build.js': '',
    'jest.setup.ts': '',
  };
  expect(listEditedLines(files)).toEqual(['AGENTS.md:4 - `jest.setup.ts`: test hooks']);
});

it('does not point a link within a doc at a sibling that only shares the heading', async () => {
  const files = { 'AGENTS.md': 'a.md b.md', 'a.md': '[Tax](#tax-rates)', 'b.md': '# Tax rates' };
  const [finding] = await listFindings('broken-anchor', files);
  expect(finding).toMatchObject({ path: 'a.md' });
  expect(finding).not.toHaveProperty('fixTitle');
});

it('does not take a one-word heading in another doc for the moved one, nor a symbol for a heading', async () => {
  const files = {
    'AGENTS.md': '[a](docs/errors.md#attributes) [b](docs/api.md#shop.Cart) docs/sys.md',
    'docs/errors.md': '# Errors',
    'docs/api.md': '# API',
    'docs/sys.md': '# Sys\n\n## Attributes',
  };
  const findings = await listFindings('broken-anchor', files);
  expect(findings.map(({ target, fixTitle }) => [target, fixTitle])).toEqual([
    ['docs/errors.md#attributes', undefined],
  ]);
});

it.each([
  ['a Hugo site with a generic configuration file', { 'docs/config.json': '{}', 'docs/layouts/page.html': '' }, ''],
  ['an unknown generator', {}, '---\ntitle: Flags\n---\n'],
])('accepts the slugs and routes of %s', async (_, siteFiles, frontMatter) => {
  const files = {
    ...siteFiles,
    'AGENTS.md': '# Shop',
    'docs/README.md': '# How to build the site',
    'docs/content/docs.md': '# Docs\n\n## Metadata\n',
    'docs/content/flags.md': `${frontMatter}[a](#dry-run) [b](/docs/#metadata)\n\n## --dry-run\n`,
  };
  expect(await listFindings('broken-anchor', files)).toEqual([]);
});

it('reports no stale path in a skill that scaffolds files', async () => {
  const text = '---\nname: x\ndescription: x\n---\n- `src/db/user.ts`\n- `src/db/cart.ts`\n- `src/db/widget.ts`\n';
  const findings = await listFindings('stale-path', {
    'CLAUDE.md': '# Shop',
    '.claude/skills/add-entity/SKILL.md': text,
    '.claude/skills/review/SKILL.md': text,
    'src/db/user.ts': '',
    'src/db/cart.ts': '',
  });
  expect(findings.map(({ path }) => path)).toEqual(['.claude/skills/review/SKILL.md']);
});

it('does not point the link to a module that became a directory at a same-named file', () => {
  const files = { 'AGENTS.md': '[a](app/jobs/watchdog.py)', 'app/jobs/watchdog/run.py': '', 'app/api/watchdog.py': '' };
  expect(listEditedLines(files)).toEqual([]);
});

it('imports every hidden nested AGENTS.md, also one that is linked', () => {
  const files = {
    'CLAUDE.md': '@AGENTS.md',
    'AGENTS.md': '[API](api/AGENTS.md)',
    'api/AGENTS.md': '- Use async handlers.',
    'web/AGENTS.md': '- Use hooks.',
  };
  expect(listEditedLines(files)).toEqual(['api/CLAUDE.md:1 @AGENTS.md', 'web/CLAUDE.md:1 @AGENTS.md']);
});

it('accepts the routes, included text and badge links of an unknown site', async () => {
  const { findings } = await createDocProject({
    'AGENTS.md': '# Shop',
    'docs/lit/ssr.md': '---\nid: ssr\n---\n[a](../examples/paging) [b](copy.md#cache) <a href="#badge">c</a>\n',
    'docs/lit/copy.md': '---\nref: docs/vue/paging.md\n---\n',
    'docs/vue/paging.md': '# Paging\n\n## Cache\n',
  }).analyzeFindings();
  expect(findings.filter(({ rule }) => rule.startsWith('broken'))).toEqual([]);
});

it('reports no stale command in an imported backlog', async () => {
  const text = '- Run `npm run scaffold`.\n';
  const findings = await listFindings('stale-command', {
    'CLAUDE.md': '@docs/backlog.md @docs/setup.md',
    'docs/backlog.md': text,
    'docs/setup.md': text,
    'package.json': '{"scripts":{"test":"vitest"}}',
  });
  expect(findings.map(({ path }) => path)).toEqual(['docs/setup.md']);
});

it('suggests once to correct the definitions that a client skips', async () => {
  const text = '---\ndescription: Reviews\n---\nReview.';
  const project = createDocProject({ 'CLAUDE.md': '# Shop', '.claude/agents/a.md': text, '.claude/agents/b.md': text });
  const { findings, suggestions } = await project.analyzeFindings();
  expect(findings).toHaveLength(2);
  expect(suggestions).toMatchObject([{ advice: 'Correct this definition, and any like it in .claude/agents/' }]);
});

it.each([
  ['a path inside a package', 'The tools are in `server/net8.0/any`.'],
  ['a file name on its own', '- `GlobalRules.go`: suppressions\n- Matches are in `server/game/match.go`.'],
  ['one file in an unknown directory', 'Matches are in `server/game/match.go`. Audits are in `lh/audit.ts`.'],
  ['tools that are said to be elsewhere', 'These are NOT in the repo. They start at `server/game/probe.go`.'],
  ['a step of adding something', '## Adding an agent\n\n### Step 2\n\n- `server/game/widget.go` has its queries.'],
  ['a script of another checkout', '- Run `server/game/deploy.sh` in `contracts/`.'],
  ['notes in a directory that is made on demand', '- Keep `.claude/memory/active.yaml` short.'],
  ['a section about planned code', '## Frontend\n\n- Screens import `game/render/` only through `game/engine.ts`.'],
])('reports no stale path for %s', async (_, text) => {
  const files = { 'CLAUDE.md': `# Shop\n\nStart at \`server/game/match.go\`.\n\n${text}\n` };
  const otherFiles = { 'server/game/match.go': '', 'web/main.ts': '', '.claude/settings.json': '{}' };
  expect(await listFindings('stale-path', { ...files, ...otherFiles })).toEqual([]);
});

it("does not hold a skill's resource to the limit of instruction files", async () => {
  const directory = '.agents/skills/style';
  const files = {
    'AGENTS.md': '# Shop',
    [`${directory}/SKILL.md`]: '---\nname: style\ndescription: Style\n---\n',
    [`${directory}/AGENTS.md`]: 'A long rule.\n'.repeat(3000),
  };
  expect(await listFindings('oversized-context', files)).toEqual([]);
});

it('does not suggest an entry point that the project ignores', async () => {
  const project = createDocProject({ '.gitignore': 'CLAUDE.md\n', 'README.md': 'docs/a.md', 'docs/a.md': '# A' });
  expect(await project.analyzeFindings()).toMatchObject({ findings: [{ rule: 'no-entry-point' }], suggestions: [] });
});
