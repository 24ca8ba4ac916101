/** A growable list of 32-bit integers, stored outside the garbage-collected heap. */
export class IntList {
  length = 0;
  /** The backing array, whose length is the capacity. */
  items = new Int32Array(16);

  push(value: number): void {
    if (this.length === this.items.length) {
      const larger = new Int32Array(this.length + (this.length >> 1));
      larger.set(this.items);
      this.items = larger;
    }
    this.items[this.length++] = value;
  }

  at(index: number): number {
    return this.items[index];
  }

  set(index: number, value: number): void {
    this.items[index] = value;
  }

  /** Returns the items without a copy. A later `push` may invalidate the view. */
  view(): Int32Array {
    return this.items.subarray(0, this.length);
  }
}
