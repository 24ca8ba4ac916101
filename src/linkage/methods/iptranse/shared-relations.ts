import { InputError } from '../../../common/errors.js';
import { decodeRelation, encodeOutgoing, isOutgoing } from '../../../graph/model/directed-relation.js';
import type { IdPair } from '../../../graph/model/knowledge-graph.js';
import { findRelation } from '../../../graph/text/names.js';
import type { EntityPair, MatchProbabilities } from '../../pairs/pair-table.js';
import { alignSourceRelations } from '../../pcg/relation-alignment.js';
import type { LinkageSources } from '../../task/sources.js';

/** Maps relations to vectors. The left relations have the first vectors, in their original order. */
export interface SharedRelations {
  readonly count: number;
  /**
   * By side and relation: its vector as a directed relation, which is incoming if the relation is that vector's
   * inverse.
   */
  readonly directedRelations: readonly Int32Array[];
}

const MIN_STRENGTH = 0.5;
const MIN_SUPPORT = 3;

/** Decides which relations share a vector: first `relationPairs`, then equal IRIs, then the edges between `seeds`. */
export function shareRelations(
  sources: LinkageSources,
  relationPairs: readonly IdPair[],
  seeds: MatchProbabilities,
): SharedRelations {
  const { left, right, sameRelations } = sources;
  const rightDirectedRelations = new Int32Array(right.graph.relations.length).fill(-1);
  const givenPairs = relationPairs.map(([leftRelation, rightRelation]): EntityPair => [
    findRelation(leftRelation, left.graph.relations, 'The left graph'),
    findRelation(rightRelation, right.graph.relations, 'The right graph'),
  ]);
  const conflictingPair = givenPairs.find(([leftRelation, rightRelation]) =>
    givenPairs.some((other) => other[1] === rightRelation && other[0] !== leftRelation),
  );
  if (conflictingPair)
    throw new InputError(
      `relationPairs pairs "${right.graph.relations[conflictingPair[1]]}" with two left relations, but it can share only one vector`,
    );
  for (const [leftRelation, rightRelation] of [...sameRelations, ...givenPairs])
    rightDirectedRelations[rightRelation] = encodeOutgoing(leftRelation);

  const sharedLeftRelations = new Set(rightDirectedRelations.map(decodeRelation));
  const { pairs, strength, support } = alignSourceRelations(sources, seeds);
  const supportedPairs = [...strength.keys()].filter(
    (pair) => isOutgoing(pairs.second[pair]) && strength[pair] >= MIN_STRENGTH && support[pair] >= MIN_SUPPORT,
  );
  for (const pair of supportedPairs.sort((a, b) => support[b] - support[a])) {
    const [directedRelation, rightRelation] = [pairs.first[pair], decodeRelation(pairs.second[pair])];
    if (rightDirectedRelations[rightRelation] >= 0 || sharedLeftRelations.has(decodeRelation(directedRelation)))
      continue;
    rightDirectedRelations[rightRelation] = directedRelation;
    sharedLeftRelations.add(decodeRelation(directedRelation));
  }

  let count = left.graph.relations.length;
  const leftDirectedRelations = Int32Array.from(left.graph.relations, (_, relation) => encodeOutgoing(relation));
  // Each remaining right relation gets its own vector.
  for (const relation of rightDirectedRelations.keys())
    if (rightDirectedRelations[relation] < 0) rightDirectedRelations[relation] = encodeOutgoing(count++);
  return { directedRelations: [leftDirectedRelations, rightDirectedRelations], count };
}
