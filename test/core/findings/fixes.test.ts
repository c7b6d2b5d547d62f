import { existsSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { applyFix, planFix } from '../../../src/core/engine/findings';
import { addLinks } from '../../../src/core/findings/fixes/add-links';
import { RolloutBuilder } from '../../support/rollout-builder';
import type { FileContents } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { createDocProject, createPageFiles, formatPageList, type DocProject } from '../docs/support';

it.each([
  ['bullets', '* [A](a.md)\n\nMore.\n', '* [A](a.md)\n* [Tax](tax.md)\n\nMore.\n'],
  ['CRLF without a trailing newline', '# D\r\n\r\n- [A](a.md)', '# D\r\n\r\n- [A](a.md)\r\n- [Tax](tax.md)\r\n'],
  ['numbers', '1) [A](a.md)\n2) [B](b.md)\n   more\n', '1) [A](a.md)\n2) [B](b.md)\n   more\n3) [Tax](tax.md)\n'],
  ['repeated numbers', '1. [A](a.md)\n1. [B](b.md)\n', '1. [A](a.md)\n1. [B](b.md)\n1. [Tax](tax.md)\n'],
  [
    'a loose list in bold',
    '- **[A](a.md)**\n\n- **[B](b.md)**\n',
    '- **[A](a.md)**\n\n- **[B](b.md)**\n\n- **[Tax](tax.md)**\n',
  ],
  ['a nested list', '- Money\n  - [A](a.md)\n- Other\n', '- Money\n  - [A](a.md)\n  - [Tax](tax.md)\n- Other\n'],
  ['links that start with a dot', '- [A](./a.md)\n', '- [A](./a.md)\n- [Tax](./tax.md)\n'],
  ['backticks', '- `docs/a.md` — about A\n', '- `docs/a.md` — about A\n- `docs/tax.md` — Tax\n'],
  [
    'a table',
    '| For | Read |\n|--|--|\n| A | [a](a.md) |\n\nEnd\n',
    '| For | Read |\n|--|--|\n| A | [a](a.md) |\n| Tax | [Tax](tax.md) |\n\nEnd\n',
  ],
  [
    'the list of its sibling docs',
    '- [S](../s.md)\n- [T](../t.md)\n\n## Here\n\n+ [A](a.md)\n',
    '- [S](../s.md)\n- [T](../t.md)\n\n## Here\n\n+ [A](a.md)\n+ [Tax](tax.md)\n',
  ],
  [
    'a list of instruction files',
    '# D\n- [API](api/AGENTS.md)\n',
    '# D\n- [API](api/AGENTS.md)\n\n## More docs\n\n- [Tax](tax.md)\n',
  ],
  [
    'a list of example names',
    '# D\n- Name it like `my-page.md`\n',
    '# D\n- Name it like `my-page.md`\n\n## More docs\n\n- [Tax](tax.md)\n',
  ],
  ['no list of docs', '# D\n\n- Be brief\n', '# D\n\n- Be brief\n\n## More docs\n\n- [Tax](tax.md)\n'],
])("adds a link in the router's own style: %s", (_, before, after) => {
  const isDoc = (path: string) => path === 'docs/a.md';
  expect(addLinks(before, 'docs/README.md', [{ path: 'docs/tax.md', title: 'Tax' }], isDoc)).toBe(after);
});

/** Creates a project from `files` and runs `dogear suggestions --apply` in it. */
function applyAllSuggestions(files: FileContents, symlinks = {}) {
  const fixture = createDocProject(files, symlinks);
  const result = fixture.sandbox.runCli(fixture.root, ['suggestions', '--apply']);
  return { ...fixture, ...result, readText: (path: string) => readFileSync(join(fixture.root, path), 'utf8') };
}

it('escapes special characters in paths and titles, preserves a byte order mark, and records a note', async () => {
  const fixture = applyAllSuggestions({
    'CLAUDE.md': '\ufeff- [A](a.md)\r\n',
    'a.md': '',
    'tax [new] (100%) #1.md': '# Tax | [draft] @a.md',
  });
  expect(fixture.readText('CLAUDE.md')).toBe(
    '\ufeff- [A](a.md)\r\n- [Tax \\| \\[draft\\] \\@a.md](tax%20%5Bnew%5D%20%28100%25%29%20%231.md)\r\n',
  );
  expect(await fixture.listFindingLabels()).toEqual([]);
  expect((await fixture.getFieldByPath('loading'))['a.md']).toBe('read');
  expect(fixture.sandbox.runCliJson(fixture.root, ['insights']).notes).toMatchObject([
    { text: expect.stringContaining('router-gap') },
  ]);
  expect(fixture.sandbox.runCliJson(fixture.root, ['search', 'source:notes']).total).toBe(0);
});

it('creates an index for an unrouted directory and links it from the parent router', async () => {
  const fixture = applyAllSuggestions({
    'CLAUDE.md': 'docs/index.md',
    'docs/index.md': formatPageList(1),
    ...createPageFiles('docs', 1),
    ...createPageFiles('docs/run-books', 3),
  });
  expect(fixture.readText('docs/run-books/index.md')).toBe(`# Run books\n\n${formatPageList(3)}`);
  expect(fixture.readText('docs/index.md')).toBe(
    `${formatPageList(1)}- [Run books](run-books/index.md): Covers Page 0, Page 1 and Page 2.\n`,
  );
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('lists the indexes of subdirectories in a new index', async () => {
  const formats = {
    'docs/formats/README.md': `# Formats\n${formatPageList(2)}`,
    ...createPageFiles('docs/formats', 2),
  };
  const fixture = applyAllSuggestions({
    'CLAUDE.md': 'docs/formats/README.md',
    ...createPageFiles('docs', 3),
    ...formats,
  });
  expect(fixture.readText('docs/README.md')).toContain(`${formatPageList(3)}- [Formats](formats/README.md)\n`);
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('creates no index whose name differs only in case from an existing doc', async () => {
  const fixture = createDocProject({ 'CLAUDE.md': '', 'docs/ReadMe.md': '', ...createPageFiles('docs', 3) });
  expect((await fixture.analyzeFindings()).suggestions.map(({ fixTitle }) => fixTitle).join()).not.toContain(
    'docs/README.md',
  );
});

it('updates the path of a moved file and preserves the link style', async () => {
  const fixture = applyAllSuggestions({
    'CLAUDE.md':
      '@style.md\n\n[docs/tax.md](docs/tax.md#vat), [again](docs/tax.md#vat) and [b][b].\n\n[b]: /docs/bus.md\n',
    'guide/style.md': '',
    'docs/money/tax.md': '## VAT',
    'docs/new events/bus.md': '',
  });
  expect(fixture.readText('CLAUDE.md')).toBe(
    '@guide/style.md\n\n[docs/money/tax.md](docs/money/tax.md#vat), [again](docs/money/tax.md#vat) and [b][b].\n\n[b]: /docs/new%20events/bus.md\n',
  );
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('follows a git rename in links and in prose', async () => {
  const fixture = createDocProject({
    'CLAUDE.md': '[Tax](docs/tax.md#vat), `docs/tax.md`\n',
    'docs/tax.md': '# Tax\n## VAT\n',
  });
  fixture.sandbox.runGit(fixture.root, ['mv', 'docs/tax.md', 'docs/duties.md']);
  fixture.sandbox.runGit(fixture.root, ['commit', '-m', 'Rename']);
  fixture.sandbox.runGit(fixture.root, ['mv', 'docs/duties.md', 'docs/levies.md']);
  fixture.sandbox.runCli(fixture.root, ['suggestions', '--apply']);
  expect(readFileSync(join(fixture.root, 'CLAUDE.md'), 'utf8')).toBe('[Tax](docs/levies.md#vat), `docs/levies.md`\n');
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('does not match a same-named doc in another package, or for a directory link', async () => {
  const packages = { 'api/package.json': '{}', 'web/package.json': '{}', 'web/docs/setup.md': '' };
  const fixture = createDocProject({
    ...packages,
    'CLAUDE.md': '[Setup](docs/setup.md)',
    'api/README.md': '[Setup](docs/setup.md)',
    'web/README.md': '[A folder](setup/)',
  });
  const brokenLinkFindings = (await fixture.analyzeFindings()).findings.filter(({ rule }) => rule === 'broken-link');
  expect(brokenLinkFindings.map(({ path, fixTitle }) => [path, fixTitle])).toEqual([
    ['CLAUDE.md', 'Point the link in CLAUDE.md at web/docs/setup.md'],
    ['api/README.md', undefined],
    ['web/README.md', undefined],
  ]);
});

it("preserves a directory's finding when a fix links a doc that only references the directory", async () => {
  const fixture = createDocProject({
    'CLAUDE.md': '',
    'plan.md': 'Write it up in `notes/`.',
    ...createPageFiles('notes', 3),
  });
  await applyFix(fixture.sandbox.createEngine(), fixture.root, 'router-gap:plan.md');
  expect(await fixture.listFindingLabels()).toEqual(['unreachable notes']);
});

const SITE_FILES = {
  'mkdocs.yml': '',
  'docs/start.md': '# Start',
  ...createPageFiles('docs/api', 3),
  ...createPageFiles('docs/how-to', 3),
};

it.each([
  ['an entry file that ignores it', { 'AGENTS.md': '' }],
  ['no entry file', {}],
])('links the sections of a docs site with %s, and adds no page to it', async (_, entry) => {
  const fixture = applyAllSuggestions({ ...SITE_FILES, ...entry });
  for (const link of ['[Start](docs/start.md)', '[API](docs/api/)', '[How to](docs/how-to/)']) {
    expect(fixture.readText('AGENTS.md')).toContain(`- ${link}\n`);
  }
  expect(fixture.sandbox.runGit(fixture.root, ['status', '--porcelain', 'docs'])).toBe('');
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('links the whole site when another fix makes one of its pages reachable', async () => {
  const fixture = createDocProject({ ...SITE_FILES, 'AGENTS.md': '- [Start](start.md)\n' });
  await applyFix(fixture.sandbox.createEngine(), fixture.root, 'broken-link:AGENTS.md:start.md');
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('links a searched site section once, and mentions the other sections in the fix title', async () => {
  const guides = { 'docs/guides/index.md': formatPageList(1), ...createPageFiles('docs/guides', 3) };
  const fixture = createDocProject({ ...SITE_FILES, ...guides, 'AGENTS.md': '' });
  const log = new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('Find it');
  for (let index = 0; index < 5; index++) log.addGrep('tax', 'docs/guides');
  const { title, edits } = (await applyFix(fixture.sandbox.createEngine(), fixture.root, 'hunting:docs/guides'))!;
  expect(title).toBe('Link docs/guides/ and the other parts of the docs site from AGENTS.md');
  expect(edits[0].after.match(/.*docs\/guides.*/g)).toEqual(['- [Guides](docs/guides/)']);
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('makes one suggestion for a site section that is both searched and unreachable', async () => {
  const guides = { 'docs/guides/index.md': '', ...createPageFiles('docs/guides', 3) };
  const fixture = createDocProject({
    ...SITE_FILES,
    ...guides,
    'AGENTS.md': 'See docs/start.md, `docs/api/` and `docs/how-to/`.',
  });
  const log = new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('Find it');
  for (let index = 0; index < 5; index++) log.addGrep('tax', 'docs/guides');
  expect(await fixture.listFindingLabels()).toEqual(['hunting docs/guides', 'unreachable docs/guides']);
  expect((await fixture.analyzeFindings()).suggestions).toMatchObject([
    { fixTitle: 'Link docs/guides/ from AGENTS.md' },
  ]);
  await applyFix(fixture.sandbox.createEngine(), fixture.root, 'hunting:docs/guides');
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it('adds no link to an AGENTS.md that Codex truncates, and advises shortening it', async () => {
  const fixture = createDocProject({ 'AGENTS.md': 'x'.repeat(33_000), 'a.md': '' });
  expect(await fixture.listFindingLabels()).toContain('router-gap a.md');
  expect((await fixture.analyzeFindings()).suggestions).toMatchObject([
    { advice: expect.stringContaining('out of AGENTS.md') },
  ]);
});

it('creates an entry point that links to the top-level routers', async () => {
  const fixture = applyAllSuggestions({
    'docs/README.md': `# Handbook\n${formatPageList(3)}`,
    ...createPageFiles('docs', 3),
  });
  expect(fixture.readText('AGENTS.md')).toContain('- [Handbook](docs/README.md)');
  expect(await fixture.listFindingLabels()).toEqual([]);
});

it.each(['', '1. [A](a.md)\n'])('does not repeat an edit that is still unsaved, in %j', async (text) => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': text, 'a.md': '', 'tax.md': '# Tax' });
  const planLinkFix = (unsavedFiles = {}) => planFix(sandbox.createEngine(), root, 'router-gap:tax.md', unsavedFiles);
  const [{ after }] = (await planLinkFix())!.edits;
  await expect(planLinkFix({ 'CLAUDE.md': after })).rejects.toThrow('CLAUDE.md already has this edit');
});

it('repairs all links broken by one move in one fix, and skips a link that it cannot rewrite', async () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': '[A](a.md) [B](b.md) [C](c.md) [Tax](old/tax.md)',
    'a.md': '[Tax](old/tax.md#rates) [again](./old/tax.md)',
    'b.md': '[Tax](old/tax.md)',
    'c.md': '[Tax](old/t&#97;x.md)',
    'docs/tax.md': '# Tax\n\n## Rates',
  });
  const { findings } = sandbox.runCliJson(root, ['suggestions', '--apply']);
  expect(findings).toMatchObject([
    { fixTitle: 'Point the links in CLAUDE.md, a.md, b.md and c.md at docs/tax.md', edits: { length: 3 } },
  ]);
  expect(readFileSync(join(root, 'a.md'), 'utf8')).toBe('[Tax](docs/tax.md#rates) [again](./docs/tax.md)');
  expect(sandbox.runCliJson(root, ['check', '--update-baseline']).findings).toMatchObject([{ path: 'c.md' }]);
  expect(sandbox.runCli(root, ['suggestions', '--apply']).stderr).toContain('in c.md automatically. Edit it manually.');
});

it.each([
  ['apps/examples', '../apps/examples'],
  ['./LICENSE', '../LICENSE'],
  ['../examples/hooks/', '../apps/examples/hooks'],
  ['../examples', '../examples'],
  ['./README.mdx', './README.mdx'],
])(
  'repairs a link to %s as %s, matching from the root or a directory but never a same-named page',
  (originalTarget, expectedTarget) => {
    const { sandbox, root } = createDocProject({
      'CLAUDE.md': '[SDK](sdk/README.md) [Examples](docs/examples.mdx) README.mdx',
      'README.mdx': '',
      LICENSE: '',
      'sdk/README.md': `[More](${originalTarget})`,
      'apps/examples/hooks/run.ts': '',
      'docs/examples.mdx': '# Examples',
    });
    sandbox.runCli(root, ['suggestions', '--apply']);
    expect(readFileSync(join(root, 'sdk/README.md'), 'utf8')).toBe(`[More](${expectedTarget})`);
  },
);

it('resolves a link against the nearest ancestor directory, and never against another package', () => {
  const { readText } = applyAllSuggestions({
    'CLAUDE.md': 'web/docs/up.md',
    'NEWS.md': '',
    'web/NEWS.md': '',
    'web/package.json': '{}',
    'web/docs/up.md': '[News](NEWS.md) [API](docs/api/)',
    'server/package.json': '{}',
    'server/docs/api/spec.json': '',
  });
  expect(readText('web/docs/up.md')).toBe('[News](../NEWS.md) [API](docs/api/)');
});

it('offers no fix for two same-named candidates, and changes no further file in a link fix', () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': '[State](client/state.ts) [Plan](plan.md)',
    'client/client/state.ts': '',
    'client/explorer/state.ts': '',
    'notes/plan.md': '# Plan',
    ...createPageFiles('notes', 3),
  });
  const { findings } = sandbox.runCliJson(root, ['suggestions', '--all']);
  expect(findings.flatMap(({ rule, fixTitle }: any) => (rule === 'broken-link' ? [fixTitle] : []))).toEqual([
    undefined,
    'Point the link in CLAUDE.md at notes/plan.md',
  ]);
});

describe('a move in git', () => {
  const files = {
    'CLAUDE.md': '[Docs](docs/index.md)',
    'mkdocs.yml': 'nav:\n  - index.md\n  - tax.md\n  - cli.md\n',
    'docs/index.md': '[Tax](tax.md) [API](ref/tax.md)',
    'docs/tax.md': '# Tax\n\nSee the [start](index.md), which says more of this than fits here.',
    'docs/ref/tax.md': '# A stub',
  };
  const listBrokenLinksAfter = (changeProject: (fixture: DocProject) => unknown) => {
    const fixture = createDocProject(files);
    changeProject(fixture);
    const { findings } = fixture.sandbox.runCliJson(fixture.root, ['suggestions', '--all']);
    return findings
      .flatMap(({ rule, path, fixTitle }: any) => (rule === 'broken-link' ? [[path, fixTitle]] : []))
      .sort();
  };

  it('breaks the links to and from a doc that the navigation still lists', () => {
    const moveFiles = ({ sandbox, root }: DocProject) =>
      sandbox.runGit(sandbox.writeFiles(root, { 'docs/law/.keep': '' }), ['mv', 'docs/tax.md', 'docs/law/vat.md']);
    expect(listBrokenLinksAfter(moveFiles)).toEqual([
      ['docs/index.md', 'Point the link in docs/index.md at docs/law/vat.md'],
      ['docs/law/vat.md', 'Point the link in docs/law/vat.md at docs/index.md'],
    ]);
  });

  it('breaks the links to a just deleted doc that the navigation still lists, but not to a generated page', () => {
    const deleteFiles = ({ sandbox, root, writeFiles }: DocProject) => {
      writeFiles({ 'docs/index.md': '[Tax](tax.md) [Commands](cli.md)' });
      sandbox.runGit(root, ['rm', 'docs/tax.md', 'docs/ref/tax.md']);
    };
    expect(listBrokenLinksAfter(deleteFiles)).toEqual([['docs/index.md', undefined]]);
  });

  it("breaks a site's routes to a renamed directory once its navigation is updated", () => {
    const createNavigationFile = (directory: string) => ({
      'site/docs.json': `{"pages":["start","${directory}/one"]}`,
    });
    const moveFiles = ({ sandbox, root, writeFiles }: DocProject) => {
      writeFiles({ ...createNavigationFile('a'), 'site/start.mdx': '[One](/a/one)', 'site/a/one.mdx': '# One' });
      sandbox.commitAll(root, 'Add a site');
      sandbox.runGit(root, ['mv', 'site/a', 'site/b']);
      writeFiles(createNavigationFile('b'));
    };
    expect(listBrokenLinksAfter(moveFiles)).toEqual([['site/start.mdx', expect.stringContaining('at site/b/one.mdx')]]);
  });

  it('is not inferred from a same-named file that already existed', () => {
    const moveFiles = ({ root, writeFiles }: DocProject) => (
      writeFiles({ 'mkdocs.yml': '' }),
      rmSync(join(root, 'docs/tax.md'))
    );
    expect(listBrokenLinksAfter(moveFiles)).toEqual([['docs/index.md', undefined]]);
  });
});

it("creates an entry point for a client that repeatedly reads another client's instruction file", async () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': '# Rules\n\n[Tax](tax.md)\n',
    'tax.md': '# Tax',
    'WHATS_NEW.md': '',
  });
  const recordSession = () =>
    new RolloutBuilder(sandbox, root).addPrompt('Go').addShellCall('cat CLAUDE.md', '# Rules\n\n[Tax](tax.md)\n');
  const listFindings = () => sandbox.runCliJson(root, ['suggestions', '--all']).findings;
  recordSession();
  expect(listFindings()).toEqual([]);
  recordSession();
  recordSession();
  expect(listFindings()).toMatchObject([
    { rule: 'no-entry-point', message: expect.stringMatching(/^Codex .* 3 times/) },
  ]);
  sandbox.runCli(root, ['suggestions', '--apply']);
  expect(readFileSync(join(root, 'AGENTS.md'), 'utf8')).toContain('Read [CLAUDE.md](CLAUDE.md) first.');
  expect(listFindings()).toEqual([]);
});

it('adds a link that the router has only in a comment', () => {
  const fixture = applyAllSuggestions({
    'CLAUDE.md': '- [A](a.md)\n\n<!--\n- [Tax](tax.md)\n-->\n',
    'a.md': '# A',
    'tax.md': '# Tax',
  });
  expect(fixture.readText('CLAUDE.md')).toContain('- [A](a.md)\n- [Tax](tax.md)\n');
});

it('reports a fix as applied even if its note cannot be written', () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': '', 'tax.md': '# Tax', '.trigger-tree': 'in the way' });
  expect(sandbox.runCli(root, ['suggestions', '--apply'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Applied 1 fix'),
    stderr: expect.stringContaining('is not on the timeline'),
  });
});

it('counts a dismissed finding only while the problem persists', () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': '', 'tax.md': '# Tax' });
  expect(sandbox.runCliJson(root, ['suggestions', '--dismiss', 'router-gap:tax.md']).dismissed).toBe(1);
  sandbox.writeFiles(root, { 'CLAUDE.md': '[Tax](tax.md)' });
  expect(sandbox.runCliJson(root, ['suggestions']).dismissed).toBe(0);
});

it('edits the target of a symlinked CLAUDE.md', () => {
  const fixture = applyAllSuggestions({ 'AGENTS.md': '', 'a.md': '# A' }, { 'CLAUDE.md': 'AGENTS.md' });
  expect([fixture.readText('AGENTS.md'), fixture.readText('CLAUDE.md')]).toEqual(['- [A](a.md)\n', '- [A](a.md)\n']);
});

it('offers no fix that would make CLAUDE.md exceed its limit', async () => {
  const fixture = createDocProject({ 'CLAUDE.md': 'x\n'.repeat(200), 'a.md': '' });
  expect((await fixture.analyzeFindings()).suggestions).toEqual([]);
  await expect(applyFix(fixture.sandbox.createEngine(), fixture.root, 'router-gap:a.md')).rejects.toThrow(
    'has no automatic fix',
  );
});

it.each([
  ['is not saved as UTF-8', Buffer.from('# Caf\xe9\n', 'latin1')],
  ['ends inside a code block', Buffer.from('```sh\nnpm test\n')],
])('changes nothing when the router %s', (cause, content) => {
  const fixture = applyAllSuggestions({ 'CLAUDE.md': content, ...createPageFiles('docs', 3) });
  expect(fixture).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(readFileSync(join(fixture.root, 'CLAUDE.md'))).toEqual(content);
  expect(existsSync(join(fixture.root, 'docs/README.md'))).toBe(false);
});

it('prints at most five suggestions with their edits, and writes nothing', () => {
  const { sandbox, root } = createDocProject({
    'CLAUDE.md': 'docs/README.md',
    'docs/README.md': formatPageList(1),
    ...createPageFiles('docs', 9),
  });
  expect(sandbox.runCliJson(root, ['suggestions']).findings).toHaveLength(5);
  expect(sandbox.runCli(root, ['suggestions']).stdout).toContain('+ - [Page 1](page-1.md)');
  expect(sandbox.runGit(root, ['status', '--porcelain'])).toBe('');
});

it('lists every finding on request, each with the id that dismisses it', () => {
  const { sandbox, root } = createDocProject({ 'CLAUDE.md': '', ...createPageFiles('.', 7) });
  expect(sandbox.runCliJson(root, ['suggestions', '--all']).findings).toHaveLength(7);
  expect(sandbox.runCli(root, ['suggestions', '--all']).stdout).toContain(
    'No doc refers to page-6.md.  router-gap:page-6.md',
  );
});
