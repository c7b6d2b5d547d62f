import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { Doc } from '../docs/doc-set';
import { getFileVersion, tryStat } from '../fs/files';
import type { RecordStore } from '../storage/record-store';
import type { ContentTimestampResolver } from './content-timestamps';

export interface StoredContentDate {
  /** The checkout's id and the doc's path. */
  id: string;
  at: number;
  fileVersion: string;
  contentHash: string;
  /** The time since which the doc has had this content. */
  since: number;
}

function hashContent(file: string): string | undefined {
  try {
    return hash('sha1', readFileSync(file, 'latin1').replaceAll('\r\n', '\n')).slice(0, 16);
  } catch {
    // The doc was deleted after it was listed.
    return undefined;
  }
}

/**
 * Extends `resolveTimestamps` with the earliest date that was ever determined for each doc's content, which a shallow
 * clone or a rewritten history no longer reveals.
 */
export function withStoredContentDates(
  resolveTimestamps: ContentTimestampResolver,
  store: RecordStore<StoredContentDate>,
  checkoutId: string,
): ContentTimestampResolver {
  const timestampsByDoc = new WeakMap<Doc, number>();

  function resolveNewDocs(docs: Doc[]): void {
    const records = store.readRecords();
    const newRecords: StoredContentDate[] = [];
    let recordsByHash: Map<string, StoredContentDate[]> | undefined;
    for (const [doc, timestamp] of resolveTimestamps(docs)) {
      const id = `${checkoutId}:${doc.path}`;
      const [record, stats] = [records.get(id), tryStat(doc.file)];
      const fileVersion = stats ? getFileVersion(stats) : '';
      const isUnchanged = record?.fileVersion === fileVersion;
      const contentHash = isUnchanged ? record.contentHash : hashContent(doc.file);
      // A doc without a record may have been renamed, or be in a new checkout.
      const candidates = record
        ? [record]
        : (recordsByHash ??= Map.groupBy(records.values(), (other) => other.contentHash)).get(contentHash ?? '');
      const since = Math.min(
        timestamp,
        ...(candidates ?? []).flatMap((other) => (other.contentHash === contentHash ? other.since : [])),
      );
      timestampsByDoc.set(doc, since);
      if (contentHash && !(isUnchanged && since === record.since))
        newRecords.push({ id, at: Math.max(Date.now(), (record?.at ?? 0) + 1), fileVersion, contentHash, since });
    }
    store.addRecords(newRecords);
  }

  return (docs) => {
    const newDocs = docs.filter((doc) => !timestampsByDoc.has(doc));
    if (newDocs.length > 0) resolveNewDocs(newDocs);
    return new Map(docs.map((doc) => [doc, timestampsByDoc.get(doc)!]));
  };
}
