import * as fs from 'node:fs';
import { join } from 'node:path';
import { spawnSync } from 'node:child_process';
import { CLI_PATH, type Sandbox } from './sandbox';

export const removePath = (...parts: string[]) => fs.rmSync(join(...parts), { recursive: true, force: true });
export const deleteCache = (sandbox: Sandbox) => removePath(sandbox.dogearDirectory, 'cache');

export function deleteLogsAndCache(sandbox: Sandbox): void {
  removePath(sandbox.claudeDirectory);
  deleteCache(sandbox);
}

/** Lists the files in the data directory whose relative path, with forward slashes, matches `pattern`. */
export const listStoredFiles = (sandbox: Sandbox, pattern: RegExp) =>
  fs
    .readdirSync(sandbox.dogearDirectory, { recursive: true, encoding: 'utf8' })
    .filter((path) => pattern.test(path.replaceAll('\\', '/')))
    .map((path) => join(sandbox.dogearDirectory, path));

export const listEventSegments = (sandbox: Sandbox) => listStoredFiles(sandbox, /events\/.*\.jsonl$/).sort();

/** Runs the CLI with `script` preloaded. The script can replace the functions of `fs`. */
export function runCliWithPreload(sandbox: Sandbox, cwd: string, args: string[], script: string) {
  sandbox.writeFiles(sandbox.home, { 'preload.cjs': `const fs = require('node:fs');\n${script}` });
  const nodeArgs = ['--require', join(sandbox.home, 'preload.cjs'), CLI_PATH, ...args];
  return spawnSync(process.execPath, nodeArgs, { cwd, env: sandbox.env, encoding: 'utf8' });
}

/** Runs the CLI and kills it before its `callNumber`-th rename or removal of a file. Returns whether it got that far. */
export function runCliUntilKilled(sandbox: Sandbox, cwd: string, args: string[], callNumber: number): boolean {
  const script = `
    let remainingCount = ${callNumber};
    for (const name of ['renameSync', 'rmSync']) {
      const original = fs[name];
      fs[name] = (...args) => (--remainingCount === 0 ? process.kill(process.pid, 'SIGKILL') : original(...args));
    }`;
  return runCliWithPreload(sandbox, cwd, args, script).status !== 0;
}
