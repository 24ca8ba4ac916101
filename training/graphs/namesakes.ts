import { groupBy } from '../../src/common/group-by.js';
import type { Sampler } from '../sampler.js';
import type { World, WorldNode } from './generate-world.js';

/** As in `Franklin, Ohio` and `Java (island)`. */
const QUALIFIER = /,.*| \(.*/;

/** Removes the qualifiers of all names, and gives some entities the name of another entity of their kind. */
export function addNamesakes({ nodes, edges }: World, sampler: Sampler): World {
  const relationBySubject = new Map(edges.map(([subject, relation]) => [subject, relation]));
  const nodesByKind = groupBy(nodes.keys(), (node) => nodes[node].label ?? relationBySubject.get(node));
  const [rate, skew] = [sampler.pickItem([0.05, 0.15, 0.3]), sampler.pickItem([1, 2, 4])];
  const namesakeByEntity = new Map<number, WorldNode>();
  for (const kindNodes of nodesByKind.values()) {
    for (const node of kindNodes) {
      const namesake = nodes[kindNodes[Math.floor(kindNodes.length * sampler.next() ** skew)]];
      if (sampler.nextBoolean(rate)) namesakeByEntity.set(nodes[node].entity, namesake);
    }
  }
  return {
    edges,
    nodes: nodes.map((node) => {
      const { name, aliases } = namesakeByEntity.get(node.entity) ?? node;
      return { ...node, name: name.replace(QUALIFIER, ''), aliases };
    }),
  };
}
