import { readFileSync } from 'node:fs';
import { sep } from 'node:path';
import { Script } from 'node:vm';

/** V8's compiled code, by chunk name. */
export type CompiledChunks = Map<string, Buffer>;

interface LoadedChunk {
  script: Script;
  exports: unknown;
}

/**
 * Loads the CommonJS chunks in `directory` with their compiled code. Node's own compile cache is written before a module
 * runs, so it contains no function bodies, and each process would compile those again.
 */
export class ChunkLoader {
  hasCacheMiss = false;
  private readonly chunks = new Map<string, LoadedChunk>();

  constructor(
    private readonly directory: string,
    private readonly compiledChunks: CompiledChunks = new Map(),
  ) {}

  /** Runs the chunk `name` unless it has run, and returns its exports. */
  loadChunk(name: string): unknown {
    return (this.chunks.get(name) ?? this.runChunk(name)).exports;
  }

  /** Returns the code of every function that was compiled, in this process or in an earlier one. */
  serializeCode(): CompiledChunks {
    const currentEntries = Array.from(this.chunks, ([name, { script }]) => [name, script.createCachedData()] as const);
    return new Map([...this.compiledChunks, ...currentEntries]);
  }

  /** A chunk imports only its siblings and Node's built-in modules. */
  private readonly requireModule = (specifier: string) =>
    specifier.startsWith('.')
      ? this.loadChunk(specifier.slice(specifier.lastIndexOf('/') + 1))
      : process.getBuiltinModule(specifier);

  private runChunk(name: string): LoadedChunk {
    const filename = this.directory + sep + name;
    const cachedData = this.compiledChunks.get(name);
    const source = `(function (module, require, __dirname) {${readFileSync(filename, 'utf8')}\n})`;
    const script = new Script(source, { filename, cachedData });
    this.hasCacheMiss ||= !cachedData || script.cachedDataRejected === true;
    const chunk = { script, exports: {} };
    this.chunks.set(name, chunk);
    (script.runInThisContext() as (...args: unknown[]) => void)(chunk, this.requireModule, this.directory);
    return chunk;
  }
}
