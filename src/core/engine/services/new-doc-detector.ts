import { join } from 'node:path';
import { selectDocs } from '../../docs/scope';
import { tryStat } from '../../fs/files';
import { RowKind, type EventTableData } from '../../usage/table-schema';
import type { ProjectState } from './project-state';

/** Detects, from the events of a project, docs that were created where no front end watches the files. */
export class NewDocDetector {
  /** `checkedRowCount` is the number of rows of the event table that need no check. */
  constructor(
    private readonly projectState: ProjectState,
    private checkedRowCount: number,
  ) {}

  /** Returns whether a row appended since the last call refers to an existing doc that the cached doc set lacks. */
  async hasNewDoc({ columns, rowCount, paths }: EventTableData): Promise<boolean> {
    const accessedPaths = new Set<string>();
    for (let row = this.checkedRowCount; row < rowCount; row++)
      if (columns.kind[row] === RowKind.read || columns.kind[row] === RowKind.edit)
        accessedPaths.add(paths[columns.subject[row]!]!);
    this.checkedRowCount = rowCount;
    const { project, settings } = this.projectState;
    const docPaths = selectDocs([...accessedPaths], settings);
    if (docPaths.size === 0) return false;
    const { files } = await this.projectState.getDocs();
    return docPaths.values().some((path) => !files.includes(path) && tryStat(join(project.root, path)));
  }
}
