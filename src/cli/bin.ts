#!/usr/bin/env node
import { join } from 'node:path';
import { resolveCacheDirectory } from '../core/config/data-directory';
import { ChunkLoader } from './chunk-loader';
import { createCodeCache } from './code-cache';
import { COMMANDS } from './command-registry';

// This file is bundled alone. `run.ts` is the entry point of the chunks.

const commandName = process.argv.slice(2).find((argument) => Object.hasOwn(COMMANDS, argument)) ?? 'help';
const codeCache = createCodeCache(resolveCacheDirectory(process.env), commandName);
const loader = new ChunkLoader(join(__dirname, 'chunks'), codeCache.load());
process.once('exit', () => {
  if (loader.hasCacheMiss) codeCache.save(() => loader.serializeCode());
});
loader.loadChunk('run.js');
