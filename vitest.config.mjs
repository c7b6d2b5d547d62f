import { defineConfig } from 'vitest/config';
import { computeBuildHash } from './build-hash.mjs';

const define = { __BUILD_HASH__: JSON.stringify(computeBuildHash()) };

export default defineConfig({
  test: {
    globalSetup: 'test/support/build.ts',
    projects: [
      {
        define,
        test: {
          name: 'unit',
          include: ['test/**/*.test.ts'],
          exclude: ['test/e2e/**'],
          setupFiles: 'test/support/isolate.ts',
          testTimeout: 120_000,
          hookTimeout: 120_000,
        },
      },
      {
        define,
        test: {
          name: 'editor',
          include: ['test/e2e/**/*.test.ts'],
          globalSetup: 'test/e2e/support/global-setup.ts',
          setupFiles: 'test/support/isolate.ts',
          fileParallelism: false,
          testTimeout: 180_000,
          hookTimeout: 240_000,
          expect: { poll: { timeout: 30_000 } },
        },
      },
      {
        define,
        test: {
          name: 'bench',
          include: ['test/bench/*.bench.ts'],
          setupFiles: 'test/support/isolate.ts',
          fileParallelism: false,
          testTimeout: 1_800_000,
          hookTimeout: 1_800_000,
          expect: { poll: { timeout: 60_000 } },
        },
      },
    ],
  },
});
