import { GraphBuilder } from '../../src/graph/graph-builder.js';
import type { DuplicateTask } from '../duplicate-tasks.js';
import type { Sampler } from '../sampler.js';

export interface GraphNode {
  /** Nodes with the same index are duplicates. */
  readonly entity: number;
  readonly name: string;
  readonly label?: string;
  /** Its other values, by attribute. */
  readonly values?: Readonly<Record<string, string>>;
}

/** The subject and the object are indexes into the nodes. */
export type GraphEdge = readonly [subject: number, relation: string, object: number];

/** A graph whose duplicates are known. */
export interface EntityGraph {
  readonly nodes: readonly GraphNode[];
  readonly edges: readonly GraphEdge[];
}

export type LabelledGraph = Pick<DuplicateTask, 'graph' | 'clusters'>;

/** Builds the graph with ids in random order. A class is a cluster of its own. */
export function buildLabelledGraph({ nodes, edges }: EntityGraph, sampler: Sampler): LabelledGraph {
  const ids = sampler.shuffle(nodes.map((_, index) => `n${index}`));
  const builder = new GraphBuilder();
  nodes.forEach(({ name, label, values = {} }, index) => {
    builder.addEntity(ids[index]);
    for (const [attribute, value] of Object.entries({ name, ...values }))
      if (value) builder.addLiteral(ids[index], attribute, value);
    if (label) builder.addTriple(ids[index], 'type', label);
  });
  for (const [subject, relation, object] of edges) builder.addTriple(ids[subject], relation, ids[object]);
  const graph = builder.build();
  const entityById = new Map(nodes.map(({ entity }, index) => [ids[index], entity]));
  return { graph, clusters: Int32Array.from(graph.entities, (id, index) => entityById.get(id) ?? ~index) };
}

/** Returns the subgraph of about `entityCount` entities that breadth-first searches from random nodes reach. */
export function sampleSubgraph({ nodes, edges }: EntityGraph, entityCount: number, sampler: Sampler): EntityGraph {
  const neighbours = new Map(nodes.map(({ entity }): [number, number[]] => [entity, []]));
  for (const [subject, , object] of edges) {
    neighbours.get(nodes[subject].entity)?.push(nodes[object].entity);
    neighbours.get(nodes[object].entity)?.push(nodes[subject].entity);
  }
  const maxBranchCount = sampler.pickItem([6, 20, 60]);
  const entities = new Set<number>();
  while (entities.size < Math.min(entityCount, neighbours.size)) {
    const reached = new Set([sampler.pickItem(nodes).entity]);
    for (const entity of reached) {
      if (entities.size >= entityCount) break;
      entities.add(entity);
      for (const other of sampler.pickItems(neighbours.get(entity) ?? [], maxBranchCount)) reached.add(other);
    }
  }
  const keptNodes = [...nodes.keys()].filter((node) => entities.has(nodes[node].entity));
  const newIndexes = new Map(keptNodes.map((node, index) => [node, index]));
  return {
    nodes: keptNodes.map((node) => nodes[node]),
    edges: edges.flatMap(([subject, relation, object]): GraphEdge[] => {
      const [newSubject, newObject] = [newIndexes.get(subject), newIndexes.get(object)];
      return newSubject === undefined || newObject === undefined ? [] : [[newSubject, relation, newObject]];
    }),
  };
}
