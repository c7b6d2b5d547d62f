import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { CLIENT_ADAPTERS } from '../../../src/core/clients/registry';
import { runDiagnostics } from '../../../src/core/engine/doctor';
import { getHostRuntime } from '../../../src/core/setup/host';
import { loadRecording, RECORDINGS_DIRECTORY } from '../../support/recordings';
import { CLI_PATH, Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';
import { CLAUDE_SETTINGS, CODEX_CONFIG, createSetupFixture } from '../setup/support';

async function runDoctor(sandbox: Sandbox, root: string) {
  const report = await runDiagnostics(sandbox.createEngine(), root, getHostRuntime(CLI_PATH));
  for (const { level, fix } of report.checks) if (level === 'warn' || level === 'fail') expect(fix).toBeTruthy();
  return { ...report, checksById: Object.fromEntries(report.checks.map((check) => [check.id, check])) };
}

const OTHER_CLIENT_REPORTS = CLIENT_ADAPTERS.slice(1).map(({ id }) => ({ client: id, logs: 0 }));

function createHomeWithSession(files = {}) {
  const fixture = createSetupFixture(files);
  return {
    ...fixture,
    transcript: new TranscriptBuilder(fixture.sandbox, fixture.root).addPrompt('go').addRead('docs/a.md'),
  };
}

test.each(readdirSync(join(RECORDINGS_DIRECTORY, 'basic')).filter((name) => !name.endsWith('.json')))(
  'the logs of %s produce no warnings or failures',
  async (client) => {
    const sandbox = new Sandbox();
    const { checks, verdict } = await runDoctor(sandbox, loadRecording(sandbox, 'basic', client));
    expect(checks.filter(({ level }) => level === 'warn' || level === 'fail')).toEqual([]);
    expect(verdict).toBe('working');
  },
);

test('fails until the project has a session, and lists the searched directories', () => {
  const { sandbox, root } = createSetupFixture();
  new TranscriptBuilder(sandbox, sandbox.writeFiles('code/other', {})).addPrompt('elsewhere');
  const { code, stdout } = sandbox.runCli(root, ['doctor']);
  expect(code).toBe(1);
  expect(stdout).toContain(
    `Claude Code: has not run here; 1 log of other projects\n    looked in ${sandbox.claudeDirectory}`,
  );
  expect(stdout).toContain('knows of no agent session');
  expect(stdout).not.toContain('✓');

  new TranscriptBuilder(sandbox, root, '2026-06-01T00:00:00Z').addPrompt('go').addRead('docs/a.md');
  expect(sandbox.runCliJson(root, ['doctor'])).toMatchObject({
    verdict: 'working',
    clients: [{ logs: 1, logsElsewhere: 1, newestEvent: '2026-06-01T00:00:02.000Z' }, ...OTHER_CLIENT_REPORTS],
  });
});

test('logs without steps or without an origin are reported as not understood', async () => {
  const { sandbox, root } = createSetupFixture();
  const { file } = new TranscriptBuilder(sandbox, root).addRecord({ type: 'turn', parts: [{ read: 'docs/a.md' }] });
  expect(await runDoctor(sandbox, root)).toMatchObject({
    verdict: 'not-understood',
    clients: [{ notUnderstood: [file] }, ...OTHER_CLIENT_REPORTS],
  });

  for (const content of ['{"v":3,"folder":"?"}\n', 'garbage\n']) {
    sandbox.writeFiles(sandbox.home, { [file]: content });
    expect(await runDoctor(sandbox, root)).toMatchObject({
      verdict: 'not-understood',
      clients: [{ unknownOrigin: [file] }, ...OTHER_CLIENT_REPORTS],
    });
  }
});

test('warns about an unparsed newest log even if older events are stored', async () => {
  const { sandbox, root } = createHomeWithSession();
  new TranscriptBuilder(sandbox, root).addRecord({ type: 'turn' });
  expect((await runDoctor(sandbox, root)).checksById.claude).toMatchObject({
    level: 'warn',
    message: expect.stringContaining('1 newer log'),
  });
});

test('erased and excluded logs are not reported as unreadable', async () => {
  const { sandbox, root, transcript } = createHomeWithSession();
  const otherRoot = sandbox.writeFiles('code/other', {});
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [otherRoot] }) });
  new TranscriptBuilder(sandbox, otherRoot).addPrompt('private');
  sandbox.runCli(root, ['forget', '--yes']);
  expect((await runDoctor(sandbox, root)).verdict).toBe('no-evidence');
  expect(sandbox.runCli(root, ['doctor']).stdout).toContain('none since you had Dogear forget this project');
  rmSync(dirname(transcript.file), { recursive: true });
  expect((await runDoctor(sandbox, root)).verdict).toBe('no-evidence');
});

test('suggests --project when run in the home directory', async () => {
  const { sandbox } = createHomeWithSession();
  expect((await runDoctor(sandbox, sandbox.home)).checksById.evidence.fix).toContain('--project');
});

test('warns when sessions contain no reads', async () => {
  const { sandbox, root } = createSetupFixture();
  new TranscriptBuilder(sandbox, root).addPrompt('go');
  expect(await runDoctor(sandbox, root)).toMatchObject({
    verdict: 'warnings',
    checksById: { evidence: { level: 'warn' } },
  });
});

test('reports skipped lines, reads outside the scope, and the file that set the privacy mode', async () => {
  const { sandbox, root, transcript } = createHomeWithSession({
    'code/shop/.trigger-tree/config.sh': "TT_WATCH_REGEX='a.md'\nTT_LOG_PROMPTS=truncate",
    '.trigger-tree/config.sh': 'TT_LOG_PROMPTS=off',
  });
  transcript.appendRaw('{"torn\n').addRead('docs/b.md');
  const { checksById } = await runDoctor(sandbox, root);
  expect(checksById.skipped.details).toEqual([`${transcript.file}:4: not valid JSON`]);
  expect(checksById.scope).toMatchObject({ level: 'warn', details: ['docs/b.md: 1 read'] });
  expect(checksById.privacy.message).toContain(`off (set by ${join(sandbox.home, '.trigger-tree', 'config.sh')})`);
});

test('warns about an unignored history file, and fails for a tracked one', async () => {
  const { sandbox, root, runSetup } = createHomeWithSession({ 'code/shop/.trigger-tree/history.jsonl': '' });
  const getGitCheckLevel = async () => (await runDoctor(sandbox, root)).checksById.git.level;
  expect(await getGitCheckLevel()).toBe('warn');
  sandbox.commitAll(root, 'Add everything');
  await runSetup({ integrationNames: ['ignore'] });
  expect(await getGitCheckLevel()).toBe('fail');
  sandbox.runGit(root, ['rm', '--cached', '.trigger-tree/history*.jsonl']);
  expect(await getGitCheckLevel()).toBe('ok');
});

test('an invalid setting is a failed check', () => {
  const { sandbox, root } = createHomeWithSession({ '.dogear/settings.json': '{"exclude": 1}' });
  expect(sandbox.runCli(root, ['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('✗ Project: "exclude"'),
  });
});

test('tests each registration, and the suggested fix repairs a broken one', async () => {
  const { sandbox, root, readHomeFile, runSetup } = createHomeWithSession();
  const getRegistrationLevels = async () => (await runDoctor(sandbox, root)).checks.slice(-4).map(({ level }) => level);
  expect(await getRegistrationLevels()).toEqual(Array(4).fill('note'));
  await runSetup({ host: getHostRuntime(join(sandbox.home, 'uninstalled/cli.js')) });
  expect(await getRegistrationLevels()).toEqual(Array(4).fill('fail'));
  expect(sandbox.runCli(root, ['setup', 'hook', '--yes']).stdout).toContain('was repaired');
  expect(await getRegistrationLevels()).toEqual(Array(4).fill('ok'));

  sandbox.writeFiles(sandbox.home, {
    [CLAUDE_SETTINGS]: readHomeFile(CLAUDE_SETTINGS).replace('{', '{"disableAllHooks":true,'),
    [CODEX_CONFIG]: `${readHomeFile(CODEX_CONFIG)}enabled = false\n`,
  });
  expect(await getRegistrationLevels()).toEqual(['warn', 'warn', 'ok', 'warn']);
});

test('reports that the MCP server serves all projects when mcpAllProjects is enabled', async () => {
  const { sandbox, root, runSetup } = createHomeWithSession();
  await runSetup({ allProjects: false });
  const getServerCheckMessage = async () => (await runDoctor(sandbox, root)).checksById['mcp-codex'].message;
  expect(await getServerCheckMessage()).toContain('only the project');
  sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': '{"mcpAllProjects":true}' });
  expect(await getServerCheckMessage()).toContain('all projects, as "mcpAllProjects" is on');
});

test('warns about an entry in a file that Claude Code ignores because it has comments', async () => {
  const { sandbox, root, runSetup } = createHomeWithSession({ [CLAUDE_SETTINGS]: '{ /* Mine */ }' });
  expect((await runSetup({ integrationNames: ['hook'] })).steps[0].note).toContain('Claude Code will ignore it');
  expect((await runDoctor(sandbox, root)).checksById.hook.level).toBe('warn');
});

test("warns of a registration that the project's settings, or the user's for that project, disable", async () => {
  const { sandbox, root, runSetup } = createHomeWithSession();
  await runSetup({});
  const listWarnings = async () =>
    (await runDoctor(sandbox, root)).checks.flatMap(({ id, message }) => (message.includes('ignores it') ? id : []));
  sandbox.writeFiles(root, {
    '.claude/settings.json': '{"disableAllHooks":true,"permissions":{"deny":["mcp__dogear"]}}',
    '.codex/config.toml': '[mcp_servers.dogear]\nenabled = false\n',
  });
  expect(await listWarnings()).toEqual(['statusline', 'hook', 'mcp-claude', 'mcp-codex']);
  sandbox.writeFiles(root, {
    '.claude/settings.json': '{"disableAllHooks":true}',
    '.claude/settings.local.json': '{"disableAllHooks":false}',
    '.codex/config.toml': '',
  });
  expect(await listWarnings()).toEqual([]);
  const stateFile = (await runDoctor(sandbox, root)).checksById['mcp-claude'].details![0]!.replace('in ', '');
  const projects = { [root]: { disabledMcpServers: ['dogear'] } };
  writeFileSync(stateFile, JSON.stringify({ ...JSON.parse(readFileSync(stateFile, 'utf8')), projects }));
  expect(await listWarnings()).toEqual(['mcp-claude']);
});
