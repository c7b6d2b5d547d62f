import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { assertWritable, writeFileAtomically } from '../../fs/files';
import { resolveContainedPath } from '../../fs/path-containment';
import { createDirectory, renameWithRetries } from '../../fs/replace-file';
import { UserError, wrapFileError } from '../../util/errors';
import type { FileEdit } from './file-edits';

const BYTE_ORDER_MARK = '\ufeff';

/** Writes `edits` under `root`. Writes nothing unless every file can be edited with all its other bytes preserved. */
export function writeEdits(root: string, edits: FileEdit[]): void {
  const writes = edits
    .filter(({ movedFrom }) => !movedFrom)
    .map(({ path, before, after }) => {
      const file = resolveContainedPath(root, path);
      if (before === undefined) return { file, text: after };
      assertWritable(file);
      const bytes = wrapFileError(`read ${path}`, () => readFileSync(file));
      const byteOrderMark = ['', BYTE_ORDER_MARK].find((prefix) => bytes.equals(Buffer.from(prefix + before)));
      if (byteOrderMark === undefined) throw new UserError(`${path} is not saved as UTF-8. No files were changed.`);
      return { file, text: byteOrderMark + after };
    });
  // New files are last in `edits` and are written first, so that a failure leaves no link to a missing file.
  for (const { file, text } of writes.reverse()) writeFileAtomically(file, text);
  for (const { path, movedFrom } of edits) if (movedFrom) moveFile(root, movedFrom, path);
}

function moveFile(root: string, sourcePath: string, targetPath: string): void {
  const [sourceFile, targetFile] = [resolveContainedPath(root, sourcePath), resolveContainedPath(root, targetPath)];
  wrapFileError(`move ${sourcePath}`, () => {
    createDirectory(dirname(targetFile));
    renameWithRetries(sourceFile, targetFile);
  });
}
