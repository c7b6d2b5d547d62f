import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { checkDocs } from '../../../src/core/engine/check';
import { applyFix } from '../../../src/core/engine/findings';
import type { RuleId } from '../../../src/core/model/rule-ids';
import { createDocProject, type DocProject } from '../docs/support';

const BASE_FILES = { 'CLAUDE.md': '# Shop\n', 'src/cart.ts': '', 'src/api/orders.ts': '' };
const formatDefinition = (frontMatter: string, body = 'Text.\n') => `---\n${frontMatter}\n---\n${body}`;
const formatSkill = (name: string, body?: string) => formatDefinition(`name: ${name}\ndescription: Does ${name}`, body);

const listFindings = async (project: DocProject, ruleId: RuleId) =>
  (await project.analyzeFindings()).findings.filter(({ rule }) => rule === ruleId);
const getMessagesByPath = async (project: DocProject, ruleId: RuleId) =>
  Object.fromEntries((await listFindings(project, ruleId)).map(({ path, message }) => [path, message]));
const readProjectFile = ({ root }: DocProject, path: string) => readFileSync(join(root, path), 'utf8');

/** Applies the fix of the only finding of `ruleId`, and asserts that it resolves the finding. */
async function applyOnlyFix(project: DocProject, ruleId: RuleId) {
  const findings = await listFindings(project, ruleId);
  expect(findings).toHaveLength(1);
  await applyFix(project.sandbox.createEngine(), project.root, findings[0].id);
  expect(await listFindings(project, ruleId)).toEqual([]);
}

describe('invalid-definition', () => {
  it('names the client and what it does with each file', async () => {
    const project = createDocProject({
      ...BASE_FILES,
      '.claude/skills/ship.md': formatSkill('ship'),
      '.claude/skills/team/lint/SKILL.md': formatSkill('lint'),
      '.claude/skills/pay/SKILL.md': formatDefinition('description: "open quote'),
      '.claude/rules/api.md': formatDefinition('applyTo: "src/api/**"'),
      '.claude/agents/tester.md': formatDefinition('name: tester'),
      '.agents/skills/long/SKILL.md': formatDefinition(`name: long\ndescription: ${'a'.repeat(1025)}`),
      '.cursor/rules/style.md': 'Use tabs.\n',
      '.github/instructions/sql.md': formatDefinition('applyTo: "**/*.sql"'),
      '.github/instructions/ts.instructions.md': formatDefinition('globs: "**/*.ts"'),
    });
    expect(await getMessagesByPath(project, 'invalid-definition')).toEqual({
      '.claude/skills/ship.md': expect.stringMatching(
        /^Claude Code does not find .* \.claude\/skills\/ship\/SKILL\.md/,
      ),
      '.claude/skills/team/lint/SKILL.md': expect.stringContaining('expects .claude/skills/lint/SKILL.md'),
      '.claude/skills/pay/SKILL.md': expect.stringMatching(/^Claude Code ignores the description.*not valid YAML/),
      '.claude/rules/api.md': expect.stringContaining('it reads "paths", not "applyTo"'),
      '.claude/agents/tester.md': expect.stringMatching(/^Claude Code skips .* no description/),
      '.agents/skills/long/SKILL.md': expect.stringMatching(/^Codex lists only the first 1,024/),
      '.cursor/rules/style.md': expect.stringMatching(/^Cursor skips .*\.mdc/),
      '.github/instructions/sql.md': expect.stringContaining('sql.instructions.md'),
      '.github/instructions/ts.instructions.md': expect.stringMatching(/^GitHub Copilot attaches .* to no file/),
    });
  });

  it('reports neither ordinary docs, samples, nor files that only another client would skip', async () => {
    const project = createDocProject({
      ...BASE_FILES,
      'CLAUDE.md': 'See [notes](.claude/skills/notes.md).\n',
      '.github/copilot-instructions.md': '# Shop\n',
      '.claude/skills/notes.md': '# Notes\n',
      '.claude/skills/README.md': '# Skills\n',
      '.claude/skills/ship/SKILL.md': formatDefinition(
        'name: Ship It\ndescription: Use when: late\nargument-hint: [a] [b]',
      ),
      '.claude/skills/ship/steps/SKILL.md': formatSkill('steps'),
      '.claude/agents/README.md': '# Agents\n',
      '.claude/agents/shared/context.md': '# Context\n',
      '.claude/rules/all.md': formatDefinition('globs: "**/*"'),
      '.cursor/rules/style.md': 'Source of the rule.\n',
      '.cursor/rules/style.mdc': formatDefinition('alwaysApply: true'),
      '.agents/skills/deploy.md': formatDefinition('description: Deploys\ntriggers: [deploy]'),
      'AGENTS.md': '# Shop\n',
      '.agents/skills/style-example/SKILL.md': '# Copy this skill\n',
      'templates/app/.claude/skills/flat.md': formatSkill('flat'),
    });
    expect(await getMessagesByPath(project, 'invalid-definition')).toEqual({});
  });

  it.each([
    ['---\r\nglobs: *.ts, src/{api,web}/**\r\ntitle: API\r\n---\r\nglobs: text\r\n', '\r\n'],
    ['---\nglobs:\n  - "*.ts"\n  - src/{api,web}/**\ntitle: API\n---\nglobs: text\n', '\n'],
  ])('renames globs to paths in %j', async (text, lineEnding) => {
    const project = createDocProject({ ...BASE_FILES, '.claude/rules/api.md': text });
    await applyOnlyFix(project, 'invalid-definition');
    expect(readProjectFile(project, '.claude/rules/api.md')).toBe(
      '---\npaths:\n  - "*.ts"\n  - "src/{api,web}/**"\ntitle: API\n---\nglobs: text\n'.replaceAll('\n', lineEnding),
    );
  });

  it('reports the TOML subagents that Codex skips', async () => {
    const fields = 'name = "a"\ndescription = "A"\n';
    const project = createDocProject({
      'AGENTS.md': '# Shop\n',
      '.codex/config.toml': '[agents.declared]\ndescription = "A"\nconfig_file = "agents/declared.toml"\n',
      '.codex/agents/declared.toml': 'model = "large"\n',
      '.codex/agents/valid.toml': `${fields}developer_instructions = "Review."\n`,
      '.codex/agents/team/blank.toml': `${fields}developer_instructions = " "\n`,
      '.codex/agents/syntax.toml': `${fields}developer_instructions = Review\n`,
    });
    const { findings } = await checkDocs(project.sandbox.createEngine(), project.root);
    expect(findings.map(({ file, line, message }) => `${file}:${line} ${message.split(', ')[1]}`)).toEqual([
      '.codex/agents/syntax.toml:3 because it is not valid TOML.',
      '.codex/agents/team/blank.toml:1 because it has no developer_instructions.',
    ]);
  });

  it('accepts an empty file, a doc among skills, and a skill whose name differs from its directory, which clients load', async () => {
    const project = createDocProject({
      ...BASE_FILES,
      '.claude/agents/draft.md': '',
      '.github/skills/offline.md': '# Offline setup\n',
      '.github/skills/ship/SKILL.md': formatSkill('deploy'),
    });
    expect(await listFindings(project, 'invalid-definition')).toEqual([]);
  });

  it('reports a directory of nested skills once', async () => {
    const project = createDocProject({
      ...BASE_FILES,
      '.claude/skills/pack/ship/SKILL.md': formatSkill('ship'),
      '.claude/skills/pack/lint/SKILL.md': formatSkill('lint'),
    });
    expect(Object.values(await getMessagesByPath(project, 'invalid-definition'))).toEqual([
      'Claude Code does not find the 2 skills in .claude/skills/pack/; it expects them directly in .claude/skills/.',
    ]);
  });

  it('moves a flat skill into its directory', async () => {
    const project = createDocProject({ ...BASE_FILES, '.claude/skills/ship.md': formatSkill('ship') });
    await applyOnlyFix(project, 'invalid-definition');
    expect(readProjectFile(project, '.claude/skills/ship/SKILL.md')).toBe(formatSkill('ship'));
    expect(existsSync(join(project.root, '.claude/skills/ship.md'))).toBe(false);
  });

  it('offers no fix that would break a link or unload a rule', async () => {
    const project = createDocProject({
      ...BASE_FILES,
      '.claude/skills/ship.md': formatSkill('ship', '[Cart](../../src/cart.ts)\n'),
      '.claude/rules/go.md': formatDefinition('globs: "**/*.go"'),
    });
    expect((await listFindings(project, 'invalid-definition')).map(({ fixTitle }) => fixTitle)).toEqual([
      undefined,
      undefined,
    ]);
  });
});

it("unmatched-glob uses each client's semantics, and accepts globs for ignored files", async () => {
  const project = createDocProject({
    ...BASE_FILES,
    '.gitignore': 'dist/\n.env\n',
    '.claude/rules/any-depth.md': formatDefinition('paths: "*.ts"'),
    '.claude/rules/one-match.md': formatDefinition('paths: ["lib/**", "src/api"]'),
    '.claude/rules/other-case.md': formatDefinition('paths: "**/billing/**"'),
    'src/Billing/tax.ts': '',
    '.claude/rules/build.md': formatDefinition('paths: "dist/**"'),
    '.claude/rules/env.md': formatDefinition('paths: ".env"'),
    '.claude/rules/moved.md': formatDefinition('paths:\n  - "server/**/*.ts"\n  - "!**/*.md"'),
    '.cursor/rules/root-only.mdc': formatDefinition('globs: *.ts'),
    '.cursor/rules/always.mdc': formatDefinition('globs: *.go\nalwaysApply: true'),
  });
  expect(await listFindings(project, 'unmatched-glob')).toMatchObject([
    { path: '.cursor/rules/root-only.mdc', line: 2, message: expect.stringContaining('"**/*.ts" would match') },
    { path: '.claude/rules/moved.md', line: 3, target: 'server/**/*.ts' },
  ]);
});

it.each([
  [['go'], 2],
  [['go', 'cs', 'rb'], 1],
])(
  'unmatched-glob takes rules for the absent file types %j as a collection or not',
  async (extensions, expectedCount) => {
    const rules = extensions.map((name) => [`.claude/rules/${name}.md`, formatDefinition(`paths: "**/*.${name}"`)]);
    const project = createDocProject({
      ...BASE_FILES,
      ...Object.fromEntries(rules),
      '.claude/rules/moved.md': formatDefinition('paths: "server/**"'),
    });
    expect(await listFindings(project, 'unmatched-glob')).toHaveLength(expectedCount);
  },
);

describe('instruction-drift', () => {
  const formatRules = (count: number, first = 0) =>
    Array.from({ length: count }, (_, index) => `- Follow the convention number ${first + index} here.\n`).join('');

  it('imports a fuller AGENTS.md that CLAUDE.md hides', async () => {
    const project = createDocProject({
      'AGENTS.md': formatRules(3),
      'CLAUDE.md': '# Shop\n\nAnswer in short sentences.\n',
    });
    await applyOnlyFix(project, 'instruction-drift');
    expect(readProjectFile(project, 'CLAUDE.md')).toBe('# Shop\n\n@AGENTS.md\n\nAnswer in short sentences.\n');
  });

  it.each([
    ['refers to it', 'Read AGENTS.md first.\n'],
    [
      'differs only in formatting and client names',
      `${formatRules(5).replaceAll('- ', '* ')}This file is for Claude Code.\n`,
    ],
  ])('accepts a CLAUDE.md that %s', async (_, text) => {
    const project = createDocProject({ 'AGENTS.md': `${formatRules(5)}This file is for Codex.\n`, 'CLAUDE.md': text });
    expect(await listFindings(project, 'instruction-drift')).toEqual([]);
  });

  it.each([
    [
      'whose scoped rules have the shared text',
      { 'AGENTS.md': formatRules(4), '.claude/rules/src.md': formatDefinition('paths: src', formatRules(4)) },
    ],
    [
      'that forwards to the same doc as AGENTS.md',
      { 'AGENTS.md': `Read [it](GUIDE.md).\n${formatRules(3)}`, 'CLAUDE.md': '[Guide](GUIDE.md)', 'GUIDE.md': '' },
    ],
  ])('accepts a CLAUDE.md %s', async (_, files) => {
    expect(await listFindings(createDocProject({ ...BASE_FILES, ...files }), 'instruction-drift')).toEqual([]);
  });

  it('reports copies that have diverged at the first line that one lacks', async () => {
    const project = createDocProject({ 'AGENTS.md': formatRules(6), 'CLAUDE.md': formatRules(8) });
    expect(await listFindings(project, 'instruction-drift')).toMatchObject([{ path: 'CLAUDE.md', line: 7 }]);
  });

  it.each([
    ['Use pnpm, never npm.', 'Use npm, never pnpm.', 1],
    ['Never run `make deploy`.', 'Run `make deploy` before committing.', 1],
    ['Use pnpm, never npm.', 'Do not use npm. Use pnpm.', 0],
    ['Use pnpm, never npm.', 'Never use yarn.', 0],
    ['Never run `npm publish`.', 'Run `npm test` before committing.', 0],
  ])('compares the directives %j and %j', async (first, second, expectedCount) => {
    const project = createDocProject({ 'CLAUDE.md': `- ${first}\n`, '.claude/rules/tools.md': `- ${second}\n` });
    expect(await listFindings(project, 'instruction-drift')).toHaveLength(expectedCount);
    expect((await checkDocs(project.sandbox.createEngine(), project.root)).findings).toHaveLength(expectedCount);
  });

  it('imports a nested AGENTS.md that the root CLAUDE.md hides', async () => {
    const project = createDocProject({
      'AGENTS.md': '',
      'CLAUDE.md': '@AGENTS.md\n',
      'web/AGENTS.md': formatRules(2),
      'pack/instructions/AGENTS.md': '',
    });
    await applyOnlyFix(project, 'instruction-drift');
    expect(existsSync(join(project.root, 'pack/instructions/CLAUDE.md'))).toBe(false);
    expect(readProjectFile(project, 'web/CLAUDE.md')).toBe('@AGENTS.md\n');
  });

  const createSkills = (directory: string, names: string[]) =>
    Object.fromEntries(
      names.map((name) => [`${directory}/skills/${name}/SKILL.md`, formatSkill(name, formatRules(4))]),
    );

  it.each([
    ['an installer made', { 'skills-lock.json': '{"skills":{"lint":{},"ship":{},"pay":{}}}' }],
    ['has the skill as a command', { '.claude/commands/seed.md': 'Seed it.\n' }],
    ['has a launch file that names the skill', { 'CLAUDE.md': 'See .agents/skills/seed/SKILL.md.\n' }],
  ])('accepts an incomplete mirror that %s', async (_, files) => {
    const project = createDocProject({
      ...createSkills('.agents', ['lint', 'ship', 'pay', 'seed']),
      ...createSkills('.claude', ['lint', 'ship', 'pay']),
      ...files,
    });
    expect(await listFindings(project, 'instruction-drift')).toEqual([]);
  });

  it.each([
    ['Codex runs no hooks, so format by hand.', 0],
    ['Pipelines run no hooks, so format by hand.', 2],
  ])('takes copies of skills as adapted or not, if one adds %j', async (line, expectedCount) => {
    const project = createDocProject({
      ...createSkills('.claude', ['lint', 'ship', 'pay', 'seed']),
      ...createSkills('.agents', ['lint', 'ship', 'pay', 'seed']),
      '.agents/skills/lint/SKILL.md': formatSkill('lint', formatRules(4) + line),
      '.agents/skills/pay/SKILL.md': formatSkill('pay', formatRules(5)),
    });
    expect(await listFindings(project, 'instruction-drift')).toHaveLength(expectedCount);
  });

  it('reports a skill that a mirror lacks or has in an older version', async () => {
    const project = createDocProject({
      ...createSkills('.claude', ['lint', 'ship', 'pay', 'seed', 'ask-codex']),
      ...createSkills('.agents', ['lint', 'ship', 'pay']),
      '.claude/skills/pay/SKILL.md': formatSkill('pay', formatRules(6)),
    });
    expect(await getMessagesByPath(project, 'instruction-drift')).toEqual({
      '.claude/skills/seed/SKILL.md': expect.stringMatching(/^Codex has 3 of the 4 skills/),
      '.claude/skills/pay/SKILL.md': expect.stringContaining('differ in 2 lines'),
    });
  });
});

it('context-budget counts imports and unscoped rules against contextBudgetTokens', async () => {
  const text = `${'a'.repeat(19_999)}\n`;
  const project = createDocProject({
    ...BASE_FILES,
    'CLAUDE.md': '@big.md\n',
    'big.md': text,
    '.claude/rules/always.md': text,
    '.claude/rules/scoped.md': formatDefinition('paths: src', text),
  });
  expect(await getMessagesByPath(project, 'context-budget')).toEqual({
    'CLAUDE.md': expect.stringContaining(
      'Claude Code loads about 10,002 tokens in every session; the budget is 10,000.',
    ),
  });
  project.writeFiles({ '.dogear.json': '{ "contextBudgetTokens": 10002 }' });
  expect(await listFindings(project, 'context-budget')).toEqual([]);
  project.writeFiles({ '.dogear.json': '{ "contextBudgetTokens": "many" }' });
  expect((await project.analyzeFindings()).skipped).toMatchObject([
    { reason: expect.stringContaining('positive integer') },
  ]);
});
