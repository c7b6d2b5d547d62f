import { execFile } from 'node:child_process';
import { readFileSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, test } from 'vitest';
import { removeExclusions } from '../../../src/core/config/settings-writer';
import { isExcluded } from '../../../src/core/config/user-settings';
import { runDiagnostics } from '../../../src/core/engine/doctor';
import { forgetProject } from '../../../src/core/engine/forget';
import { searchMemory } from '../../../src/core/engine/search';
import { getStatus } from '../../../src/core/engine/status';
import { syncProject } from '../../../src/core/engine/sync';
import { getHostRuntime } from '../../../src/core/setup/host';
import { CLI_PATH, Sandbox } from '../../support/sandbox';

function createSandbox(settings: object | string) {
  const sandbox = new Sandbox();
  const text = typeof settings === 'string' ? settings : JSON.stringify(settings, null, 2);
  sandbox.writeFiles('.dogear', { 'settings.json': text });
  return sandbox;
}

describe('exclude', () => {
  test.each([
    ['~/code/*', 'code/shop/docs/a.md', true],
    ['~/code/*', 'code/.hidden', true],
    ['~/code/*', 'code', false],
    ['~/code/client-*/', 'code/client-a', true],
    ['~/code/client-*', 'code/shop/client-a', false],
    ['~/code/{a,b}', 'code/b/src', true],
    ['~/**/secret', 'x/y/secret/z', true],
    ['**/secret', 'x/secret', true],
    ['**/secret', 'x/secrets', false],
    ['~/c++ (old)/*', 'c++ (old)/shop', true],
    ['~/code/[id]', 'code/[id]/a', true],
  ])('%s on %s is %s', (pattern, path, expected) => {
    const sandbox = createSandbox({ exclude: [pattern] });
    expect(isExcluded(sandbox.createEngine().settings, join(sandbox.home, path))).toBe(expected);
  });

  test('a glob covers the target of a symbolic link that it matches', () => {
    const sandbox = createSandbox({ exclude: ['~/clients/*'] });
    const target = sandbox.writeFiles('disk/shop', {});
    symlinkSync(target, join(sandbox.writeFiles('clients', {}), 'shop'), 'junction');
    expect(isExcluded(sandbox.createEngine().settings, target)).toBe(true);
  });

  test('a glob hides docs inside a project', async () => {
    const sandbox = createSandbox({ exclude: ['~/code/*/private'] });
    const root = sandbox.createRepository({ 'a.md': '# A', 'private/b.md': '# B' });
    expect((await getStatus(sandbox.createEngine(), root)).docs.map(({ path }) => path)).toEqual(['a.md']);
  });

  test('concurrent writers lose no entry', async () => {
    const sandbox = new Sandbox();
    const roots = ['a', 'b', 'c', 'd'].map((name) => sandbox.writeFiles(name, {}));
    const args = [CLI_PATH, 'forget', '--yes', '--exclude'];
    await Promise.all(roots.map((cwd) => promisify(execFile)(process.execPath, args, { cwd, env: sandbox.env })));
    expect(
      sandbox
        .createEngine()
        .settings.exclusionEntries.map(({ text }) => text)
        .sort(),
    ).toEqual(roots);
  });

  test.each([
    ['["/a", "/b"]', '["/a"]'],
    ['["/b", "/a"]', '[ "/a"]'],
    ['"/b"', '[]'],
    ['[\n  "/a", // note\n  "/b",\n]', '[\n  "/a", // note\n  \n]'],
  ])('removes an entry from %j', (before, after) => {
    const { appPaths } = createSandbox(`{\n  "exclude": ${before}\n}`).createEngine();
    removeExclusions(appPaths, ['/b']);
    expect(readFileSync(appPaths.settingsFile, 'utf8')).toBe(`{\n  "exclude": ${after}\n}`);
  });
});

describe('settings without effect', () => {
  test.each([
    [{ excludes: ['~/code'] }, 2, '"excludes" is not a setting'],
    [{ exclude: ['~', '~/cdoe/*'] }, 4, 'entry 2 of "exclude" matches no existing path'],
    [{ claudeFolders: ['~/missing'] }, 3, 'entry 1 of "claudeFolders" matches no existing path'],
    [' \n', null, 'the file is empty'],
  ])('%j is reported', (settings, line, reason) => {
    const { skipped } = createSandbox(settings).createEngine().settings;
    expect(skipped).toMatchObject([{ line, reason: expect.stringContaining(reason) }]);
  });

  test('a duplicate key is rejected', () => {
    expect(() => createSandbox('{"exclude": ["/a"], "exclude": []}').createEngine().settings).toThrow('appears twice');
  });

  test('the exclusion of a project that was erased and then deleted is not reported', async () => {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('shop', {});
    await forgetProject(sandbox.createEngine(), root, { exclude: true });
    rmSync(root, { recursive: true });
    expect(sandbox.createEngine().settings.skipped).toEqual([]);
  });

  test('the warning reaches each report, and stderr once', async () => {
    const sandbox = createSandbox({ excludes: [] });
    const root = sandbox.createRepository({ 'a.md': '# A' });
    const engine = sandbox.createEngine();
    const reports = [
      await getStatus(engine, root),
      await syncProject(engine, root),
      await searchMemory(engine, 'a', { directory: root }),
      await runDiagnostics(engine, root, getHostRuntime(CLI_PATH)),
    ];
    for (const { skipped } of reports) expect(skipped).toEqual(engine.settings.skipped);
    for (const args of [['status'], ['note', 'text']])
      expect(sandbox.runCli(root, args).stderr.match(/"excludes"/g)).toHaveLength(1);
  });

  test.each([
    ["TT_SCOPE_IGNOR='b.md'", ['TT_SCOPE_IGNOR is not a known variable and has no effect']],
    ["tt_scope_ignore='b.md'", ["the line is not of the form TT_NAME='value'"]],
    ["TT_CRITICAL_GLOB='b.md,dcos/*'", ['glob 2 of TT_CRITICAL_GLOB matches no file']],
    ["TT_WATCH_REGEX='^/b'", ['TT_WATCH_REGEX matches no file']],
    ["TT_SCOPE_IGNORE='/b.md' # TT_OTHER", []],
  ])('config.sh with %s', async (line, reasons) => {
    const sandbox = new Sandbox();
    const root = sandbox.writeFiles('shop', { 'b.md': '# B', '.trigger-tree/config.sh': line });
    expect((await getStatus(sandbox.createEngine(), root)).skipped.map(({ reason }) => reason)).toEqual(reasons);
  });
});
