import { appendFileSync, existsSync, linkSync, mkdirSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { getProjectFileMonitor } from '../../src/core/engine/services/project-file-monitor';
import { getStatus } from '../../src/core/engine/status';
import { connectToDogear, connectToServer } from '../support/mcp-client';
import { CLI_PATH, Sandbox } from '../support/sandbox';

const FILES = {
  '.gitignore': 'build/\n.claude/\n*.log\n',
  'CLAUDE.md': 'See [a](docs/a.md) and @build/notes.md\n',
  'docs/a.md': '# A\n',
  'docs/deep/b.md': '# B\n',
  'logs/run.log': '',
};

function createProject() {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository(FILES);
  mkdirSync(join(root, 'empty/inner'), { recursive: true });
  linkSync(join(root, 'docs/deep/b.md'), join(sandbox.home, 'hard-link.md'));
  const engine = sandbox.createEngine('2026-06-01T00:00:00Z');
  const startRequest = async () => {
    engine.invalidate();
    const monitor = getProjectFileMonitor(engine, root);
    await monitor.discardStaleDocs();
    await monitor.prepareDocs();
    return engine.openProject(root).getDocs();
  };
  return { sandbox, root, engine, startRequest };
}

const OPERATIONS: Record<string, (sandbox: Sandbox, root: string, name: string) => unknown> = {
  addDoc: (sandbox, root, name) => sandbox.writeFiles(root, { [`docs/${name}.md`]: '# New\n' }),
  addDocToNewDirectory: (sandbox, root, name) => sandbox.writeFiles(root, { [`new/inner/${name}.md`]: '# New\n' }),
  addDocToEmptyDirectory: (sandbox, root, name) => sandbox.writeFiles(root, { [`empty/inner/${name}.md`]: '# New\n' }),
  addDocBesideIgnoredFile: (sandbox, root, name) => sandbox.writeFiles(root, { [`logs/${name}.md`]: '# New\n' }),
  addIgnoredRule: (sandbox, root, name) => sandbox.writeFiles(root, { [`.claude/rules/${name}.md`]: '# Rule\n' }),
  writeIgnoredImport: (sandbox, root, name) => sandbox.writeFiles(root, { 'build/notes.md': `@../docs/${name}.md\n` }),
  writeThroughHardLink: ({ home }, _, name) => appendFileSync(join(home, 'hard-link.md'), `[x](../${name}.md)\n`),
  editDoc: (_, root, name) => appendFileSync(join(root, 'CLAUDE.md'), `[x](docs/${name}.md)\n`),
  addSymlink: (_, root, name) =>
    existsSync(join(root, `${name}.md`)) || symlinkSync('CLAUDE.md', join(root, `${name}.md`)),
  removeDirectory: (_, root) => rmSync(join(root, 'new'), { recursive: true, force: true }),
  moveDirectory: (_, root, name) =>
    existsSync(join(root, 'new')) && !existsSync(join(root, name)) && renameSync(join(root, 'new'), join(root, name)),
  unignoreDirectory: (sandbox, root) => sandbox.writeFiles(root, { '.gitignore': '' }),
  excludeInGit: (sandbox, root, name) => sandbox.writeFiles(root, { '.git/info/exclude': `${name}.md\n` }),
  changeScope: (sandbox, _, name) =>
    sandbox.writeFiles('.trigger-tree', { 'config.sh': `TT_SCOPE_IGNORE='*/${name}.md'\n` }),
  commit: (sandbox, root) => sandbox.commitAll(root, 'Change'),
};

test('a monitored engine has the status of a new engine immediately after any change', async () => {
  const operations = fc.shuffledSubarray(
    Object.keys(OPERATIONS).flatMap((name) => [name, name]),
    { minLength: 25 },
  );
  await fc.assert(
    fc.asyncProperty(operations, async (names) => {
      const { sandbox, root, engine, startRequest } = createProject();
      await startRequest();
      for (const [index, name] of names.entries()) {
        OPERATIONS[name](sandbox, root, `doc${index % 3}`);
        await startRequest();
        const expected = await getStatus(sandbox.createEngine('2026-06-01T00:00:00Z'), root);
        expect(await getStatus(engine, root), name).toEqual(expected);
      }
      await engine.close();
    }),
    { seed: 25, numRuns: 3, endOnFailure: true },
  );
});

test.runIf(process.platform === 'linux')('the docs are reused until a file that is not ignored changes', async () => {
  const { sandbox, root, engine, startRequest } = createProject();
  sandbox.writeFiles(root, { 'build/out.js': '', '.trigger-tree/history.jsonl': '' });
  const docSet = await startRequest();
  sandbox.writeFiles(root, { 'build/out.js': 'changed', '.trigger-tree/history.jsonl': '\n' });
  expect(await startRequest()).toBe(docSet);
  sandbox.writeFiles(root, { 'docs/a.md': '# Changed\n' });
  expect(await startRequest()).not.toBe(docSet);
  await engine.close();
});

async function expectFreshAnswers(sandbox: Sandbox, root: string, callTool: (name: string, input: object) => any) {
  for (const word of ['aardvark', 'bobcat', 'cheetah']) {
    await callTool('search', { query: word });
    sandbox.writeFiles(root, { 'docs/a.md': `# A\n\n${word}\n` });
    expect(await callTool('search', { query: word })).toMatchObject({ results: [{ file: 'docs/a.md' }] });
    sandbox.writeFiles(root, { [`${word}/c.md`]: '# C\n' });
    expect(await callTool('doc_status', { path: word })).toMatchObject({ total: 1 });
  }
}

test('a tool call includes a file that was written just before it', async () => {
  const { sandbox, root } = createProject();
  const { callTool } = await connectToDogear(sandbox, root);
  await expectFreshAnswers(sandbox, root, callTool);
  sandbox.writeFiles(sandbox.home, { '.config/git/ignore': 'bobcat/\n' });
  await expect(callTool('doc_status', { path: 'bobcat' })).rejects.toThrow('is not a file');
});

test('tool calls are up to date when the watches are exhausted', async () => {
  const { sandbox, root } = createProject();
  const script = `const fs = require('node:fs'), { watch } = fs;
    let count = 0;
    fs.watch = (...args) => {
      if (++count > 2) throw Object.assign(new Error('watch limit reached'), { code: 'ENOSPC' });
      return watch(...args);
    };`;
  const preloadFile = join(sandbox.writeFiles('.', { 'preload.cjs': script }), 'preload.cjs');
  const { callTool } = await connectToServer(['--require', preloadFile, CLI_PATH, 'mcp'], root, sandbox.env);
  await expectFreshAnswers(sandbox, root, callTool);
});
