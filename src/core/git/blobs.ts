import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { runGit } from './git';

/** Returns the blob id for each `commit:path` in `objectNames`; undefined for one that does not exist. */
export function getBlobIds(root: string, objectNames: string[]): (string | undefined)[] {
  const input = objectNames.map((name) => `${name}\n`).join('');
  const outputLines = (input && runGit(root, ['cat-file', '--batch-check=%(objectname)'], input))?.split('\n');
  return objectNames.map((_, index) => /^[\da-f]+$/.exec(outputLines?.[index] ?? '')?.[0]);
}

/**
 * Computes the possible blob ids of `file`, since git may have converted its line endings. `sampleId` is any object id
 * of the repository, and selects the hash algorithm.
 */
export function computeBlobIds(file: string, sampleId: string): string[] {
  const hashBlob = (bytes: string) =>
    hash(sampleId.length === 64 ? 'sha256' : 'sha1', Buffer.from(`blob ${bytes.length}\0${bytes}`, 'latin1'));
  try {
    const bytes = readFileSync(file, 'latin1');
    return [...new Set([bytes, bytes.replaceAll('\r\n', '\n')])].map(hashBlob);
  } catch {
    return [];
  }
}

export const matchesBlob = (file: string, id: string): boolean => computeBlobIds(file, id).includes(id);
