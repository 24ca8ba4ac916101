import { getOrCreate } from '../../common/memoize.js';
import type { Side } from '../../graph/model/side.js';
import type { EntityPair } from '../pairs/pair-table.js';

/** Entity → its identifiers, with an entry for each compatible key. Only identifiers of one scheme are comparable. */
export interface IdentifierTable {
  readonly start: Int32Array;
  readonly scheme: Int32Array;
  readonly compatibleKey: Int32Array;
  readonly exactKey: Int32Array;
}

export interface Identifiers {
  readonly left: IdentifierTable;
  readonly right: IdentifierTable;
}

/** Pairs each left entity with the right entity that has its identifier, if there is exactly one. */
export function findSharedIdentifierPairs({ left, right }: Identifiers): EntityPair[] {
  const rightIndexByKey = new Map<number, number>();
  forEachKey(right, (rightIndex, key) =>
    rightIndexByKey.set(key, (rightIndexByKey.get(key) ?? rightIndex) === rightIndex ? rightIndex : -1),
  );
  const pairs: EntityPair[] = [];
  forEachKey(left, (leftIndex, key) => pairs.push([leftIndex, rightIndexByKey.get(key) ?? -1]));
  return pairs.filter(([, rightIndex]) => rightIndex >= 0);
}

/** Returns the entities that have each identifier that occurs in both graphs. */
export function groupBySharedIdentifier({ left, right }: Identifiers): Record<Side, number[]>[] {
  const rightKeys = new Set(right.exactKey);
  const groups = new Map<number, Record<Side, number[]>>();
  forEachKey(left, (entity, key) => {
    if (rightKeys.has(key)) getOrCreate(groups, key, () => ({ left: [], right: [] })).left.push(entity);
  });
  forEachKey(right, (entity, key) => groups.get(key)?.right.push(entity));
  return [...groups.values()];
}

export function hasIdentifiers({ start }: IdentifierTable, entity: number): boolean {
  return start[entity] < start[entity + 1];
}

export function hasSharedIdentifier({ left, right }: Identifiers, leftIndex: number, rightIndex: number): boolean {
  const rightKeys = right.exactKey.subarray(right.start[rightIndex], right.start[rightIndex + 1]);
  return left.exactKey
    .subarray(left.start[leftIndex], left.start[leftIndex + 1])
    .some((key) => rightKeys.includes(key));
}

/** Whether the two entities have identifiers of the same scheme, but no key in common. */
export function hasIdentifierConflict({ left, right }: Identifiers, leftIndex: number, rightIndex: number): boolean {
  let isComparable = false;
  for (let leftEntry = left.start[leftIndex]; leftEntry < left.start[leftIndex + 1]; leftEntry++) {
    for (let rightEntry = right.start[rightIndex]; rightEntry < right.start[rightIndex + 1]; rightEntry++) {
      if (left.compatibleKey[leftEntry] === right.compatibleKey[rightEntry]) return false;
      isComparable ||= left.scheme[leftEntry] === right.scheme[rightEntry];
    }
  }
  return isComparable;
}

function forEachKey({ start, exactKey }: IdentifierTable, visit: (entity: number, key: number) => void): void {
  for (let entity = 0; entity + 1 < start.length; entity++) {
    for (let entry = start[entity]; entry < start[entity + 1]; entry++) visit(entity, exactKey[entry]);
  }
}
