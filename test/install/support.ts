import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, globSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { listTargets } from '../../.ci/package-page.mjs';
import type { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';

/** The inputs of the package build. */
const BUILD_INPUTS = [
  'src',
  'media',
  'package.json',
  'package-lock.json',
  'esbuild.mjs',
  'build-hash.mjs',
  'tsconfig.json',
];
const PACKAGE_METADATA_FILES = ['.gitignore', '.npmrc', 'docs', 'README.md', 'CHANGELOG.md', 'LICENSE'];

/**
 * Copies the sources into `sandbox` for packing. Packing runs a build, which deletes `dist` while other tests are using
 * it.
 */
export function copySources(sandbox: Sandbox): string {
  const copyDirectory = sandbox.writeFiles('source', {});
  for (const name of [...BUILD_INPUTS, ...PACKAGE_METADATA_FILES])
    cpSync(name, join(copyDirectory, name), { recursive: true });
  return copyDirectory;
}

/**
 * Runs `commandLine` in `cwd` and returns its stdout. Uses a shell on Windows, where `npm` and the commands that it
 * installs are batch files.
 */
export function runCommand(sandbox: Sandbox, cwd: string, ...commandLine: string[]): string {
  const shell = process.platform === 'win32';
  const [program, ...args] = shell
    ? commandLine.map((argument) => (/^[\w-]+$/.test(argument) ? argument : `"${argument}"`))
    : commandLine;
  // Unset `npm_config_local_prefix`, which the npm process that runs the tests sets to this repository.
  const env = { ...sandbox.env, npm_config_local_prefix: undefined, npm_config_update_notifier: 'false' };
  return execFileSync(program, args, { cwd, env, shell, encoding: 'utf8', stdio: 'pipe' });
}

/**
 * Asserts that the installed `command` counts a read, finds a doc, and passes the hook check of `doctor` after setup.
 */
export function expectWorkingInstall(sandbox: Sandbox, ...command: string[]) {
  const root = sandbox.createRepository({ 'docs/refunds.md': '# Refunds\n\nA chargeback is final.\n' });
  new TranscriptBuilder(sandbox, root).addPrompt('How do refunds work?').addRead('docs/refunds.md');
  const runDogear = (...args: string[]) => JSON.parse(runCommand(sandbox, root, ...command, ...args, '--json'));
  expect(runDogear('status').docs).toMatchObject([{ path: 'docs/refunds.md', reads: 1 }]);
  expect(runDogear('search', 'chargeback').total).toBe(1);
  runDogear('setup', 'hook', '--yes');
  expect(runDogear('doctor').checks).toContainEqual(expect.objectContaining({ id: 'hook', level: 'ok' }));
}

const SHIPPED_FILE_PATTERN =
  /^(dist\/((cli|worker|extension)\.js|NOTICES\.txt|chunks\/[\w-]+\.js|webview\/[\w-]+\.(js|css|ttf))|(media|docs)\/.+|package\.json|readme\.md|changelog\.md|license(\.txt)?)$/i;

/** Lists the files in the install `directory` that are neither runtime files nor package documentation. */
export function listUnexpectedFiles(directory: string): string[] {
  const paths = readdirSync(directory, { recursive: true, encoding: 'utf8' });
  return paths.filter(
    (path) => statSync(join(directory, path)).isFile() && !SHIPPED_FILE_PATTERN.test(path.replaceAll('\\', '/')),
  );
}

/** Lists the relative links and images in the Markdown files of `directory` whose target does not exist. */
export function listDeadLinks(directory: string): string[] {
  return globSync('**/*.md', { cwd: directory }).flatMap((page) =>
    listTargets(readFileSync(join(directory, page), 'utf8'))
      .filter((target: string) => !/^(#|https?:)/.test(target))
      .filter((target: string) => !existsSync(join(directory, dirname(page), target.replace(/#.*/, ''))))
      .map((target: string) => `${page}: ${target}`),
  );
}
