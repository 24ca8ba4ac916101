import fc from 'fast-check';
import { expect, test } from 'vitest';
import { EdgeFilter } from '../../../src/domain/traversal/edge-filter.js';
import { allocateLimit, findNeighbourhood, MAX_EDGES_PER_ENTITY } from '../../../src/domain/traversal/neighbourhood.js';
import {
  buildFixture,
  computeDistances,
  entityArbitrary,
  fixtureSpecArbitrary,
  formatEdge,
  formatEntity,
  optionsArbitrary,
} from './graph-fixture.js';

/** Larger than any fixture. */
const AMPLE_LIMITS = { perEntity: 100, maxEntities: 100 };

const directedOptionsArbitrary = fc
  .tuple(optionsArbitrary, fc.constantFrom(undefined, 'OUTGOING' as const, 'INCOMING' as const))
  .map(([options, direction]) => ({ ...options, direction }));
const scenarioArbitrary = fc.record({
  spec: fixtureSpecArbitrary,
  options: directedOptionsArbitrary,
  centre: entityArbitrary,
});

test('with ample limits, the neighbourhood equals the result of a naive search', async () => {
  await fc.assert(
    fc.asyncProperty(scenarioArbitrary, fc.nat(4), async ({ spec, options, centre }, depth) => {
      const { context, hops } = await buildFixture(spec, options);
      const filter = new EdgeFilter(context, options);
      const { nodes, edges, truncated } = await findNeighbourhood(centre, filter, { depth, ...AMPLE_LIMITS });
      const distances = new Map(
        [...computeDistances(formatEntity(centre), hops)].filter(([, { tripleCount }]) => tripleCount <= depth),
      );
      const getDegree = (entity: string) => hops.filter(({ from, isLink }) => from === entity && !isLink).length;
      const expectedHops = hops.filter(
        ({ from, isLink }) => (distances.get(from)?.tripleCount ?? Infinity) < depth + Number(isLink),
      );

      expect(nodes.map((node) => [formatEntity(node.entity), node.distance, node.degree, node.capped]).sort()).toEqual(
        [...distances].map(([entity, { tripleCount }]) => [entity, tripleCount, getDegree(entity), false]).sort(),
      );
      expect(edges.map(formatEdge).sort()).toEqual([...new Set(expectedHops.map(({ edge }) => edge))].sort());
      expect(truncated).toBe(false);
    }),
    { numRuns: 500 },
  );
});

test('with tight limits, the neighbourhood is a connected subgraph, and reports any omission', async () => {
  const limitsArbitrary = fc.record({
    depth: fc.nat(4),
    perEntity: fc.integer({ min: 1, max: 4 }),
    maxEntities: fc.integer({ min: 1, max: 20 }),
  });
  await fc.assert(
    fc.asyncProperty(scenarioArbitrary, limitsArbitrary, async ({ spec, options, centre }, limits) => {
      const { context, hops } = await buildFixture(spec, options);
      const { nodes, edges, truncated } = await findNeighbourhood(centre, new EdgeFilter(context, options), limits);
      const complete = await findNeighbourhood(centre, new EdgeFilter(context, options), {
        ...limits,
        ...AMPLE_LIMITS,
      });
      const [actualEdges, allEdges] = [edges.map(formatEdge), complete.edges.map(formatEdge)];
      const distances = computeDistances(
        formatEntity(centre),
        hops.filter(({ edge }) => actualEdges.includes(edge)),
      );

      expect(nodes.length).toBeLessThanOrEqual(limits.maxEntities);
      expect(actualEdges.length).toBeLessThanOrEqual(MAX_EDGES_PER_ENTITY * limits.maxEntities);
      expect(actualEdges).toEqual([...new Set(actualEdges)].filter((edge) => allEdges.includes(edge)));
      expect(nodes.map(({ entity }) => formatEntity(entity)).sort()).toEqual([...distances.keys()].sort());
      for (const { entity, distance } of nodes)
        expect(distances.get(formatEntity(entity))?.tripleCount).toBeLessThanOrEqual(distance);
      expect(actualEdges.length === allEdges.length || truncated || nodes.some(({ capped }) => capped)).toBe(true);
    }),
    { numRuns: 500 },
  );
});

test('allocateLimit uses the whole limit, and truncates no group while another gets two more', () => {
  const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 1, max: 30 })), fc.integer({ min: 1, max: 60 }), (sizes, limit) => {
      const groups = sizes.map((size, directedRelation) => ({ directedRelation, start: 0, size }));
      const truncatedGroups = allocateLimit(groups, limit);
      const allocations = sizes.map(
        (_, index) => truncatedGroups.find(({ directedRelation }) => directedRelation === index)?.size ?? 0,
      );
      const maxAllocation = Math.max(...allocations);
      expect(sum(allocations)).toBe(Math.min(limit, sum(sizes)));
      expect(allocations.filter((size, index) => size > sizes[index])).toEqual([]);
      expect(allocations.filter((size, index) => size < sizes[index] && size < maxAllocation - 1)).toEqual([]);
    }),
  );
});
