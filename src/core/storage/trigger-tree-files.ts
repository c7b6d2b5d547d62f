import { join } from 'node:path';
import { listDirectory, tryStat } from '../fs/files';
import { isContainedPath } from '../fs/path-containment';
import { EXTERNAL_SYMLINK_REASON, type SkippedInput } from '../util/errors';

export const TRIGGER_TREE_DIRECTORY = '.trigger-tree';

/** Lists the trigger-tree history files of `checkouts`, oldest first within each checkout. */
export function listTriggerTreeFiles(checkouts: string[]): { files: string[]; skipped: SkippedInput[] } {
  const files: string[] = [];
  const skipped: SkippedInput[] = [];
  const skipExternalSymlink = (file: string) => skipped.push({ file, line: null, reason: EXTERNAL_SYMLINK_REASON });
  for (const root of checkouts) {
    const directory = join(root, TRIGGER_TREE_DIRECTORY);
    if (!tryStat(directory)) continue;
    if (!isContainedPath(root, TRIGGER_TREE_DIRECTORY)) {
      skipExternalSymlink(directory);
      continue;
    }
    const names = listDirectory(directory).flatMap(({ name }) => (/^history.*\.jsonl$/.test(name) ? name : []));
    for (const name of names.sort()) {
      if (!isContainedPath(root, `${TRIGGER_TREE_DIRECTORY}/${name}`)) skipExternalSymlink(join(directory, name));
      else if (tryStat(join(directory, name))?.isFile()) files.push(join(directory, name));
    }
  }
  return { files, skipped };
}
