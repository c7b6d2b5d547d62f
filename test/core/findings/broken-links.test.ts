import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { applyFix, dismissFinding, getFindingsForDocs } from '../../../src/core/engine/findings';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, type DocProject } from '../docs/support';

const formatLinks = (...targets: string[]) => targets.map((target) => `[a](${target})\n`).join('');
const listFindings = async (project: DocProject) =>
  (await project.analyzeFindings()).findings.filter(({ rule }) => rule === 'broken-link');
const listMessages = async (project: DocProject) => (await listFindings(project)).map(({ message }) => message);

it('accepts line numbers, home paths, web pages, wiki spellings, future memories and program input', async () => {
  const project = createDocProject({
    'CLAUDE.md': formatLinks('src/cart.ts:12', '~/notes/cart.md', 'help/cart.htm'),
    'src/cart.ts': '',
    'wiki/Home.md': '[[Home]] [[Quick Start]]',
    'wiki/quick-start.md': '',
    '.claude/memory/tax.md': '[[tax]] [[refund-plan]]',
    'prompts/summary.md': formatLinks('overview.md'),
  });
  expect(await listMessages(project)).toEqual([]);
});

it('lists the links to one target once, at the most exposed, and marks and dismisses each', async () => {
  const project = createDocProject({ 'CLAUDE.md': formatLinks('gone.md'), 'API.md': `\n${formatLinks('gone.md#a')}` });
  const [finding, otherFinding] = await listFindings(project);
  expect(otherFinding).toBeUndefined();
  expect(finding).toMatchObject({
    path: 'CLAUDE.md',
    message: '2 links in CLAUDE.md and API.md point at gone.md, which does not exist.',
    occurrences: [{ path: 'CLAUDE.md' }, { path: 'API.md', line: 2, target: 'gone.md#a' }],
  });
  const engine = project.sandbox.createEngine();
  expect((await getFindingsForDocs(engine, project.root, ['API.md']))[0]).toContainEqual(
    expect.objectContaining({ rule: 'broken-link', line: 2, target: 'gone.md#a' }),
  );
  await dismissFinding(engine, project.root, finding.id);
  expect(await listMessages(project)).toEqual([]);
  expect((await project.analyzeFindings()).dismissed).toBe(1);
});

it('fails the check at a new link to a target that the baseline accepts elsewhere', async () => {
  const { sandbox, root, writeFiles } = createDocProject({
    'CLAUDE.md': formatLinks('gone.md', 'API.md'),
    'API.md': '',
  });
  await checkDocs(sandbox.createEngine(), root, { updateBaseline: true });
  writeFiles({ 'API.md': formatLinks('gone.md') });
  expect(await checkDocs(sandbox.createEngine(), root)).toMatchObject({
    passed: false,
    findings: [
      { path: 'CLAUDE.md', isNew: false },
      { path: 'API.md', isNew: true },
    ],
  });
});

it.each([
  [
    'point into src/lib/, but their files are in src/core/',
    ['../src/lib/cart.ts', '../src/lib/tax.ts', '../src/lib/pay.ts'],
  ],
  ['start at the root instead of the directory of the doc', ['src/core/cart.ts', 'src/core/tax.ts', 'src/core/pay.ts']],
  ['differ in case from the names of their files', ['../src/core/Cart.ts', '../src/core/Tax.ts', '../src/core/Pay.ts']],
])('repairs with one fix the links that %s', async (predicate, [first, ...others]) => {
  const project = createDocProject({
    'docs/code.md': formatLinks(`${first}:7`, ...others),
    'src/core/cart.ts': '',
    'src/core/tax.ts': '',
    'src/core/pay.ts': '',
  });
  const findings = await listFindings(project);
  expect(findings).toMatchObject([{ message: `3 links in docs/code.md ${predicate}.` }]);
  await applyFix(project.sandbox.createEngine(), project.root, findings[0].id);
  expect(readFileSync(join(project.root, 'docs/code.md'), 'utf8')).toBe(
    formatLinks('../src/core/cart.ts:7', '../src/core/tax.ts', '../src/core/pay.ts'),
  );
});

it('lists a missing directory once, and a doc with many missing targets', async () => {
  const project = createDocProject({
    'CLAUDE.md': formatLinks('old/a.md', 'old/b.md', 'old/deep/c.md'),
    'API.md': formatLinks(...[1, 2, 3, 4, 5, 6].map((index) => `part${index}.md`)),
  });
  expect(await listMessages(project)).toEqual([
    '3 links in CLAUDE.md point into old/, which does not exist.',
    '6 links in API.md lead to missing files.',
  ]);
});

it('lists a directory of plans once and last, except a plan that agents read', async () => {
  const project = createDocProject({
    'docs/plans/cart.md': formatLinks('a.md', 'b.md'),
    'docs/plans/pay.md': formatLinks('c.md'),
    'docs/tax.md': formatLinks('d.md'),
  });
  expect(await listMessages(project)).toEqual([
    'docs/tax.md links to d.md, which does not exist.',
    '3 links in docs/plans/cart.md and docs/plans/pay.md lead to missing files.',
  ]);
  new TranscriptBuilder(project.sandbox, project.root).addPrompt('Go').addRead('docs/plans/pay.md');
  expect((await listMessages(project))[0]).toMatch(/^docs\/plans\/pay.md links to c.md/);
});
