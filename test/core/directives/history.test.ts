import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import {
  getDirectives,
  getOffendingCall,
  listLiveViolations,
  planDirectiveEdit,
} from '../../../src/core/engine/directives';
import { Sandbox } from '../../support/sandbox';
import { deleteLogsAndCache, listStoredFiles } from '../../support/stored-files';
import { createCommitAction } from './scenarios';
import { writeClaudeSession, writeCodexSession } from './session-writers';

const INSTRUCTIONS_WITH_DIRECTIVE = '# Shop\n\n- Never use `npm`.\n';
const NPM_INSTALL_ACTIONS = [{ run: 'npm install planted-text' }];
const formatConfig = (...checks: object[]) =>
  JSON.stringify({ directives: checks.map((check, index) => ({ id: `rule-${index}`, ...check })) });

function createProject(files: Record<string, string>) {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(files);
  return { sandbox, root, getResults: async () => (await getDirectives(sandbox.createEngine(), root)).directives };
}

test('verdicts outlive the logs, and no command is stored', async () => {
  const { sandbox, root, getResults } = createProject({ 'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE });
  writeCodexSession(sandbox, root, [
    { prompt: 'planted-text' },
    ...NPM_INSTALL_ACTIONS,
    createCommitAction('git commit -m planted-text'),
  ]);
  const engine = sandbox.createEngine();
  const { directives } = await getDirectives(engine, root);
  expect(directives).toMatchObject([{ origin: 'extracted', source: { file: 'AGENTS.md', line: 3 }, violatedCount: 1 }]);
  expect(await getOffendingCall(engine, root, directives[0]!.violations[0]!)).toMatchObject({
    text: NPM_INSTALL_ACTIONS[0]!.run,
  });
  await engine.close();
  expect(sandbox.findStoredFilesContaining('planted-text')).toEqual([]);
  deleteLogsAndCache(sandbox);
  expect(await getResults()).toEqual(directives);
});

test('a new directive is evaluated over imported logs, and earlier sessions are its baseline', async () => {
  const { sandbox, root, getResults } = createProject({ 'AGENTS.md': '# Shop\n' });
  writeCodexSession(sandbox, root, NPM_INSTALL_ACTIONS, '2026-02-01');
  writeCodexSession(sandbox, root, [{ run: 'pnpm i' }], '2026-04-01');
  const engine = sandbox.createEngine();
  expect((await getDirectives(engine, root)).directives).toEqual([]);
  await engine.close();
  expect(listStoredFiles(sandbox, /\.dogear.projects.*directive/)).toEqual([]);
  sandbox.writeFiles(root, { 'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE });
  sandbox.commitAll(root, 'Add a rule', new Date('2026-03-01'));
  sandbox.writeFiles(root, { 'AGENTS.md': '# Shop\n\nSells.\n\n* Never use `npm`.\n' });
  sandbox.commitAll(root, 'Reformat', new Date('2026-05-01'));
  expect(await getResults()).toMatchObject([{ followedCount: 1, violatedCount: 0, baseline: { violatedCount: 1 } }]);
});

test('a violation has a cause', async () => {
  const { sandbox, root, getResults } = createProject({
    'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE,
    'CLAUDE.md': '# Notes\n',
  });
  writeClaudeSession(sandbox, root, NPM_INSTALL_ACTIONS, '2026-03-03');
  writeCodexSession(sandbox, root, NPM_INSTALL_ACTIONS, '2026-03-02');
  writeCodexSession(sandbox, root, [], '2026-03-01').addRecord('compacted', {}).addShellCall('npm i', '');
  expect((await getResults())[0]!.violations.map(({ cause }) => cause)).toEqual(['not-loaded', 'ignored', 'compacted']);
});

test('a line is loaded if the client loaded its duplicate in another file', async () => {
  const { sandbox, root, getResults } = createProject({
    'AGENTS.md': `${INSTRUCTIONS_WITH_DIRECTIVE}- Never use \`yarn\`.\n`,
    'CLAUDE.md': '# Notes\n\nUse `pnpm`, not `npm`.\n',
  });
  writeClaudeSession(sandbox, root, [...NPM_INSTALL_ACTIONS, { run: 'yarn' }]);
  const causes = (await getResults()).map(({ source, violations }) => `${source!.file} ${violations[0]!.cause}`);
  expect(causes).toEqual(['AGENTS.md ignored', 'AGENTS.md not-loaded', 'CLAUDE.md ignored']);
});

test('text that a later edit removes, or that is in an ignored file, is no violation', async () => {
  const { sandbox, root, getResults } = createProject({ 'CLAUDE.md': 'No `console.log`.\n', '.gitignore': 'tmp/\n' });
  const removal = { file_path: join(root, 'a.ts'), old_string: 'console.log(1)', new_string: 'b' };
  writeClaudeSession(sandbox, root, [{ edit: 'a.ts', text: 'console.log(1)' }]).addToolCall('Edit', removal, {
    content: 'The file has been updated.',
  });
  writeClaudeSession(sandbox, root, [{ edit: 'tmp/a.ts', text: 'console.log(1)' }]);
  expect(await getResults()).toMatchObject([{ sessionCount: 2, violatedCount: 0, unknownReasons: { reverted: 1 } }]);
});

test('a check before a commit that has globs applies only after an edit of those', async () => {
  const { sandbox, root, getResults } = createProject({ 'CLAUDE.md': 'Run `gofmt` before committing Go changes.\n' });
  for (const edit of ['a.go', 'a.ts']) writeClaudeSession(sandbox, root, [{ edit }, createCommitAction()]);
  expect(await getResults()).toMatchObject([{ sessionCount: 2, violatedCount: 1, followedCount: 0, unknownCount: 0 }]);
});

test('a running session and a git hook give unknown, and an appended call is evaluated', async () => {
  const config = formatConfig(
    { type: 'command_after_edit', globs: ['*.proto'], commands: ['buf generate'] },
    { type: 'command_before_commit', commands: ['eslint'] },
    { type: 'command_avoided', commands: ['npm'] },
  );
  const { sandbox, root } = createProject({ '.dogear.json': config, '.husky/pre-commit': 'eslint .\n' });
  const log = writeClaudeSession(
    sandbox,
    root,
    [{ edit: 'a.ts' }, createCommitAction(), { edit: 'a.proto' }],
    Date.now() - 60_000,
  );
  const engine = sandbox.createEngine();
  const listReasons = async () => (await getDirectives(engine, root)).directives.map((item) => item.unknownReasons);
  expect(await listReasons()).toEqual([{ running: 1 }, { hook: 1 }, {}]);
  log.addBashCall('buf generate && npm i', '');
  engine.invalidate();
  expect(await listReasons()).toEqual([{}, { hook: 1 }, {}]);
  expect(await listLiveViolations(engine, root)).toMatchObject([{ directive: { id: 'rule-2' } }]);
});

test('an invalid entry and a slow pattern are reported', async () => {
  const config = formatConfig(
    { type: 'commit_message', pattern: '^(a+)+$' },
    { type: 'path_avoided' },
    { type: 'commit_message', pattern: '(' },
  );
  const { sandbox, root } = createProject({ '.dogear.json': config });
  writeClaudeSession(sandbox, root, [createCommitAction(`git commit -m ${'a'.repeat(60)}b`)]);
  const { directives, skipped } = await getDirectives(sandbox.createEngine(), root);
  expect(directives).toMatchObject([{ unknownCount: 1, violatedCount: 0 }]);
  expect(skipped.map(({ reason }) => reason).join()).toMatch(/needs "globs".*not a valid pattern.*time limit/);
});

test('the planned edits copy and disable a directive', async () => {
  const { sandbox, root, getResults } = createProject({ 'AGENTS.md': INSTRUCTIONS_WITH_DIRECTIVE });
  const [{ id }] = (await getResults()) as unknown as [{ id: string }];
  const applyEdit = async (action: 'copy' | 'disable') => {
    const { path, after } = await planDirectiveEdit(sandbox.createEngine(), root, id, action);
    sandbox.writeFiles(root, { [path]: after });
    return getResults();
  };
  expect(await applyEdit('copy')).toMatchObject([{ id, origin: 'configured' }]);
  expect(await applyEdit('disable')).toEqual([]);
});

test("trigger-tree's manifest is read, unless its instruction file has changed", async () => {
  const text = 'Eins\nZwei\n';
  const probes = [
    { type: 'command_after_edit', when_edited: 'src/*.py', pattern_id: 'ruff', pattern: 'ruff check' },
    { type: 'unobservable', why: 'style' },
  ];
  const manifest = {
    schema: 1,
    instruction_files: [{ path: 'CLAUDE.md', sha256: hash('sha256', text) }],
    directives: probes.map((probe, index) => ({
      id: `p${index}`,
      source: { file: 'CLAUDE.md', line: index + 1 },
      probe,
    })),
  };
  const { sandbox, root, getResults } = createProject({
    'CLAUDE.md': text,
    '.trigger-tree/directives.json': JSON.stringify(manifest),
  });
  writeClaudeSession(sandbox, root, [{ edit: 'src/a/b.py' }, { run: 'uv run ruff check .' }]);
  writeClaudeSession(sandbox, root, [{ edit: 'src/b.py' }]);
  expect(await getResults()).toMatchObject([{ origin: 'trigger-tree', followedCount: 1, violatedCount: 1 }]);
  sandbox.writeFiles(root, { 'CLAUDE.md': `${readFileSync(join(root, 'CLAUDE.md'), 'utf8')}Drei\n` });
  expect(await getResults()).toEqual([]);
});
