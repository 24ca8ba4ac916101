import fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeLayout } from '../../../../src/web/features/explore/force-layout.js';
import { buildNetwork } from '../../../../src/web/features/explore/network.js';

const IDS = [...'abcdefgh'];
const endpoint = fc.constantFrom(...IDS).map((id) => ({ id }));
const graph = { id: 'Graph:1' };
const steps = fc.array(
  fc.record({ __typename: fc.constantFrom('LinkStep', 'TripleStep'), source: endpoint, target: endpoint }),
  {
    maxLength: 12,
  },
);

test('the network has each entity once, merges linked entities, and has an edge for every triple between two nodes', () => {
  fc.assert(
    fc.property(steps, (edges) => {
      const nodes = IDS.map((id) => ({ capped: false, entity: { id, label: id, graph } }));
      const neighbourhood = {
        truncated: false,
        nodes,
        edges: edges.map((edge) => ({ ...edge, relation: 'r', graph })),
      };
      const network = buildNetwork([neighbourhood, neighbourhood]);
      const findNodeId = ({ id }: { id: string }) =>
        network.nodes.find(({ members }) => members.some((first) => first.id === id))?.id;
      expect(network.nodes.flatMap(({ members }) => members.map(({ id }) => id)).sort()).toEqual(IDS);

      const listEndpoints = (type: string) =>
        edges
          .filter(({ __typename }) => __typename === type)
          .map(({ source, target }) => [findNodeId(source), findNodeId(target)]);
      for (const [first, second] of listEndpoints('LinkStep')) expect(first).toBe(second);
      const expected = new Set(
        listEndpoints('TripleStep').flatMap(([first, second]) =>
          first === second ? [] : [first, second].sort().join(),
        ),
      );
      expect(network.edges.map(({ source, target }) => [source, target].sort().join())).toEqual([...expected]);

      const positions = [...computeLayout(network, new Map()).values()];
      expect(new Set(positions.map(({ x, y }) => [x, y].map(Math.round).join())).size).toBe(network.nodes.length);
    }),
  );
});
