import { isObject, parseJson, type JsonObject } from '../util/json';
import { iterateLines } from './line-reader';
import { withLogFile } from './log-file';

export type SkipReporter = (reason: string, line: number) => void;

/** Passes each object of a JSON Lines file to `onRecord`. An unterminated last line is ignored until it is complete. */
export function readAllRecords(
  file: string,
  onRecord: (record: JsonObject, line: number) => void,
  reportSkipped: SkipReporter,
): void {
  withLogFile(file, (log) => {
    let line = 0;
    for (const { text, hasNewline } of iterateLines(log, 0)) {
      const json = text?.trim();
      const record = json && parseJson(json);
      line++;
      if (isObject(record)) onRecord(record, line);
      else if (hasNewline && json !== '') reportSkipped('not a JSON object', line);
    }
  });
}

/** Returns the first defined result of `select` for the objects of `file` whose line matches `linePattern`. */
export function findInMatchingRecords<T>(
  file: string,
  linePattern: RegExp,
  select: (record: JsonObject) => T | undefined,
): T | undefined {
  return withLogFile(file, (log) => {
    for (const { text = '' } of iterateLines(log, 0)) {
      const record = linePattern.test(text) && parseJson(text.trim());
      const result = isObject(record) ? select(record) : undefined;
      if (result !== undefined) return result;
    }
    return undefined;
  });
}
