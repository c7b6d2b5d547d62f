import { tryStat } from '../../fs/files';
import { MAX_FILE_SIZE_MB } from '../../search/entries/read-source-file';
import type { SourceContext } from '../../search/entries/source';
import { UserError } from '../../util/errors';
import { createOwnerExclusion } from '../sources/exclusion';
import type { ObservationsFile } from './observations-file';

/** Throws if search would skip `file` at a size of `byteCount`. */
export function assertSearchableSize(file: string, byteCount = tryStat(file)?.size ?? 0): void {
  if (byteCount <= MAX_FILE_SIZE_MB << 20) return;
  throw new UserError(
    `The observation was not saved: search skips ${file} above ${MAX_FILE_SIZE_MB} MB. Move older entries to another file.`,
  );
}

/** Throws if the `exclude` setting hides the file from search. */
export function assertSearchableOwner(sourceContext: SourceContext, { file, owner }: ObservationsFile): void {
  if (!createOwnerExclusion(sourceContext).isExcluded(owner)) return;
  throw new UserError(
    `The observation was not saved: "exclude" in ${sourceContext.appPaths.settingsFile} hides ${file} from search.`,
  );
}
