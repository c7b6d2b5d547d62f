import { hash } from 'node:crypto';
import { memoize } from '../../util/collections';

export const computeFileId = memoize((file: string) => hash('sha1', file).slice(0, 8));

/**
 * The id starts with `fileId`, so a lookup reads the entries of only one file. `occurrence` distinguishes entries with
 * the same `summary`.
 */
export function computeEntryId(fileId: string, summary: string, occurrence: number): string {
  return `${fileId}-${hash('sha1', `${occurrence} ${summary}`).slice(0, 8)}`;
}
