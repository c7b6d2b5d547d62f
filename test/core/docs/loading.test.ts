import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject } from './support';

it('assigns each file the loading mode that its client uses', async () => {
  const cases: [path: string, loading: string, text?: string][] = [
    ['CLAUDE.md', 'launch'],
    ['.claude/CLAUDE.md', 'launch'],
    ['CLAUDE.local.md', 'launch'],
    ['AGENTS.md', 'launch'],
    ['GEMINI.md', 'launch'],
    ['.github/copilot-instructions.md', 'launch'],
    ['.claude/rules/style/general.md', 'launch'],
    ['.cursor/rules/always.mdc', 'launch', '---\nalwaysApply: true\n---'],
    ['.cursor/rules/scoped.mdc', 'conditional', '---\nglobs: *.ts\nalwaysApply: false\n---'],
    ['.claude/rules/api.md', 'conditional', '---\npaths: src/api/**\n---'],
    ['.github/instructions/ts.instructions.md', 'conditional'],
    ['src/CLAUDE.md', 'conditional'],
    ['src/AGENTS.md', 'conditional'],
    ['.claude/skills/release/SKILL.md', 'conditional'],
    ['.agents/skills/release/SKILL.md', 'conditional'],
    ['.claude/agents/reviewer.md', 'conditional'],
    ['.claude/commands/onboard.md', 'conditional'],
    ['.claude/skills/release/checklist.md', 'read'],
    ['docs/NOT-CLAUDE.md', 'read'],
    ['README.md', 'read'],
  ];
  const shopProject = createDocProject(Object.fromEntries(cases.map(([path, , text = '']) => [path, text])));
  expect(await shopProject.getFieldByPath('loading')).toEqual(
    Object.fromEntries(cases.map(([path, loading]) => [path, loading])),
  );
});

it('follows imports to depth 4, handles cycles, and ignores imports in code', async () => {
  const shopProject = createDocProject({
    'CLAUDE.md': 'Follow @1.md, not `@span.md` or me@mail.md.\n\n```\n@fence.md\n```',
    '1.md': '@2.md @CLAUDE.md',
    '2.md': '@1.md @3.md',
    '3.md': '@4.md',
    '4.md': '@5.md',
    ...Object.fromEntries(['5.md', 'span.md', 'mail.md', 'fence.md'].map((path) => [path, ''])),
  });
  const loading = await shopProject.getFieldByPath('loading');
  expect(Object.keys(loading).filter((path) => loading[path] === 'launch')).toEqual([
    '1.md',
    '2.md',
    '3.md',
    '4.md',
    'CLAUDE.md',
  ]);
});

it('follows imports from every instruction file, including symlinked files and directories', async () => {
  const shopProject = createDocProject(
    {
      '.claude/CLAUDE.md': '@../a.md',
      'CLAUDE.local.md': '@b\\ c.md',
      'guide/main.md': '@d.md',
      'src/CLAUDE.md': '@e.md',
      ...Object.fromEntries(['a.md', 'b c.md', 'guide/d.md', 'src/e.md', 'rules/f.md'].map((path) => [path, ''])),
    },
    { 'CLAUDE.md': 'guide/main.md', '.claude/rules': '../rules' },
  );
  const loading = await shopProject.getFieldByPath('loading');
  expect(Object.entries(loading).filter(([, loadingMode]) => loadingMode !== 'launch')).toEqual([
    ['src/CLAUDE.md', 'conditional'],
    ['src/e.md', 'conditional'],
  ]);
});

it('treats files that match TT_ALWAYS_LOADED_REGEX as loaded at launch', async () => {
  const shopProject = createDocProject({
    '.trigger-tree/config.sh': "TT_ALWAYS_LOADED_REGEX='^BRIEF'",
    'BRIEF.md': 'a.md',
    'a.md': '',
  });
  expect(await shopProject.getFieldByPath('loading')).toEqual({ 'BRIEF.md': 'launch', 'a.md': 'read' });
  expect(await shopProject.listFindingLabels()).toEqual([]);
});

it("counts each client's own files in its context cost, and a skill's description but not its body", () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': '@package.json'.padEnd(400),
    'package.json': '{}'.padEnd(80),
    'AGENTS.md': 'x'.repeat(40_000),
    '.claude/rules/api.md': `---\npaths: ["src/**"]\n---\n${'x'.repeat(9000)}`,
    '.claude/skills/release/SKILL.md': `---\ndescription: Cut a release\n---\n${'x'.repeat(9000)}`,
    '.claude/skills/deploy/SKILL.md': '---\ndescription: Ship\n---\n',
    '.claude/agents/reviewer.md': '---\nname: critic\ndescription: Reviews\n---\n',
  });
  const log = new TranscriptBuilder(sandbox, root)
    .addPrompt('Ship it')
    .addToolCall('Skill', { skill: 'deploy' }, { content: 'Launching' });
  sandbox.writeFiles(`${log.file}/../memory`, { 'MEMORY.md': '- x\n'.repeat(201) });

  const [claude, codex, ...otherClients] = sandbox.runCliJson(root, ['context']).clients;
  expect(claude.files.map(({ via, tokens }: any) => [via, tokens])).toEqual([
    ['auto memory', 200],
    ['instructions', 100],
    ['imported by CLAUDE.md', 20],
    ['skill description', 6],
    ['subagent description', 4],
    ['skill description', 3],
  ]);
  expect(claude.neverUsed.map(({ name }: any) => name)).toEqual(['critic', 'release']);
  expect(claude.warnings).toEqual([expect.stringContaining('MEMORY.md has 201 lines')]);
  expect(codex).toMatchObject({ tokens: 8192, warnings: [expect.stringContaining('32 KiB')] });
  expect(otherClients).toEqual([]);
  expect(sandbox.runCli(root, ['context']).stdout).toContain('Never used: critic (subagent), release (skill)');
});

it('counts each shared file once in the context cost of Gemini, Copilot and Cursor', () => {
  const clientSpecificFiles = { 'GEMINI.md': '', '.github/copilot-instructions.md': '', '.cursorrules': '' };
  const skills = ['.agents/skills/a/SKILL.md', '.claude/skills/b/SKILL.md'];
  const { sandbox, root } = createDocProject(
    { ...clientSpecificFiles, 'AGENTS.md': '', [skills[0]]: '---\nname: a\ndescription: A\n---\n', [skills[1]]: '' },
    { 'CLAUDE.md': 'AGENTS.md' },
  );
  const paths = sandbox
    .runCliJson(root, ['context'])
    .clients.map(({ client, files }: any) => [client, files.map(({ path }: any) => path).sort()]);
  expect(Object.fromEntries(paths)).toMatchObject({
    gemini: [skills[0], 'GEMINI.md'],
    copilot: [...skills, '.github/copilot-instructions.md', 'AGENTS.md', 'GEMINI.md'],
    cursor: [...skills, '.cursorrules', 'AGENTS.md'],
  });
});

it('counts personal instructions in the insights, but not in the shareable HTML report', () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': '' });
  sandbox.writeFiles(sandbox.env.CLAUDE_CONFIG_DIR!, { 'CLAUDE.md': 'x'.repeat(400) });
  expect(sandbox.runCliJson(root, ['insights']).context).toMatchObject([{ tokens: 100 }]);
  sandbox.runCli(root, ['insights', '--html', 'page.html']);
  expect(readFileSync(join(root, 'page.html'), 'utf8')).toContain('"title":"Claude Code","tokens":0');
});
