import type { Adjacency } from '../../../graph/adjacency.js';
import { toSharedInts } from '../../../graph/collections/typed-arrays.js';
import type { TermSets } from '../../indexes/vocabulary.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import type { NormalizedValues } from './normalized-values.js';

// The three set representations of section 3.1.

export function buildNameNgramSets(values: NormalizedValues): TermSets {
  return collectNgrams(values, (entity) => values.start[entity] + values.nameCount[entity]);
}

export function buildAttributeNgramSets(values: NormalizedValues): TermSets {
  return collectNgrams(values, (entity) => values.start[entity + 1]);
}

/** For each entity, the set of seeds among its neighbours. */
export function buildSeedNeighbourhoods(graph: Adjacency, seeds: readonly EntityPair[], side: 0 | 1): TermSets {
  // A seed is identified by its right entity, which several left entities may share.
  const seedByEntity = new Int32Array(graph.entityCount).fill(-1);
  for (const seed of seeds) seedByEntity[seed[side]] = seed[1];
  return buildTermSets(graph.entityCount, (entity) =>
    graph.neighbours
      .slice(graph.neighbourStart[entity], graph.neighbourStart[entity + 1])
      .map((neighbour) => seedByEntity[neighbour])
      .filter((seed) => seed >= 0),
  );
}

function collectNgrams({ start, ngrams }: NormalizedValues, getValueEnd: (entity: number) => number): TermSets {
  return buildTermSets(start.length - 1, (entity) =>
    ngrams.term.slice(ngrams.start[start[entity]], ngrams.start[getValueEnd(entity)]),
  );
}

function buildTermSets(entityCount: number, getTerms: (entity: number) => Int32Array): TermSets {
  const [start, term]: number[][] = [[0], []];
  for (let entity = 0; entity < entityCount; entity++) {
    const terms = getTerms(entity).sort();
    for (let index = 0; index < terms.length; index++)
      if (index === 0 || terms[index] !== terms[index - 1]) term.push(terms[index]);
    start.push(term.length);
  }
  return { start: toSharedInts(start), term: toSharedInts(term) };
}
