import { basename } from 'node:path';
import { readText, writePrivateFile } from '../fs/files';
import { UserError } from '../util/errors';
import { asObject, parseJson } from '../util/json';

/**
 * The format version of each type of stored file. Every earlier version remains readable. A type that is not listed has
 * version 1.
 */
const FORMAT_VERSIONS: Record<string, number> = {
  // Every release reads this file before it reads or writes a project's segments, so an older one rejects them all.
  'project.json': 2,
  segment: 2,
};

/** `fileType` is a file name, or `segment`. */
export const getFormatVersion = (fileType: string): number => FORMAT_VERSIONS[fileType] ?? 1;

/** Throws if `format` is newer than this release's version of `fileType`, so that `file` is never overwritten. */
export function assertNotNewerFormat(format: unknown, file: string, fileType = basename(file)): void {
  const version = getFormatVersion(fileType);
  if (typeof format === 'number' && format > version)
    throw new UserError(`${file} has format version ${format}, newer than this Dogear's ${version}. Update Dogear.`);
}

/** Parses `json`, which is the content or one line of the stored `file`. */
export function parseStoredJson<T>(json: string, file: string): T {
  const { format, ...content } = asObject(parseJson(json));
  assertNotNewerFormat(format, file);
  if (typeof format === 'number' && format >= 1) return content as T;
  throw new UserError(
    `Cannot parse ${file}: expected a JSON object with "format": ${getFormatVersion(basename(file))}. Restore or remove the file.`,
  );
}

export function readStoredJson<T>(file: string): T | undefined {
  const text = readText(file);
  return text === undefined ? undefined : parseStoredJson<T>(text, file);
}

export function writeStoredJson(file: string, content: object): void {
  writePrivateFile(file, `${JSON.stringify({ format: getFormatVersion(basename(file)), ...content }, null, 2)}\n`);
}

/** Rewrites `file` with the current format version, if it exists and has an earlier one. */
export function upgradeStoredJson(file: string): void {
  const text = readText(file);
  if (text !== undefined && asObject(parseJson(text)).format !== getFormatVersion(basename(file)))
    writeStoredJson(file, parseStoredJson(text, file));
}
