import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { transcriptFormat } from '../../../src/core/clients/claude/storage';
import { rolloutFormat } from '../../../src/core/clients/codex/storage';
import { isObject } from '../../../src/core/util/json';
import { readRecordingFile, RECORDINGS_DIRECTORY } from '../../support/recordings';
import { createFileTree, readRecords } from './support';

const fileTree = createFileTree('/home/dev/code/shop-api', JSON.parse(readRecordingFile('basic/project.json')));
const edgeCaseValue = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.constantFrom(null, '', -1, 1e308, [], [null], { toString: 1 }, '__proto__', 'file://%', '\0', '@\0'),
);

/** Returns a copy of `value` in which the nested value selected by `keyIndexes` is `replacement`. */
function replaceNestedValue(value: any, keyIndexes: number[], replacement: unknown): any {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || keyIndexes.length === 0) return replacement;
  const key = keys[keyIndexes[0] % keys.length];
  return Object.assign(Array.isArray(value) ? [] : {}, value, {
    [key]: replaceNestedValue(value[key], keyIndexes.slice(1), replacement),
  });
}

describe.each([
  { id: 'claude', format: transcriptFormat },
  { id: 'codex', format: rolloutFormat },
])('$id', async ({ id, format }) => {
  const parser = await format.loadParser();
  const logs = readdirSync(RECORDINGS_DIRECTORY, { recursive: true, encoding: 'utf8' })
    .filter((path) => /^(basic|odd).*\.jsonl$/.test(path) && path.includes(`${id}-`))
    .map((path) => readRecords(join(RECORDINGS_DIRECTORY, path)))
    .filter((records) => records.length > 5);

  function readAllRecords(records: unknown[]) {
    const emittedItems: { id: unknown; at: number; session: unknown }[] = [];
    const logContext = {
      file: join(RECORDINGS_DIRECTORY, 'log.jsonl'),
      emit: (item: any) => emittedItems.push(item),
      reportSkipped() {},
    };
    const readers = [
      parser.createStepReader({ ...logContext, fileTree, home: '/home/dev' }),
      parser.createMessageReader(logContext),
    ];
    for (const record of records.filter(isObject)) {
      format.readOrigin(record, {}, logContext.file);
      for (const reader of readers) reader.read(record);
    }
    const hasRequiredFields = ({ id, at: timestamp, session }: any) =>
      typeof id === 'string' && typeof session === 'string' && Number.isFinite(timestamp);
    expect(emittedItems.filter((item) => !hasRequiredFields(item))).toEqual([]);
  }

  test('reads any JSON without throwing', async () => {
    await fc.assert(fc.property(fc.array(fc.object({ maxDepth: 3 })), readAllRecords), { seed: 1, numRuns: 200 });
  });

  test('reads recorded logs with any value at any path without throwing', async () => {
    const mutation = fc.tuple(fc.array(fc.nat(), { minLength: 1, maxLength: 6 }), edgeCaseValue);
    const property = fc.property(fc.nat(logs.length - 1), fc.array(mutation, { minLength: 5 }), (index, mutations) => {
      readAllRecords(
        logs[index].map((record, lineIndex) =>
          lineIndex % 3 === 0 ? record : replaceNestedValue(record, ...mutations[lineIndex % mutations.length]),
        ),
      );
    });
    await fc.assert(property, { seed: 1, numRuns: 1000 });
  });

  test('stores no prompt, command or output in a checkpoint', () => {
    const checkpoints = logs.flatMap((records) => {
      const reader = parser.createStepReader({
        file: 'log.jsonl',
        emit() {},
        reportSkipped() {},
        fileTree,
        home: '/home/dev',
      });
      return records.map((record) => (reader.read(record), JSON.stringify(reader.getCheckpoint()) ?? ''));
    });
    expect(
      checkpoints.filter(
        (serializedCheckpoint) =>
          /CANARY|refunds|database|cat /.test(serializedCheckpoint) || serializedCheckpoint.length > 2000,
      ),
    ).toEqual([]);
  });
});
