/** Returns a 53-bit hash of a step's `id`, `session` and `scope`. It is never 0, which denotes a step without an id. */
export function computeStepKey(id: string, session = 0, scope = 0): number {
  let low = Math.imul(session + 1, 0x9e3779b9) ^ scope;
  let high = Math.imul(scope + 1, 0x85ebca6b) ^ session;
  for (let index = 0; index < id.length; index++) {
    const code = id.charCodeAt(index);
    low = Math.imul(low ^ code, 0x01000193);
    low ^= low >>> 15;
    high = Math.imul(high ^ code, 0x5bd1e995);
    high ^= high >>> 13;
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0) || 1;
}

/** Maps a step's key to its first row. A `Map` of a million keys takes ten times as much time and memory to build. */
export class StepIndex {
  /** An open-addressing hash table. Each slot contains row + 1, or 0 if it is empty. */
  private readonly slots: Uint32Array;

  /** The capacity is `keys.length` rows. */
  constructor(private readonly keys: Float64Array) {
    this.slots = new Uint32Array(2 ** Math.ceil(Math.log2(keys.length * 1.25)));
  }

  /** Returns the first row of the step with `key`, or -1 if there is none. */
  findRow(key: number): number {
    return this.slots[this.findSlot(key)]! - 1;
  }

  addRow(row: number): void {
    this.slots[this.findSlot(this.keys[row]!)] = row + 1;
  }

  private findSlot(key: number): number {
    const { slots, keys } = this;
    let slot = key & (slots.length - 1);
    while (slots[slot] !== 0 && keys[slots[slot]! - 1] !== key) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}
