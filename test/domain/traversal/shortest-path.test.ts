import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { EdgeFilter } from '../../../src/domain/traversal/edge-filter.js';
import { findShortestPath } from '../../../src/domain/traversal/shortest-path.js';
import {
  buildFixture,
  computeDistances,
  createGraphSource,
  entityArbitrary,
  fixtureSpecArbitrary,
  formatEdge,
  formatEntity,
  optionsArbitrary,
} from './graph-fixture.js';

const AMPLE_EFFORT = 1e6;

test('a path is as short as that of a naive search, and the outcome and lower bound are correct', async () => {
  const scenarioArbitrary = fc.record({
    spec: fixtureSpecArbitrary,
    options: optionsArbitrary,
    source: entityArbitrary,
    target: entityArbitrary,
    limits: fc.record({ maxLength: fc.nat(8), maxEffort: fc.oneof(fc.constant(AMPLE_EFFORT), fc.nat(200)) }),
  });
  const outcomes = new Set<string>();
  await fc.assert(
    fc.asyncProperty(scenarioArbitrary, async ({ spec, options, source, target, limits }) => {
      const { context, hops } = await buildFixture(spec, options);
      const filter = new EdgeFilter(context, options);
      const { outcome, path, minLength } = await findShortestPath(source, target, filter, limits);
      const [sourceName, targetName] = [source, target].map(formatEntity);
      const expected = computeDistances(sourceName, hops).get(targetName) ?? { tripleCount: Infinity };
      outcomes.add(outcome);

      expect(minLength).toBeLessThanOrEqual(expected.tripleCount);
      if (outcome !== 'GAVE_UP' || limits.maxEffort === AMPLE_EFFORT)
        expect(outcome).toBe(expected.tripleCount <= limits.maxLength ? 'FOUND' : 'NONE');
      expect(path !== undefined).toBe(outcome === 'FOUND');
      if (!path) return;
      const names = path.entities.map(formatEntity);
      expect({ tripleCount: path.length, linkCount: path.edges.length - path.length }).toEqual(expected);
      expect(path.edges.filter((edge) => 'relation' in edge)).toHaveLength(path.length);
      expect([names[0], names.at(-1), names.length]).toEqual([sourceName, targetName, path.edges.length + 1]);
      path.edges.forEach((edge, index) => {
        const [from, to] = names.slice(index);
        expect(hops).toContainEqual({ from, to, edge: formatEdge(edge), isLink: 'pair' in edge });
      });
    }),
    { numRuns: 3000 },
  );
  expect([...outcomes].sort()).toEqual(['FOUND', 'GAVE_UP', 'NONE']);
});

/** Entities 0 and 1 are hubs, whose only common neighbour is the last entity. */
function createTwoHubGraph(entityCount: number) {
  const triples = Array.from({ length: entityCount - 2 }, (_, index) => [index + 2, 0, index % 2] as const);
  const graphs = createGraphSource([[...triples, [entityCount - 1, 1, entityCount % 2]]], entityCount);
  const filter = new EdgeFilter({ graphs, loadProjections: () => Promise.resolve([]) }, { crossing: 'LINKED' });
  const findPath = (sourceId: number, targetId: number, maxEffort: number) => {
    const [source, target] = [sourceId, targetId].map((entityId) => ({ graph: 0, entityId }));
    return findShortestPath(source, target, filter, { maxLength: 6, maxEffort });
  };
  return { graphs, findPath };
}

test('a path through a hub is found without expanding the hub', async () => {
  const { findPath } = createTwoHubGraph(10_000);
  expect((await findPath(2, 4, 100)).path?.entities.map(({ entityId }) => entityId)).toEqual([2, 0, 4]);
  expect(await findPath(2, 3, 100)).toEqual({ outcome: 'GAVE_UP', minLength: 3 });
});

test('a search between hubs reads in batches, yields to the event loop, and loads no neighbouring entity', async () => {
  const entityCount = 220_000;
  const { graphs, findPath } = createTwoHubGraph(entityCount);
  const [getNeighbours, getEntity] = [vi.spyOn(graphs, 'getNeighbours'), vi.spyOn(graphs, 'getEntity')];
  const observedReadCounts = new Set<number>();
  let immediate: NodeJS.Immediate | undefined;
  const pollReadCount = () => {
    observedReadCounts.add(getNeighbours.mock.calls.length);
    immediate = setImmediate(pollReadCount);
  };
  pollReadCount();
  const { path } = await findPath(0, 1, 2_000_000).finally(() => clearImmediate(immediate));

  expect(path?.entities.map(({ entityId }) => entityId)).toEqual([0, entityCount - 1, 1]);
  expect(getEntity).toHaveBeenCalledTimes(2);
  expect(getNeighbours).toHaveBeenCalledTimes(6);
  expect([...observedReadCounts].slice(0, 6)).toEqual([0, 1, 2, 3, 4, 5]);
});
