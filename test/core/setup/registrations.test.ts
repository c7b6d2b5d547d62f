import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, test } from 'vitest';
import { refreshLauncher } from '../../../src/core/engine/setup';
import { findExecutable } from '../../../src/core/fs/executables';
import { getHostRuntime } from '../../../src/core/setup/host';
import { quoteShellWord } from '../../../src/core/setup/launcher-commands';
import { CLI_PATH } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { CLAUDE_SETTINGS, CLAUDE_STATE, CODEX_CONFIG, createSetupFixture } from './support';

const isWindows = process.platform === 'win32';

test('without a terminal, setup prints the changes and applies them only with --yes', () => {
  const { sandbox, root, snapshotFiles } = createSetupFixture();
  const initialSnapshot = snapshotFiles();
  const dryRunResult = sandbox.runCli(root, ['setup', '--dry-run']);
  expect(dryRunResult).toMatchObject({ code: 0, stdout: expect.stringContaining('+ [mcp_servers.dogear]') });
  expect(sandbox.runCli(root, ['setup'])).toEqual({
    ...dryRunResult,
    code: 2,
    stderr: expect.stringContaining('add --yes'),
  });
  expect(sandbox.runCli(root, ['setup', 'hooks', '--yes']).code).toBe(2);
  expect(snapshotFiles()).toEqual(initialSnapshot);

  expect(sandbox.runCli(root, ['setup', '--yes']).stdout).toContain('Made 6 changes.');
  expect(sandbox.runCli(root, ['setup', '--yes']).stdout).toContain('Nothing was changed.');
  expect(sandbox.runCli(root, ['setup', '--undo', '--yes']).code).toBe(0);
  expect(snapshotFiles()).toEqual(initialSnapshot);
});

test.runIf(process.platform === 'linux' && spawnSync('script', ['--version']).status === 0)(
  'in a terminal, setup prompts for access to all projects and for each change',
  async () => {
    const { sandbox, root, readHomeFile } = createSetupFixture();
    const command = `${quoteShellWord(process.execPath)} ${quoteShellWord(CLI_PATH)} setup hook mcp-codex`;
    const terminal = spawn('script', ['-qec', command, '/dev/null'], { cwd: root, env: sandbox.env });
    const answers = ['y', 'n', 'y'];
    terminal.stdout.on('data', (text) => text.includes('[y/N]') && terminal.stdin.write(`${answers.shift()}\n`));
    expect(await once(terminal, 'exit')).toEqual([0, null]);
    expect(existsSync(join(sandbox.home, CLAUDE_SETTINGS))).toBe(false);
    expect(readHomeFile(CODEX_CONFIG)).toContain('--all-projects');
  },
);

test('an unparsable file fails the command, but the other integrations are applied', () => {
  const { sandbox, root, readHomeFile } = createSetupFixture({ [CLAUDE_SETTINGS]: '{"a":' });
  const { code, stderr } = sandbox.runCli(root, ['setup', '--yes']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^dogear: .*settings.json is not valid JSON.*\n$/)]);
  expect(readHomeFile(CODEX_CONFIG)).toContain('dogear');
});

test('in the home directory, setup registers Dogear and writes no project settings', () => {
  const { sandbox } = createSetupFixture();
  const { steps } = sandbox.runCliJson(sandbox.home, ['setup', '--yes']);
  const actions = steps.map(({ action }: any) => action);
  expect(actions).toEqual(['none', 'none', 'add', 'add', 'add', 'add']);
  expect(existsSync(join(sandbox.home, '.trigger-tree'))).toBe(false);
});

test('a client that has never run is set up only when it is named', async () => {
  const { sandbox, runSetup } = createSetupFixture();
  rmSync(sandbox.codexDirectory, { recursive: true });
  await runSetup();
  expect(existsSync(sandbox.codexDirectory)).toBe(false);
  await runSetup({ integrationNames: ['mcp-codex'] });
  expect(existsSync(sandbox.codexDirectory)).toBe(true);
});

test('--all-projects changes only when specified, and fields that the user added to the entry are preserved', () => {
  const { sandbox, root, readHomeFile } = createSetupFixture();
  const readServers = () =>
    [JSON.parse(readHomeFile(CLAUDE_STATE)).mcpServers, parseToml(readHomeFile(CODEX_CONFIG)).mcp_servers] as any[];
  const setUpAndGetAllProjectsFlags = (...flags: string[]) => {
    sandbox.runCli(root, ['setup', '--yes', ...flags]);
    return readServers().map(({ dogear }) => dogear.args.includes('--all-projects'));
  };
  expect(setUpAndGetAllProjectsFlags()).toEqual([false, false]);
  sandbox.writeFiles(sandbox.home, { [CODEX_CONFIG]: `${readHomeFile(CODEX_CONFIG)}tool_timeout_sec = 90\n` });
  expect(setUpAndGetAllProjectsFlags('--all-projects')).toEqual([true, true]);
  expect(setUpAndGetAllProjectsFlags()).toEqual([true, true]);
  expect(setUpAndGetAllProjectsFlags('--no-all-projects')).toEqual([false, false]);
  expect(readServers()[1].dogear.tool_timeout_sec).toBe(90);
});

test('without CLAUDE_CONFIG_DIR, the server is registered in the home directory', async () => {
  const { sandbox, readHomeFile, runSetup } = createSetupFixture();
  delete sandbox.env.CLAUDE_CONFIG_DIR;
  await runSetup();
  expect(JSON.parse(readHomeFile('.claude.json')).mcpServers).toHaveProperty('dogear');
});

test('the launcher is retained while another profile needs it', async () => {
  const { sandbox, runSetup } = createSetupFixture();
  const { launcher } = await runSetup({ integrationNames: ['hook'] });
  sandbox.env.CLAUDE_CONFIG_DIR = join(sandbox.home, 'work');
  await runSetup({ integrationNames: ['hook'] });
  await runSetup({ undo: true });
  expect(existsSync(launcher.file)).toBe(true);
  sandbox.env.CLAUDE_CONFIG_DIR = sandbox.claudeDirectory;
  await runSetup({ undo: true });
  expect(existsSync(launcher.file)).toBe(false);
});

test('refreshing the launcher writes nothing for a user who never ran setup', () => {
  const { sandbox } = createSetupFixture();
  expect(refreshLauncher(sandbox.createEngine(), getHostRuntime(CLI_PATH))).toBe(false);
  expect(existsSync(sandbox.dogearDirectory)).toBe(false);
});

describe('registered commands, run as the clients run them, from paths with special characters', () => {
  async function createRegisteredHome() {
    const fixture = createSetupFixture();
    const { sandbox, root, runSetup } = fixture;
    const specialDirectoryName = isWindows ? "it's é (1)" : `it's "é" $HOME (1)`;
    const claudeDirectory = sandbox.writeFiles(`${specialDirectoryName}/claude`, {});
    Object.assign(sandbox.env, {
      DOGEAR_HOME: join(sandbox.home, specialDirectoryName, 'dogear'),
      CLAUDE_CONFIG_DIR: claudeDirectory,
    });
    const installVersion = (version: string) => {
      const directory = sandbox.writeFiles(`${specialDirectoryName}/dogear-${version}`, {});
      cpSync(dirname(CLI_PATH), join(directory, 'dist'), { recursive: true });
      return getHostRuntime(join(directory, 'dist', 'cli.js'));
    };
    const host = installVersion('1');
    await runSetup({ host });
    const transcript = new TranscriptBuilder({ claudeDirectory }, root).addPrompt('go').addRead('docs/a.md');
    const { statusLine, hooks } = JSON.parse(readFileSync(join(claudeDirectory, 'settings.json'), 'utf8'));
    const binDirectory = sandbox.writeFiles('no-node', {});
    if (!isWindows) symlinkSync(findExecutable('git')!, join(binDirectory, 'git'));
    // On Windows, the real `PATH` is required to locate the shell.
    const minimalEnv = {
      HOME: sandbox.home,
      USERPROFILE: sandbox.home,
      PATH: isWindows ? process.env.PATH! : binDirectory,
    };
    const runShellCommand = (command: string) => {
      const env = { ...minimalEnv, CLAUDE_CONFIG_DIR: claudeDirectory, CLAUDE_PROJECT_DIR: root };
      const input = JSON.stringify({ session_id: transcript.session, transcript_path: transcript.file, cwd: root });
      const options = { cwd: sandbox.home, env, input, encoding: 'utf8' } as const;
      const { status, stdout, stderr } = spawnSync(isWindows ? 'bash' : '/bin/sh', ['-c', command], options);
      return { status, output: stdout + stderr };
    };
    const [runStatusLine, runHook] = [
      () => runShellCommand(statusLine.command),
      () => runShellCommand(hooks.SessionEnd[0].hooks[0].command),
    ];
    return {
      ...fixture,
      host,
      installVersion,
      transcript,
      minimalEnv,
      runStatusLine,
      runHook,
    };
  }

  test('the hook stores events without output, and exits 0 without output after Dogear is uninstalled', async () => {
    const { sandbox, root, host, transcript, runHook } = await createRegisteredHome();
    expect(runHook()).toEqual({ status: 0, output: '' });
    rmSync(transcript.file);
    expect(sandbox.runCliJson(root, ['status']).totals.reads).toBe(1);
    for (const deletedPath of [host.cli, sandbox.env.DOGEAR_HOME!]) {
      rmSync(deletedPath, { recursive: true });
      expect(runHook()).toEqual({ status: 0, output: '' });
    }
  });

  test('the status line works after an update, and after one of two installations is removed', async () => {
    const { sandbox, host, installVersion, runStatusLine } = await createRegisteredHome();
    const expectedResult = { status: 0, output: '1 doc consulted\n' };
    expect(runStatusLine()).toEqual(expectedResult);
    rmSync(host.cli);
    expect(runStatusLine()).toEqual({ status: 127, output: expect.stringContaining('no installed Dogear') });

    const [secondHost, thirdHost] = [installVersion('2'), installVersion('3')];
    expect(
      [secondHost, thirdHost, thirdHost].map((runtime) => refreshLauncher(sandbox.createEngine(), runtime)),
    ).toEqual([true, true, false]);
    rmSync(thirdHost.cli);
    expect(runStatusLine()).toEqual(expectedResult);
  });

  test('the MCP server finds the configured directories with only HOME and PATH, as under Codex', async () => {
    const { root, readHomeFile, minimalEnv } = await createRegisteredHome();
    const { command, args, env } = (parseToml(readHomeFile(CODEX_CONFIG)) as any).mcp_servers.dogear;
    expect(Object.keys(env)).toEqual(['DOGEAR_HOME', 'CLAUDE_CONFIG_DIR']);
    const client = new Client({ name: 'test', version: '1' });
    await client.connect(new StdioClientTransport({ command, args, cwd: root, env: { ...minimalEnv, ...env } }));
    const toolResult = await client
      .callTool({ name: 'doc_status', arguments: { path: 'docs/a.md' } })
      .finally(() => client.close());
    expect(JSON.stringify(toolResult)).toMatch(/reads\\*": ?1\b/);
  });
});
