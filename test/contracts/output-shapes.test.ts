import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { FORMAT_1_NOW, installFormat1Home } from '../support/format-1';
import { connectToDogear } from '../support/mcp-client';
import { readRecordedLogs } from '../support/recordings';
import { DEFAULT_FILE_DATE, Sandbox } from '../support/sandbox';
import { describeShape } from './shape';

// Users' scripts depend on these JSON shapes. Adding a field to a snapshot is compatible; removing or renaming one is a
// breaking change.

const sandbox = new Sandbox();
let root: string;

beforeAll(() => {
  root = installFormat1Home(sandbox);
  sandbox.writeFiles(sandbox.home, readRecordedLogs(sandbox, 'basic', 'claude-2.1.358'));
  sandbox.writeFiles(
    root,
    { 'docs/index.md': '# Index\n\n- [Tests](tests/testing.md)\n- [Auth](api/auth.md)\n' },
    DEFAULT_FILE_DATE,
  );
  sandbox.writeFiles(root, { '.trigger-tree/history.jsonl': 'not JSON\n' });
  sandbox.runCli(root, ['remember', '--type', 'problem', 'Orders time out', '--file', 'src/api/orders.js']);
  sandbox.runCli(root, ['recall', 'scan']);
});

const expectShape = (value: unknown, name: string) =>
  expect(describeShape(value)).toMatchFileSnapshot(`snapshots/${name}.txt`);

describe('the CLI', () => {
  it.each([
    ['status', 'status'],
    ['doc', 'doc docs/architecture.md'],
    ['insights', 'insights'],
    ['suggestions', 'suggestions'],
    ['suggestions-all', 'suggestions --all'],
    ['check', 'check'],
    ['context', 'context'],
    ['search', 'search orders --explain'],
    ['search-conversations', 'search source:conversations docs'],
    ['search-graph', 'search uses:express'],
    ['conversations-status', 'conversations status'],
    ['projects', 'projects --reindex'],
    ['recall-lookup', 'recall lookup architecture'],
    ['recall-list', 'recall list'],
    ['recall-build', 'recall build'],
    ['vocabulary', 'vocabulary'],
    ['sync', 'sync --all'],
    ['doctor', 'doctor'],
    ['setup', 'setup --dry-run'],
    ['remember', 'remember Prices are integer cents'],
  ])('prints the pinned JSON shape of %s', async (name, command) => {
    const { stdout } = sandbox.runCli(root, [...command.split(' '), '--json', '--now', FORMAT_1_NOW]);
    await expectShape(JSON.parse(stdout), `cli-${name}`);
  });

  it('writes the pinned shapes of the files in a project', async () => {
    sandbox.runCli(root, ['check', '--sarif', 'docs.sarif', '--badge', 'badge.json']);
    sandbox.runCli(root, ['check', '--update-baseline']);
    const paths = ['docs.sarif', 'badge.json', '.dogear-baseline.json'];
    const files = paths.map((path) => [path, JSON.parse(readFileSync(join(root, path), 'utf8'))]);
    await expectShape(Object.fromEntries(files), 'project-files');
  });
});

describe('the MCP server', () => {
  it('lists the pinned tool schemas', async () => {
    const { client } = await connectToDogear(sandbox, root);
    const { tools } = await client.listTools();
    await expect(`${JSON.stringify(tools, null, 2)}\n`).toMatchFileSnapshot('snapshots/mcp-tools.txt');
  });

  it('returns the pinned result shapes', async () => {
    const { callTool } = await connectToDogear(sandbox, root, '--now', FORMAT_1_NOW);
    const search = await callTool('search', { query: 'orders' });
    const results = {
      search,
      get_details: await callTool('get_details', { ids: search.results.map(({ id }: any) => id) }),
      doc_status: await callTool('doc_status'),
      doc_status_for_doc: await callTool('doc_status', { path: 'docs/architecture.md' }),
      doc_status_for_source: await callTool('doc_status', { path: 'src/billing/invoice.js' }),
      suggestions: await callTool('suggestions'),
      projects: await callTool('projects'),
      recall_lookup: await callTool('recall_lookup', { term: 'architecture' }),
      remember: await callTool('remember', { summary: 'Refunds are asynchronous' }),
    };
    await expectShape(results, 'mcp-results');
  });
});
