import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { copySources, expectWorkingInstall, listDeadLinks, listUnexpectedFiles, runCommand } from './support';

test('the tarball from npm pack installs globally with no network, and works without its sources', () => {
  const sandbox = new Sandbox();
  const sourceDirectory = copySources(sandbox);
  symlinkSync(resolve('node_modules'), join(sourceDirectory, 'node_modules'), 'junction');
  const packDirectory = sandbox.writeFiles('packed', {});
  const cacheArgs = ['--offline', '--cache', join(sandbox.home, 'npm-cache')];
  runCommand(sandbox, sourceDirectory, 'npm', 'pack', '--pack-destination', packDirectory, ...cacheArgs);
  rmSync(sourceDirectory, { recursive: true });

  const prefix = join(sandbox.home, 'global tools');
  runCommand(
    sandbox,
    sandbox.home,
    'npm',
    'install',
    '-g',
    '--prefix',
    prefix,
    ...cacheArgs,
    join(packDirectory, readdirSync(packDirectory)[0]),
  );
  const [bin, lib] = process.platform === 'win32' ? ['', ''] : ['bin', 'lib'];
  expect(listUnexpectedFiles(join(prefix, lib, 'node_modules/dogear'))).toEqual([]);
  expect(listDeadLinks(join(prefix, lib, 'node_modules/dogear'))).toEqual([]);
  expectWorkingInstall(sandbox, join(prefix, bin, 'dogear'));
});
