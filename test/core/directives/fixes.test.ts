import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import schema from '../../../media/dogear.schema.json';
import { DIRECTIVE_FIELDS } from '../../../src/core/config/directive-config';
import { queryDocs } from '../../../src/core/engine/doc-query';
import { applyFix, getFindings } from '../../../src/core/engine/findings';
import { Sandbox } from '../../support/sandbox';
import type { Action } from './scenarios';
import { writeClaudeSession, writeCodexSession } from './session-writers';

type SessionWriter = (sandbox: Sandbox, root: string, actions: Action[]) => unknown;

const INSTRUCTIONS_WITH_DIRECTIVE = '# Shop\n\n- Never use `npm`.\n';
const NPM_INSTALL_ACTIONS = [{ run: 'npm i' }];

test.each([
  [
    { 'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE, 'CLAUDE.md': '# Notes\n' },
    writeClaudeSession,
    'CLAUDE.md',
    '# Notes\n\n@AGENTS.md\n',
  ],
  [{ 'CLAUDE.md': INSTRUCTIONS_WITH_DIRECTIVE }, writeCodexSession, 'AGENTS.md', 'read [CLAUDE.md](CLAUDE.md)'],
  [{ 'CLAUDE.md': INSTRUCTIONS_WITH_DIRECTIVE }, writeClaudeSession, '.claude/settings.json', '"Bash(npm *)"'],
  [
    { 'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE },
    writeCodexSession,
    '.codex/rules/default.rules',
    '["npm"], decision = "forbidden"',
  ],
])('the fix resolves a violated directive (%#)', async (files, writeSession, path, expectedText) => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(files);
  writeSession(sandbox, root, NPM_INSTALL_ACTIONS);
  writeSession(sandbox, root, NPM_INSTALL_ACTIONS);
  const engine = sandbox.createEngine();
  const findViolation = async () =>
    (await getFindings(engine, root)).findings.find(({ rule }) => rule === 'violated-directive');
  await applyFix(engine, root, (await findViolation())!.id);
  expect(readFileSync(join(root, path), 'utf8')).toContain(expectedText);
  expect(await findViolation()).toBeUndefined();
});

async function listViolationFindings(files: Record<string, string>, writeSession: SessionWriter, action: Action) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(files);
  writeSession(sandbox, root, [action]);
  writeSession(sandbox, root, [action]);
  const { findings } = await getFindings(sandbox.createEngine(), root);
  return findings.filter(({ rule }) => rule === 'violated-directive');
}

test.each<[Record<string, string>, SessionWriter, Action]>([
  [{ 'CLAUDE.md': '- Never run `git stash`.\n' }, writeClaudeSession, { run: 'git stash' }],
  [
    { '.dogear.json': '{"directives":[{"id":"db","type":"path_avoided","globs":["db/*"]}]}' },
    writeClaudeSession,
    { edit: 'db/a.ts' },
  ],
  [{ 'CLAUDE.local.md': INSTRUCTIONS_WITH_DIRECTIVE }, writeClaudeSession, { run: 'npm i' }],
  [{ 'AGENTS.md': '- Use `.venv/bin/python`.\n- Never run `python`.\n' }, writeCodexSession, { run: 'python a.py' }],
])('offers no deny rule that blocks more than %j', async (files, writeSession, action) => {
  const findings = await listViolationFindings(files, writeSession, action);
  expect(findings).toMatchObject([{ advice: expect.stringContaining('Reword') }]);
});

test.each<Record<string, string>>([
  { 'CLAUDE.md': `${INSTRUCTIONS_WITH_DIRECTIVE}\n## Packages\n\n- Do not use \`npm\`.\n` },
  { 'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE, 'CLAUDE.md': `${INSTRUCTIONS_WITH_DIRECTIVE}\nThe shop sells books.\n` },
])('reports one finding for a duplicated directive, and treats it as loaded (%#)', async (files) => {
  expect(await listViolationFindings(files, writeClaudeSession, NPM_INSTALL_ACTIONS[0]!)).toMatchObject([
    { message: '"Do not run `npm`" was violated in 2 of 2 sessions.' },
  ]);
});

test("directives --check exits 1 below --min-rate, and queryDocs returns a source file's directives", async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({
    'AGENTS.md': `${INSTRUCTIONS_WITH_DIRECTIVE}- Never edit \`generated/\`.\n`,
    'generated/a.ts': '',
  });
  writeCodexSession(sandbox, root, NPM_INSTALL_ACTIONS);
  writeCodexSession(sandbox, root, [{ run: 'pnpm i' }]);
  expect(sandbox.runCli(root, ['directives', '--check', '--min-rate', '0.5']).code).toBe(0);
  expect(sandbox.runCli(root, ['directives', '--check'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('followed in 1 of 2 sessions'),
  });
  expect(await queryDocs(sandbox.createEngine(), root, 'generated/a.ts')).toMatchObject({
    directives: [{ type: 'path_avoided' }],
  });
});

test('the schema describes every type and field', () => {
  const { properties } = schema.definitions.directive;
  expect(properties.type.enum).toEqual(Object.keys(DIRECTIVE_FIELDS));
  expect(Object.keys(properties)).toEqual(expect.arrayContaining(Object.values(DIRECTIVE_FIELDS).flat(2)));
});
