import { execFileSync } from 'node:child_process';

/** Vitest global setup: builds the CLI and the extension, which the tests run. */
export function setup() {
  execFileSync(process.execPath, ['esbuild.mjs'], { stdio: 'inherit' });
}
