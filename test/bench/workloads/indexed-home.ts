import { expect } from 'vitest';
import { createSandboxWithFiles } from '../../support/memory';
import { generateDocsTree } from './docs';
import { writeHistory } from './history';
import { generateMemoryWorkload } from './memory';

/** Creates 1,000 docs, 100,000 events and 10,000 memory entries per unit of `scale`, and indexes them. */
export function createIndexedHome(scale: number, seed: number) {
  const { files: memoryFiles, generateQuery } = generateMemoryWorkload(10_000 * scale, seed);
  const { files, paths } = generateDocsTree(1000 * scale, seed);
  const sandbox = createSandboxWithFiles(memoryFiles);
  const root = sandbox.createRepository(files);
  writeHistory(root, paths, { events: 100_000 * scale, seed });
  for (const command of ['status', 'recall scan', 'search warm', 'projects']) {
    expect(sandbox.runCli(root, command.split(' ')).code).toBe(0);
  }
  return { sandbox, root, generateQuery };
}
