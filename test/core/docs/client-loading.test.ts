import { utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readLoadedText } from '../../../src/core/docs/loaded-text';
import { compileRuleGlob } from '../../../src/core/docs/rule-globs';
import { checkDocs } from '../../../src/core/engine/check';
import { getLaunchContext } from '../../../src/core/engine/context';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, type DocProject } from './support';

const createEmptyFiles = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, '']));
const getLoading = async (project: DocProject, client: string) => (await project.loadDocSet()).clients.get(client)!;
const listLoadedPaths = async (project: DocProject, client: string) =>
  (await getLoading(project, client)).loads.map(({ path, atLaunch }) => (atLaunch ? path : `${path} on demand`)).sort();
const getClientContext = async ({ sandbox, root }: DocProject, client: string) =>
  (await getLaunchContext(sandbox.createEngine(), root)).clients.find((context) => context.client === client)!;
const listLimitFindings = async (project: DocProject) =>
  (await project.analyzeFindings()).findings
    .filter(({ rule }) => rule === 'oversized-context')
    .map(({ path, line }) => `${path}:${line}`);
const writeClaudeFiles = ({ sandbox }: DocProject, files: Record<string, string>) =>
  sandbox.writeFiles(sandbox.env.CLAUDE_CONFIG_DIR!, files);
const writeCodexConfig = ({ sandbox }: DocProject, text: string) =>
  sandbox.writeFiles(sandbox.env.CODEX_HOME!, { 'config.toml': text });

describe("Claude Code's AGENTS.md fallback", () => {
  it.each([
    [
      ['AGENTS.md', '.claude/AGENTS.md'],
      ['.claude/AGENTS.md', 'AGENTS.md'],
    ],
    [['AGENTS.md', 'CLAUDE.local.md'], ['CLAUDE.local.md']],
    [['CLAUDE.md', 'api/AGENTS.md'], ['CLAUDE.md']],
    [['AGENTS.override.md', 'api/AGENTS.md'], ['api/AGENTS.md on demand']],
    [['api/AGENTS.md', 'api/CLAUDE.md'], ['api/CLAUDE.md on demand']],
  ])('of %j loads %j', async (paths, expected) => {
    expect(await listLoadedPaths(createDocProject(createEmptyFiles(...paths)), 'claude')).toEqual(expected);
  });

  it("is disabled by a CLAUDE.md above the project, but not by the user's, and follows instructionFiles", async () => {
    const project = createDocProject({ 'AGENTS.md': '' });
    writeClaudeFiles(project, { 'CLAUDE.md': 'Mine' });
    expect(await listLoadedPaths(project, 'claude')).toEqual(['AGENTS.md']);
    project.writeFiles({ '../CLAUDE.md': 'Above' });
    expect(await listLoadedPaths(project, 'claude')).toEqual([]);
    const options = { instructionFiles: 'claude-md-and-agents-md' };
    writeClaudeFiles(project, {
      'settings.json': JSON.stringify({ pluginConfigs: { 'agents-md@builtin': { options } } }),
    });
    expect(await listLoadedPaths(project, 'claude')).toEqual(['AGENTS.md']);
  });

  it.each(['.claude/AGENTS.md', '../AGENTS.md', 'api/AGENTS.md'])(
    'offers no CLAUDE.md that unloads %s',
    async (path) => {
      const project = createDocProject({ 'docs/a.md': '# A\n' });
      const listFixes = async () =>
        JSON.stringify((await project.analyzeFindings()).findings.map(({ fixTitle }) => fixTitle));
      expect(await listFixes()).toContain('CLAUDE.md');
      project.writeFiles({ [path]: '# Rules\n' });
      expect(await listFixes()).not.toContain('CLAUDE.md');
    },
  );
});

it("follows each client's import syntax", async () => {
  const text = '(@a.md) [@b.md](b.md) "@c.md" **@d.md**\n@e.md. @f.md\n\n<!-- @c.md -->\n';
  const docs = createEmptyFiles(...[...'abcdef'].map((name) => `${name}.md`));
  const project = createDocProject({ ...docs, 'CLAUDE.md': text, 'GEMINI.md': text });
  expect(await listLoadedPaths(project, 'claude')).toEqual(['CLAUDE.md', 'b.md', 'd.md', 'e.md', 'f.md']);
  expect(await listLoadedPaths(project, 'gemini')).toEqual(['GEMINI.md', 'f.md']);
  project.writeFiles({ 'CLAUDE.md': `@${project.root}/a.md`, '.github/copilot-instructions.md': '@../c.md' });
  expect(await listLoadedPaths(project, 'claude')).toEqual(['CLAUDE.md', 'a.md']);
  expect(await listLoadedPaths(project, 'copilot')).toEqual(expect.arrayContaining(['c.md', 'GEMINI.md']));
  expect(await listLoadedPaths(project, 'copilot')).not.toContain('f.md');
});

it("scopes a rule by its own client's field only", async () => {
  const project = createDocProject({
    '.claude/rules/globs.md': '---\nglobs: "**/*.go"\n---\n',
    '.claude/rules/invalid.md': '---\npaths:\n  - "src/**\n---\n',
    '.claude/rules/late.md': '\n---\npaths: src/**\n---\n',
    '.claude/rules/paths.md': '---\npaths: src/**\n---\n',
    '.github/instructions/all.instructions.md': '---\napplyTo: "**"\n---\n',
    '.github/instructions/manual.instructions.md': '---\nalwaysApply: true\n---\n',
    '.cursor/rules/plain.md': '---\nalwaysApply: true\n---\n',
  });
  expect(Object.values(await project.getFieldByPath('loading'))).toEqual([
    'launch',
    'launch',
    'launch',
    'conditional',
    'read',
    'launch',
    'conditional',
  ]);
});

it.each([
  ['claude', '*.md', ['a.md', 'docs/a.md']],
  ['claude', '/*.md', ['a.md']],
  ['claude', 'docs/', ['docs/a.md']],
  ['copilot', '*.md', ['a.md']],
  ['cursor', '*', ['a.md']],
  ['cursor', '**/*.{md,ts}', ['a.md', 'docs/a.md']],
])('matches the %s glob %s', (client, glob, expected) => {
  expect(['a.md', 'docs/a.md'].filter(compileRuleGlob(glob, { client, scope: '' })!.matches)).toEqual(expected);
});

it("applies claudeMdExcludes from every settings file, and only the project's shared one in check", async () => {
  const longText = 'Line\n'.repeat(201);
  const project = createDocProject({
    '.gitignore': 'settings.local.json',
    '.claude/settings.json': '{"claudeMdExcludes":["**/a/CLAUDE.md"]}',
    '.claude/settings.local.json': '{"claudeMdExcludes":["**/b/**"]}',
    ...Object.fromEntries([...'abcd'].map((name) => [`${name}/CLAUDE.md`, longText])),
  });
  writeClaudeFiles(project, { 'settings.json': JSON.stringify({ claudeMdExcludes: [`${project.root}/c/CLAUDE.md`] }) });
  expect(await listLoadedPaths(project, 'claude')).toEqual(['d/CLAUDE.md on demand']);
  const { findings } = await checkDocs(project.sandbox.createEngine(), project.root);
  expect(findings.flatMap(({ rule, path }) => (rule === 'oversized-context' ? path[0] : []))).toEqual([...'bcd']);
});

it('reports a settings file that does not parse, without quoting it', async () => {
  const project = createDocProject({ 'AGENTS.md': '', '.codex/config.toml': 'token = SECRET' });
  expect((await project.loadDocSet()).skipped).toEqual([
    {
      file: '.codex/config.toml',
      line: null,
      reason: 'its settings are not applied: the file is not valid TOML on line 1.',
    },
  ]);
});

it('removes front matter and block comments for Claude Code, but not in code or for Codex', async () => {
  const text = '---\na: b\n---\nOne\n<!--\nnote\n-->\n```\n<!-- code -->\n```\n<!-- c --> Two\n';
  const project = createDocProject({ 'AGENTS.md': text });
  const getLineRanges = async (client: string) =>
    readLoadedText(join(project.root, 'AGENTS.md'), (await getLoading(project, client)).loads[0]!).lineRanges;
  expect(await getLineRanges('claude')).toEqual([
    [4, 4],
    [8, 11],
  ]);
  expect(await getLineRanges('codex')).toEqual([[1, 11]]);

  const comment = `<!--\n${'note\n'.repeat(298)}-->\n`;
  project.writeFiles({ 'CLAUDE.md': comment + 'Line\n'.repeat(200) });
  expect(await listLimitFindings(project)).toEqual([]);
  project.writeFiles({ 'CLAUDE.md': comment + 'Line\n'.repeat(201) });
  expect(await listLimitFindings(project)).toEqual(['CLAUDE.md:501']);
});

it('truncates only the files that Claude Code loads on demand', async () => {
  const text = `${'x'.repeat(999)}\n`.repeat(50);
  const project = createDocProject({ 'CLAUDE.md': text, 'api/CLAUDE.md': '@notes.md', 'api/notes.md': text });
  expect(await listLimitFindings(project)).toEqual(['api/notes.md:41']);
});

it("applies Codex's byte limit, fallback names and trust level", async () => {
  const project = createDocProject(
    {
      'CLAUDE.md': '',
      'TEAM.md': 'x\n'.repeat(20_000),
      'api/TEAM.md': '',
      'api/AGENTS.md': '',
      'shared.md': 'y\n'.repeat(9),
    },
    { 'web/AGENTS.md': '../shared.md' },
  );
  const names = 'project_doc_fallback_filenames = ["NONE.md", "TEAM.md"]\n';
  writeCodexConfig(project, names);
  expect(await listLoadedPaths(project, 'codex')).toEqual([
    'TEAM.md',
    'api/AGENTS.md on demand',
    'web/AGENTS.md on demand',
  ]);
  expect(await listLimitFindings(project)).toEqual(['TEAM.md:16385']);
  writeCodexConfig(project, `${names}project_doc_max_bytes = 40004`);
  expect(await listLimitFindings(project)).toEqual(['web/AGENTS.md:3']);
  writeCodexConfig(project, `${names}[projects.${JSON.stringify(project.root)}]\ntrust_level = "untrusted"`);
  expect(await listLoadedPaths(project, 'codex')).toEqual([]);
});

it("loads the files that Gemini CLI's context.fileName names", async () => {
  const settings = '{"context":{"fileName":["AGENTS.md"]}}';
  const project = createDocProject({
    ...createEmptyFiles('AGENTS.md', 'GEMINI.md'),
    '.gemini/settings.json': settings,
  });
  expect(await listLoadedPaths(project, 'gemini')).toEqual(['AGENTS.md']);
});

it('gives the reason why a client ignores a definition', async () => {
  const project = createDocProject({
    '.agents/skills/bare/SKILL.md': '# Bare\n',
    '.agents/skills/colon/SKILL.md': '---\ndescription: Use when: releasing\n---\n',
    '.claude/agents/README.md': '# Subagents\n',
  });
  const listReasons = async (client: string) =>
    (await getLoading(project, client)).ignoredFiles.map(({ path, reason }) => `${path}: ${reason}`);
  expect(await listReasons('codex')).toEqual(['.agents/skills/bare/SKILL.md: it has no front matter on line 1']);
  expect(await listReasons('claude')).toEqual(['.claude/agents/README.md: it has no name']);
});

it('counts personal rules, skills and imports, and caps descriptions', async () => {
  const project = createDocProject({
    '.claude/skills/long/SKILL.md': `---\ndescription: ${'x'.repeat(1000)}\nwhen_to_use: ${'y'.repeat(1000)}\n---\n`,
  });
  writeClaudeFiles(project, {
    'CLAUDE.md': '@style.md   ',
    'style.md': 'x'.repeat(40),
    'rules/always.md': 'x'.repeat(80),
    'rules/scoped.md': '---\npaths: src/**\n---\nText',
    'skills/ship/SKILL.md': '---\ndescription: Ships it\n---\n',
    'skills/manual/SKILL.md': '---\ndescription: Manual\ndisable-model-invocation: Yes\n---\n',
  });
  const { files, warnings } = await getClientContext(project, 'claude');
  expect(files.map(({ via, tokens }) => [via.replace(/ \/.*/, ''), tokens])).toEqual([
    ['your own instructions', 3],
    ['your own rule', 20],
    ['your own skill description', 4],
    ['imported by', 10],
    ['skill description', 386],
  ]);
  expect(warnings).toEqual([expect.stringContaining('first 1,536 characters')]);
});

it("prefers the latest session's log to the prediction, until a file changes", async () => {
  const paths = ['CLAUDE.md', '.claude/rules/unlogged.md', 'docs/logged.md'];
  const project = createDocProject(createEmptyFiles(...paths));
  const { sandbox, root } = project;
  for (const path of paths) utimesSync(join(root, path), 1, 1);
  const files = [paths[0]!, paths[2]!].map((path) => ({ path: join(root, path) }));
  new TranscriptBuilder(sandbox, root)
    .addPrompt('Go')
    .addRecord({ type: 'attachment', attachment: { type: 'instructions', files } });
  const listPaths = async () => (await getClientContext(project, 'claude')).files.map(({ path }) => path).sort();
  expect(await listPaths()).toEqual(['CLAUDE.md', 'docs/logged.md']);
  utimesSync(join(root, 'CLAUDE.md'), new Date('2100-01-01'), new Date('2100-01-01'));
  expect(await listPaths()).toEqual(['.claude/rules/unlogged.md', 'CLAUDE.md']);
});
