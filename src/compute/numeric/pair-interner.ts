import { allocateSharedInts } from '../../graph/collections/typed-arrays.js';

/**
 * Assigns consecutive indexes from 0 to distinct pairs of 32-bit integers. Plain data, so that threads can share it.
 */
export interface PairInterner {
  size: number;
  /** An open-addressing hash table, at most half full. A slot holds a pair's index plus 1, or 0 if it is empty. */
  slots: Int32Array;
  first: Int32Array;
  second: Int32Array;
}

export function createPairInterner(capacity = 1024): PairInterner {
  return {
    size: 0,
    slots: allocateSharedInts(2 * capacity),
    first: allocateSharedInts(capacity),
    second: allocateSharedInts(capacity),
  };
}

/** Returns the index of the pair (a, b), or -1 if it has not been interned. */
export function findInternedPair(interner: PairInterner, a: number, b: number): number {
  return interner.slots[findSlot(interner, a, b)] - 1;
}

/** Returns the index of the pair (a, b), and adds the pair if it is new. */
export function internPair(interner: PairInterner, a: number, b: number): number {
  const slot = findSlot(interner, a, b);
  if (interner.slots[slot] !== 0) return interner.slots[slot] - 1;
  if (interner.size === interner.first.length) {
    growCapacity(interner);
    return internPair(interner, a, b);
  }
  interner.first[interner.size] = a;
  interner.second[interner.size] = b;
  interner.slots[slot] = ++interner.size;
  return interner.size - 1;
}

function findSlot({ slots, first, second }: PairInterner, a: number, b: number): number {
  const mask = slots.length - 1;
  const hash = Math.imul(Math.imul(a, 0x9e3779b1) ^ b, 0x85ebca6b);
  let slot = (hash ^ (hash >>> 15)) & mask;
  let pairIndex = slots[slot] - 1;
  while (pairIndex >= 0 && (first[pairIndex] !== a || second[pairIndex] !== b)) {
    slot = (slot + 1) & mask;
    pairIndex = slots[slot] - 1;
  }
  return slot;
}

function growCapacity(interner: PairInterner): void {
  const { size, first, second } = interner;
  Object.assign(interner, createPairInterner(4 * size));
  for (let pairIndex = 0; pairIndex < size; pairIndex++) internPair(interner, first[pairIndex], second[pairIndex]);
}
