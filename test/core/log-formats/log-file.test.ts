import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { expect, test } from 'vitest';
import { withLogFile } from '../../../src/core/log-formats/log-file';
import { listTableNames, withDatabase } from '../../../src/core/log-formats/sqlite';
import { Sandbox } from '../../support/sandbox';

const createContent = (length: number) => Buffer.from(Uint8Array.from({ length }, (_, index) => index % 251));

test.each([0, 1, 32_768, 32_769, 2 ** 20, 2 ** 20 + 1, 2_500_000])(
  'a log of %i bytes is read exactly while another one is opened between its chunks',
  (length) => {
    const content = createContent(length);
    const directory = new Sandbox().writeFiles('logs', { outer: content, inner: 'x'.repeat(40_000) });
    withLogFile(join(directory, 'outer'), (log) => {
      const chunks: Buffer[] = [];
      for (const chunk of log.iterateUtf8Chunks(0)) {
        expect(withLogFile(join(directory, 'inner'), (inner) => inner.readAllBytes().length)).toBe(40_000);
        chunks.push(Buffer.from(chunk));
      }
      expect(Buffer.concat(chunks).equals(content)).toBe(true);
      for (const offset of [0, 32_700, length >> 1, Math.max(0, length - 100)])
        expect(log.readBytes(offset, 100)).toEqual(content.subarray(offset, offset + 100));
      expect(log.readAllBytes().equals(content)).toBe(true);
    });
  },
);

test('a table that is created while a connection is open is listed', () => {
  const file = join(new Sandbox().home, 'sessions.db');
  using writer = new DatabaseSync(file);
  writer.exec('CREATE TABLE first (id)');
  expect([...withDatabase(file, listTableNames)]).toEqual(['first']);
  writer.exec('CREATE TABLE second (id)');
  expect([...withDatabase(file, listTableNames)]).toEqual(['first', 'second']);
});
