import { randomInt } from 'node:crypto';
import { detachString } from '../collections/interner.js';
import { createLimitError, MAX_ENTITIES } from '../collections/size-limits.js';
import { hashText } from './canonical-order.js';

/**
 * Assigns consecutive indexes to entity ids, as an `Interner` does. With millions of ids, lookups are bound by memory
 * latency: this hash table has fewer cache misses than a Map, and `internBatch` overlaps them.
 */
export class IdTable {
  readonly ids: string[] = [];
  /** Open addressing. A slot is two integers: the id's index plus one, and its hash. */
  private slots = new Int32Array(64);
  /** Random, to prevent hash flooding. It does not affect the indexes. */
  private readonly seed = randomInt(2 ** 30);
  /** Keeps the compiler from eliminating the prefetching reads. */
  prefetchSink = 0;

  intern(id: string): number {
    return this.findOrInsert(id, hashText(id, this.seed));
  }

  internBatch(batch: readonly string[]): number[] {
    const { slots, ids, seed } = this;
    const hashes = batch.map((id) => hashText(id, seed));
    // No read in these two loops depends on another, so the processor overlaps them.
    const prefetched = hashes.map((code) => slots[(code << 1) & (slots.length - 1)]);
    for (const slotValue of prefetched) if (slotValue > 0) this.prefetchSink ^= ids[slotValue - 1].length;
    return batch.map((id, i) => this.findOrInsert(id, hashes[i]));
  }

  has(id: string): boolean {
    return this.slots[this.findSlot(id, hashText(id, this.seed))] !== 0;
  }

  /** The slot that holds `id`, or else the empty slot for it. */
  private findSlot(id: string, code: number): number {
    const { slots, ids } = this;
    const mask = slots.length - 1;
    let slot = (code << 1) & mask;
    while (slots[slot] !== 0 && (slots[slot + 1] !== code || ids[slots[slot] - 1] !== id)) slot = (slot + 2) & mask;
    return slot;
  }

  private findOrInsert(id: string, code: number): number {
    const { slots, ids } = this;
    const slot = this.findSlot(id, code);
    if (slots[slot] !== 0) return slots[slot] - 1;
    if (ids.length === MAX_ENTITIES) throw createLimitError(MAX_ENTITIES, 'entities');
    slots[slot] = ids.push(detachString(id));
    slots[slot + 1] = code;
    if (4 * ids.length > slots.length) this.grow();
    return ids.length - 1;
  }

  private grow(): void {
    const [oldSlots, slots] = [this.slots, new Int32Array(2 * this.slots.length)];
    const mask = slots.length - 1;
    for (let oldSlot = 0; oldSlot < oldSlots.length; oldSlot += 2) {
      if (oldSlots[oldSlot] === 0) continue;
      let slot = (oldSlots[oldSlot + 1] << 1) & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = oldSlots[oldSlot];
      slots[slot + 1] = oldSlots[oldSlot + 1];
    }
    this.slots = slots;
  }
}
