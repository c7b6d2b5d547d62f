import { expect, it } from 'vitest';
import { planFix } from '../../../src/core/engine/findings';
import { addLinks } from '../../../src/core/findings/fixes/add-links';
import { describeDoc } from '../../../src/core/findings/fixes/doc-description';
import { applyReplacement, retargetLink } from '../../../src/core/findings/fixes/retarget-link';
import { createDocProject, createPageFiles } from '../docs/support';

const addTaxLink = (text: string) =>
  addLinks(text, 'AGENTS.md', [{ path: 'docs/tax.md', title: 'Tax', description: 'Rates.' }], () => true);
const SECTION = '\n## More docs\n\n- [Tax](docs/tax.md): Rates.\n';

it.each([
  ['steps', '1. Open [A](docs/a.md).\n2. Follow [B](docs/b.md).\n'],
  ['alternatives', 'Pick one of:\n\n- [A](docs/a.md)\n- [B](docs/b.md)\n'],
  ['a list below a negative heading', '## Deprecated\n\n### Docs\n\n- [A](docs/a.md)\n'],
  ['a list on one topic', '## Deploying\n\n- [A](docs/a.md)\n'],
  ['a wide table', '| Doc | Owner | Due |\n|-|-|-|\n| [A](docs/a.md) | x | y |\n'],
  ['a generated list', '<!-- BEGIN list -->\n- [A](docs/a.md)\n<!-- END list -->\n'],
])('adds a section instead of joining %s', (_, block) => {
  expect(addTaxLink(`# Shop\n\n${block}`)).toBe(`# Shop\n\n${block}${SECTION}`);
});

it.each(['\n## License\n\nMIT\n', '\n---\n\nMade by the team.\n'])('adds the section above the footer %j', (footer) => {
  expect(addTaxLink(`# Shop\n\nText.\n${footer}`)).toBe(`# Shop\n\nText.\n${SECTION}${footer}`);
});

it.each(['More docs', '9. References'])('continues the section %j', (heading) => {
  const text = `# Shop\n\nText.\n\n## ${heading}\n\n- [A](a.md): Parts.\n`;
  expect(addTaxLink(text)).toBe(`${text}- [Tax](docs/tax.md): Rates.\n`);
});

it.each([
  ['---\nread_when:\n  - Changing rates\n---\n# Tax', 'Read when changing rates.'],
  ['---\ndescription: How VAT is rounded\n---\n# Tax\n\nOther text goes here.', 'How VAT is rounded'],
  ['# Tax\n\nThis guide explains how [VAT](vat.md) is\n**rounded**. It is long.', 'How VAT is rounded.'],
  ['# Tax\n\nOwner: the billing team.\n\n## Rates\n\n## Refunds', undefined],
  ['# Tax\n\n## Rates\n\n## More', undefined],
  ['# Tax\n\nTo learn about rates, see [Rates](rates.md).', undefined],
  ['# Tax\n\nRun these checks from the root.', undefined],
  ['# Tax', undefined],
])('describes %j as %j', (text, expected) => {
  expect(describeDoc(text)).toBe(expected);
});

it.each([
  ['---\nread_when: Adding a test\n---\n', 'Read when adding a test.'],
  ['# T\n\nThis guide explains how the suite runs.', 'How the suite runs. Read before testing.'],
  ['# T\n\nThis project uses unit tests throughout.', 'Read before testing.'],
  [
    '# T\n\nAdapted from Appendix B. of the standard. More.',
    'Adapted from Appendix B. of the standard. Read before testing.',
  ],
])('adds the occasion of the topic where the doc gives none: %j', (text, expected) => {
  expect(describeDoc(text, 'Read before testing.')).toBe(expected);
});

it('rewrites only the occurrences that parse as the broken reference', () => {
  const link = { target: 'a.md', line: 1, missingPath: 'a.md', movedTo: 'new/a.md' };
  const unrelatedText = '\n\n`[x](a.md)` [y](old/a.md) a.md.bak v1:a.md\n\n```\n[x](a.md) a.md\n```\n';
  expect(retargetLink(`[a.md](a.md)${unrelatedText}`, 'x.md', { ...link, kind: 'link' }, 'new/a.md')).toBe(
    `[new/a.md](new/a.md)${unrelatedText}`,
  );
  expect(retargetLink(`Read a.md.${unrelatedText}`, 'x.md', { ...link, kind: 'path' }, 'new/a.md')).toBe(
    `Read new/a.md.${unrelatedText}`,
  );
});

it.each([
  ['[a.md](a.md)', 'a.md', '[old/a.md](../old/a.md)'],
  ['[./a.md](./a.md)', './a.md', '[../old/a.md](../old/a.md)'],
  ['[a.md](./a.md)', './a.md', '[a.md](../old/a.md)'],
  ['[a.md#top](a.md#top)', 'a.md#top', '[old/a.md#top](../old/a.md#top)'],
  ['[A](/Users/me/shop/old/a.md)', '/Users/me/shop/old/a.md', '[A](../old/a.md)'],
])('retains the style of the label of %s', (text, target, expected) => {
  const link = { kind: 'link', target, line: 1, missingPath: 'api/a.md' } as const;
  expect(retargetLink(text, 'api/x.md', link, 'old/a.md')).toBe(expected);
});

it('updates a label that names the doc from which a heading moved', () => {
  const replacement = { kind: 'link', oldText: 'a.md#tax', newText: 'docs/b.md#tax' } as const;
  expect(applyReplacement('[a.md](a.md#tax) [Tax](a.md#tax)', 'x.md', replacement)).toBe(
    '[docs/b.md](docs/b.md#tax) [Tax](docs/b.md#tax)',
  );
});

it.each(['docs/pricing.md', '~/notes/pricing.md'])(
  "does not point %s at a same-named file in a tool's directory",
  async (target) => {
    const fixture = createDocProject({
      'CLAUDE.md': `[Pricing](${target})`,
      '.claude/rules/pricing.md': '# Pricing\n',
    });
    expect((await fixture.analyzeFindings()).suggestions).toEqual([]);
  },
);

it('corrects with one fix the paths in a doc that one move made stale', async () => {
  const fixture = createDocProject({
    'AGENTS.md': '- Carts are in `src/contexts/cart-state.ts`.\n- Users are in `src/contexts/user-state.ts`.\n',
    'src/context/cart-state.ts': '',
    'src/context/user-state.ts': '',
  });
  expect((await fixture.analyzeFindings()).suggestions.map(({ fixTitle }) => fixTitle)).toEqual([
    'Point the paths in AGENTS.md at src/context/cart-state.ts and src/context/user-state.ts',
  ]);
});

it('advises to merge two long instruction files instead of importing one', async () => {
  const formatRules = (noun: string, count: number) =>
    Array.from({ length: count }, (_, index) => `- Name the ${noun} number ${index} after its table.\n`).join('');
  const fixture = createDocProject({ 'AGENTS.md': formatRules('model', 20), 'CLAUDE.md': formatRules('queue', 15) });
  expect((await fixture.analyzeFindings()).suggestions).toMatchObject([
    { rule: 'instruction-drift', advice: 'Merge the shared text into AGENTS.md, and import it in CLAUDE.md' },
  ]);
});

it('retains a label that is the project-relative path of the target', () => {
  const link = { kind: 'link', target: 'docs/a.md', line: 1, missingPath: 'api/docs/a.md' } as const;
  expect(retargetLink('[`docs/a.md`](docs/a.md)', 'api/x.md', link, 'docs/a.md')).toBe('[`docs/a.md`](../docs/a.md)');
});

it.each([
  ['[a](ci/release.yml)', ['Point the link in addon/README.md at ci/release.yml']],
  ['[a](ci/release.yml) [b](ci/build.yml) [c](ci/cleanup.yml)', []],
])('corrects %j only if most files that it links in the missing directory exist', async (text, expected) => {
  const fixture = createDocProject({ 'CLAUDE.md': 'addon/README.md', 'addon/README.md': text, 'ci/release.yml': '' });
  expect((await fixture.analyzeFindings()).suggestions.map(({ fixTitle }) => fixTitle)).toEqual(expected);
});

it.each([
  ['notes.txt', 'client/README.md'],
  ['package.json', 'CLAUDE.md'],
])('links a doc next to %s from %s', async (name, expectedSource) => {
  const fixture = createDocProject({
    'CLAUDE.md': 'client/README.md',
    'client/README.md': '# Client',
    'client/TESTING.md': '# Testing',
    [`client/${name}`]: '{}',
  });
  expect((await fixture.analyzeFindings()).suggestions).toMatchObject([
    { fixTitle: `Link client/TESTING.md from ${expectedSource}` },
  ]);
});

it.each([
  ['CLAUDE.md', 1],
  ['README.md', 3],
])('does not extend an index that names the directory, with a link in %s and %i docs', async (sourcePath, docCount) => {
  const { findings, suggestions } = await createDocProject({
    'CLAUDE.md': '',
    [sourcePath]: 'docs/README.md',
    'docs/README.md': '# Docs\n\nExcerpts are in `docs/excerpts/`.',
    ...createPageFiles('docs/excerpts', docCount),
  }).analyzeFindings();
  expect([findings.length, suggestions]).toEqual([1, []]);
});

it.each([
  ['skills/tax/SKILL.md', false],
  ['.claude/skills/tax/SKILL.md', true],
])('points a link in %s out of the skill: %s', async (path, expected) => {
  const fixture = createDocProject({ 'CLAUDE.md': 'docs/a.md', 'docs/a.md': '', [path]: '[a](docs/a.md)' });
  const { findings } = await fixture.analyzeFindings();
  expect(findings.find(({ rule }) => rule === 'broken-link')!.fixTitle !== undefined).toBe(expected);
});

it('does not point a link at a test snapshot', async () => {
  const fixture = createDocProject({ 'CLAUDE.md': '[a](docs/tax.md)', 'tests/docs/snapshots/tax.md': '# Tax' });
  expect(await fixture.analyzeFindings()).toMatchObject({ findings: [{ rule: 'broken-link' }], suggestions: [] });
});

it('does not correct the links in the source of a generated doc', async () => {
  const fixture = createDocProject({
    'CLAUDE.md': 'docs/a.md',
    'docs/a.md': '',
    'gen/README.src.md': '[a](docs/a.md)',
  });
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('describes a new index of decision records by its use', async () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': '', ...createPageFiles('adr', 3) });
  const { edits } = (await planFix(sandbox.createEngine(), root, 'unreachable:adr'))!;
  expect(edits.find(({ path }) => path === 'CLAUDE.md')!.after).toBe(
    '- [Architecture decision records](adr/README.md): Read before changing the design.\n',
  );
});

it('corrects a link to a same-named doc only if that has the heading', async () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': '[a](tax.md#vat-rates) [b](tax.md#refunds)',
    'docs/tax.md': '# Tax\n\n## VAT rates',
  });
  const planRelink = (anchor: string) =>
    planFix(sandbox.createEngine(), root, `broken-link:CLAUDE.md:tax.md#${anchor}`);
  expect((await planRelink('vat-rates'))!.edits).toMatchObject([
    { after: '[a](docs/tax.md#vat-rates) [b](tax.md#refunds)' },
  ]);
  await expect(planRelink('refunds')).rejects.toThrow('has no automatic fix');
});

it.each([
  ['a file that is over its limit', { 'CLAUDE.md': 'x\n'.repeat(250), 'a.md': '# A' }],
  ['a name with a control character', { 'CLAUDE.md': '', 'a\x1b.md': '# A' }],
])('offers no edit for %s', async (_, files) => {
  const { findings } = await createDocProject(files).analyzeFindings();
  expect(findings.filter(({ rule }) => rule === 'router-gap').map(({ fixTitle }) => fixTitle)).toEqual([undefined]);
});
