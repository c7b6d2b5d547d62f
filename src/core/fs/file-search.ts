import { closeSync, fstatSync, openSync, readSync } from 'node:fs';

const CHUNK_BYTES = 1024 * 1024;

/**
 * Returns false only if `file` was searched and contains none of the ASCII `texts`. A file that is smaller than
 * `minBytes`, or cannot be read, is not searched.
 */
export function mayContainText(file: string, texts: string[], minBytes: number): boolean {
  let descriptor: number | undefined;
  try {
    descriptor = openSync(file, 'r');
    const { size } = fstatSync(descriptor);
    if (size < minBytes) return true;
    // Chunks overlap, so that a match can span a boundary.
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES + Math.max(...texts.map(({ length }) => length)));
    for (let offset = 0; offset < size; offset += CHUNK_BYTES) {
      const chunk = buffer.subarray(0, readSync(descriptor, buffer, 0, buffer.length, offset));
      if (texts.some((text) => chunk.includes(text))) return true;
    }
    return false;
  } catch {
    return true;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
