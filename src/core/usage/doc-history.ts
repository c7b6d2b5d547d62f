import type { AppPaths } from '../config/app-paths';
import type { DocSet } from '../docs/doc-set';
import type { FileRename } from '../git/renames';
import type { Project } from '../model/project';
import { computeProjectId } from '../projects/project';
import { RecordStore } from '../storage/record-store';
import type { StoredRecord } from '../storage/segment-file';
import type { SkippedInput } from '../util/errors';
import type { ContentTimestampResolver } from './content-timestamps';
import { appendReversals, recordRenames, type StoredRename } from './rename-history';
import { withStoredContentDates, type StoredContentDate } from './stored-content-dates';

/** The stored facts about a project's docs that its files and git history may later stop revealing. */
export class DocHistory {
  private readonly renameStore: RecordStore<StoredRename>;
  private readonly contentDateStore: RecordStore<StoredContentDate>;
  /** Each record's id is a path whose events were counted as those of a doc. */
  private readonly docStore: RecordStore<StoredRecord>;
  private countedDocs: ReadonlyMap<string, StoredRecord> | undefined;

  constructor(
    appPaths: AppPaths,
    private readonly project: Project,
    erasureCutoff: number,
  ) {
    this.renameStore = new RecordStore(appPaths, project, 'renames', erasureCutoff);
    this.contentDateStore = new RecordStore(appPaths, project, 'content-dates', erasureCutoff);
    this.docStore = new RecordStore(appPaths, project, 'docs', erasureCutoff);
  }

  /** Stores `observedRenames`, and returns all known renames as they apply to `docSet`. */
  mergeRenames(observedRenames: FileRename[], eventPaths: string[], { docs }: DocSet): FileRename[] {
    return appendReversals(recordRenames(this.renameStore, observedRenames, eventPaths), (path) => docs.has(path));
  }

  /** Stores that the file or directory `from` was just renamed to `to`. */
  recordMove(from: string, to: string, eventPaths: string[]): void {
    const renamedPaths = recordRenames(this.renameStore, [], eventPaths).map((rename) => rename.to);
    const renames = [...new Set([...eventPaths, ...renamedPaths])].flatMap((path) =>
      `${path}/`.startsWith(`${from}/`) ? { from: path, to: to + path.slice(from.length), at: Infinity } : [],
    );
    recordRenames(this.renameStore, renames, eventPaths);
  }

  extendContentTimestamps(resolveTimestamps: ContentTimestampResolver): ContentTimestampResolver {
    return withStoredContentDates(resolveTimestamps, this.contentDateStore, computeProjectId(this.project.root));
  }

  readonly wasCountedDoc = (path: string): boolean => (this.countedDocs ??= this.docStore.readRecords()).has(path);

  recordCountedDocs(paths: string[]): void {
    this.docStore.addRecords(paths.flatMap((id) => (this.wasCountedDoc(id) ? [] : { id, at: Date.now() })));
  }

  listSkippedInputs(): SkippedInput[] {
    return [this.renameStore, this.contentDateStore, this.docStore].flatMap((store) => store.listSkippedInputs());
  }
}
