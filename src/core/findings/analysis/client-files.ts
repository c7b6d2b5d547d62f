import type { Doc } from '../../docs/doc-set';
import type { ClientFileLoad, ClientLoading } from '../../docs/loading';

/** Directories whose client files are samples, or are meant for another project. */
const SAMPLE_PATH_PATTERN =
  /(^|[/_-])(templates?|examples?|samples?|fixtures?|tests?|starters?|scaffolds?|assets|archived?|backups?)([/_-]|$)/i;
/** The directory of skills that several clients read. */
export const SHARED_DIRECTORY_PREFIX = '.agents/';

export const isSampleDirectory = (directory: string): boolean => SAMPLE_PATH_PATTERN.test(directory);

/** Whether the file was written for the client, unlike one that the client reads from another client's directory. */
export function isWrittenForClient(
  { rules, isInUse }: ClientLoading,
  { path, scope }: Pick<ClientFileLoad, 'path' | 'scope'>,
): boolean {
  if (isSampleDirectory(scope)) return false;
  const relativePath = scope === '' ? path : path.slice(scope.length + 1);
  return (
    (rules.ownFilePattern?.test(relativePath) ?? true) || (isInUse && relativePath.startsWith(SHARED_DIRECTORY_PREFIX))
  );
}

export const readDocLines = (doc: Doc): string[] => doc.readText().split(/\r\n?|\n/);

/** Returns the first line of `doc` that declares the front matter field `name`, or 1. */
export const findFieldLine = (doc: Doc, name: string): number =>
  readDocLines(doc).findIndex((line) => line.startsWith(`${name}:`)) + 1 || 1;
