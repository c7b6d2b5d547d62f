import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseOutline } from '../../../src/core/docs/outline';
import { Sandbox } from '../../support/sandbox';
import { createDocProject, type DocProject } from './support';

const listDocPaths = async (shopProject: DocProject) => [...(await shopProject.loadDocSet()).docs.keys()];

it('lists Markdown in any directory, except changelogs, templates, vendored code and fixtures', async () => {
  const docs = ['.cursor/rules/a.mdc', 'agent_docs/api.md', 'notes.markdown', 'site/page.mdx'];
  const otherFiles = [
    'CHANGELOG.md',
    'vendor/x/README.md',
    'src/_vendor/README.md',
    'tests/fixtures/a.md',
    '.github/ISSUE_TEMPLATE/bug.md',
    'a.ts',
  ];
  expect(
    await listDocPaths(createDocProject(Object.fromEntries([...docs, ...otherFiles].map((path) => [path, ''])))),
  ).toEqual(docs);
});

it('includes untracked docs and ignored instruction files, but no other ignored or deleted file', async () => {
  const shopProject = createDocProject({ '.gitignore': 'build/\n*.local.md\n.claude/\n', 'gone.md': '' });
  rmSync(join(shopProject.root, 'gone.md'));
  const ignoredFiles = { 'build/out.md': '', 'build/CLAUDE.md': '', 'me.local.md': '', '.claude/plans/p.md': '' };
  shopProject.writeFiles({
    'new.md': '',
    'CLAUDE.local.md': '',
    'src/CLAUDE.local.md': '',
    '.claude/rules/r.md': '',
    ...ignoredFiles,
  });
  expect(await listDocPaths(shopProject)).toEqual([
    '.claude/rules/r.md',
    'CLAUDE.local.md',
    'new.md',
    'src/CLAUDE.local.md',
  ]);
});

it('applies .gitignore after an open directory becomes a repository', async () => {
  const sandbox = new Sandbox();
  const [root, engine] = [
    sandbox.writeFiles('shop', { '.gitignore': 'out.md', 'a.md': '', 'out.md': '' }),
    sandbox.createEngine(),
  ];
  const listPaths = async () => [...(await engine.openProject(root).getDocs()).docs.keys()];
  expect(await listPaths()).toEqual(['a.md', 'out.md']);
  sandbox.runGit(root, ['init', '-q']);
  engine.invalidate();
  expect(await listPaths()).toEqual(['a.md']);
});

it('excludes nested repositories and worktrees', async () => {
  const shopProject = createDocProject({ 'a.md': '' });
  shopProject.sandbox.createRepository({ 'CLAUDE.md': '' }, 'code/shop/library');
  shopProject.sandbox.runGit(shopProject.root, ['worktree', 'add', '-q', '.claude/worktrees/feat']);
  expect(await listDocPaths(shopProject)).toEqual(['a.md']);
});

it('walks a directory that is not a repository', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.writeFiles('notes', {
    'a.md': '',
    'deep/b.md': '',
    'node_modules/x/c.md': '',
    'clone/.git/HEAD': '',
    'clone/d.md': '',
  });
  expect([...(await sandbox.createEngine().openProject(root).getDocs()).docs.keys()]).toEqual(['a.md', 'deep/b.md']);
});

it('follows a symbolic link only if its target is inside the project', async () => {
  const shopProject = createDocProject(
    { 'a.md': '# A' },
    { 'in.md': 'a.md', 'out.md': '../private.md', 'dangling.md': 'none.md' },
  );
  shopProject.sandbox.writeFiles('code', { 'private.md': '# Private' });
  expect(await shopProject.getFieldByPath('title')).toEqual({ 'a.md': 'A', 'in.md': 'A' });
  expect((await shopProject.loadDocSet()).skipped.map(({ file }) => file)).toEqual(['dangling.md', 'out.md']);
});

it('lists a file with an NFD name under its NFC name', async () => {
  const shopProject = createDocProject({ 'cafe\u0301.md': '# Menu', 'CLAUDE.md': '[Menu](caf%C3%A9.md)' });
  expect((await shopProject.loadDocSet()).docs.get('caf\u00e9.md')).toMatchObject({ title: 'Menu', reachable: true });
});

it('lists a doc over the size limit without parsing it, and reports it as skipped', async () => {
  const { docs, skipped } = await createDocProject({ 'huge.md': `# Huge\n${'word '.repeat(500_000)}` }).loadDocSet();
  expect(docs.get('huge.md')).toMatchObject({ title: 'huge.md', headings: [] });
  expect(skipped).toEqual([{ file: 'huge.md', line: null, reason: expect.stringContaining('2 MiB') }]);
});

it('detects a change to a doc whose parse result was cached', async () => {
  const shopProject = createDocProject({ 'a.md': '# One' });
  expect(await shopProject.getFieldByPath('title')).toEqual({ 'a.md': 'One' });
  shopProject.writeFiles({ 'a.md': '# Two' });
  expect(await shopProject.getFieldByPath('title')).toEqual({ 'a.md': 'Two' });
});

it("does not cache a doc's prose", async () => {
  const shopProject = createDocProject({
    'a.md': '# Quokka',
    '.claude/skills/s/SKILL.md': '---\ndescription: Quokka\n---',
  });
  expect((await shopProject.getFieldByPath('title'))['a.md']).toBe('Quokka');
  expect(shopProject.sandbox.findStoredFilesContaining('a.md')).toHaveLength(1);
  expect(shopProject.sandbox.findStoredFilesContaining('Quokka')).toEqual([]);
});

it('selects docs by TT_WATCH_REGEX and TT_SCOPE_IGNORE, and follows reference chains through out-of-scope files', async () => {
  const shopProject = createDocProject({
    '.trigger-tree/config.sh': "TT_WATCH_REGEX='^docs/'\nTT_SCOPE_IGNORE='docs/blog/*'",
    'CLAUDE.md': 'See README.md.',
    'README.md': '[Guide](docs/guide.txt)',
    'docs/guide.txt': '',
    'docs/blog/post.md': '',
  });
  expect(await shopProject.getFieldByPath('reachable')).toEqual({ 'docs/guide.txt': true });
});

it('parses an outline, ignoring heading-like lines in front matter, code and comments', () => {
  const text = [
    '---',
    'title: "Billing: a guide"',
    '# note',
    '---',
    '# The *`Ledger`* [API](x.md)',
    '```sh',
    '# code',
    '```',
    '<!--',
    '',
    '# hidden',
    '-->',
    'Refunds',
    '-------',
    '',
  ];
  expect(parseOutline(text.join('\r\n'))).toEqual({
    title: 'Billing: a guide',
    lineCount: 14,
    headings: [
      { text: 'The Ledger API', level: 1, line: 5 },
      { text: 'Refunds', level: 2, line: 13 },
    ],
  });
});
