import { expect, it } from 'vitest';
import { createDocProject } from './support';

/** Writes each of `snippets` to its own doc at the root, and returns those that resolve to `target`. */
async function filterResolvingSnippets(target: string, snippets: string[], otherFiles = {}) {
  const docs = Object.fromEntries(snippets.map((text, index) => [`${index}.md`, text]));
  const { [target]: linkedFrom } = await createDocProject({ ...docs, [target]: '', ...otherFiles }).getFieldByPath(
    'linkedFrom',
  );
  return snippets.filter((_, index) => linkedFrom.includes(`${index}.md`));
}

it('resolves every kind of reference', async () => {
  const snippets = [
    '[a](docs/auth.md "Title")',
    '[a](./docs/auth.md#tokens)',
    '[a](docs/auth)',
    '[a](/docs/auth.md)',
    '[a][ref]\n\n[ref]: docs/auth.md',
    '<div>\n<a href="docs/auth.md">a</a>\n</div>',
    '[[auth]]',
    '[[docs/auth#Tokens|a]]',
    'Read `docs/auth.md` first.',
    'Run `cat docs/auth.md`.',
    'It is in docs/auth.md.',
    'It is in **docs/auth.md**, (docs/auth.md:12).',
    'It is in _docs/auth.md_',
    'It is in docs\\auth.md',
    '| Topic | Doc |\n|---|---|\n| Auth | docs/auth.md |',
    '<!-- note --> [a](docs/auth.md)',
    '<Steps>\n    <Step>\n\n        See [a](docs/auth.md).\n    </Step>\n</Steps>',
    '!!! note\n\n    See [a](docs/auth.md).',
  ];
  expect(await filterResolvingSnippets('docs/auth.md', snippets)).toEqual(snippets);
});

it('resolves names with spaces, and directories to their router', async () => {
  const snippetsWithSpaces = [
    '[a](docs/event%20bus.md)',
    '[a](<docs/event bus.md>)',
    '`docs/event bus.md`',
    '[[Event Bus]]',
  ];
  expect(await filterResolvingSnippets('docs/event bus.md', snippetsWithSpaces)).toEqual(snippetsWithSpaces);
  const directorySnippets = ['[a](docs/api/)', '[a](docs/api)', 'Start in `docs/api/`.'];
  expect(await filterResolvingSnippets('docs/api/README.md', directorySnippets)).toEqual(directorySnippets);
});

it('ignores text that does not resolve to the exact doc', async () => {
  const snippets = [
    'auth.md',
    'docs/oauth.md and old/docs/auth.md and docs/auth.md.bak',
    '[docs/auth.md](api/auth.md)',
    '[[auth]]',
    '[a](https://example.com/docs/auth.md) https://example.com/docs/auth.md',
    '<!-- [a](docs/auth.md) -->',
    'Text <!-- docs/auth.md --> text',
    '<!--\n\n[a](docs/auth.md)\n\n-->',
    '{/* [a](docs/auth.md) */}',
    '[//]: # (docs/auth.md)',
    '```\n[a](docs/auth.md)\n```',
    'Write `[a](docs/auth.md)`.',
    'All of `docs/*.md`.',
  ];
  expect(await filterResolvingSnippets('docs/auth.md', snippets, { 'api/auth.md': '' })).toEqual([]);
});

it('marks a doc as reachable only if a reference chain starts at a file that a client loads', async () => {
  const shopProject = createDocProject({
    'CLAUDE.md': 'a.md',
    'a.md': 'b.md',
    'b.md': '',
    'ping.md': 'pong.md',
    'pong.md': 'ping.md',
    'src/AGENTS.md': '../c.md',
    'c.md': '',
  });
  const reachable = await shopProject.getFieldByPath('reachable');
  expect(Object.keys(reachable).filter((path) => !reachable[path])).toEqual(['ping.md', 'pong.md']);
});

it('records the code paths that a doc references, and the globs of a rule', async () => {
  const { docs } = await createDocProject({
    'docs/billing.md': 'See `src/billing/`, [tax](../src/tax.ts), `src/api/**/*.ts` and `src/none.ts`.',
    '.claude/rules/api.md': '---\npaths:\n  - "src/api/**/*.{ts,js}"\n  - "*.sql"\n---\n',
    '.cursor/rules/ui.mdc': '---\ndescription: UI: all of it\nglobs: *.tsx, *.css\n---\n',
    'src/billing/a.ts': '',
    'src/api/a.ts': '',
    'src/tax.ts': '',
  }).loadDocSet();
  expect(docs.get('docs/billing.md')!.referencedPaths.sort()).toEqual(['src/api', 'src/billing', 'src/tax.ts']);
  expect(docs.get('.claude/rules/api.md')!.loads[0]!.globs).toEqual(['src/api/**/*.{ts,js}', '*.sql']);
  expect(docs.get('.cursor/rules/ui.mdc')!.clientMetadata).toMatchObject({
    textSizes: { description: { bytes: 13 } },
    globs: { globs: ['*.tsx', '*.css'] },
  });
});
