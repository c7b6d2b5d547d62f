import { join } from 'node:path';
import { getProjectStorageDirectory, type AppPaths } from '../config/app-paths';
import type { Project } from '../model/project';
import { isReadOnlyError, type SkippedInput } from '../util/errors';
import { ErasureGuard } from './erasure';
import { ensureStoredProject } from './project-registry';
import type { StoredRecord } from './segment-file';
import { SegmentStore } from './segment-store';

export type RecordDirectoryName =
  'content-dates' | 'directive-dates' | 'directives' | 'docs' | 'ingested' | 'note-removals' | 'renames';

export const openRecordSegments = <Item extends StoredRecord>(
  appPaths: AppPaths,
  projectId: string,
  directoryName: RecordDirectoryName,
): SegmentStore<Item> => new SegmentStore(join(getProjectStorageDirectory(appPaths, projectId), directoryName));

/** Returns the record with the latest `at` for each id. The result does not depend on the order of `items`. */
function selectLatestRecords<Item extends StoredRecord>(items: Item[], records = new Map<string, Item>()) {
  for (const item of items) {
    const previous = records.get(item.id);
    const isLater =
      !previous ||
      item.at > previous.at ||
      (item.at === previous.at && JSON.stringify(item) > JSON.stringify(previous));
    if (isLater) records.set(item.id, item);
  }
  return records;
}

/**
 * A project's records of one type, in `projects/<id>/<directoryName>`. They outlive their source, are erased with the
 * project, and move with it when it is linked. Of two records with the same id, the one with the later `at` applies.
 *
 * `erasureCutoff` is the cutoff under which the records are computed; by default, the current one. They are discarded
 * if the project is erased before they are written.
 */
export class RecordStore<Item extends StoredRecord> {
  private readonly segmentStore: SegmentStore<Item>;
  private readonly erasureGuard: ErasureGuard;
  private readonly loadedSegments = new Map<string, SkippedInput[]>();
  private readonly records = new Map<string, Item>();

  constructor(
    private readonly appPaths: AppPaths,
    private readonly project: Project,
    directoryName: RecordDirectoryName,
    erasureCutoff?: number,
  ) {
    this.segmentStore = openRecordSegments(appPaths, project.id, directoryName);
    this.erasureGuard = new ErasureGuard(appPaths, project.id, erasureCutoff);
  }

  /** Returns the records by id, including those that other processes have added. */
  readRecords(): ReadonlyMap<string, Item> {
    this.segmentStore.readNewSegments(this.loadedSegments, (item) => selectLatestRecords([item], this.records));
    return this.records;
  }

  /** Lists the damage that `readRecords` found. */
  listSkippedInputs(): SkippedInput[] {
    return [...this.loadedSegments.values()].flat();
  }

  /** Stores `items`. If the data directory is read-only, only this instance retains them. */
  addRecords(items: Item[]): void {
    if (items.length === 0 || this.erasureGuard.wasErased()) return;
    selectLatestRecords(items, this.records);
    try {
      ensureStoredProject(this.appPaths, this.project);
      this.loadedSegments.set(this.segmentStore.addSegment(items), []);
      const names = this.segmentStore.selectSegmentsToCompact(this.segmentStore.listSegmentNames());
      if (names.length > 0)
        this.segmentStore.replaceSegments(names, (records) => [...selectLatestRecords(records).values()]);
    } catch (error) {
      if (!isReadOnlyError(error) && !this.erasureGuard.wasErased()) throw error;
    } finally {
      this.erasureGuard.purgeIfErased();
    }
  }
}
