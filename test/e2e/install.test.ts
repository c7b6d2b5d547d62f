import { cpSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { copySources, expectWorkingInstall, listUnexpectedFiles, runCommand } from '../install/support';
import { Sandbox } from '../support/sandbox';
import { INSTALLED_PROFILE_DIRECTORY, VSIX_PATH } from './support/global-setup';

// These tests need code-server or the npm registry, so `npm test` excludes them. Every other file in this directory
// runs the .vsix.

test('the .vsix is under 2 MB, contains only runtime files, and has a working CLI', () => {
  expect(statSync(VSIX_PATH).size).toBeLessThan(2_000_000);
  const sandbox = new Sandbox();
  const extensionsDirectory = join(INSTALLED_PROFILE_DIRECTORY, 'extensions');
  const installDirectory = join(sandbox.home, 'extension');
  cpSync(
    join(
      extensionsDirectory,
      readdirSync(extensionsDirectory).find((name) => name.startsWith('dogear.'))!,
    ),
    installDirectory,
    { recursive: true },
  );
  expect(listUnexpectedFiles(installDirectory)).toEqual(['.vsixmanifest']);
  expectWorkingInstall(sandbox, process.execPath, join(installDirectory, 'dist/cli.js'));
});

test('npm install from a git URL builds the package', { timeout: 900_000 }, () => {
  const sandbox = new Sandbox();
  const sourceDirectory = copySources(sandbox);
  sandbox.runGit(sourceDirectory, ['init', '-q']);
  sandbox.commitAll(sourceDirectory, 'Start');
  const appDirectory = sandbox.writeFiles('app', { 'package.json': '{"private":true}' });
  runCommand(
    sandbox,
    appDirectory,
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    `git+${pathToFileURL(sourceDirectory)}`,
  );
  rmSync(sourceDirectory, { recursive: true });
  expect(listUnexpectedFiles(join(appDirectory, 'node_modules/dogear'))).toEqual([]);
  expectWorkingInstall(sandbox, join(appDirectory, 'node_modules/.bin/dogear'));
});
