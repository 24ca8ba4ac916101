import { hashInt32 } from '../../compute/numeric/random.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { foldText } from '../../graph/text/fold.js';

const FNV_OFFSET_BASIS = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

/** Hashes the words of the `literals` that have one of `nameAttributes`. Returns 0 if there are none. */
export function hashEntityName(literals: readonly Literal[], nameAttributes: ReadonlySet<string>): number {
  let nameHash = 0;
  for (const { attribute, value } of literals)
    if (nameAttributes.has(attribute)) nameHash += sumWordHashes(foldText(value));
  return nameHash;
}

/**
 * The sum of the FNV-1a hashes of the words of `foldedText`, or 0 if it has none. Word order does not matter, so
 * "Lee, Ann" equals a first name "Ann" with a last name "Lee".
 */
function sumWordHashes(foldedText: string): number {
  let sum = 0;
  for (let index = 0; index < foldedText.length; index++) {
    let wordHash = FNV_OFFSET_BASIS;
    for (; index < foldedText.length && foldedText[index] !== ' '; index++)
      wordHash = Math.imul(wordHash ^ foldedText.charCodeAt(index), FNV_PRIME);
    sum += hashInt32(wordHash) >>> 0;
  }
  return sum;
}
