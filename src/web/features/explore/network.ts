import { graphql, type ResultOf } from '../../api/graphql';
import { shortenIri } from '../../components/format';

export const NeighbourhoodQuery = graphql(`
  query Neighbourhood($id: ID!) {
    entity(id: $id) {
      neighbourhood(perEntity: 10, maxEntities: 60) {
        truncated
        nodes { capped entity { id label: caption graph { id } } }
        edges {
          __typename
          source { id }
          target { id }
          ... on TripleStep { relation graph { id } }
        }
      }
    }
  }
`);
export type NeighbourhoodData = NonNullable<ResultOf<typeof NeighbourhoodQuery>['entity']>['neighbourhood'];

/** A set of linked entities, which is drawn as one node. */
export interface NetworkNode {
  readonly id: string;
  readonly members: readonly NeighbourhoodData['nodes'][number]['entity'][];
}

/** All triples between two nodes. */
export interface NetworkEdge {
  readonly source: string;
  readonly target: string;
  readonly relations: ReadonlySet<string>;
  readonly graphs: ReadonlySet<string>;
  readonly isBidirectional: boolean;
}

export interface Network {
  readonly nodes: readonly NetworkNode[];
  readonly edges: readonly NetworkEdge[];
}

/** Merges `neighbourhoods`. A node has the id of its first member, so the id is stable as more are added. */
export function buildNetwork(neighbourhoods: readonly NeighbourhoodData[]): Network {
  const entities = new Map(
    neighbourhoods.flatMap(({ nodes }) => nodes.map(({ entity }) => [entity.id, entity] as const)),
  );
  const steps = neighbourhoods.flatMap(({ edges }) => edges);
  const ids = [...entities.keys()];
  const nodeIds = new Map(ids.map((id) => [id, id]));
  const getNodeId = ({ id }: { id: string }): string => nodeIds.get(id) ?? id;
  for (const { source, target } of steps.filter(({ __typename }) => __typename === 'LinkStep')) {
    const [earlier, later] = [getNodeId(source), getNodeId(target)].sort((a, b) => ids.indexOf(a) - ids.indexOf(b));
    for (const [id, nodeId] of nodeIds) if (nodeId === later) nodeIds.set(id, earlier);
  }

  const edgesByKey = new Map<string, NetworkEdge>();
  for (const step of steps) {
    const [source, target] = [getNodeId(step.source), getNodeId(step.target)];
    if (step.__typename !== 'TripleStep' || source === target) continue;
    const key = JSON.stringify([source, target].sort());
    const edge = edgesByKey.get(key) ?? { source, target, relations: [], graphs: [], isBidirectional: false };
    edgesByKey.set(key, {
      ...edge,
      relations: new Set([...edge.relations, shortenIri(step.relation)]),
      graphs: new Set([...edge.graphs, step.graph.id]),
      isBidirectional: edge.isBidirectional || edge.source !== source,
    });
  }
  const networkNodes = [...new Set(nodeIds.values())].map((id) => ({
    id,
    members: [...entities.values()].filter((entity) => getNodeId(entity) === id),
  }));
  return { nodes: networkNodes, edges: [...edgesByKey.values()] };
}
