import { IntList } from '../util/int-list';

/** 1 for each ASCII character that cannot be part of a word. */
const IS_SEPARATOR = Uint8Array.from({ length: 128 }, (_, code) => +/[^\w+#]/.test(String.fromCharCode(code)));
/**
 * The cache is cleared when `pool` exceeds this length (32 MB). The limit is needed for Chinese text, which has few
 * spaces, so its chunks rarely repeat.
 */
const MAX_POOL_LENGTH = 1 << 23;

/**
 * Converts large amounts of text to token ids. It splits text into chunks at ASCII whitespace and punctuation, never
 * inside a word, and tokenises each distinct chunk once. A `Map` would require a string allocation per chunk, which
 * dominates indexing time.
 */
export class TokenizationCache {
  /** A hash table with linear probing. Each slot is a hash, followed by an offset into `pool` plus one. */
  private slots = new Int32Array(1 << 12);
  private size = 0;
  /** For each chunk: its length, its code units, its token count, and its token ids. */
  private readonly pool = new IntList();
  private readonly resultIds = new IntList();
  private codes = new Uint16Array();
  private bytes = Buffer.alloc(0);
  /** Random, so that input cannot be crafted to cause hash collisions. */
  private readonly seed = (Math.random() * 2 ** 32) | 0;

  constructor(private readonly tokenizeChunk: (chunk: string) => number[]) {}

  /** Returns the token ids of all chunks of `text`, in order. The next call overwrites the returned list. */
  getTokenIds(text: string): IntList {
    const { resultIds, pool, seed } = this;
    if (pool.length > MAX_POOL_LENGTH) this.clear();
    resultIds.length = 0;
    const codes = this.getCodeUnits(text);
    let start = 0;
    let hash = seed;
    for (let index = 0, textLength = text.length; index <= textLength; index++) {
      const code = codes[index]!;
      if (code > 127 || IS_SEPARATOR[code] === 0) {
        hash = Math.imul(hash ^ code, 0x01000193);
        continue;
      }
      if (index > start) {
        const poolOffset = this.findOrAddChunk(text, start, index, hash) + index - start + 1;
        for (let position = 1; position <= pool.items[poolOffset]!; position++)
          resultIds.push(pool.items[poolOffset + position]!);
      }
      start = index + 1;
      hash = seed;
    }
    return resultIds;
  }

  private clear(): void {
    this.slots.fill(0);
    this.size = this.pool.length = 0;
  }

  /**
   * Returns the code units of `text`, followed by a zero. Indexing a typed array is much faster than indexing a string.
   */
  private getCodeUnits(text: string): Uint16Array {
    if (this.codes.length <= text.length) {
      this.codes = new Uint16Array(2 * text.length + 1);
      this.bytes = Buffer.from(this.codes.buffer);
    }
    this.bytes.write(text, 'utf16le');
    this.codes[text.length] = 0;
    return this.codes;
  }

  private findOrAddChunk(text: string, start: number, end: number, hash: number): number {
    const { slots, codes } = this;
    const { items } = this.pool;
    for (let slot = getFirstSlot(slots, hash); slots[slot + 1] !== 0; slot = getNextSlot(slots, slot)) {
      const poolOffset = slots[slot + 1]! - 1;
      if (slots[slot] !== hash || items[poolOffset] !== end - start) continue;
      let index = start;
      while (index < end && codes[index] === items[poolOffset + 1 + index - start]) index++;
      if (index === end) return poolOffset;
    }
    return this.addChunk(text.slice(start, end), hash);
  }

  private addChunk(chunk: string, hash: number): number {
    const { pool, slots } = this;
    const poolOffset = pool.length;
    const tokenIds = this.tokenizeChunk(chunk);
    pool.push(chunk.length);
    for (let index = 0; index < chunk.length; index++) pool.push(chunk.charCodeAt(index));
    pool.push(tokenIds.length);
    for (const tokenId of tokenIds) pool.push(tokenId);

    if (++this.size * 4 > slots.length) {
      this.slots = new Int32Array(slots.length * 2);
      for (let slot = 0; slot < slots.length; slot += 2)
        if (slots[slot + 1]) this.insertSlot(slots[slot]!, slots[slot + 1]!);
    }
    this.insertSlot(hash, poolOffset + 1);
    return poolOffset;
  }

  private insertSlot(hash: number, value: number): void {
    const { slots } = this;
    let slot = getFirstSlot(slots, hash);
    while (slots[slot + 1] !== 0) slot = getNextSlot(slots, slot);
    slots[slot] = hash;
    slots[slot + 1] = value;
  }
}

const getFirstSlot = (slots: Int32Array, hash: number) => (hash ^ (hash >> 15)) & (slots.length - 2);
const getNextSlot = (slots: Int32Array, slot: number) => (slot + 2) & (slots.length - 2);
