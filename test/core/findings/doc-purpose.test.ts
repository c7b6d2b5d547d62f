import { expect, it } from 'vitest';
import { getDocPurpose } from '../../../src/core/findings/analysis/doc-purpose';
import { computeHealth } from '../../../src/core/insights/health';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, createPageFiles } from '../docs/support';

const SOURCE_FILES = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`lib/module${index}.ts`, '']));
const formatDoc = (introduction: string) => `# Title\n\n${introduction}\n\n## Part\n\n${'More text. '.repeat(60)}\n`;
const PLAIN_DOC = formatDoc('It has a few parts.');
const CODE_DOC = formatDoc('It spans `module1.ts`, `module2.ts` and `lib/module3.ts`.');

it('classifies docs by the evidence of source files, manifests, front matter and their own text', async () => {
  const cases: [path: string, purpose: string, text?: string][] = [
    ['site/articles/deep/a.md', 'program-input'],
    ['engine/texts/first.md', 'program-input'],
    ['engine/texts/second.md', 'program-input'],
    ['server/welcome.md', 'program-input'],
    ['addon/agents/helper.md', 'program-input'],
    ['misc/run.md', 'program-input', '---\nargument-hint: file\n---\nRun it.'],
    ['misc/persona.md', 'program-input', 'You are a careful reviewer.'],
    ['dependency-licenses.mac.md', 'human'],
    ['docs/testing.ja.md', 'human'],
    ['docs/2025-03-04-rollout.md', 'record'],
    ['docs/conventions.md', 'record', formatDoc('> **Superseded** by the wiki.')],
    ['docs/login.md', 'record', '# Login\n\nSee [the site](https://example.com/login).'],
    ['web/welcome.md', 'published', '---\nslug: welcome\n---\nHello.'],
    ['docs/pricing.md', 'reference'],
    ['docs/cache-plan.md', 'reference', formatDoc('Change `module1.ts`, `module2.ts` and `module3.ts`.')],
    ['docs/cache.md', 'guide', CODE_DOC],
    ['docs/testing.md', 'guide'],
    ['docs/architecture.md', 'guide'],
    ['docs/getting-started.md', 'reference', CODE_DOC],
    ['design/KEP-12-cache.md', 'reference', CODE_DOC],
    ['design/queue.md', 'reference', `${CODE_DOC}\n## Non-goals\n\n## Test plan\n`],
    ['docs/fragment.md', 'reference', CODE_DOC.replace(/^#.*/gm, '')],
    ['docs/library-testing.md', 'reference', formatDoc('Copied text.\n\n'.repeat(8000))],
    ['internal/README.src.md', 'program-input'],
    ['docs/map.example.md', 'program-input', CODE_DOC],
    ['updates/2026-May.md', 'record', CODE_DOC],
    ['design/proposed-cache.md', 'reference', CODE_DOC],
    ['docs/themes.md', 'reference', CODE_DOC],
    ['web/CONTRIBUTING.md', 'reference'],
    ['api/CONTRIBUTING.md', 'guide', formatDoc('Run `pnpm test` first.')],
    ['book/docs/contributing.md', 'guide', formatDoc('```sh\nuv run pytest\n```')],
    ['book/docs/architecture.md', 'guide', CODE_DOC],
    ['book/docs/development.md', 'published', formatDoc('Run `npm run build` in your app.')],
    ['book/docs/testing.md', 'published', CODE_DOC],
    ['dev/plugin_template/rules/testing.md', 'program-input'],
    ['actions/write.md', 'program-input'],
  ];
  const docSet = await createDocProject({
    ...SOURCE_FILES,
    ...Object.fromEntries(cases.map(([path, , text]) => [path, text ?? PLAIN_DOC])),
    'site/index.ts': "const pages = import.meta.glob('./articles/**/*.md');",
    'engine/src/lib.rs': 'const TEXT: &str = include_str!(\n  "../texts/first.md");',
    'server/main.go': '//go:embed welcome.md\nvar welcome string',
    ...Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`actions/action${index}.go`, ''])),
    'actions/write.go': '//go:embed write.md\nvar description string',
    'README.md': '[Themes](docs/themes.md)',
    'book/mkdocs.yml': 'site_name: Shop',
    'addon/.claude-plugin/plugin.json': '{}',
    'main.ts': "// Read 'docs/testing.md'.\nthrow new Error('Open docs/architecture.md');",
    'docs.test.ts': "readFileSync('docs/testing.md');",
  }).loadDocSet();
  expect(cases.map(([path]) => [path, getDocPurpose(docSet.docs.get(path)!, docSet)])).toEqual(
    cases.map(([path, purpose]) => [path, purpose]),
  );
});

it('offers a fix for a doc without evidence only once agents read it', async () => {
  const fixture = createDocProject({ ...SOURCE_FILES, 'CLAUDE.md': '', 'docs/pricing.md': PLAIN_DOC });
  expect(await fixture.analyzeFindings()).toMatchObject({
    findings: [{ id: 'router-gap:docs/pricing.md' }],
    suggestions: [],
  });
  const log = new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('Go');
  for (let count = 0; count < 3; count++) log.addRead('docs/pricing.md');
  expect((await fixture.analyzeFindings()).suggestions).toMatchObject([
    { fixTitle: 'Link docs/pricing.md from CLAUDE.md' },
  ]);
});

it('reports a directory once, not again for each of its docs', async () => {
  const fixture = createDocProject({ 'CLAUDE.md': 'docs/page-0.md', ...createPageFiles('docs', 5) });
  expect(await fixture.listFindingLabels()).toEqual(['no-index docs']);
});

it("names the guides that a directory's finding includes", async () => {
  const fixture = createDocProject({
    ...SOURCE_FILES,
    'CLAUDE.md': 'x\n'.repeat(250),
    ...createPageFiles('docs', 3),
    'docs/architecture/logging.md': PLAIN_DOC,
  });
  expect((await fixture.analyzeFindings()).findings.find(({ path }) => path === 'docs')!.message).toBe(
    'No instruction file leads to 3 docs in docs/. Also without a route: docs/architecture/logging.md.',
  );
});

it("links a site's contributor guide, but none of many docs on single features", async () => {
  const featureDoc = `---\nread_when: Changing it\n---\n${CODE_DOC}`;
  const fixture = createDocProject({
    ...SOURCE_FILES,
    'CLAUDE.md': 'design/page-0.md',
    ...Object.fromEntries(Object.keys(createPageFiles('design', 30)).map((path) => [path, featureDoc])),
    'mkdocs.yml': 'site_name: Shop',
    'docs/contributing.md': formatDoc('Run `make test` after editing `module1.ts` or `module2.ts`.').repeat(3),
    'docs/pricing.md': PLAIN_DOC,
  });
  expect((await fixture.analyzeFindings()).suggestions.map(({ fixTitle }) => fixTitle)).toEqual([
    'Link docs/contributing.md from CLAUDE.md',
  ]);
});

it('ranks a working client that loads nothing first, and grades it', async () => {
  const { sandbox, root, analyzeFindings } = createDocProject({ 'GEMINI.md': '[a](gone.md)', 'a.md': '# A' });
  for (let session = 0; session < 3; session++) {
    const log = new TranscriptBuilder(sandbox, root).addPrompt('Go');
    for (let count = 0; count < 10; count++) log.addRead('a.md');
  }
  expect((await analyzeFindings()).findings[0]).toMatchObject({
    rule: 'no-entry-point',
    fixTitle: 'Create CLAUDE.md, leading to GEMINI.md',
  });
  const { parts } = computeHealth(await sandbox.createEngine().openProject(root).getSnapshot())!;
  expect(parts.find(({ name }) => name === 'Launch context')).toMatchObject({
    points: 0,
    detail: 'Claude Code loads nothing at launch',
  });
});

it('parses footnotes, mathematics, block references, entities, declared names and own URLs', async () => {
  const fixture = createDocProject({
    'CLAUDE.md': [
      'A claim[^1], and $f[x](1.5)$.',
      '[[a^block]] [[^own]] [[billing-map]] <a href="r&amp;d.md">Research</a>',
      '[Own](https://github.com/acme/shop/blob/main/own.md) [Other](https://github.com/acme/other/blob/main/other.md)',
      '[^1]: paper.pdf',
    ].join('\n\n'),
    'billing.md': '---\nname: billing-map\n---\n',
    ...Object.fromEntries(['a.md', 'r&d.md', 'own.md', 'other.md'].map((path) => [path, ''])),
  });
  fixture.sandbox.runGit(fixture.root, ['remote', 'add', 'origin', 'git@github.com:acme/shop.git']);
  expect(await fixture.listFindingLabels()).toEqual(['router-gap other.md']);
});
