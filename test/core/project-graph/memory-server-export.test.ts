import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { connectToServer } from '../../support/mcp-client';
import { Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const MEMORY_SERVER = resolve('node_modules/@modelcontextprotocol/server-memory/dist/index.js');
const createPackageFiles = (name: string) => ({ 'package.json': JSON.stringify({ dependencies: { [name]: '1' } }) });

function createExportFixture(memoryFileText?: string) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ ...createPackageFiles('vue'), '.claude/rules/money.md': 'Use cents.' });
  new TranscriptBuilder(sandbox, root).addBashCall('npm test', 'ETIMEDOUT', 1).addBashCall('npm test', 'ETIMEDOUT', 1);
  if (memoryFileText !== undefined) sandbox.writeFiles(sandbox.home, { 'memory.jsonl': memoryFileText });
  const file = join(sandbox.home, 'memory.jsonl');
  const runExport = (...flags: string[]) =>
    sandbox.runCli(sandbox.home, ['projects', 'export', 'memory.jsonl', ...flags]);
  return { sandbox, root, file, runExport, readMemoryFile: () => readFileSync(file, 'utf8') };
}

test('the real memory server can search the export, and its additions survive the next export', async () => {
  const { sandbox, root, file, runExport } = createExportFixture();
  expect(runExport()).toMatchObject({ code: 0, stdout: `Merged 1 project into ${file}.\n` });
  const server = await connectToServer([MEMORY_SERVER], sandbox.home, { ...sandbox.env, MEMORY_FILE_PATH: file });
  const getShopEntity = async () => {
    const { entities, relations } = await server.callTool('search_nodes', { query: 'project:shop' });
    expect(entities).toHaveLength(1);
    return { ...entities[0], relations: relations.map((relation: any) => `${relation.relationType} ${relation.to}`) };
  };
  expect(await getShopEntity()).toMatchObject({
    entityType: 'Project',
    observations: expect.arrayContaining([`path: ${root}`, 'status: active', 'techStack: Node.js, Vue']),
    relations: ['uses Node.js', 'uses Vue', 'encounters Timeout', 'applies money'],
  });
  const { entities } = await server.callTool('open_nodes', { names: ['Vue', 'Timeout', 'money'] });
  expect(entities.map((entity: any) => entity.entityType)).toEqual(['Library', 'ErrorClass', 'Pattern']);

  await server.callTool('add_observations', {
    observations: [{ entityName: 'project:shop', contents: ['Ships on Fridays'] }],
  });
  await server.callTool('create_relations', {
    relations: [{ from: 'project:shop', to: 'Postgres', relationType: 'uses' }],
  });
  sandbox.writeFiles(root, createPackageFiles('react'));
  runExport('--reindex');
  const { observations, relations } = await getShopEntity();
  expect(observations.filter((text: string) => /techStack|Fridays/.test(text))).toEqual([
    'techStack: Node.js, React',
    'Ships on Fridays',
  ]);
  expect(relations).toEqual(['uses Node.js', 'encounters Timeout', 'applies money', 'uses Postgres', 'uses React']);
});

test('preserves unmanaged lines, including a same-named project, and is idempotent', () => {
  const unmanagedLines = [
    '{"type": "entity", "name":"Vue", "entityType":"Framework", "observations":["Liked"], "createdAt": 1}',
    '{"type":"entity","name":"project:shop","entityType":"Project","observations":["path: /elsewhere/shop"]}',
    '{"type":"schema","version":2}',
  ];
  const { root, runExport, readMemoryFile } = createExportFixture(unmanagedLines.join('\r\n'));
  runExport();
  const firstExport = readMemoryFile();
  expect(firstExport.split('\n').slice(0, 3)).toEqual(unmanagedLines);
  expect(JSON.parse(firstExport.split('\n')[3]).name).toBe(`project:shop (${root})`);
  runExport();
  expect(readMemoryFile()).toBe(firstExport);
});

test.each([
  ['{"type":"entity","name":"a","entityType":"b","observations":[]}\n{"type":', /Line 2 of .* is not one JSON object/],
  ['{"level":"info","message":"started"}\n', /is not the file of an MCP memory server/],
])('rejects %j without modifying the file', (memoryFileText, message) => {
  const { runExport, readMemoryFile } = createExportFixture(memoryFileText);
  expect(runExport()).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
  expect(readMemoryFile()).toBe(memoryFileText);
});
