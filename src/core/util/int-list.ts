/** A growable list of 32-bit integers. Unlike an array, it has no elements for the garbage collector to scan. */
export class IntList {
  /** The backing array. It may be longer than `length`, and is replaced when the list grows. */
  items = new Int32Array(1024);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) {
      const largerItems = new Int32Array(this.length * 2);
      largerItems.set(this.items);
      this.items = largerItems;
    }
    this.items[this.length++] = value;
  }

  forEach(visit: (value: number) => void): void {
    for (let index = 0; index < this.length; index++) visit(this.items[index]!);
  }
}
