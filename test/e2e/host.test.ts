import { chmodSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { runTests } from '@vscode/test-electron';
import { build, type BuildOptions } from 'esbuild';
import { expect, test } from 'vitest';
import { Sandbox } from '../support/sandbox';
import { TranscriptBuilder } from '../support/transcript-builder';
import { hasCodeServer } from './support/code-server';

async function bundleHostScript(name: string, extension: string, options: BuildOptions): Promise<string> {
  const outfile = resolve(`.vscode-test/host/${name}.${extension}`);
  const external = ['vscode', 'playwright-core'];
  await build({
    entryPoints: [`test/e2e/host/${name}.ts`],
    outfile,
    bundle: true,
    platform: 'node',
    external,
    ...options,
  });
  chmodSync(outfile, 0o755);
  return outfile;
}

test('the extension-host suite passes, in code-server or else in desktop VS Code', async () => {
  const sandbox = new Sandbox();
  const root = sandbox.createRepository({ 'docs/refunds.md': '# Refunds\n' });
  new TranscriptBuilder(sandbox, root).addPrompt('How do refunds work?').addRead('docs/refunds.md');
  const profileDirectory = join(sandbox.home, '.editor');
  const launcherOptions = { format: 'esm', banner: { js: '#!/usr/bin/env node' } } as const;

  const exitCode = await runTests({
    vscodeExecutablePath: hasCodeServer
      ? await bundleHostScript('code-server-launcher', 'mjs', launcherOptions)
      : undefined,
    extensionDevelopmentPath: resolve('.'),
    extensionTestsPath: await bundleHostScript('suite', 'cjs', { format: 'cjs' }),
    extensionTestsEnv: sandbox.env,
    launchArgs: [
      root,
      `--user-data-dir=${profileDirectory}`,
      `--extensions-dir=${join(profileDirectory, 'extensions')}`,
    ],
  });

  expect(exitCode).toBe(0);
  expect(sandbox.runGit(root, ['status', '--porcelain', '--ignored'])).toBe('');
});
