import fc from 'fast-check';
import type { ReadContext } from '../../../src/domain/decisions/link-traversal.js';
import type { AdjacencyGroup, EntityRef } from '../../../src/domain/model/entity.js';
import type { GraphRecord } from '../../../src/domain/model/graph-record.js';
import type { GraphSource } from '../../../src/domain/model/graph-source.js';
import type { TraversalOptions } from '../../../src/domain/traversal/edge-filter.js';
import type { PathEdge } from '../../../src/domain/traversal/path-edges.js';
import { buildAdjacency } from '../../../src/graph/adjacency.js';
import { buildProjection } from '../../support/pair-projections.js';

const ENTITY_COUNT = 12;
const RELATIONS = ['x:ns#a', 'x:ns#b', 'x:ns#c'];
/** The left and right graph of each alignment, by alignment id. */
const ALIGNED_GRAPHS = [
  [0, 1],
  [1, 2],
  [2, 0],
];

type Triples = readonly (readonly [subject: number, relation: number, object: number])[];

/** One direction of an edge. Entities are formatted by `formatEntity`, and `edge` by `formatEdge`. */
interface Hop {
  from: string;
  to: string;
  edge: string;
  isLink: boolean;
}

const idArbitrary = fc.nat(ENTITY_COUNT - 1);
const repeatThreeTimes = <Item>(arbitrary: fc.Arbitrary<Item>) => fc.tuple(arbitrary, arbitrary, arbitrary);
const triplesArbitrary = fc.uniqueArray(fc.tuple(idArbitrary, fc.nat(2), idArbitrary), {
  maxLength: 24,
  size: 'max',
  selector: String,
});
const pairsArbitrary = fc.uniqueArray(
  fc.record({
    leftId: idArbitrary,
    rightId: idArbitrary,
    probability: fc.constantFrom(0.2, 0.4, 0.6, 0.9),
    verdict: fc.constantFrom(undefined, undefined, 'SAME' as const, 'DIFFERENT' as const, 'UNSURE' as const),
  }),
  { maxLength: 9, size: 'max', selector: ({ leftId, rightId }) => `${leftId} ${rightId}` },
);
const namesArbitrary = fc.option(fc.subarray(['a', 'x:ns#b', 'c'], { minLength: 1 }), { nil: undefined, freq: 2 });

/** Three graphs, each aligned with the next, with pairs of every status. */
export const fixtureSpecArbitrary = fc.record({
  triples: repeatThreeTimes(triplesArbitrary),
  pairs: repeatThreeTimes(pairsArbitrary),
});
export const entityArbitrary = fc.record({ graph: fc.nat(2), entityId: idArbitrary });
export const optionsArbitrary: fc.Arbitrary<TraversalOptions> = fc
  .tuple(
    fc.constantFrom<TraversalOptions>(
      { crossing: 'LINKED' },
      { crossing: 'LINKED', minProbability: 0.1 },
      { crossing: 'LINKED', minProbability: 0.6 },
      { crossing: 'CONFIRMED' },
      { crossing: 'NONE' },
    ),
    fc.oneof(fc.constant({}), fc.record({ relations: namesArbitrary, exceptRelations: namesArbitrary })),
  )
  .map(([linkOptions, relationOptions]) => ({ ...linkOptions, ...relationOptions }));

type FixtureSpec = typeof fixtureSpecArbitrary extends fc.Arbitrary<infer Value> ? Value : never;

/** Returns an in-memory `GraphSource` without literals. Graph ids are indexes of `triplesByGraph`. */
export function createGraphSource(triplesByGraph: readonly Triples[], entityCount: number): GraphSource {
  const adjacencies = triplesByGraph.map((rows) => {
    const [subject, relation, object] = [0, 1, 2].map((column) => Int32Array.from(rows, (row) => row[column]));
    const graph = { entities: Array(entityCount), relations: RELATIONS, triples: { subject, relation, object } };
    return buildAdjacency(graph as never, { keepLoops: true });
  });
  return {
    getGraph: () => ({ relations: RELATIONS }) as Partial<GraphRecord> as GraphRecord,
    getEntity(graph, entityId) {
      const { groupStart, groupRelation, groupNeighbourStart } = adjacencies[graph];
      const adjacencyGroups: AdjacencyGroup[] = [];
      for (let group = groupStart[entityId]; group < groupStart[entityId + 1]; group++) {
        const [start, end] = [groupNeighbourStart[group], groupNeighbourStart[group + 1]];
        adjacencyGroups.push({ directedRelation: groupRelation[group], start, size: end - start });
      }
      return { graph, entityId, index: entityId, sourceId: '', labels: [], languages: [], adjacencyGroups };
    },
    getLiterals: () => [],
    getNeighbours: (graph, groups, { offset, limit } = { offset: 0, limit: Infinity }) =>
      groups
        .flatMap(({ directedRelation, start, size }) => {
          const entityIds = adjacencies[graph].groupNeighbours.subarray(start, start + size);
          return Array.from(entityIds, (entityId) => ({ directedRelation, entityId }));
        })
        .slice(offset, offset + limit),
  };
}

export const formatEntity = ({ graph, entityId }: EntityRef) => `${graph}:${entityId}`;

export function formatEdge(edge: PathEdge) {
  return `${formatEntity(edge.source)} ${'pair' in edge ? '=' : edge.relation} ${formatEntity(edge.target)}`;
}

/** Returns a read context, and the hops that `options` allow in it, derived from `spec` and the pair statuses alone. */
export async function buildFixture(spec: FixtureSpec, options: TraversalOptions) {
  const { crossing, minProbability, relations, exceptRelations, direction } = options;
  const projections = await Promise.all(
    spec.pairs.map((pairs, alignmentId) => {
      const [left, right] = ALIGNED_GRAPHS[alignmentId];
      const decisions = pairs.flatMap(({ verdict, ...ids }) => (verdict ? { ...ids, verdict, isSeed: true } : []));
      return buildProjection({ left, right, cardinality: 'many-to-one', pairs, decisions }, alignmentId);
    }),
  );
  const context: ReadContext = {
    graphs: createGraphSource(spec.triples, ENTITY_COUNT),
    loadProjections: (graph) => Promise.resolve(projections.filter((_, id) => ALIGNED_GRAPHS[id].includes(graph))),
  };

  const hops: Hop[] = [];
  const addEdge = (source: string, label: string, target: string, allowedDirection?: string) => {
    const fields = { edge: `${source} ${label} ${target}`, isLink: label === '=' };
    if (allowedDirection !== 'INCOMING') hops.push({ ...fields, from: source, to: target });
    if (allowedDirection !== 'OUTGOING') hops.push({ ...fields, from: target, to: source });
  };
  for (const [graph, rows] of spec.triples.entries()) {
    for (const [subject, relation, object] of rows) {
      const matchesRelation = (name: string) => RELATIONS[relation].endsWith(name);
      if ((relations?.some(matchesRelation) ?? true) && !exceptRelations?.some(matchesRelation))
        addEdge(`${graph}:${subject}`, RELATIONS[relation], `${graph}:${object}`, direction);
    }
  }
  for (const projection of crossing === 'NONE' ? [] : projections) {
    const [left, right] = projection.alignment.graphs.map(({ id }) => id);
    for (let pairIndex = 0; pairIndex < projection.pairCount; pairIndex++) {
      const { leftId, rightId, status, probability, isLink } = projection.getPair(pairIndex);
      const isEligible = crossing === 'LINKED' && ['MATCH', 'CANDIDATE', 'UNSURE'].includes(status);
      if (status === 'CONFIRMED' || (isEligible && (minProbability ? probability >= minProbability : isLink)))
        addEdge(`${left}:${leftId}`, '=', `${right}:${rightId}`);
    }
  }
  return { context, hops };
}

/** Reference implementation (Bellman-Ford): the fewest triples, and then links, from `start` to each reachable entity. */
export function computeDistances(start: string, hops: readonly Hop[]) {
  const [tripleCost, linkCost] = [1000, 1];
  const costs = new Map([[start, 0]]);
  for (let hasChanged = true; hasChanged;) {
    hasChanged = false;
    for (const { from, to, isLink } of hops) {
      const cost = (costs.get(from) ?? Infinity) + (isLink ? linkCost : tripleCost);
      if (cost >= (costs.get(to) ?? Infinity)) continue;
      costs.set(to, cost);
      hasChanged = true;
    }
  }
  const decodeCost = (cost: number) => ({ tripleCount: Math.floor(cost / tripleCost), linkCount: cost % tripleCost });
  return new Map([...costs].map(([entity, cost]) => [entity, decodeCost(cost)]));
}
