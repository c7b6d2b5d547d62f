import { randomUUID } from 'node:crypto';
import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs';
import { deserialize, serialize } from 'node:v8';
import { crc32 } from 'node:zlib';
import { BUILD_HASH } from '../util/build-hash';
import { writePrivateFile } from './files';

/** A cache file ends with the CRC-32 of its other bytes. */
const CHECKSUM_BYTES = 4;
/** A split cache file starts with the length of its head. */
const LENGTH_BYTES = 4;

/** A cached value that can be rebuilt at any time, so read and write failures are ignored. */
export interface CacheFile<T> {
  load(): T | undefined;
  save(value: T): void;
}

/**
 * `key` must encode every input that the value depends on, other than the code. A value saved under a different key, or
 * by a different build, is not loaded.
 */
export const createCacheFile = <T>(file: string, key = ''): CacheFile<T> =>
  createKeyedFile(file, `${BUILD_HASH} ${key}`);

/**
 * Creates a file that processes use to coordinate. It is not keyed by `BUILD_HASH`, so the semantics of its value must
 * be the same in every build.
 */
export const createMarkerFile = <T extends string | number>(file: string): CacheFile<T> => createKeyedFile(file, '1');

function createKeyedFile<T>(file: string, key: string): CacheFile<T> {
  return {
    load: () => ignoreErrors(() => decodeValue<T>(readFileSync(file), key)),
    save: (value) => ignoreErrors(() => writeCacheBytes(file, encodeValue(value, key))),
  };
}

/** Like `createCacheFile`, for a value whose small head can be loaded without its large body. */
export function createSplitCacheFile<Head, Body>(file: string, key = '') {
  const headKey = `${BUILD_HASH} ${key}`;
  return {
    /** `loadBody` returns undefined if the body is damaged, or if the file was replaced in the meantime. */
    load: () =>
      ignoreErrors(() => {
        const headEnd = LENGTH_BYTES + readRange(file, 0, LENGTH_BYTES).readUInt32LE();
        const stored = decodeValue<{ head: Head; bodyKey: string }>(readRange(file, LENGTH_BYTES, headEnd), headKey);
        if (!stored) return undefined;
        const loadBody = () => ignoreErrors(() => decodeValue<Body>(readRange(file, headEnd), stored.bodyKey));
        return { head: stored.head, loadBody };
      }),
    save: (head: Head, body: Body) =>
      ignoreErrors(() => {
        const bodyKey = randomUUID();
        const headBytes = Buffer.concat(encodeValue({ head, bodyKey }, headKey));
        const length = Buffer.alloc(LENGTH_BYTES);
        length.writeUInt32LE(headBytes.length);
        writeCacheBytes(file, [length, headBytes, ...encodeValue(body, bodyKey)]);
      }),
  };
}

function encodeValue(value: unknown, key: string): Buffer[] {
  const content = serialize({ key, value });
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(content));
  return [content, checksum];
}

function decodeValue<T>(bytes: Buffer, key: string): T | undefined {
  const content = bytes.subarray(0, -CHECKSUM_BYTES);
  if (crc32(content) !== bytes.readUInt32LE(content.length)) return undefined;
  const stored = deserialize(content) as { key: string; value: T };
  return stored.key === key ? stored.value : undefined;
}

const writeCacheBytes = (file: string, parts: Buffer[]) =>
  writePrivateFile(file, Buffer.concat(parts), { durable: false });

function readRange(file: string, start: number, end = Infinity): Buffer {
  const descriptor = openSync(file, 'r');
  try {
    const bytes = Buffer.allocUnsafeSlow(Math.min(end, fstatSync(descriptor).size) - start);
    return bytes.subarray(0, readSync(descriptor, bytes, 0, bytes.length, start));
  } finally {
    closeSync(descriptor);
  }
}

/** After a failed read or write, the next run recomputes the value. */
function ignoreErrors<T>(operation: () => T): T | undefined {
  try {
    return operation();
  } catch {
    return undefined;
  }
}
