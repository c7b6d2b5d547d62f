import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { createCacheFile } from '../core/fs/cache-file';
import { BUILD_HASH } from '../core/util/build-hash';
import type { CompiledChunks } from './chunk-loader';

/**
 * Minimum age at which a build's cache directory is deleted, so that two installed builds do not repeatedly delete each
 * other's cache.
 */
const MIN_PRUNED_AGE_MS = 24 * 3_600_000;

/** Returns the cache for the compiled code of `commandName`. Each command has its own file, so that it loads no unused functions. */
export function createCodeCache(cacheDirectory: string, commandName: string) {
  const codeDirectory = join(cacheDirectory, 'code');
  const file = createCacheFile<CompiledChunks>(join(codeDirectory, BUILD_HASH, `${commandName}-${process.version}`));
  const hadCacheDirectory = existsSync(cacheDirectory);
  return {
    load: () => file.load(),
    save(serializeCode: () => CompiledChunks): void {
      // A single run, as in CI, does not pay for a cache, and an erasure leaves no directory behind.
      if (!hadCacheDirectory || !existsSync(cacheDirectory)) return;
      pruneOldBuilds(codeDirectory);
      file.save(serializeCode());
    },
  };
}

function pruneOldBuilds(codeDirectory: string): void {
  try {
    for (const name of readdirSync(codeDirectory)) {
      const path = join(codeDirectory, name);
      if (name !== BUILD_HASH && Date.now() - statSync(path).mtimeMs > MIN_PRUNED_AGE_MS)
        rmSync(path, { recursive: true, force: true });
    }
  } catch {
    // `codeDirectory` does not exist yet, is read-only, or is being pruned by another process.
  }
}
