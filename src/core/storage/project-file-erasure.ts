import { closeSync, fstatSync, ftruncateSync, openSync, readFileSync, writeSync } from 'node:fs';
import { wrapFileError } from '../util/errors';
import { asObject, parseJson, type JsonObject } from '../util/json';

/** Whether Dogear wrote this trigger-tree `record`. Release 0.1.0 wrote no `dogear_id`. */
export const isWrittenByDogear = (record: JsonObject): boolean =>
  typeof record.dogear_id === 'string' || (record.agent === 'external' && record.client === 'external');

/** Removes the lines that Dogear wrote from a trigger-tree history `file`: all, or those that match `predicate`. */
export function eraseDogearRecords(file: string, predicate: (record: JsonObject) => boolean = () => true): void {
  eraseJsonLines(file, /external|dogear_id/, (record) => isWrittenByDogear(record) && predicate(record));
}

/**
 * Removes the lines of `file` that match both `linePattern` and `predicate`. They are overwritten with spaces, which
 * become the indentation of the next line: that needs no free disk space, and does not lose a line that another process
 * is appending.
 */
export function eraseJsonLines(file: string, linePattern: RegExp, predicate: (record: JsonObject) => boolean): void {
  wrapFileError(`write ${file}`, () => {
    const bytes = readFileSync(file);
    const encoding = bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf16le' : 'latin1';
    const characterSize = encoding === 'latin1' ? 1 : 2;
    const decodeLine = (line: string) => (encoding === 'latin1' ? Buffer.from(line, encoding).toString() : line);
    const erasedLines = [...bytes.toString(encoding).matchAll(/\{[^\r\n]*(\r\n?|\n)?/g)].filter(
      ([line]) => linePattern.test(line) && predicate(asObject(parseJson(decodeLine(line)))),
    );
    if (erasedLines.length === 0) return;
    const descriptor = openSync(file, 'r+');
    try {
      let retainedSize = bytes.length;
      for (const { 0: line, index } of erasedLines.reverse()) {
        const spaces = Buffer.from(' '.repeat(line.length), encoding);
        writeSync(descriptor, spaces, 0, spaces.length, index * characterSize);
        if (index * characterSize + spaces.length === retainedSize) retainedSize -= spaces.length;
      }
      if (fstatSync(descriptor).size === bytes.length) ftruncateSync(descriptor, retainedSize);
    } finally {
      closeSync(descriptor);
    }
  });
}
