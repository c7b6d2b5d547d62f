import { createHash } from 'node:crypto';
import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

/** Hashes the source and the lock file, which together determine every cached value. */
export function computeBuildHash() {
  const hash = createHash('sha256');
  for (const path of globSync(['src/**/*.{ts,tsx}', 'package-lock.json'], { cwd: import.meta.dirname }).sort())
    hash.update(`${path}\0`).update(readFileSync(join(import.meta.dirname, path)));
  return hash.digest('hex').slice(0, 16);
}

/** An esbuild plugin that sets `BUILD_HASH`. Unlike `define`, it is evaluated again for each rebuild in watch mode. */
export const buildHashPlugin = {
  name: 'build-hash',
  setup(build) {
    build.onLoad({ filter: /core[\\/]util[\\/]build-hash\.ts$/ }, () => ({
      contents: `export const BUILD_HASH = '${computeBuildHash()}';`,
    }));
  },
};
