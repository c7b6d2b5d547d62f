import { hash } from 'node:crypto';
import { getFileVersion, ignoreMissingFile, tryStat } from '../../fs/files';
import { readJsonLinesIncrementally, type JsonLinesCursor } from '../../log-formats/json-lines';
import { iterateSampledRecords } from '../../log-formats/json-lines-sample';
import { withLogFile } from '../../log-formats/log-file';
import type { Step } from '../../model/events';
import type { ProjectPathResolver } from '../../projects/project-path-resolver';
import { isWrittenByDogear } from '../../storage/project-file-erasure';
import type { TimelineNote } from '../../storage/timeline-notes';
import { EventTable } from '../../usage/event-table';
import type { EventTableData } from '../../usage/table-schema';
import { getOrAdd } from '../../util/collections';
import type { JsonObject } from '../../util/json';
import type { ProgressReporter } from '../../util/progress-reporter';
import { detectHistoryEncoding } from './history-files';
import { createTriggerTreePathResolver, parseTriggerTreeLine } from './parser';

/** Progress is reported between batches of this many records. */
const BATCH_RECORD_COUNT = 5000;
const MEGABYTE = 2 ** 20;

export interface TriggerTreeProgress {
  cursors: Map<string, JsonLinesCursor>;
  /** For ingested records without an id, which release 0.1.0 wrote: how often each has occurred, by its hash. */
  occurrenceCounts: Map<string, number>;
}

interface TriggerTreeVisitor {
  /** `isIngested` is true if Dogear wrote the record. Such a step always has an id. */
  onStep(step: Step, isIngested: boolean): void;
  onNote(note: TimelineNote): void;
}

/** Reads the new lines of the history `files` and updates `progress`. Returns whether any file has changed. */
export async function readTriggerTreeFiles(
  files: string[],
  { cursors, occurrenceCounts }: TriggerTreeProgress,
  pathResolver: ProjectPathResolver,
  reporter: ProgressReporter,
  visitor: TriggerTreeVisitor,
): Promise<boolean> {
  const resolveEventPath = createTriggerTreePathResolver(pathResolver);
  const deriveId = (record: JsonObject) => {
    const { t, ts, session, path, skill, status } = record;
    const recordHash = hash('sha1', JSON.stringify([t, ts, session, path, skill, status])).slice(0, 16);
    const count = (occurrenceCounts.get(recordHash) ?? 0) + 1;
    occurrenceCounts.set(recordHash, count);
    return `${recordHash}-${count}`;
  };
  let remainingRecordCount = 0;
  const createReader = (skip: (reason: string) => void) => ({
    read(record: JsonObject) {
      remainingRecordCount--;
      const line = parseTriggerTreeLine(record, resolveEventPath);
      if ('problem' in line) return skip(line.problem);
      if ('note' in line) return visitor.onNote(line.note);
      const isIngested = isWrittenByDogear(record);
      if (isIngested) line.step.id ||= deriveId(record);
      visitor.onStep(line.step, isIngested);
    },
    getCheckpoint: () => null,
    isDone: () => remainingRecordCount <= 0,
  });
  const changedFiles = files.flatMap((file) => {
    const stats = tryStat(file);
    return stats && getFileVersion(stats) !== cursors.get(file)?.fileVersion ? { file, size: stats.size } : [];
  });
  const totalMegabytes = Math.floor(changedFiles.reduce((sum, { size }) => sum + size, 0) / MEGABYTE) + 1;
  let completedBytes = 0;
  for (const { file, size } of changedFiles) {
    // Only plain text can be resumed.
    let isBatched = size > MEGABYTE && isPlainTextFile(file);
    do {
      const previousCursor = cursors.get(file);
      const doneBytes = completedBytes + Math.min(size, previousCursor?.resume.offset ?? 0);
      await reporter.report('Importing megabytes of history', Math.floor(doneBytes / MEGABYTE), totalMegabytes);
      remainingRecordCount = isBatched ? BATCH_RECORD_COUNT : Infinity;
      const cursor = readJsonLinesIncrementally(file, previousCursor, createReader, detectHistoryEncoding);
      if (cursor.restarted) {
        // The file was rotated after it was listed. Retain the old cursor, which the next sync remaps to the archive.
        getOrAdd(cursors, `${file} before`, () => previousCursor!);
        isBatched = false;
      }
      cursors.set(file, remainingRecordCount > 0 ? cursor : { ...cursor, fileVersion: '' });
    } while (remainingRecordCount <= 0);
    completedBytes += size;
  }
  return changedFiles.length > 0;
}

/** Returns a sample of the events in `files` that includes the latest ones. It takes the same time for any history. */
export function readLatestTriggerTreeEvents(
  files: string[],
  pathResolver: ProjectPathResolver,
  erasureCutoff: number,
): EventTableData {
  const resolveEventPath = createTriggerTreePathResolver(pathResolver);
  const table = new EventTable();
  // The active file is nearly empty after a rotation.
  for (const file of files.slice(-2).filter(isPlainTextFile)) {
    ignoreMissingFile(() =>
      withLogFile(file, (log) => {
        for (const record of iterateSampledRecords(log)) {
          const line = parseTriggerTreeLine(record, resolveEventPath);
          if ('step' in line && line.step.at > erasureCutoff) table.addTriggerTreeStep(line.step);
        }
      }),
    );
  }
  return table.data;
}

function isPlainTextFile(file: string): boolean {
  try {
    return withLogFile(file, (log) => log.isPlainText, detectHistoryEncoding);
  } catch {
    // Reading the records reports the error.
    return false;
  }
}
