import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { formatObservationsFile, getObservationsPath } from '../support/memory';
import { CLI_PATH, Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

/** Two sequences that clear the screen, one that sets the window title, and a backspace. */
const ESCAPE_SEQUENCES = '\x1b[2J\x9b2J\x1b]0;title\x07\b';
// eslint-disable-next-line no-control-regex -- finding control characters is the point
const CONTROL_CHARACTERS = /[\x00-\x08\x0b-\x1f\x7f-\x9f]/;
/** Windows does not allow C0 control characters in file names. */
const FILE_NAME_ESCAPES = process.platform === 'win32' ? '\x9b2J' : ESCAPE_SEQUENCES;

const DOC_PATH = `docs/refunds${FILE_NAME_ESCAPES}.md`;
const sandbox = new Sandbox();
const root = sandbox.createRepository(
  {
    'CLAUDE.md': '# Shop\n\nSee [the docs](docs/README.md).\n',
    'docs/README.md': '# Docs\n',
    [DOC_PATH]: `# Refunds ${ESCAPE_SEQUENCES}\n\nPostgreSQL holds each refund ${ESCAPE_SEQUENCES}.\n`,
    [`docs/orphan${FILE_NAME_ESCAPES}.md`]: `# Orphan ${ESCAPE_SEQUENCES}\n`,
    [`.claude/rules/money${FILE_NAME_ESCAPES}.md`]: 'Use cents.\n',
    '.claude/triggers.json': JSON.stringify({
      version: 1,
      triggers: { [DOC_PATH]: { phrase: `refund ${ESCAPE_SEQUENCES}` } },
    }),
  },
  `code/shop${FILE_NAME_ESCAPES}`,
);
sandbox.writeFiles('.', {
  [getObservationsPath('shop')]: formatObservationsFile('shop', [
    ['2026-12-01', 'bugfix', `Refund twice ${ESCAPE_SEQUENCES}`],
  ]),
});
new TranscriptBuilder(sandbox, root).addPrompt('Refund it').addRead(DOC_PATH);

describe('escape sequences in names and text do not reach the terminal', () => {
  const argumentLists = [
    ['status'],
    ['doc', DOC_PATH],
    ['insights'],
    ['suggestions', '--all'],
    ['check'],
    ['context'],
    ['search', 'refund', '--explain'],
    ['projects'],
    ['recall', 'build'],
    ['recall', 'lookup', 'refund'],
    ['recall', 'list'],
    ['doctor'],
    ['setup', '--dry-run'],
    ['sync'],
    ['doc', `missing${ESCAPE_SEQUENCES}.md`],
  ];

  test.each(argumentLists.map((args) => [JSON.stringify(args), args] as const))('%s', (_, args) => {
    const { stdout, stderr } = sandbox.runCli(root, args);
    expect(stdout + stderr).toContain('�');
    expect(stdout + stderr).not.toMatch(CONTROL_CHARACTERS);
  });

  test('JSON output escapes them losslessly', () => {
    const { stdout } = sandbox.runCli(root, ['status', '--json']);
    expect(stdout).not.toMatch(CONTROL_CHARACTERS);
    expect(JSON.parse(stdout).docs).toContainEqual(expect.objectContaining({ path: DOC_PATH }));
  });
});

describe('colours', () => {
  const ttyPreloadPath = join(sandbox.writeFiles('.', { 'tty.mjs': 'process.stdout.isTTY = true;' }), 'tty.mjs');
  const isColoured = (env: object, nodeOptions = ['--import', pathToFileURL(ttyPreloadPath).href]) => {
    const baseEnv = { ...sandbox.env, NO_COLOR: '', FORCE_COLOR: '1', TERM: 'xterm-256color' };
    const options = { cwd: root, env: { ...baseEnv, ...env }, encoding: 'utf8' } as const;
    const { stdout } = spawnSync(process.execPath, [...nodeOptions, CLI_PATH, 'status'], options);
    expect(stdout).toContain('refunds');
    return stdout.includes('\x1b[');
  };

  test('are enabled on a terminal', () => expect(isColoured({})).toBe(true));
  test('are disabled by NO_COLOR', () => expect(isColoured({ NO_COLOR: '1' })).toBe(false));
  test('are disabled in a pipe', () => expect(isColoured({}, [])).toBe(false));
});

test.each([true, false])('an import shows its progress on stderr only on a terminal (isTTY: %s)', (isTTY) => {
  const importSandbox = new Sandbox();
  const importRoot = importSandbox.createRepository({ 'a.md': '# A\n' });
  for (let index = 0; index < 2; index++) new TranscriptBuilder(importSandbox, importRoot).addPrompt('Go');
  // Each reading of the clock is a second later, so that the import counts as long.
  const preload = `let time = 0; process.uptime = () => ++time; process.stderr.isTTY = ${isTTY};`;
  const preloadUrl = pathToFileURL(join(importSandbox.writeFiles('.', { 'tty.mjs': preload }), 'tty.mjs')).href;
  const env = { ...importSandbox.env, NODE_OPTIONS: `--import ${preloadUrl}` };
  const { stdout, stderr } = importSandbox.runCli(importRoot, ['status', '--json'], { env });
  expect(JSON.parse(stdout).totals.sessions).toBe(2);
  expect(stderr.split('\r\x1b[K')).toEqual(isTTY ? ['', 'Importing logs 0/2', 'Importing logs 1/2', ''] : ['']);
});

describe('when the reader closes stdout', () => {
  async function runWithClosedStdout(args: string[]) {
    const child = spawn(process.execPath, [CLI_PATH, ...args], { cwd: root, env: sandbox.env });
    child.stdout.destroy();
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
    return { code, stderr };
  }

  test.each([['status'], ['status --json'], ['search refund'], ['--help']])(
    '%s exits without an error',
    async (commandLine) => {
      expect(await runWithClosedStdout(commandLine.split(' '))).toEqual({ code: 0, stderr: '' });
    },
  );

  test('a failed check still exits with code 1', async () => {
    expect((await runWithClosedStdout(['check'])).code).toBe(1);
  });
});
