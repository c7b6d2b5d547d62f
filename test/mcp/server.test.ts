import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connectToDogear, connectToServer } from '../support/mcp-client';
import { CLI_PATH, Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

const formatObservation = (summary: string, details: string) =>
  `## Details\n### [1] 2026-05-02 | decision | ${summary}\n**Why:** ${details}\n`;

/** Creates two projects that both have an observation about retries. Only the second contains "zanzibar". */
function createTwoProjects() {
  const sandbox = new Sandbox();
  const manifest = { 'package.json': '{"dependencies":{"redis":"5"}}' };
  const root = sandbox.createRepository({
    ...manifest,
    'CLAUDE.md': 'See [the queue](docs/queue.md) and [tax](docs/taxes.md).\n',
    'docs/queue.md': '# Retry queue\n\nThe queue retries with backoff.\n',
    'docs/tax.md': '# Tax rules\n\nTax is rounded last.\n',
  });
  const otherRoot = sandbox.createRepository(manifest, 'code/zanzibar');
  sandbox.writeFiles(sandbox.claudeDirectory, {
    'memory/memory-config.json': JSON.stringify({ projects: { shop: { path: root }, zanzibar: { path: otherRoot } } }),
    'memory/projects/shop.observations.md': formatObservation('Retry five times', 'The gateway is flaky'),
    'memory/projects/zanzibar.observations.md': formatObservation('Never retry in zanzibar', 'It charges twice'),
    'projects/-code-zanzibar/broken.jsonl': 'not JSON\n',
  });
  const log = new TranscriptBuilder(sandbox, root).addPrompt('Go').addRead('docs/queue.md');
  new TranscriptBuilder(sandbox, otherRoot).addPrompt('Go');
  return { sandbox, root, otherRoot, log };
}

test('the SDK client calls every tool, and each response is up to date', async () => {
  const { sandbox, root, log } = createTwoProjects();
  const { client, callTool } = await connectToDogear(sandbox, root);
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual([
    'search',
    'get_details',
    'projects',
    'recall_lookup',
    'doc_status',
    'suggestions',
    'remember',
  ]);
  expect(JSON.stringify(tools).length).toBeLessThanOrEqual(3500);
  expect(tools.filter(({ annotations }) => !annotations?.readOnlyHint).map(({ name }) => name)).toEqual(['remember']);

  expect(await callTool('search', { query: 'type:decision retry kafka' })).toMatchObject({
    unmatchedTerms: ['kafka'],
    results: [
      {
        file: expect.stringContaining('.observations.md'),
        line: expect.any(Number),
        matched: expect.arrayContaining(['Retry']),
      },
    ],
  });
  const { results, summary } = await callTool('search', { query: 'type:decision retry' });
  expect(results).toMatchObject([{ project: 'shop', summary: 'Retry five times' }]);
  expect(results[0]).not.toHaveProperty('details');
  expect(summary).toBeUndefined();
  expect((await callTool('get_details', { ids: [results[0].id] })).entries[0].details).toContain(
    'The gateway is flaky',
  );
  expect((await callTool('projects')).projects).toMatchObject([{ name: 'shop', techStack: ['Node.js', 'redis'] }]);
  expect((await callTool('suggestions')).findings).toMatchObject([{ rule: 'router-gap', path: 'docs/tax.md' }]);
  expect((await callTool('suggestions', { all: true })).findings).toContainEqual(
    expect.objectContaining({ rule: 'broken-link' }),
  );

  expect((await callTool('recall_lookup', { term: 'queue' })).note).toContain('no recall index');
  sandbox.runCli(root, ['recall', 'scan']);
  expect((await callTool('recall_lookup', { term: 'queue' })).matches[0].files).toContain('docs/queue.md');

  expect((await callTool('doc_status')).docs[0]).toMatchObject({ path: 'docs/queue.md', reads: 1 });
  log.addRead('docs/queue.md');
  expect((await callTool('doc_status', { path: './docs/queue.md' })).doc).toMatchObject({
    reads: 2,
    linkedFrom: ['CLAUDE.md'],
  });
  expect((await callTool('doc_status', { path: 'docs/', state: 'untouched' })).docs).toMatchObject([
    { path: 'docs/tax.md' },
  ]);

  expect(await callTool('remember', { summary: 'Vouchers expire at midnight' })).toMatchObject({
    project: 'shop',
    number: 2,
  });
  expect((await callTool('search', { query: 'voucher' })).total).toBe(1);
});

test('returns no data from another project until the user allows it, and never from an excluded project', async () => {
  const { sandbox, root, otherRoot } = createTwoProjects();
  const [{ id }] = sandbox.runCliJson(root, ['search', 'charges']).results;
  const { callToolRaw } = await connectToDogear(sandbox, root);
  const queries = [
    'retry',
    'charges',
    'project:zanz',
    'project:nothing',
    'uses:redis',
    'which projects use redis',
    'redis',
    'type:nothing',
  ];
  const calls: [string, object?][] = [
    ...queries.map((query): [string, object] => ['search', { query }]),
    ['get_details', { ids: [id] }],
    ['projects'],
    ['doc_status'],
    ['suggestions', { all: true }],
  ];
  const listLeakingTools = async (callTool = callToolRaw) => {
    const responses = await Promise.all(calls.map((call) => callTool(...call)));
    return calls.filter((_, index) => /zanzibar|twice/.test(responses[index].text)).map(([name]) => name);
  };
  sandbox.runCliJson(root, ['projects']);
  expect(await listLeakingTools()).toEqual([]);
  expect((await callToolRaw('search', { query: 'project:zanzibar' })).text).toContain('"total":0');

  const leakingToolsWithFlag = await listLeakingTools(
    (await connectToDogear(sandbox, root, '--all-projects')).callToolRaw,
  );
  expect(new Set(leakingToolsWithFlag)).toEqual(new Set(['search', 'get_details', 'projects']));
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{"mcpAllProjects": true}' });
  expect(await listLeakingTools()).toEqual(leakingToolsWithFlag);
  sandbox.writeFiles(sandbox.dogearDirectory, {
    'settings.json': JSON.stringify({ mcpAllProjects: true, exclude: [otherRoot] }),
  });
  expect(await listLeakingTools()).toEqual([]);
});

test('accepts a path through a symlink to the project, and a source file without related docs', async () => {
  const { sandbox, root } = createTwoProjects();
  sandbox.writeFiles(root, { 'src/plain.ts': '' });
  const link = join(sandbox.home, 'link');
  symlinkSync(root, link, 'junction');
  const { callTool, callToolRaw } = await connectToDogear(sandbox, link);
  expect((await callTool('doc_status', { path: join(link, 'docs/queue.md') })).doc.path).toBe('docs/queue.md');
  expect(await callTool('doc_status', { path: 'src/plain.ts' })).toEqual({ file: 'src/plain.ts', docs: [] });
  expect(await callToolRaw('doc_status', { path: 'src/typo.ts' })).toMatchObject({ isError: true });
});

test('rejects every tool call in an excluded project, and a path outside the project', async () => {
  const { sandbox, root } = createTwoProjects();
  const { client, callToolRaw } = await connectToDogear(sandbox, root);
  expect(await callToolRaw('doc_status', { path: '../zanzibar' })).toMatchObject({ isError: true });
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [root] }) });
  for (const { name } of (await client.listTools()).tools) {
    const response = await callToolRaw(name, { query: 'retry', ids: ['a'], term: 'queue', summary: 'New' });
    expect(response, name).toEqual({ isError: true, text: expect.stringContaining('excluded by "exclude"') });
  }
});

test('returns the recall phrase for the requested model', async () => {
  const { sandbox, root } = createTwoProjects();
  const models = { opus: { phrase: 'queue backoff' }, sonnet: { phrase: 'queue jitter' } };
  sandbox.writeFiles(root, { '.claude/triggers.json': JSON.stringify({ triggers: { 'docs/queue.md': { models } } }) });
  sandbox.runCli(root, ['recall', 'build']);
  const { callTool } = await connectToDogear(sandbox, root);
  expect((await callTool('recall_lookup', { term: 'queue', model: 'sonnet' })).matches).toMatchObject([models.sonnet]);
});

test('when started in the home directory, does not treat memory files of other projects as docs', async () => {
  const { sandbox } = createTwoProjects();
  const { callToolRaw } = await connectToDogear(sandbox, sandbox.home);
  for (const tool of ['doc_status', 'suggestions']) {
    expect(await callToolRaw(tool)).toEqual({ isError: true, text: expect.stringContaining('--project') });
  }
  expect((await callToolRaw('search', { query: 'retry' })).text).not.toContain('zanzibar');
});

test('leaks no part of a secret at the truncation point of a long summary', async () => {
  const { sandbox, root } = createTwoProjects();
  const token = 'ghp_' + 'aB3d'.repeat(9);
  sandbox.writeFiles(sandbox.claudeDirectory, {
    'memory/projects/shop.md': `- ${'deploy '.repeat(18)}${token} for now`,
  });
  const { text } = await (await connectToDogear(sandbox, root)).callToolRaw('search', { query: 'deploy' });
  expect(text).toContain('deploy deploy');
  expect(text).not.toContain('aB3d');
});

test('redacts secrets passed to the remember tool before storing them', async () => {
  const { sandbox, root } = createTwoProjects();
  const token = 'ghp_' + 'aB3d'.repeat(9);
  const { callTool } = await connectToDogear(sandbox, root);
  const { file } = await callTool('remember', {
    summary: `Deploy with ${token}`,
    why: 'DB_PASSWORD=swordfish works',
    files: [token],
  });
  expect(readFileSync(file, 'utf8')).toMatch(/Deploy with \[redacted\][^]*DB_PASSWORD=\[redacted\] works/);
  expect(readFileSync(file, 'utf8')).not.toContain(token);
});

test('redacts responses and limits their size', async () => {
  const { sandbox, root } = createTwoProjects();
  const [token, keyLine] = ['ghp_' + 'aB3d'.repeat(9), 'zQ7w'.repeat(16)];
  const key = ['BEGIN', 'END'].map((marker) => `-----${marker} PRIVATE KEY-----`).join(`\n${keyLine}\n`);
  const longSections = Array.from(
    { length: 20 },
    (_, index) => `# Ledger ${index}\n\n${'ledger entry\n'.repeat(1000)}`,
  );
  sandbox.writeFiles(root, {
    'docs/deploy.md': `# Deploy with ${token}\n\nDB_PASSWORD=swordfish\n${key}\n`,
    'docs/long.md': longSections.join('\n'),
  });
  const { callToolRaw, callTool } = await connectToDogear(sandbox, root);

  const { results } = await callTool('search', { query: 'deploy' });
  const responses = [
    ...(await Promise.all(
      ['deploy', 'DB_PASSWORD', keyLine.slice(0, 8)].map((query) => callToolRaw('search', { query })),
    )),
    await callToolRaw('get_details', { ids: [results[0].id] }),
  ];
  for (const { text } of responses) {
    expect(text).toContain('[redacted]');
    expect(text).not.toMatch(new RegExp(`${token}|swordfish|${keyLine}`, 'i'));
  }

  const ids = (await callTool('search', { query: 'ledger', limit: 20 })).results.map((row: any) => row.id);
  const { text } = await callToolRaw('get_details', { ids });
  const { entries, omitted } = JSON.parse(text);
  expect(text.length).toBeLessThanOrEqual(24_000);
  expect(entries.length + omitted.entries).toBe(20);
  const [nextPage] = (await callTool('get_details', { ids: [ids[0]], offset: entries[0].nextOffset })).entries;
  expect((entries[0].details + nextPage.details).match(/ledger entry/g)).toHaveLength(1000);
});

test('serves a client that supports only protocol version 2026-07-28', async () => {
  const { sandbox, root } = createTwoProjects();
  const { client, callToolRaw } = await connectToServer([CLI_PATH, 'mcp'], root, sandbox.env, { pin: '2026-07-28' });
  expect((await client.listTools()).tools.map(({ name }) => name)).toContain('remember');
  expect((await callToolRaw('search', { query: 'retry' })).text).toContain('Retry five times');
});

test('lets a client fall back from server/discover, completes pending requests, and exits when stdin closes', () => {
  const { sandbox, root } = createTwoProjects();
  const requests = [
    { method: 'server/discover', params: {} },
    {
      method: 'initialize',
      params: { protocolVersion: '2025-11-25', capabilities: {}, clientInfo: { name: 'a', version: '1' } },
    },
    { method: 'tools/call', params: { name: 'search', arguments: { query: 'retry' } } },
  ];
  const input = `not JSON\n${requests.map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`).join('')}`;
  const { code, stdout } = sandbox.runCli(root, ['mcp'], { input, timeout: 60_000 });
  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 0, error: { code: -32601 } },
    { id: 1, result: { serverInfo: { name: 'dogear' } } },
    { id: 2, result: { content: [{ text: expect.stringContaining('Retry five times') }] } },
  ]);
});

test('takes the project from CLAUDE_PROJECT_DIR, unless --project is given', async () => {
  const { sandbox, root, otherRoot } = createTwoProjects();
  const searchProject = async (...flags: string[]) => {
    const env = { ...sandbox.env, CLAUDE_PROJECT_DIR: root };
    const { callTool } = await connectToServer([CLI_PATH, 'mcp', ...flags], otherRoot, env);
    return (await callTool('search', { query: 'type:decision' })).results;
  };
  expect(await searchProject()).toMatchObject([{ project: 'shop' }]);
  expect(await searchProject('--project', otherRoot)).toMatchObject([{ project: 'zanzibar' }]);
});
