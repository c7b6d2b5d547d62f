import { closeSync, fstatSync, openSync, readSync, type Stats } from 'node:fs';
import { Decompress } from 'fzstd';

/** The first chunk is small, because callers often need only the first lines. */
const FIRST_CHUNK_BYTES = 1 << 15;
const CHUNK_BYTES = 1 << 20;
/** Small, because logs compress by a factor of about 100. */
const COMPRESSED_CHUNK_BYTES = 1 << 14;

/** Reused for the next file: allocating a buffer for each of thousands of logs costs more than reading them. */
let spareBuffer: Buffer | undefined;

/** Returns the encoding of a file from its first two bytes, or `null` for UTF-8. */
export type EncodingDetector = (firstBytes: Buffer) => string | null;

/** Opens `file`, passes it to `callback`, and closes it afterwards. Without `detectEncoding`, it is UTF-8. */
export function withLogFile<T>(file: string, callback: (log: LogFile) => T, detectEncoding?: EncodingDetector): T {
  const descriptor = openSync(file, 'r');
  const buffer = spareBuffer ?? Buffer.allocUnsafe(CHUNK_BYTES);
  spareBuffer = undefined;
  try {
    return callback(new LogFile(descriptor, buffer, file.endsWith('.zst'), detectEncoding));
  } finally {
    spareBuffer = buffer;
    closeSync(descriptor);
  }
}

/** Reads an open log, up to the size that it had when it was opened. */
export class LogFile {
  readonly stats: Stats;
  private readonly encoding: string;
  /** The range of the file that `buffer` contains. */
  private bufferStart = 0;
  private bufferEnd = 0;

  constructor(
    private readonly descriptor: number,
    private readonly buffer: Buffer,
    private readonly isCompressed: boolean,
    detectEncoding?: EncodingDetector,
  ) {
    this.stats = fstatSync(descriptor);
    this.encoding = detectEncoding?.(this.readBytes(0, 2)) ?? 'utf-8';
  }

  /** Whether line offsets equal file offsets, which is required for resuming and appending. */
  get isPlainText(): boolean {
    return !this.isCompressed && this.encoding === 'utf-8';
  }

  /** The result is valid until the next chunk is read, or the file is closed. */
  readBytes(offset: number, length: number): Buffer {
    if (offset >= this.bufferStart && offset + length <= this.bufferEnd)
      return this.buffer.subarray(offset - this.bufferStart, offset - this.bufferStart + length);
    const target = Buffer.allocUnsafe(length);
    return target.subarray(0, readSync(this.descriptor, target, 0, length, offset));
  }

  /** Returns all bytes of the file, without decoding them. The result is valid as long as that of `readBytes`. */
  readAllBytes(): Buffer {
    return this.stats.size <= CHUNK_BYTES ? this.readChunk(0, this.stats.size) : this.readBytes(0, this.stats.size);
  }

  /**
   * A chunk's buffer may be reused for the next chunk. `offset` applies only to plain text; other files are read from
   * the start.
   */
  *iterateUtf8Chunks(offset: number): Generator<Buffer> {
    if (this.isPlainText) yield* this.iterateRawChunks(offset, CHUNK_BYTES);
    else if (this.isCompressed) {
      const blocks: Buffer[] = [];
      const decoder = new Decompress((block) => blocks.push(Buffer.from(block)));
      for (const chunk of this.iterateRawChunks(0, COMPRESSED_CHUNK_BYTES)) {
        // Copied, because the decoder retains a reference to its input.
        decoder.push(Uint8Array.from(chunk));
        yield* blocks.splice(0);
      }
      decoder.push(new Uint8Array(), true);
    } else {
      const decoder = new TextDecoder(this.encoding);
      for (const chunk of this.iterateRawChunks(0, CHUNK_BYTES))
        yield Buffer.from(decoder.decode(chunk, { stream: true }));
    }
  }

  private *iterateRawChunks(offset: number, maxChunkBytes: number): Generator<Buffer> {
    const { size } = this.stats;
    for (let chunkBytes = Math.min(FIRST_CHUNK_BYTES, maxChunkBytes); offset < size; chunkBytes = maxChunkBytes) {
      const chunk = this.readChunk(offset, Math.min(chunkBytes, size - offset));
      if (chunk.length === 0) return;
      offset += chunk.length;
      yield chunk;
    }
  }

  /** Appends to the content of `buffer` if possible, so that no byte of a small file is read twice. */
  private readChunk(offset: number, length: number): Buffer {
    if (offset !== this.bufferEnd || offset + length > this.bufferStart + CHUNK_BYTES) this.bufferStart = offset;
    const start = offset - this.bufferStart;
    this.bufferEnd = offset + readSync(this.descriptor, this.buffer, start, length, offset);
    return this.buffer.subarray(start, this.bufferEnd - this.bufferStart);
  }
}
