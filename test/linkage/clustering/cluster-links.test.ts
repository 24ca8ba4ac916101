import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildEntityKeys, clusterLinks } from '../../../src/linkage/clustering/cluster-links.js';
import { UNIQUENESS_CONFLICT } from '../../../src/linkage/clustering/constrained-union-find.js';

const ENTITY_COUNT = 10;
const ENTITIES = [...Array(ENTITY_COUNT).keys()];
const PROPERTY_OPTIONS = { seed: 1, numRuns: 300 };

interface Link {
  left: number;
  right: number;
  priority: number;
  isForced: boolean;
}

/** Each constraint is a list of keys for each entity. */
interface Scenario {
  links: Link[];
  uniqueKeys: number[][];
  tags: number[][];
  cannotLinks: number[][];
}

const entityArbitrary = fc.nat(ENTITY_COUNT - 1);
const createKeysArbitrary = (maxKey: number, maxLength: number) =>
  fc.array(fc.array(fc.nat(maxKey), { maxLength }), { minLength: ENTITY_COUNT, maxLength: ENTITY_COUNT });
const scenarioArbitrary: fc.Arbitrary<Scenario> = fc.record({
  links: fc.array(
    fc.record({ left: entityArbitrary, right: entityArbitrary, priority: fc.nat(5), isForced: fc.boolean() }),
    { maxLength: 20, size: 'max' },
  ),
  uniqueKeys: createKeysArbitrary(3, 1),
  tags: createKeysArbitrary(11, 2),
  cannotLinks: createKeysArbitrary(11, 1),
});

function clusterScenario({ links, uniqueKeys, tags, cannotLinks }: Scenario) {
  const batch = {
    left: Int32Array.from(links, ({ left }) => left),
    right: Int32Array.from(links, ({ right }) => right),
    priority: Float64Array.from(links, ({ priority }) => priority),
    isForced: Uint8Array.from(links, ({ isForced }) => Number(isForced)),
  };
  return clusterLinks(ENTITY_COUNT, batch, {
    uniqueKeys: buildEntityKeys(uniqueKeys),
    tags: buildEntityKeys(tags),
    cannotLinks: buildEntityKeys(cannotLinks),
  });
}

const haveCommonKey = (first: number[], second: number[]) => first.some((key) => second.includes(key));

/** Reference implementation, which checks every pair of entities before each merge. */
function clusterNaively({ links, uniqueKeys, tags, cannotLinks }: Scenario) {
  let labels = ENTITIES;
  const rejectedLinks: [row: number, isUniquenessConflict: boolean][] = [];
  for (const [row, { left, right, isForced }] of [...links.entries()].sort((a, b) => b[1].priority - a[1].priority)) {
    if (labels[left] === labels[right]) continue;
    const [first, second] = [left, right].map((end) => ENTITIES.filter((entity) => labels[entity] === labels[end]));
    const isViolated = (firstKeys: number[][], secondKeys: number[][]) =>
      first.some((a) => second.some((b) => haveCommonKey(firstKeys[a], secondKeys[b])));
    if (isViolated(cannotLinks, tags) || isViolated(tags, cannotLinks)) rejectedLinks.push([row, false]);
    else if (!isForced && isViolated(uniqueKeys, uniqueKeys)) rejectedLinks.push([row, true]);
    else labels = labels.map((label, _, previous) => (label === previous[right] ? previous[left] : label));
  }
  const distinctLabels = [...new Set(labels)];
  return { clusterIndexes: labels.map((label) => distinctLabels.indexOf(label)), rejectedLinks };
}

test('clusters and rejected links equal those of a naive implementation', () => {
  const conflictKinds = new Set<boolean>();
  fc.assert(
    fc.property(scenarioArbitrary, (scenario) => {
      const { clusterCount, clusterIndexes, rejectedLinks } = clusterScenario(scenario);
      const expected = clusterNaively(scenario);
      expect([...clusterIndexes]).toEqual(expected.clusterIndexes);
      expect(clusterCount).toBe(new Set(clusterIndexes).size);
      expect([...rejectedLinks].map(([row, conflict]) => [row, conflict === UNIQUENESS_CONFLICT])).toEqual(
        expected.rejectedLinks,
      );
      for (const [, isUniquenessConflict] of expected.rejectedLinks) conflictKinds.add(isUniquenessConflict);
    }),
    PROPERTY_OPTIONS,
  );
  expect(conflictKinds.size).toBe(2);
});

test('a reported cannot-link constraint separates the two clusters of the rejected link', () => {
  fc.assert(
    fc.property(scenarioArbitrary, (scenario) => {
      const { clusterIndexes, rejectedLinks } = clusterScenario(scenario);
      const cannotLinks = buildEntityKeys(scenario.cannotLinks);
      for (const [row, conflict] of rejectedLinks) {
        if (conflict === UNIQUENESS_CONFLICT) continue;
        const linkClusters = [scenario.links[row].left, scenario.links[row].right].map((end) => clusterIndexes[end]);
        const constrainedCluster = clusterIndexes[cannotLinks.entity[conflict]];
        const otherCluster = linkClusters.find((cluster) => cluster !== constrainedCluster);
        const otherTags = scenario.tags.filter((_, entity) => clusterIndexes[entity] === otherCluster).flat();
        expect(linkClusters).toContain(constrainedCluster);
        expect(otherTags).toContain(cannotLinks.key[conflict]);
      }
    }),
    PROPERTY_OPTIONS,
  );
});

test('with distinct priorities, the row order of the links does not affect the clusters', () => {
  fc.assert(
    fc.property(scenarioArbitrary, (scenario) => {
      const links = scenario.links.map((link, row) => ({ ...link, priority: link.priority + row / 100 }));
      expect(clusterScenario({ ...scenario, links: links.toReversed() }).clusterIndexes).toEqual(
        clusterScenario({ ...scenario, links }).clusterIndexes,
      );
    }),
    PROPERTY_OPTIONS,
  );
});
