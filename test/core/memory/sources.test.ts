import { mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { searchMemory } from '../../../src/core/engine/search';
import { getMemoryIndex } from '../../../src/core/engine/services/memory-index';
import {
  createSandboxWithFiles,
  formatObservationsFile,
  getAutoMemoryDirectory,
  getSearchResults,
  getSearchSummaries,
} from '../../support/memory';
import { loadRecording } from '../../support/recordings';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

describe('dossiers and memory-config.json', () => {
  test('indexes an open problem in MEMORY.md unless it references an observation', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/MEMORY.md': '## Open Problems\n- shop #4: Totals drift\n- The VPN drops every hour\n',
    });
    expect(await getSearchSummaries(sandbox, 'type:problem status:open')).toEqual(['The VPN drops every hour']);
  });

  test('parses each list item as an entry with the type of its section', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/projects/shop.md': `# Shop
## Description
Sells tea.
## Unresolved Problems (2)
- Refunds fail in \`refund.ts\`
  on Sundays
## Decisions Made
- [2026-05-02] Money is cents
## Next Steps (urgent)
1. Add VAT
## Session History
- (none yet)
`,
    });
    expect(await getSearchResults(sandbox, 'source:dossier')).toMatchObject([
      { project: 'shop', type: 'decision', summary: 'Money is cents', date: '2026-05-02', line: 8 },
      { type: 'note', summary: 'Description: Sells tea.' },
      { type: 'problem', status: 'open', summary: 'Refunds fail in `refund.ts` on Sundays', files: ['refund.ts'] },
      { type: 'next-step', summary: 'Add VAT', line: 10 },
    ]);
  });

  test('marks a checked problem as resolved, and retains prose between two comments', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/projects/shop.md':
        '## Open Problems\n- [x] Login loops\n- [ ] Totals drift\n## Rules\n<!-- begin -->\nUse cents.\n<!-- end -->\n## Later\n<!-- todo -->\n',
    });
    expect(await getSearchResults(sandbox, 'source:dossier')).toMatchObject([
      { summary: 'Login loops', status: 'resolved' },
      { summary: 'Totals drift', status: 'open' },
      { summary: 'Rules: Use cents.' },
    ]);
  });

  test('applies memory_path, project paths and observation_types from the config', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/memory-config.json': JSON.stringify({
        memory_path: '~/vault',
        projects: { store: { path: '~/code/shop' } },
        observation_types: ['incident'],
      }),
      'vault/projects/store.observations.md': formatObservationsFile('store', [
        ['2026-05-02', 'feature', 'Gift cards'],
      ]),
    });
    const directory = sandbox.createRepository({});
    expect(await getSearchResults(sandbox, 'project:shop')).toMatchObject([
      { project: 'store', projectRoot: directory },
    ]);
    expect(await getSearchSummaries(sandbox, 'gift', { directory, onlyThisProject: true })).toEqual(['Gift cards']);
    expect(await getSearchResults(sandbox, 'type:incident')).toEqual([]);
  });

  test.each([
    ['its root', '', ['store']],
    ['a subdirectory', '/billing', ['shop', 'store']],
  ])('groups results by project when the config names %s', async (_, subdirectory, names) => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/memory-config.json': JSON.stringify({
        projects: { store: { path: `~/code/shop${subdirectory}` } },
      }),
      '.claude/memory/projects/store.md': '- Gift cards expire',
      '.claude/memory/projects/shop.md': '- Gift cards are not refunded',
    });
    const directory = sandbox.createRepository({ 'billing/cards.md': '# Gift cards\nSold here.' });
    const { total, projects } = await searchMemory(sandbox.createEngine(), 'gift', { directory });
    expect([total, projects.map(({ name }) => name).sort()]).toEqual([3, names]);
  });

  test('does not index a memory file inside the project as a doc', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/memory-config.json': '{"memory_path":"~/code/shop/memory"}',
    });
    const directory = sandbox.createRepository({ 'memory/projects/shop.md': '## Next Steps\n1. Add VAT' });
    expect(await getSearchResults(sandbox, 'vat', { directory })).toMatchObject([{ source: 'dossier' }]);
  });

  test('reports an invalid config or ledger, and searches the other files', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/memory/memory-config.json': '{ "memory_path": ',
      '.claude/global-observation/improvement-ledger.json': '{ oops',
      '.claude/memory/projects/shop.md': '## Next Steps\n1. Add VAT',
    });
    const invalidJsonSkip = { reason: expect.stringMatching(/^it is not valid JSON/) };
    expect(await searchMemory(sandbox.createEngine(), 'vat')).toMatchObject({
      total: 1,
      skipped: [invalidJsonSkip, invalidJsonSkip],
    });
  });
});

describe("Claude Code's auto-memory", () => {
  const topicFileText = '---\nname: money\ndescription: Amounts: integer cents\nmetadata:\n  node_type: memory\n  type: feedback\n  modified: 2026-05-02T10:00:00Z\n---\n\nNever store floats.\n'; // prettier-ignore

  test('parses a topic file recorded from the client', async () => {
    const sandbox = new Sandbox();
    loadRecording(sandbox, 'basic', 'claude-2.1.358');
    expect(await getSearchResults(sandbox, 'type:project idempotency')).toMatchObject([
      { project: 'shop-api', type: 'project', date: '2027-01-02', summary: 'Refunds need an idempotency key' },
    ]);
  });

  test.each([
    'metadata: {type: feedback, modified: 2026-05-02}',
    'metadata: { "type": "feedback", "modified": "2026-05-02" }',
    'metadata:\n  origin: said: twice\n  type: feedback\nmodified: 2026-05-02',
  ])('parses the type and date of a topic from %j', async (fields) => {
    const sandbox = new Sandbox();
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, sandbox.createRepository({})), {
      'money.md': `---\nname: money\n${fields}\n---\nCents.\n`,
    });
    expect(await getSearchResults(sandbox, 'cents')).toMatchObject([{ type: 'feedback', date: '2026-05-02' }]);
  });

  test('merges a topic and its MEMORY.md link into one entry, and indexes other lines separately', async () => {
    const sandbox = new Sandbox();
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, sandbox.createRepository({})), {
      'MEMORY.md':
        '# Memory\n- [Money](money.md) — mind the rounding\n- [Gone](gone.md) — a lost topic\n- Deploy on Tuesdays\n',
      'money.md': topicFileText,
      'plain.md': '# Builds\nThey need swap.\n',
    });
    expect(await getSearchResults(sandbox, 'rounding floats')).toMatchObject([
      {
        project: 'shop',
        source: 'auto-memory',
        type: 'feedback',
        date: '2026-05-02',
        summary: 'Amounts: integer cents',
        line: 10,
      },
    ]);
    expect(await getSearchResults(sandbox, 'tuesday')).toMatchObject([{ summary: 'Deploy on Tuesdays', line: 4 }]);
    expect(await getSearchSummaries(sandbox, 'lost swap')).toHaveLength(2);
  });

  test.each<[string, (sandbox: Sandbox, root: string) => void, string]>([
    [
      'its transcripts',
      (sandbox, root) => (new TranscriptBuilder(sandbox, root).addPrompt('hi'), rmSync(root, { recursive: true })),
      'my.app_v2 (old)',
    ],
    [
      '.claude.json',
      (sandbox, root) => (
        sandbox.writeFiles('.', { '.claude.json': JSON.stringify({ projects: { [root]: {} } }) }),
        rmSync(root, { recursive: true })
      ),
      'my.app_v2 (old)',
    ],
    [
      'the file system',
      (sandbox) => mkdirSync(join(sandbox.home, 'code/my/app'), { recursive: true }),
      'my.app_v2 (old)',
    ],
    ['the unmatched part of its slug', (_, root) => rmSync(root, { recursive: true }), 'my-app-v2--old-'],
  ])("the project's name comes from %s", async (_, arrange, project) => {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('code/my.app_v2 (old)', {});
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, root), { 'money.md': topicFileText });
    arrange(sandbox, root);
    expect(await getSearchResults(sandbox, 'floats')).toMatchObject([{ project }]);
  });

  test('belongs to the moved project after the old directory is linked', async () => {
    const sandbox = new Sandbox();
    const [oldRoot, directory] = [sandbox.createRepository({}, 'old-shop'), join(sandbox.home, 'shop')];
    new TranscriptBuilder(sandbox, oldRoot).addPrompt('hi');
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, oldRoot), { 'money.md': topicFileText });
    renameSync(oldRoot, directory);
    sandbox.runCli(directory, ['projects', 'link', oldRoot]);
    expect(await getSearchResults(sandbox, 'floats', { directory, onlyThisProject: true })).toMatchObject([
      { project: 'shop' },
    ]);
    sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{"exclude":["~/shop"]}' });
    expect(await getSearchResults(sandbox, 'floats')).toEqual([]);
  });

  test('belongs to the repository after its worktree is removed', async () => {
    const sandbox = new Sandbox();
    const worktree = join(sandbox.createRepository({}), '.worktrees/tax');
    new TranscriptBuilder(sandbox, worktree).addPrompt('hi');
    sandbox.writeFiles(getAutoMemoryDirectory(sandbox, worktree), { 'money.md': topicFileText });
    expect(await getSearchResults(sandbox, 'floats')).toMatchObject([{ project: 'shop' }]);
  });

  test('reads auto-memory from the directory in the autoMemoryDirectory setting', async () => {
    const sandbox = createSandboxWithFiles({
      '.claude/settings.json': '{"autoMemoryDirectory":"~/notes"}',
      'notes/money.md': topicFileText,
    });
    expect(await getSearchResults(sandbox, 'floats')).toMatchObject([{ project: 'global', source: 'auto-memory' }]);
  });
});

test('assigns Codex notes to the cwd of their group', async () => {
  const sandbox = createSandboxWithFiles({
    '.codex/memories/MEMORY.md': String.raw`# Task Group: Billing
applies_to: cwd=C:\code\billing; reuse_rule=always
## Task 1
### rollout_summary_files
- rollout_summaries/flaky.md (updated_at=2026-05-24T23:09:30+00:00)
## Reusable knowledge
- Webhooks are flaky
# Task Group: General
- Wifi is flaky
`,
    '.codex/memories/rollout_summaries/a.md':
      'updated_at: 2026-04-01T00:00:00Z\ncwd: /srv/blog\n\n# Deploys\nDNS is flaky.',
  });
  expect(await getSearchResults(sandbox, 'flaky', { sort: 'date' })).toMatchObject([
    { project: 'global', source: 'codex', summary: 'Wifi is flaky' },
    { project: 'billing', summary: 'Webhooks are flaky', date: '2026-05-24', line: 7 },
    { project: 'blog', summary: 'Deploys: DNS is flaky.', date: '2026-04-01' },
  ]);
  expect(await getSearchSummaries(sandbox, 'project:billing')).toEqual(['Webhooks are flaky']);
});

test('finds nested ledger improvements, and uses the last occurrence of an id', async () => {
  const ledger = {
    improvementQueue: { priority_high: [{ id: 'IMP-007', title: 'Lint hooks', status: 'proposed' }] },
    april: { entries: [{ id: 'IMP-007', title: 'Lint hooks', status: 'implemented', implementedAt: '2026-04-02', filesModified: ['lint.sh'], verification: { kpi: 'fewer retries' } }] },
  }; // prettier-ignore
  const sandbox = createSandboxWithFiles({
    '.claude/global-observation/improvement-ledger.json': JSON.stringify(ledger, null, 2),
  });
  expect(await getSearchResults(sandbox, 'lint retries')).toMatchObject([
    {
      source: 'ledger',
      summary: 'IMP-007 Lint hooks',
      status: 'implemented',
      date: '2026-04-02',
      files: ['lint.sh'],
      line: 14,
    },
  ]);
});

test("finds an MCP memory file through the client's settings, and tolerates concatenated and malformed lines", async () => {
  const sandbox = createSandboxWithFiles({
    '.claude.json': JSON.stringify({ mcpServers: { memory: { env: { MEMORY_FILE_PATH: '~/memory.jsonl' } } } }),
    'memory.jsonl': `{"type":"entity","name":"project:shop","entityType":"Project","observations":["status: active"]}{"name":"Vite","observations":["Builds Vue"]}
{"type":"relation","from":"project:shop","to":"Vue","relationType":"uses"}
{"type":"enti
{"_type":"relation","from":"nobody","to":"Vue","relationType":"likes"}`,
  });
  const { results, skipped } = await searchMemory(sandbox.createEngine(), 'vue');
  expect(results.map(({ project, line }) => `${project} ${line}`).sort()).toEqual(['global 1', 'global 4', 'shop 1']);
  expect(skipped).toMatchObject([{ line: 3 }]);
});

test('finds a timeline note once before and after sync, and not after erasure', async () => {
  const sandbox = new Sandbox();
  const note = { t: 'note', ts: '2026-05-02T10:00:00Z', session: 's', text: 'Split the router' };
  const directory = sandbox.createRepository({ '.trigger-tree/history.jsonl': `${JSON.stringify(note)}\n` });
  const expected = [{ project: 'shop', source: 'notes', date: '2026-05-02', summary: 'Split the router' }];
  expect(await getSearchResults(sandbox, 'router', { directory })).toMatchObject(expected);
  sandbox.runCli(directory, ['sync']);
  expect(await getSearchResults(sandbox, 'router', { directory })).toMatchObject(expected);
  expect(await getSearchResults(sandbox, 'router')).toMatchObject(expected);
  sandbox.runCli(directory, ['forget', '--yes']);
  expect(await getSearchResults(sandbox, 'router', { directory })).toEqual([]);
});

test('searches rules, skills and docs by section', async () => {
  const sandbox = createSandboxWithFiles({
    '.claude/rules/db.md': '# Databases\nPrefer redis for locks.',
    '.claude/skills/tune/SKILL.md': '---\nname: tune\ndescription: Tunes redis\n---\n',
    '.claude/memory/projects/shop.md':
      '## Next Steps\n1. Some day, when there is time, look again at whether redis fits',
    'outside.md': '# Redis password',
  });
  const directory = sandbox.createRepository({
    '.gitignore': '.claude',
    '.claude/rules/local.md': 'Flush redis first.',
    'docs/cache.md': '# Cache\nIntro.\n\n## Redis\nRedis, redis.\n```sh\n# not a heading\n```\n',
  });
  symlinkSync(join(sandbox.home, 'outside.md'), join(directory, '.claude/rules/link.md'));
  const hits = await getSearchResults(sandbox, 'redis', { directory });
  expect(hits.map(({ source, project }) => `${source} ${project}`).sort()).toEqual(
    ['docs shop', 'dossier shop', 'rules global', 'rules shop', 'skills global'], // prettier-ignore
  );
  expect(hits.find(({ source }) => source === 'docs')).toMatchObject({
    file: 'docs/cache.md',
    line: 4,
    summary: 'Redis',
    context: 'Cache',
  });
});

test('ranks a matching doc above skills that match only one common word', async () => {
  const createSkillFile = (name: string) => [`.claude/skills/${name}/SKILL.md`, `# ${name}\nAdd a line.`];
  const sandbox = createSandboxWithFiles(Object.fromEntries(['a', 'b', 'c', 'd'].map(createSkillFile)));
  const directory = sandbox.createRepository({ 'state.md': '# Add a global state key' });
  const hits = await getSearchResults(sandbox, 'add a global state key', { directory });
  expect(hits.map(({ source }) => source)).toEqual(['docs', 'skills', 'skills', 'skills', 'skills']);
});

test('omits docs in an excluded directory of the open project', async () => {
  const sandbox = createSandboxWithFiles({ '.dogear/settings.json': '{"exclude":["~/code/shop/acme"]}' });
  const directory = sandbox.createRepository({ 'acme/a.md': '# Their redis', 'b.md': '# Our redis' });
  expect(await getSearchSummaries(sandbox, 'redis', { directory })).toEqual(['Our redis']);
});

test("does not follow a symbolic link in a project's rules to a target outside the project", async () => {
  const sandbox = createSandboxWithFiles({ 'private/taxes/2026.md': '# Redis' });
  const directory = sandbox.createRepository({ '.claude/rules/own.md': '# Own' });
  symlinkSync(join(sandbox.home, 'private'), join(directory, '.claude/rules/more'));
  const engine = sandbox.createEngine();
  const observedPaths: string[] = [];
  getMemoryIndex(engine).onSourcesListed = (_, watchedPaths) => observedPaths.push(...watchedPaths);
  expect((await searchMemory(engine, 'redis', { directory })).total).toBe(0);
  expect(observedPaths).toContain(join(directory, '.claude/rules'));
  expect(observedPaths.filter((path) => path.includes('more'))).toEqual([]);
});

test('does not index link definitions', async () => {
  const sandbox = new Sandbox();
  const directory = sandbox.createRepository({
    'a.md': '# Notes\nText.[^1]\n\n[^1]: Redis\n[wikilinks]: wikilinks.md "Wikilinks"\n',
  });
  expect(await getSearchSummaries(sandbox, 'wikilinks', { directory })).toEqual([]);
  expect(await getSearchSummaries(sandbox, 'redis', { directory })).toEqual(['Notes']);
});
