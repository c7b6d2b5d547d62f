import { randomUUID } from 'node:crypto';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { createCacheFile } from '../../fs/cache-file';
import { getFileVersion, listDirectory, tryStat } from '../../fs/files';
import type { SkippedInput } from '../../util/errors';
import { getTimeZoneKey } from '../../util/time';
import type { EntryOwner, ParsedEntry } from '../entries/entry';
import { readSourceFile } from '../entries/read-source-file';
import type { SourceFile } from '../entries/source';
import { mergeSegments } from './pack';
import { IndexSegment, type IndexedFile, type SegmentData } from './segment';

/** Bounds the cost of removing a changed file from its segment. */
const TARGET_SEGMENT_ROW_COUNT = 2000;
const MAX_SMALL_SEGMENT_COUNT = 6;

type IndexInputContent = { entries: ParsedEntry[]; skipped: SkippedInput[] };

/** A file, or any other unit that is indexed as a whole. It is read again when its `fileVersion` changes. */
export interface IndexInput extends Pick<SourceFile, 'file' | 'source' | 'owner'> {
  fileVersion: string;
  read(): IndexInputContent | Promise<IndexInputContent>;
}

/** A predicate for excluded owners, and a `cacheKey` that changes whenever the predicate does. */
export interface OwnerExclusion {
  cacheKey: string;
  isExcluded(owner: EntryOwner): boolean;
}

/**
 * The index of a set of files, stored as one cache file per segment. Each segment records its files and their versions,
 * so there is no shared manifest on which concurrent processes could conflict.
 */
export class SegmentedIndex {
  /** Maps each loaded segment to the name of its cache file. */
  private readonly cacheFileNames = new Map<IndexSegment, string>();
  /** The inputs of the last synchronisation, if it completed. */
  private indexedInputs: IndexedFile[] | undefined;

  constructor(
    private readonly directory: string,
    private readonly targetRowCount = TARGET_SEGMENT_ROW_COUNT,
  ) {}

  /** Synchronises the index with `files`, reading only those that are new or changed. */
  update(files: SourceFile[], exclusion: OwnerExclusion): Promise<IndexSegment[]> {
    return this.synchronize(toIndexInputs(files, exclusion));
  }

  async synchronize(inputs: IndexInput[]): Promise<IndexSegment[]> {
    const [previousInputs, previousSegmentCount] = [this.indexedInputs, this.cacheFileNames.size];
    this.indexedInputs = undefined;
    this.loadNewSegments();
    const isUnchanged =
      this.cacheFileNames.size === previousSegmentCount &&
      inputs.length === previousInputs?.length &&
      inputs.every(({ file, fileVersion }, index) => {
        const previous = previousInputs[index]!;
        return file === previous.file && fileVersion === previous.fileVersion;
      });
    if (!isUnchanged) await this.applyChanges(inputs);
    this.indexedInputs = inputs.map(({ file, fileVersion }) => ({ file, fileVersion }));
    return [...this.cacheFileNames.keys()];
  }

  /** Deletes the entries of `files` from the cache files, without reading any input. */
  eraseFiles(files: string[]): void {
    this.indexedInputs = undefined;
    this.loadNewSegments();
    for (const segment of [...this.cacheFileNames.keys()]) {
      const retainedFiles = new Set(segment.data.files.filter(({ file }) => !files.includes(file)));
      if (retainedFiles.size < segment.data.files.length) this.replaceSegments([segment], retainedFiles);
    }
  }

  private async applyChanges(inputs: IndexInput[]): Promise<void> {
    const unindexedInputs = new Map(inputs.map((input) => [input.file, input]));
    const currentFiles = new Set<IndexedFile>();
    for (const segment of [...this.cacheFileNames.keys()]) {
      const unchangedFiles = segment.data.files.filter(
        ({ file, fileVersion }) => unindexedInputs.get(file)?.fileVersion === fileVersion,
      );
      for (const indexedFile of unchangedFiles) {
        currentFiles.add(indexedFile);
        unindexedInputs.delete(indexedFile.file);
      }
      if (unchangedFiles.length < segment.data.files.length) this.replaceSegments([segment], currentFiles);
    }
    if (unindexedInputs.size > 0) await this.indexInputs([...unindexedInputs.values()]);

    const smallSegments = [...this.cacheFileNames.keys()].filter(
      (segment) => segment.rowCount < this.targetRowCount / 4,
    );
    if (smallSegments.length > MAX_SMALL_SEGMENT_COUNT)
      this.replaceSegments(smallSegments, new Set(smallSegments.flatMap(({ data }) => data.files)));
  }

  /** Loads the segments that an earlier or concurrent process has written. */
  private loadNewSegments(): void {
    const loadedNames = new Set(this.cacheFileNames.values());
    const names = (tryStat(this.directory)?.isDirectory() ? listDirectory(this.directory) : []).map(({ name }) => name);
    for (const name of names.filter((name) => name.endsWith('.segment') && !loadedNames.has(name))) {
      const data = this.getCacheFile(name).load();
      if (data) this.cacheFileNames.set(new IndexSegment(data), name);
      else this.deleteCacheFile(name);
    }
  }

  private async indexInputs(inputs: IndexInput[]): Promise<void> {
    const { SegmentBuilder } = await import('./segment-builder');
    const builder = new SegmentBuilder();
    for (const input of inputs) {
      const { entries, skipped } = await input.read();
      builder.add(
        { file: input.file, fileVersion: input.fileVersion, ...(skipped.length > 0 && { skipped }) },
        input,
        entries,
      );
      if (builder.rows.length >= this.targetRowCount) this.addSegment(builder.flushSegment());
    }
    if (builder.files.length > 0) this.addSegment(builder.flushSegment());
  }

  /**
   * Deletes the replaced cache files immediately, so that text removed from a source file does not remain in the cache.
   */
  private replaceSegments(segments: IndexSegment[], retainedFiles: Set<IndexedFile>): void {
    if (segments.some(({ data }) => data.files.some((file) => retainedFiles.has(file))))
      this.addSegment(mergeSegments(segments, retainedFiles));
    for (const segment of segments) {
      this.deleteCacheFile(this.cacheFileNames.get(segment)!);
      this.cacheFileNames.delete(segment);
    }
  }

  private addSegment(segment: IndexSegment): void {
    const name = `${randomUUID()}.segment`;
    this.cacheFileNames.set(segment, name);
    this.getCacheFile(name).save(segment.data);
  }

  private getCacheFile(name: string) {
    return createCacheFile<SegmentData>(join(this.directory, name), getTimeZoneKey());
  }

  private deleteCacheFile(name: string): void {
    try {
      rmSync(join(this.directory, name), { force: true });
    } catch {
      // A read-only cache only affects performance: the next run detects again that the segment is stale.
    }
  }
}

const snapshotInputs = new WeakMap<SourceFile, { cacheKey: string; input: IndexInput }>();

/** If two sources list the same file, the first one is used. */
function toIndexInputs(files: SourceFile[], exclusion: OwnerExclusion): IndexInput[] {
  const inputs = new Map<string, IndexInput>();
  for (const source of files) {
    const { file, owner, dependencyKey } = source;
    if (inputs.has(file) || exclusion.isExcluded(owner)) continue;
    const previous = snapshotInputs.get(source);
    if (previous?.cacheKey === exclusion.cacheKey) {
      inputs.set(file, previous.input);
      continue;
    }
    const stats = tryStat(file);
    if (!stats?.isFile()) continue;
    const fileVersion = [
      getFileVersion(stats),
      source.source,
      owner.name,
      owner.directory,
      dependencyKey,
      exclusion.cacheKey,
    ].join('\n');
    const read = async () => {
      const { entries, skipped } = await readSourceFile(source, stats);
      return { entries: entries.filter(({ owner }) => !owner || !exclusion.isExcluded(owner)), skipped };
    };
    const input = { file, source: source.source, owner, fileVersion, read };
    inputs.set(file, input);
    if (source.isSnapshot) snapshotInputs.set(source, { cacheKey: exclusion.cacheKey, input });
  }
  return [...inputs.values()];
}
