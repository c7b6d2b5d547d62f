import { describe, expect, test } from 'vitest';
import { runDiagnostics } from '../../../src/core/engine/doctor';
import { getHostRuntime } from '../../../src/core/setup/host';
import { getLauncherPath } from '../../../src/core/setup/launcher';
import { createInvocation } from '../../../src/core/setup/launcher-commands';
import { connectToServer } from '../../support/mcp-client';
import { CLI_PATH } from '../../support/sandbox';
import { createSetupFixture } from './support';

const CURSOR_FIELDS = { env: { DOGEAR_WORKSPACE_FOLDER: '${workspaceFolder}' } };
const OTHER_SERVER = { command: 'wiki-server' };

// Each client except Cursor has listed the server from such a file with its own `mcp` command.
describe.each<[name: string, defaultFile: string, variable: string, movedFile: string, fields?: object]>([
  ['mcp-gemini', '.gemini/settings.json', 'GEMINI_CLI_HOME', '.gemini/settings.json'],
  ['mcp-qwen', '.qwen/settings.json', 'QWEN_HOME', 'settings.json'],
  ['mcp-pi', '.pi/agent/mcp.json', 'PI_CODING_AGENT_DIR', 'mcp.json'],
  ['mcp-copilot', '.copilot/mcp-config.json', 'COPILOT_HOME', 'mcp-config.json', { type: 'local', tools: ['*'] }],
  ['mcp-cursor', '.cursor/mcp.json', 'CURSOR_CONFIG_DIR', 'mcp.json', CURSOR_FIELDS],
  ['mcp-cline', '.cline/data/settings/cline_mcp_settings.json', 'CLINE_DATA_DIR', 'settings/cline_mcp_settings.json'],
])('%s', (name, defaultFile, variable, movedFile, fields) => {
  const integrationNames = [name];

  test(`adds the server to ${defaultFile} once, and undo restores every byte`, async () => {
    const { sandbox, root, readHomeFile, runSetup, snapshotFiles } = createSetupFixture({
      [defaultFile]: JSON.stringify({ mcpServers: { wiki: OTHER_SERVER } }, null, '\t'),
    });
    const initialSnapshot = snapshotFiles();
    expect((await runSetup()).steps).toContainEqual(expect.objectContaining({ part: name, action: 'add' }));
    const invocation = createInvocation(getLauncherPath(sandbox.createEngine().appPaths), process.platform, ['mcp']);
    expect(JSON.parse(readHomeFile(defaultFile)).mcpServers).toMatchObject({
      wiki: OTHER_SERVER,
      dogear: { ...invocation, ...fields },
    });
    expect((await runSetup({ integrationNames })).steps).toMatchObject([{ action: 'none' }]);
    await runSetup({ undo: true });
    expect(snapshotFiles()).toEqual(initialSnapshot);

    await runSetup({ integrationNames });
    const { checks } = await runDiagnostics(sandbox.createEngine(), root, getHostRuntime(CLI_PATH));
    expect(checks.find(({ id }) => id === name)?.level).toBe('ok');
  });

  test(`creates the file in ${variable}, and undo deletes it`, async () => {
    const { sandbox, readHomeFile, runSetup, snapshotFiles } = createSetupFixture();
    const directory = (sandbox.env[variable] = sandbox.writeFiles('moved', {}));
    const initialSnapshot = snapshotFiles();
    await runSetup({ integrationNames });
    expect(JSON.parse(readHomeFile(`moved/${movedFile}`)).mcpServers.dogear.env[variable]).toBe(directory);
    await runSetup({ integrationNames, undo: true });
    expect(snapshotFiles()).toEqual(initialSnapshot);
  });
});

test("the server that Cursor starts in the home directory serves the window's workspace", async () => {
  const { sandbox, root, readHomeFile, runSetup } = createSetupFixture();
  await runSetup({ integrationNames: ['mcp-cursor'] });
  const entryText = readHomeFile('.cursor/mcp.json');
  const getDocPath = async (text: string, cwd: string) => {
    const env = { ...sandbox.env, ...JSON.parse(text).mcpServers.dogear.env };
    const { callTool } = await connectToServer([CLI_PATH, 'mcp'], cwd, env);
    return (await callTool('doc_status', { path: 'docs/a.md' })).doc.path;
  };
  const expandedText = entryText.replace('"${workspaceFolder}"', () => JSON.stringify(root));
  expect(await getDocPath(expandedText, sandbox.home)).toBe('docs/a.md');
  expect(await getDocPath(entryText, root)).toBe('docs/a.md');
});

test.each([
  [String.raw`C:\Users\Ann\dogear`, ['call', String.raw`C:\Users\Ann\dogear.cmd`]],
  [String.raw`C:\Users\R & D\dogear`, ['call', String.raw`C:\Users\R & D\dogear.cmd`]],
  [String.raw`C:\Users\R&D\dogear`, ['call', String.raw`C:\Users\R&D\quoted path\..\dogear.cmd`]],
  [String.raw`C:\Users\Lee,Ann\dogear`, ['call', String.raw`C:\Users\Lee,Ann\quoted path\..\dogear.cmd`]],
])('on Windows, cmd starts the launcher %s as %j', (launcherPath, expectedArgs) => {
  expect(createInvocation(launcherPath, 'win32', ['mcp']).args).toEqual(['/d', '/c', ...expectedArgs, 'mcp']);
});

test('on Windows, undo recognizes an entry whose path was changed to be quoted', async () => {
  const { sandbox, runSetup, snapshotFiles } = createSetupFixture();
  sandbox.env.DOGEAR_HOME = sandbox.writeFiles('R&D', {});
  const initialSnapshot = snapshotFiles();
  const options = { host: { ...getHostRuntime(CLI_PATH), platform: 'win32' as const }, integrationNames: ['mcp-pi'] };
  expect((await runSetup(options)).steps[0].entry).toContain('quoted path');
  await runSetup({ ...options, undo: true });
  expect(snapshotFiles()).toEqual(initialSnapshot);
});
