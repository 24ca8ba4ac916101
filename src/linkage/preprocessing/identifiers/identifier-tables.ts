import { Interner } from '../../../graph/collections/interner.js';
import { toSharedInts } from '../../../graph/collections/typed-arrays.js';
import type { Identifiers, IdentifierTable } from '../../task/identifiers.js';
import type { NormalizedIdentifier } from './normalizer.js';

export interface IdentifierKeys extends Omit<NormalizedIdentifier, 'type'> {
  /** Only identifiers of one scheme are comparable. */
  readonly scheme: string;
}

/**
 * Interns the keys of all entities.
 * @param entityCounts Those of the left and the right graph, whose `side` is 0 and 1.
 */
export function buildIdentifierTables(
  entityCounts: readonly number[],
  listIdentifiers: (side: number, entity: number) => Iterable<IdentifierKeys>,
): Identifiers {
  const keys = new Interner();
  const [left, right] = entityCounts.map((entityCount, side): IdentifierTable => {
    const [start, scheme, compatibleKey, exactKey]: number[][] = [[0], [], [], []];
    for (let entity = 0; entity < entityCount; entity++) {
      for (const identifier of listIdentifiers(side, entity)) {
        const schemeIndex = keys.intern(identifier.scheme);
        for (const key of new Set(identifier.compatibleKeys)) {
          scheme.push(schemeIndex);
          compatibleKey.push(keys.intern(`${schemeIndex}:${key}`));
          exactKey.push(keys.intern(`${schemeIndex}:${identifier.exactKey}`));
        }
      }
      start.push(scheme.length);
    }
    return {
      start: toSharedInts(start),
      scheme: toSharedInts(scheme),
      compatibleKey: toSharedInts(compatibleKey),
      exactKey: toSharedInts(exactKey),
    };
  });
  return { left, right };
}
