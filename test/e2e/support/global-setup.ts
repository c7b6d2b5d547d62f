import { execFileSync } from 'node:child_process';
import { mkdirSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { version } from '../../../package.json';
import { setup as build } from '../../support/build';
import { hasCodeServer, installExtension } from './code-server';

/** An editor profile with the packaged extension installed. Every editor starts from a copy of it. */
export const INSTALLED_PROFILE_DIRECTORY = resolve('.vscode-test/installed');
export const VSIX_PATH = join(INSTALLED_PROFILE_DIRECTORY, `dogear-${version}.vsix`);

/** Builds, packages and installs the extension, as a user would. Benchmarks call this function directly. */
export function setup() {
  if (!hasCodeServer) return;
  build();
  rmSync(INSTALLED_PROFILE_DIRECTORY, { recursive: true, force: true });
  mkdirSync(INSTALLED_PROFILE_DIRECTORY, { recursive: true });
  execFileSync(process.execPath, ['.ci/package.mjs', INSTALLED_PROFILE_DIRECTORY], { stdio: 'pipe' });
  installExtension(
    INSTALLED_PROFILE_DIRECTORY,
    { PATH: process.env.PATH, HOME: INSTALLED_PROFILE_DIRECTORY },
    VSIX_PATH,
  );
}
