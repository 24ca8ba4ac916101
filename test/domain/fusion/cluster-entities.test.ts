import fc from 'fast-check';
import { expect, test } from 'vitest';
import { getEntityRef, getLinkHops } from '../../../src/domain/decisions/link-traversal.js';
import type { Pair, PairProjection } from '../../../src/domain/decisions/pair-projection.js';
import type { EntityCluster } from '../../../src/domain/fusion/cluster-entities.js';
import { GraphComponent, MAX_COMPONENT_SIZE } from '../../../src/domain/fusion/graph-component.js';
import { encodeEntityKey, type EntityRef } from '../../../src/domain/model/entity.js';
import { SIDES } from '../../../src/graph/model/side.js';
import { toCardinality } from '../../../src/linkage/task/cardinality.js';
import { buildProjection, type ProjectionSpec } from '../../support/pair-projections.js';

const GRAPHS = [1, 2, 3, 4];
const ENTITIES = GRAPHS.flatMap((graph) => [0, 1, 2].map((entityId) => ({ graph, entityId })));
const PROPERTY_OPTIONS = { numRuns: 300 };

const idArbitrary = fc.nat(2);
const decisionArbitrary = fc.oneof(
  fc.record({
    leftId: idArbitrary,
    rightId: idArbitrary,
    verdict: fc.oneof(fc.constant('SAME'), fc.constantFrom('DIFFERENT', 'BROAD', 'NARROW', 'CLOSE')),
    isSeed: fc.boolean(),
  }),
  fc.record({ leftId: idArbitrary, rightId: fc.constant(null), verdict: fc.constant('NO_COUNTERPART') }),
  fc.record({ leftId: fc.constant(null), rightId: idArbitrary, verdict: fc.constant('NO_COUNTERPART') }),
);
const matchArbitrary = fc.record({ leftId: idArbitrary, rightId: idArbitrary, probability: fc.constantFrom(0.7, 0.9) });
const specArbitrary = fc
  .record({
    graphs: fc.shuffledSubarray(GRAPHS, { minLength: 2, maxLength: 2 }),
    cardinality: fc.constantFrom(false, false, false, true).map((manyToOne) => toCardinality(manyToOne)),
    pairs: fc.uniqueArray(matchArbitrary, { selector: ({ leftId }) => leftId }),
    decisions: fc.array(decisionArbitrary, { maxLength: 2 }),
  })
  .map(({ graphs: [left, right], ...rest }): ProjectionSpec => ({ left, right, ...rest }));
const specsArbitrary = fc.array(specArbitrary, { minLength: 3, maxLength: 6 });

const buildProjections = (specs: ProjectionSpec[]) => Promise.all(specs.map(buildProjection));
const filterByGraph = (projections: PairProjection[], graph: number) =>
  projections.filter(({ alignment }) => alignment.graphs.some(({ id }) => id === graph));
const createComponent = (projections: PairProjection[]) =>
  new GraphComponent(new Map(GRAPHS.map((graph) => [graph, filterByGraph(projections, graph)])));
const getCluster = (component: GraphComponent, entity: EntityRef) => component.getCluster(entity) as EntityCluster;

function summarizeCluster({ members, links, conflicts }: EntityCluster) {
  const getLinkId = ({ projection, leftId, rightId }: Pair) => [projection.alignment.id, leftId, rightId];
  return {
    members: members.map(encodeEntityKey).sort(),
    links: links.map(getLinkId),
    conflicts: conflicts.map(({ kind, link, decision }) => ({ kind, link: getLinkId(link), decision })),
  };
}

function assertForAllProjections(check: (component: GraphComponent, projections: PairProjection[]) => void) {
  const property = fc.asyncProperty(specsArbitrary, async (specs) => {
    const projections = await buildProjections(specs);
    check(createComponent(projections), projections);
  });
  return fc.assert(property, PROPERTY_OPTIONS);
}

test('clusters partition the entities', () =>
  assertForAllProjections((component) => {
    const clusters = new Set(ENTITIES.map((entity) => getCluster(component, entity)));
    const memberKeys = [...clusters].flatMap(({ members }) => members.map(encodeEntityKey));
    expect(memberKeys.sort()).toEqual(ENTITIES.map(encodeEntityKey).sort());
    for (const entity of ENTITIES) expect(getCluster(component, entity).members).toContainEqual(entity);
  }));

test('no cluster violates an effective rejection or NO_COUNTERPART', () =>
  assertForAllProjections((component, projections) => {
    for (const { decisionLog, alignment } of projections) {
      for (const decision of decisionLog.getRange(0, decisionLog.count)) {
        if (decision.verdict === 'SAME' || !decisionLog.isEffective(decision)) continue;
        const endpoints = [
          { graph: alignment.graphs[0].id, entityId: decision.leftId },
          { graph: alignment.graphs[1].id, entityId: decision.rightId },
        ];
        const [entity, other] = decision.leftId === null ? endpoints.reverse() : endpoints;
        const forbiddenMembers = getCluster(component, entity as EntityRef).members.filter(
          ({ graph, entityId }) => graph === other.graph && entityId === (other.entityId ?? entityId),
        );
        expect(forbiddenMembers).toEqual([]);
      }
    }
  }));

test('each link is inside one cluster, or is a conflict of the two clusters that it would merge', () =>
  assertForAllProjections((component, projections) => {
    const hops = ENTITIES.flatMap((entity) => getLinkHops(entity, filterByGraph(projections, entity.graph)));
    for (const { pair } of hops) {
      const [left, right] = SIDES.map((side) => getCluster(component, getEntityRef(side, pair)));
      const linkLists =
        left === right ? [left.links] : [left, right].map(({ conflicts }) => conflicts.map(({ link }) => link));
      const isSamePair = (link: Pair) => link.projection === pair.projection && link.pairIndex === pair.pairIndex;
      for (const links of linkLists) expect(links.filter(isSamePair)).toHaveLength(1);
    }
  }));

test('clusters depend on neither the starting member nor the order of the links', () => {
  const orderArbitrary = fc.shuffledSubarray(ENTITIES, { minLength: ENTITIES.length });
  return fc.assert(
    fc.asyncProperty(specsArbitrary, orderArbitrary, async (specs, order) => {
      const projections = await buildProjections(specs);
      const [original, reordered] = [createComponent(projections), createComponent(projections.toReversed())];
      for (const entity of order) reordered.getCluster(entity);
      for (const entity of ENTITIES)
        expect(summarizeCluster(getCluster(reordered, entity))).toEqual(summarizeCluster(getCluster(original, entity)));
    }),
    PROPERTY_OPTIONS,
  );
});

test('one-to-one matches never put two entities of one graph in a cluster', () =>
  fc.assert(
    fc.asyncProperty(specsArbitrary, async (specs) => {
      const projections = await buildProjections(
        specs.map((spec) => ({ ...spec, cardinality: 'one-to-one', decisions: [] })),
      );
      const component = createComponent(projections);
      for (const { members } of ENTITIES.map((entity) => getCluster(component, entity)))
        expect(new Set(members.map(({ graph }) => graph)).size).toBe(members.length);
    }),
    PROPERTY_OPTIONS,
  ));

const PAIR = { leftId: 0, rightId: 0 };
const SEED_SPEC = { decisions: [{ ...PAIR, verdict: 'SAME' as const, isSeed: true }] };
const CONFIRMATION_SPEC = { decisions: [{ ...PAIR, verdict: 'SAME' as const }] };
const createMatchSpec = (probability: number) => ({ pairs: [{ ...PAIR, probability }] });

test.each([
  ['a confirmation has priority over a seed', SEED_SPEC, CONFIRMATION_SPEC],
  ['a seed has priority over a match', createMatchSpec(1), SEED_SPEC],
  ['the more probable match has priority', createMatchSpec(0.8), createMatchSpec(0.9)],
])('if a rejection allows only one of two links, %s', async (_, lowerPriority, higherPriority) => {
  const projections = await buildProjections([
    { left: 1, right: 2, ...lowerPriority },
    { left: 2, right: 3, ...higherPriority },
    { left: 1, right: 3, decisions: [{ ...PAIR, verdict: 'DIFFERENT' }] },
  ]);
  const cluster = summarizeCluster(getCluster(createComponent(projections), { graph: 2, entityId: 0 }));
  expect(cluster).toMatchObject({ links: [[1, 0, 0]], conflicts: [{ kind: 'rejected', link: [0, 0, 0] }] });
});

test('many-to-one links are clustered up to MAX_COMPONENT_SIZE, and not beyond', async () => {
  const clusterStar = async (length: number) => {
    const pairs = Array.from({ length }, (_, leftId) => ({ leftId, rightId: 0, probability: 0.9 }));
    const projection = await buildProjection({ left: 1, right: 2, cardinality: 'many-to-one', pairs });
    const component = createComponent([projection]);
    return [...new Set(pairs.map(({ leftId }) => component.getCluster({ graph: 1, entityId: leftId })))];
  };
  const clusters = await clusterStar(MAX_COMPONENT_SIZE - 1);
  expect(clusters.map((cluster) => cluster?.members.length)).toEqual([MAX_COMPONENT_SIZE]);
  expect(await clusterStar(MAX_COMPONENT_SIZE)).toEqual([undefined]);
});
