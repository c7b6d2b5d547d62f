import { spawnSync } from 'node:child_process';
import { symlinkSync, utimesSync } from 'node:fs';
import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { listNestedRepositories } from '../../../src/core/engine/workspace';
import { CLI_PATH, DEFAULT_FILE_DATE, Sandbox } from '../../support/sandbox';
import { TranscriptBuilder } from '../../support/transcript-builder';

const sandbox = new Sandbox();
const directory = join(sandbox.home, 'code');
const createRepository = (path: string) => sandbox.createRepository({ 'docs/a.md': '# A\n' }, `code/${path}`);
const [, blogRoot, shopRoot, privateRoot] = ['api', 'blog', 'host/owner/shop', 'private'].map(createRepository);
for (const path of ['api/vendor/lib', 'node_modules/lib', '.trash/old']) createRepository(path);
symlinkSync(sandbox.createRepository({}, 'elsewhere'), join(directory, 'link'), 'junction');
sandbox.writeFiles(sandbox.dogearDirectory, { 'settings.json': JSON.stringify({ exclude: [privateRoot] }) });
const oldLog = new TranscriptBuilder(sandbox, blogRoot).addRead('docs/a.md');
utimesSync(oldLog.file, DEFAULT_FILE_DATE, DEFAULT_FILE_DATE);
new TranscriptBuilder(sandbox, shopRoot).addRead('docs/a.md').addRead('docs/a.md');

test('lists the outermost repositories by latest session, except excluded, hidden and linked ones', () => {
  const roots = listNestedRepositories(sandbox.createEngine(), directory);
  expect(roots.map((root) => relative(directory, root))).toEqual([join('host/owner/shop'), 'blog', 'api']);
});

test('a repository has no nested repositories', () => {
  expect(listNestedRepositories(sandbox.createEngine(), join(directory, 'api'))).toEqual([]);
});

test('status summarises each repository, and does not claim that no agent has run', () => {
  const { stdout } = sandbox.runCli(directory, ['status']);
  expect(stdout).toMatch(
    /^code holds 3 repositories\n +host\/owner\/shop +1 doc · 2 reads.*\n +blog +1 doc · 1 read.*\n +api +1 doc · 0 reads/,
  );
  expect(stdout).not.toContain('no agent session');
  expect(sandbox.runCliJson(directory, ['status']).repositories[0]).toMatchObject({
    path: 'host/owner/shop',
    totals: { docs: 1, reads: 2, sessions: 1 },
  });
});

test.each(['insights', 'suggestions', 'check'])('%s says how to select a repository', (command) => {
  expect(sandbox.runCli(directory, [command])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`holds 3 repositories. Choose one, as with --project "${shopRoot}"`),
  });
});

test.runIf(process.platform === 'linux')('watch exits with the same advice', () => {
  const env = { ...sandbox.env, TERM: 'xterm', NODE: process.execPath, CLI: CLI_PATH };
  const { status, stdout } = spawnSync('script', ['-qec', '"$NODE" "$CLI" watch', '/dev/null'], {
    cwd: directory,
    env,
  });
  expect([status, String(stdout)]).toEqual([2, expect.stringContaining('holds 3 repositories')]);
});
