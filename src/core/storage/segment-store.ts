import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { getFileVersion, listDirectory, tryStat, writePrivateFile } from '../fs/files';
import { wrapFileError, type SkippedInput } from '../util/errors';
import { DAY_MS } from '../util/time';
import { formatSegment, readSegment, type Segment, type StoredRecord } from './segment-file';

const SMALL_SEGMENT_BYTES = 1 << 20;
const MAX_SMALL_SEGMENT_COUNT = 32;

/** Returns the time at which the segment `name` was written. */
export const getSegmentCreationTime = (name: string): number => parseInt(name, 36);

/**
 * A directory of immutable JSON Lines files. Writers only add complete files and readers merge by id, so any number of
 * processes can write, compact or be killed concurrently without a lock.
 */
export class SegmentStore<Item extends StoredRecord> {
  /** `upgradeItem` converts a record of format 1. */
  constructor(
    readonly directory: string,
    private readonly upgradeItem = (item: Item) => item,
  ) {}

  listSegmentNames(): string[] {
    return listDirectory(this.directory).flatMap(({ name }) => (name.endsWith('.jsonl') ? name : []));
  }

  /** Returns a string that changes if the segment is damaged; undefined if it does not exist. */
  getSegmentVersion(name: string): string | undefined {
    const stats = tryStat(join(this.directory, name));
    return stats && getFileVersion(stats);
  }

  /** Calls `visit` for each segment that is not in `loadedNames`. `visit` must add the name to that collection. */
  visitNewSegments(
    loadedNames: { has(name: string): boolean },
    visit: (name: string, segment: Segment<Item>) => void,
  ): string[] {
    // A segment that disappears was compacted into another, which the next listing includes.
    const missingNames = new Set<string>();
    for (;;) {
      const names = this.listSegmentNames();
      const newNames = names.filter((name) => !loadedNames.has(name) && !missingNames.has(name));
      if (newNames.length === 0) return names;
      for (const name of newNames) {
        const segment = this.loadSegment(name);
        if (segment) visit(name, segment);
        else missingNames.add(name);
      }
    }
  }

  /** Reads the segments that are not in `loadedSegments`, and updates that map from segment name to skipped lines. */
  readNewSegments(loadedSegments: Map<string, SkippedInput[]>, visit: (item: Item) => void): void {
    const names = this.visitNewSegments(loadedSegments, (name, { records, skipped }) => {
      for (const { item } of records) visit(item);
      loadedSegments.set(name, skipped);
    });
    for (const name of loadedSegments.keys()) if (!names.includes(name)) loadedSegments.delete(name);
  }

  /** Writes `items` durably and returns the name of the new segment. */
  addSegment(items: Item[]): string {
    return this.writeSegment(formatSegment(items));
  }

  /** Merges the segments that `selectSegmentsToCompact` returns, and updates `loadedSegments`. */
  compact(loadedSegments: Map<string, SkippedInput[]>): void {
    const names = this.selectSegmentsToCompact([...loadedSegments.keys()]);
    if (names.length === 0) return;
    const skipped = names.flatMap((name) => loadedSegments.get(name) ?? []);
    const compactedName = this.replaceSegments(names);
    if (!compactedName) return;
    loadedSegments.set(compactedName, skipped);
    for (const name of names) loadedSegments.delete(name);
  }

  /** Returns the small segments among `names` if there are more than `MAX_SMALL_SEGMENT_COUNT`. */
  selectSegmentsToCompact(names: string[]): string[] {
    if (names.length <= MAX_SMALL_SEGMENT_COUNT) return [];
    const isSmall = (name: string) => (tryStat(join(this.directory, name))?.size ?? Infinity) < SMALL_SEGMENT_BYTES;
    const smallNames = names.filter(isSmall);
    return smallNames.length > MAX_SMALL_SEGMENT_COUNT ? smallNames : [];
  }

  /**
   * Writes the records of the segments `names` to one segment of the current format, and then removes them.
   * `transform` can change or drop records, and `repairedCount` lost records are no longer reported. Returns the new
   * name, or undefined if another process has replaced any of the segments.
   */
  replaceSegments(names: string[], transform = (items: Item[]) => items, repairedCount = 0): string | undefined {
    const segments = names.flatMap((name) => this.loadSegment(name) ?? []);
    if (segments.length < names.length) return undefined;
    const items = transform(segments.flatMap(({ records }) => records.map(({ item }) => item)));
    const distinctItems = [...new Map(items.map((item) => [JSON.stringify(item), item])).values()];
    const lostCount = segments.reduce((sum, segment) => sum + segment.lostCount, -repairedCount);
    const newName = this.writeSegment(formatSegment(distinctItems, names, Math.max(0, lostCount)));

    const isStaleTemporaryFile = (name: string) =>
      /\.jsonl\.\d+$/.test(name) && Date.now() - (tryStat(join(this.directory, name))?.mtimeMs ?? 0) > DAY_MS;
    const temporaryFiles = listDirectory(this.directory).flatMap(({ name }) =>
      isStaleTemporaryFile(name) ? name : [],
    );
    this.removeSegments([...names, ...temporaryFiles]);
    return newName;
  }

  removeSegments(names: string[]): void {
    for (const file of names.map((name) => join(this.directory, name)))
      wrapFileError(`remove ${file}`, () => rmSync(file, { force: true }));
  }

  private writeSegment(text: string): string {
    const name = `${Date.now().toString(36)}-${randomBytes(6).toString('hex')}.jsonl`;
    writePrivateFile(join(this.directory, name), text);
    return name;
  }

  private loadSegment(name: string): Segment<Item> | undefined {
    const segment = readSegment<Item>(join(this.directory, name));
    if (segment?.isOutdated) for (const record of segment.records) record.item = this.upgradeItem(record.item);
    return segment;
  }
}
