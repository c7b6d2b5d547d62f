import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { applySetup, type SetupOptions } from '../../../src/core/engine/setup';
import { getHostRuntime } from '../../../src/core/setup/host';
import { CLI_PATH, Sandbox, type FileContents } from '../../support/sandbox';

export const CLAUDE_SETTINGS = '.claude/settings.json';
export const CLAUDE_STATE = '.claude/.claude.json';
export const CODEX_CONFIG = '.codex/config.toml';

/** Creates a home directory with both clients' directories, `files`, and a project. */
export function createSetupFixture(files: FileContents = {}) {
  const sandbox = new Sandbox();
  for (const directory of [sandbox.claudeDirectory, sandbox.codexDirectory]) sandbox.writeFiles(directory, {});
  const root = sandbox.createRepository({ 'docs/a.md': '# A', 'docs/b.md': '# B' });
  sandbox.writeFiles(sandbox.home, files);
  const readHomeFile = (path: string) => readFileSync(join(sandbox.home, path), 'utf8');
  const runSetup = (options: Partial<SetupOptions> = {}) =>
    applySetup(sandbox.createEngine(), root, { host: getHostRuntime(CLI_PATH), ...options });
  /** Returns the content of every file in the home directory, except in `.git`, keyed by path. */
  const snapshotFiles = () => {
    const paths = readdirSync(sandbox.home, { recursive: true, encoding: 'utf8' }).sort();
    const files = paths.filter((path) => !/\.git[\\/]/.test(path) && statSync(join(sandbox.home, path)).isFile());
    return Object.fromEntries(files.map((path) => [path, readFileSync(join(sandbox.home, path), 'latin1')]));
  };
  return { sandbox, root, readHomeFile, runSetup, snapshotFiles };
}
