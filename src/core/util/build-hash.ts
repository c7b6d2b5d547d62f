declare const __BUILD_HASH__: string;

/** A hash of the source and the lock file. `esbuild.mjs` and `vitest.config.mjs` set it from `build-hash.mjs`. */
export const BUILD_HASH = __BUILD_HASH__;
