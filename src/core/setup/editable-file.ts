import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { assertWritable, ignoreMissingFile, listDirectory, writeFileAtomically, writePrivateFile } from '../fs/files';
import { TRIGGER_TREE_DIRECTORY } from '../storage/trigger-tree-files';
import { UserError, wrapFileError } from '../util/errors';

const BOM = '\uFEFF';

/** A file that Dogear does not own, read so that every byte outside an edit is written back unchanged. */
export class EditableFile {
  /** Undefined if the file does not exist. */
  readonly text: string | undefined;
  private readonly byteOrderMark: string;

  constructor(readonly path: string) {
    const bytes = wrapFileError(`read ${path}`, () => ignoreMissingFile(() => readFileSync(path)));
    if (bytes && (!isUtf8(bytes) || bytes.includes(0))) throw new UserError(`${path} is not encoded as UTF-8.`);
    if (!bytes && ignoreMissingFile(() => lstatSync(path))) throw new UserError(`${path} is a broken symbolic link.`);
    const text = bytes?.toString();
    this.byteOrderMark = text?.startsWith(BOM) ? BOM : '';
    this.text = text?.slice(this.byteOrderMark.length);
  }

  /** Deletes the file if `text` is undefined. If `isPrivate` is true, a new file is readable only by the user. */
  write(text: string | undefined, isPrivate: boolean): void {
    const { path } = this;
    if (this.text === undefined) return (isPrivate ? writePrivateFile : writeFileAtomically)(path, text ?? '');
    wrapFileError(`write ${path}`, () => {
      assertWritable(path);
      if (text !== undefined || lstatSync(path).isSymbolicLink())
        return writeFileAtomically(path, this.byteOrderMark + (text ?? ''));
      rmSync(path);
      if (basename(dirname(path)) === TRIGGER_TREE_DIRECTORY && listDirectory(dirname(path)).length === 0)
        rmdirSync(dirname(path));
    });
  }
}
