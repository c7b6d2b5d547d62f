import { describe, expect, it } from 'vitest';
import { dismissFinding, restoreFindings } from '../../../src/core/engine/findings';
import { getProtectionReasons } from '../../../src/core/findings/analysis/doc-protection';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, createPageFiles, formatPageList } from '../docs/support';

const ROUTED_FILES = {
  'CLAUDE.md': 'Start at docs/README.md.\n',
  'docs/README.md': formatPageList(3),
  ...createPageFiles('docs', 3),
};

describe('routing', () => {
  it('reports nothing for a fully routed tree, or for docs that need no route', async () => {
    const unlinkedPaths = [
      'README.md',
      'CONTRIBUTING.md',
      'docs/_template.md',
      'docs/_adr.md',
      'src/README.md',
      'src/a.ts',
      '.tool/rules.md',
    ];
    expect(
      await createDocProject({
        ...ROUTED_FILES,
        ...Object.fromEntries(unlinkedPaths.map((path) => [path, ''])),
      }).listFindingLabels(),
    ).toEqual([]);
  });

  it('reports an orphan until an agent reads it, and again after repeated reads', async () => {
    const fixture = createDocProject({ ...ROUTED_FILES, 'docs/lost.md': '' });
    expect(await fixture.listFindingLabels()).toEqual(['router-gap docs/lost.md']);
    const log = new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('Go').addRead('docs/lost.md');
    expect(await fixture.listFindingLabels()).toEqual([]);
    log.addRead('docs/lost.md').addRead('docs/lost.md');
    expect((await fixture.analyzeFindings()).suggestions).toMatchObject([
      { rule: 'unreachable', message: 'No doc refers to docs/lost.md, yet agents read it 3 times.' },
    ]);
  });

  it("resolves a skill's paths that start with its directory variable", async () => {
    const skill = { '.claude/skills/ship/SKILL.md': 'Read `${CLAUDE_SKILL_DIR}/a.md`, {baseDir}/b.md and $HOME/c.md.' };
    const skillFiles = Object.fromEntries(['a', 'b', 'c'].map((name) => [`.claude/skills/ship/${name}.md`, '']));
    expect(await createDocProject({ ...ROUTED_FILES, ...skill, ...skillFiles }).listFindingLabels()).toEqual([
      'router-gap .claude/skills/ship/c.md',
    ]);
  });

  it('reports two docs that link only to each other', async () => {
    const fixture = createDocProject({ ...ROUTED_FILES, 'docs/a.md': '[b](b.md)', 'docs/b.md': '[a](a.md)' });
    expect(await fixture.listFindingLabels()).toEqual(['unreachable docs/a.md', 'unreachable docs/b.md']);
  });

  it('reports an unreachable directory once', async () => {
    const fixture = createDocProject({
      ...ROUTED_FILES,
      ...createPageFiles('docs/adr', 100),
      ...createPageFiles('docs/adr/2026', 100),
    });
    expect(await fixture.listFindingLabels()).toEqual(['unreachable docs/adr']);
  });

  it("reports a missing index, unless one doc already lists the directory's docs", async () => {
    const fixture = createDocProject({
      ...ROUTED_FILES,
      ...createPageFiles('docs/api', 3),
      'docs/page-0.md': 'api/page-0.md',
      'docs/page-1.md': 'api/page-1.md api/page-2.md',
    });
    expect(await fixture.listFindingLabels()).toEqual(['no-index docs/api']);
    fixture.writeFiles({ 'docs/page-0.md': 'api/page-0.md api/page-1.md api/page-2.md' });
    expect(await fixture.listFindingLabels()).toEqual([]);
    fixture.writeFiles({ 'docs/page-0.md': 'api/page-0.md', 'docs/api/page-0.md': 'page-1.md page-2.md' });
    expect(await fixture.listFindingLabels()).toEqual([]);
  });

  it('reports a missing entry point instead of every unreachable doc', async () => {
    const fixture = createDocProject({ 'docs/README.md': formatPageList(3), ...createPageFiles('docs', 3) });
    expect(await fixture.listFindingLabels()).toEqual(['no-entry-point .']);
  });

  it.each([
    [
      'mkdocs.yml',
      'nav:\n  - Home: index.md\n  - Guide:\n      - guide/page-0.md\n      - "guide/page-1.md"\n      - Two: guide/page-2.md # new\n#  - lost.md',
    ],
    ['docs/docs.json', '{"navigation":{"pages":["index","guide/page-0","guide/page-1","guide/page-2"]}}'],
  ])(
    'reports pages that only the navigation in %s lists, until their directory is referenced',
    async (navigation, text) => {
      const site = { [navigation]: text, 'docs/index.md': '', 'docs/lost.md': '', ...createPageFiles('docs/guide', 3) };
      const fixture = createDocProject({ 'CLAUDE.md': `The menu is \`${navigation}\`.`, ...site });
      expect(await fixture.listFindingLabels()).toEqual(['router-gap docs/lost.md', 'unreachable docs']);
      expect((await fixture.getFieldByPath('reachable'))['docs/guide/page-0.md']).toBe(false);
      fixture.writeFiles({ 'CLAUDE.md': 'Start at docs/index.md.' });
      expect(await fixture.listFindingLabels()).toEqual(['router-gap docs/lost.md', 'unreachable docs/guide']);
      fixture.writeFiles({ 'CLAUDE.md': 'Start at docs/index.md. The guides are in `docs/guide/`.' });
      expect(await fixture.listFindingLabels()).toEqual(['router-gap docs/lost.md']);
    },
  );

  it.each([
    [{ 'sidebars.js': "module.exports = [{ type: 'autogenerated' }]", ...createPageFiles('docs', 3) }],
    [{ 'docs/a.md': '---\nsort_rank: 1\n---', 'docs/b.md': '---\nsort_rank: 2\n---' }],
  ])('treats every page as listed when the navigation is generated', async (site) => {
    expect(await createDocProject({ 'CLAUDE.md': 'See `docs/`.', ...site }).listFindingLabels()).toEqual([]);
  });

  it('names no navigation file for a site whose navigation comes from front matter', async () => {
    const fixture = createDocProject({
      'CLAUDE.md': 'See `docs/`.',
      'docs/a.md': '---\nsort_rank: 1\n---\n',
      'docs/lost.md': '',
    });
    expect((await fixture.analyzeFindings()).findings).toMatchObject([
      { message: "No doc refers to docs/lost.md, and the site's menu does not list it." },
    ]);
  });

  it("resolves a site's root-relative link against its root, not the nearest same-named page", async () => {
    const fixture = createDocProject({
      'docs/docs.json': '{"navigation":["auth","v2/auth","v2/start"]}',
      'docs/v2/start.mdx': '[Auth](/auth)',
      'docs/v2/auth.mdx': '',
      'docs/auth.mdx': '',
    });
    expect((await fixture.getFieldByPath('refersTo'))['docs/v2/start.mdx']).toEqual(['docs/auth.mdx']);
  });

  it("requires no route to a site's translations, past versions and posts", async () => {
    const copies = { ...createPageFiles('i18n/pt-BR/docs', 3), ...createPageFiles('versioned_docs/version-2', 3) };
    const fixture = createDocProject({
      ...ROUTED_FILES,
      ...copies,
      'blog/2026-02-01-hello/index.md': '',
      'i18n/plurals.md': '',
    });
    expect(await fixture.listFindingLabels()).toEqual(['router-gap i18n/plurals.md']);
    const site = createDocProject({ 'CLAUDE.md': '', 'mkdocs.yml': '', ...createPageFiles('docs/blog', 3) });
    expect(await site.listFindingLabels()).toEqual([]);
  });

  it('requires no route to the prompts of a program or the data of an example', async () => {
    const fixture = createDocProject({
      ...ROUTED_FILES,
      ...createPageFiles('agents/prompts', 3),
      'examples/bot/output.md': '',
    });
    expect(await fixture.listFindingLabels()).toEqual([]);
  });
});

describe('broken links', () => {
  const listBrokenLinks = async (files: Record<string, string>) =>
    (await createDocProject(files).analyzeFindings()).findings
      .filter(({ rule }) => rule === 'broken-link')
      .map(({ target, line }) => `${line} ${target}`)
      .sort();

  it('reports links and imports to files that do not exist, on their lines', async () => {
    const text =
      '---\na: b\n---\nOne\n[a](gone.md#x) [b][ref]\n\n@docs/old.md\n<a href="src/gone.ts">c</a>\n\n[ref]: Guide.md\n';
    expect(await listBrokenLinks({ 'CLAUDE.md': text, 'guide.md': '' })).toEqual([
      '10 Guide.md',
      '5 gone.md#x',
      '7 docs/old.md',
      '8 src/gone.ts',
    ]);
  });

  it('reports no example, web route, generated file or template', async () => {
    const text = [
      'Write docs/example.md or `docs/other.md` or `[a](sample.md)`, then ask @someone about @types/node.',
      '```md\n[a](fenced.md)\n```',
      '<!-- [a](hidden.md) -->',
      '[a](url) [b](path/to/file.md) [c]({{name}}.md) [d](#top) [e](mailto:a@example.com) [f](../../issues/1)',
      '[g](/pricing) [h](build/api.md) [i](www.example.com/a) [[not a page]] [j](src/)',
    ].join('\n\n');
    expect(
      await listBrokenLinks({
        'CLAUDE.md': text,
        '.gitignore': 'build/',
        'src/a.ts': '',
        'docs/_template.md': '[a](fill-in.md)',
      }),
    ).toEqual([]);
  });

  it('reports a wiki link to a missing page in a doc that uses wiki links', async () => {
    const docs = { 'a/tax.md': '', 'a/twin.md': '', 'b/twin.md': '' };
    expect(await listBrokenLinks({ 'CLAUDE.md': '[[tax]] [[twin]] [[gone]] [[tool.ruff]]', ...docs })).toEqual([
      '1 gone',
    ]);
    expect(await listBrokenLinks({ 'CLAUDE.md': '[[bin]] [[gone.md]]' })).toEqual(['1 gone.md']);
  });

  it('allows a translated page to link to a page that exists only in the source language', async () => {
    const site = { 'mkdocs.yml': '', 'docs/ref/api.md': '', 'docs/ja/start.md': '[a](ref/api.md) [b](ref/gone.md)' };
    expect(await listBrokenLinks(site)).toEqual(['1 ref/gone.md']);
    const docusaurus = {
      'docs/ref/api.md': '',
      'versioned_docs/version-3/old.md': '',
      'i18n/de/docusaurus-plugin-content-docs/current/start.md': '[a](/ref/api.md) [b](old.md)',
      'i18n/de/docusaurus-plugin-content-docs/version-3/start.md': '[a](old.md)',
    };
    expect(await listBrokenLinks(docusaurus)).toEqual(['1 old.md']);
  });

  it("resolves a site's links as its generator does", async () => {
    const brokenLinks = await listBrokenLinks({
      'docs/docs.json': '{"navigation":["guide/a","guide/b"],"redirects":[{"source":"/guide/old"}]}',
      'docs/guide/a.mdx': '[b](/guide/b#x) [b](../b/) [old](/guide/old) [api](/api/users) [typo](/guide/c)',
      'docs/guide/b.mdx': '<Code>\n```js\nconst a = 1;\n\ncalls[0](a/b.md);\n```\n</Code>',
    });
    expect(brokenLinks).toEqual(['1 /guide/c']);
  });
});

it('reports instruction files that exceed their limits, and none at the limit', async () => {
  const fixture = createDocProject({ 'CLAUDE.md': 'x\n'.repeat(200), 'AGENTS.md': 'x'.repeat(32 * 1024) });
  expect(await fixture.listFindingLabels()).toEqual([]);
  fixture.writeFiles({ 'CLAUDE.md': 'x\n'.repeat(201), 'src/AGENTS.md': 'One byte too many' });
  expect(await fixture.listFindingLabels()).toEqual(['oversized-context CLAUDE.md', 'oversized-context src/AGENTS.md']);
});

it('ranks a repeatedly searched directory above an unused page', async () => {
  const fixture = createDocProject({
    ...ROUTED_FILES,
    'docs/a-lost.md': '',
    'zoo/README.md': formatPageList(1),
    ...createPageFiles('zoo', 2),
    'docs/page-0.md': 'zoo/README.md',
  });
  const log = new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('Find it');
  for (let count = 0; count < 4; count++) log.addGrep('refund', 'zoo');
  expect(await fixture.listFindingLabels()).not.toContain('hunting zoo');
  log.addGrep('refund', 'zoo');
  const { suggestions } = await fixture.analyzeFindings();
  expect(suggestions.map(({ id }) => id)).toEqual(['hunting:zoo', 'router-gap:docs/a-lost.md']);
  expect(suggestions[0].message).toContain('searched zoo/ 5 times');
});

it('ranks an orphan stub below a longer orphan doc', async () => {
  const fixture = createDocProject({
    'CLAUDE.md': '',
    'a-note.md': 'Drawn by hand.',
    'design.md': 'How it works.\n'.repeat(40),
  });
  expect((await fixture.analyzeFindings()).findings.map(({ path }) => path)).toEqual(['design.md', 'a-note.md']);
});

it('reports why a doc is protected, and ranks its finding first', async () => {
  const fixture = createDocProject({
    '.trigger-tree/config.sh': "TT_CRITICAL_GLOB='ops/*.md'",
    'CLAUDE.md': 'hub.md',
    'a.md': 'hub.md',
    'b.md': '---\ncritical: true\n---\nhub.md',
    'hub.md': '',
    'ops/restore.md': '',
    'security/keys.md': '',
    '_template.md': '',
  });
  expect(
    Object.fromEntries(
      getProtectionReasons(await fixture.sandbox.createEngine().openProject(fixture.root).getSnapshot()),
    ),
  ).toEqual({
    'CLAUDE.md': 'is always loaded',
    'b.md': 'is marked critical',
    'hub.md': 'is linked from 3 docs',
    'ops/restore.md': 'matches TT_CRITICAL_GLOB',
    'security/keys.md': 'is in a security folder',
    '_template.md': 'is a template',
  });
  const { findings } = await fixture.analyzeFindings();
  expect(findings.map(({ path }) => path)).toEqual(['b.md', 'ops/restore.md', 'security/keys.md', 'a.md']);
  expect(findings[1].message).toContain('protected: it matches TT_CRITICAL_GLOB');
});

it('keeps a finding dismissed, even after its line moves, until it is restored', async () => {
  const fixture = createDocProject({ 'CLAUDE.md': '[a](gone.md)' });
  await dismissFinding(fixture.sandbox.createEngine(), fixture.root, (await fixture.analyzeFindings()).findings[0].id);
  fixture.writeFiles({ 'CLAUDE.md': '# Shop\n\n[a](gone.md)' });
  expect(await fixture.listFindingLabels()).toEqual([]);
  expect(restoreFindings(fixture.sandbox.createEngine(), fixture.root)).toBe(1);
  expect(await fixture.listFindingLabels()).toEqual(['broken-link CLAUDE.md']);
});
