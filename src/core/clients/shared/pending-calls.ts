/**
 * Maximum number of records between a tool call and its result. After it the call expires, so that the checkpoint can
 * advance even if the client exited during the call.
 */
const MAX_PENDING_RECORD_COUNT = 1000;

/** Tool calls that have no result yet, oldest first. */
export class PendingCalls<T> {
  private readonly entries = new Map<string, { call: T; recordIndex: number }>();
  private recordCount = 0;

  constructor(
    private readonly onExpire: (call: T) => void = () => {},
    private readonly maxRecordCount = MAX_PENDING_RECORD_COUNT,
  ) {}

  get isEmpty(): boolean {
    return this.entries.size === 0;
  }

  add(id: string, call: T): void {
    this.entries.delete(id);
    this.entries.set(id, { call, recordIndex: this.recordCount });
  }

  get(id: string): T | undefined {
    return this.entries.get(id)?.call;
  }

  take(id: string): T | undefined {
    const call = this.get(id);
    this.entries.delete(id);
    return call;
  }

  takeWhere(predicate: (call: T) => boolean): T | undefined {
    for (const [id, { call }] of this.entries) if (predicate(call)) return this.take(id);
    return undefined;
  }

  listAll(): T[] {
    return Array.from(this.entries.values(), ({ call }) => call);
  }

  /** Counts one record, and expires the calls that have been pending for more than `maxRecordCount` records. */
  countRecord(): void {
    this.expireBefore(++this.recordCount - this.maxRecordCount);
  }

  expireAll(): void {
    this.expireBefore(Infinity);
  }

  private expireBefore(minRecordIndex: number): void {
    if (this.isEmpty) return;
    for (const [id, { call, recordIndex }] of this.entries) {
      if (recordIndex >= minRecordIndex) return;
      this.entries.delete(id);
      this.onExpire(call);
    }
  }
}
