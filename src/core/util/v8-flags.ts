import { getHeapSpaceStatistics, setFlagsFromString } from 'node:v8';

// V8 reads these flags at each use. They must be restored, because V8 rejects code that was cached under other flags.

const MIN_YOUNG_GENERATION_BYTES = 6 << 20;

let isYoungGenerationLimited = false;

/**
 * Runs `operation` without the optimisation of regex bytecode, which takes most of the time to compile a long pattern.
 * Flags apply to the whole process, so a worker leaves them unchanged: its process belongs to the editor.
 */
export function withFastRegexCompilation<T>(operation: () => T): T {
  if (!process.getBuiltinModule('node:worker_threads').isMainThread) return operation();
  setFlagsFromString('--no-regexp-peephole-optimization');
  try {
    return operation();
  } finally {
    setFlagsFromString('--regexp-peephole-optimization');
  }
}

/**
 * Call it periodically during long work. It stops the young generation from growing to 64 MB, once it has
 * `MIN_YOUNG_GENERATION_BYTES`. `--max-semi-space-size` has no effect in a running process.
 */
export function limitYoungGeneration(): void {
  if (isYoungGenerationLimited) return;
  const youngGeneration = getHeapSpaceStatistics().find(({ space_name: name }) => name === 'new_space');
  if ((youngGeneration?.space_size ?? 0) < MIN_YOUNG_GENERATION_BYTES) return;
  isYoungGenerationLimited = true;
  setFlagsFromString('--semi-space-growth-factor=1');
  process.prependOnceListener('exit', () => setFlagsFromString('--semi-space-growth-factor=2'));
}
