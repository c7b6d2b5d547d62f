import { isUtf8 } from 'node:buffer';
import { readFileSync, type Stats } from 'node:fs';
import { stripVTControlCharacters } from 'node:util';
import { readText } from '../../fs/files';
import { formatErrorMessage, type SkippedInput } from '../../util/errors';
import type { ParsedEntry } from './entry';
import type { SourceFile } from './source';

export const MAX_FILE_SIZE_MB = 64;

/**
 * Reads and parses a source file. Errors are returned in `skipped`, so that they do not prevent searching other files.
 */
export async function readSourceFile(
  source: SourceFile,
  stats: Stats,
): Promise<{ entries: ParsedEntry[]; skipped: SkippedInput[] }> {
  const { file } = source;
  const createSkippedResult = (reason: string) => ({ entries: [], skipped: [{ file, line: null, reason }] });
  if (stats.size > MAX_FILE_SIZE_MB << 20)
    return createSkippedResult(`the file exceeds the ${MAX_FILE_SIZE_MB} MB limit`);
  try {
    const text = readText(file) ?? '';
    const { entries, skipped = [] } = await source.parse(normalizeText(text), stats.mtimeMs);
    return {
      entries,
      skipped: [...findInvalidUtf8(file, text), ...skipped.map((skippedLine) => ({ file, ...skippedLine }))],
    };
  } catch (error) {
    return createSkippedResult(formatErrorMessage(error).replace(`Cannot read ${file}: `, '').replace(/\.$/, ''));
  }
}

/** Reports the first line of `file` in which decoding to `text` replaced invalid bytes. */
function findInvalidUtf8(file: string, text: string): SkippedInput[] {
  const index = text.indexOf('\ufffd');
  if (index < 0 || isUtf8(readFileSync(file))) return [];
  const reason =
    'the text is not valid UTF-8, so words with non-ASCII characters are not found; save the file as UTF-8';
  return [{ file, line: text.slice(0, index).split(/\r\n?|\n/).length, reason }];
}

/**
 * Normalises line endings, special spaces and Unicode form, and removes terminal escapes and invisible characters. Line
 * numbers are unchanged.
 */
export function normalizeText(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?/g, '\n')
    .replace(/[\u00a0\u202f]/g, ' ')
    .replace(/[\u00ad\u200b\ufeff]/g, '')
    .normalize('NFC');
}
