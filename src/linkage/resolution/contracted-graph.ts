import { groupByKey, type Groups } from '../../graph/collections/typed-arrays.js';
import { GraphBuilder } from '../../graph/graph-builder.js';
import { findNameIndexes, type KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { clusterRecords, NO_CONSTRAINTS, NO_LABELS } from '../clustering/cluster-records.js';
import type { RecordLinks } from '../clustering/record-links.js';
import { DERIVED_ATTRIBUTES } from '../task/derived-attributes.js';
import { findViolatedConstraint, type ValueConstraints } from '../task/rules.js';
import { MAX_PREDICTED_PROBABILITY, type SourcePairResult } from './source-pair.js';

/** A graph with one entity for each cluster of another. */
export interface ContractedGraph {
  readonly graph: KnowledgeGraph;
  /** By entity: the entities of the original graph that it stands for. */
  readonly members: Groups;
}

/** It does not follow the user's threshold, on which no probability may depend. */
const CONTRACTION_THRESHOLD = 0.5;
/** Each member of the larger of two linked clusters is linked to up to this many members of the other. */
const LINKS_PER_MEMBER = 3;

/**
 * Merges the duplicates within `graph`. A cluster gets the values and edges of all its members, and the id of the first.
 * @param selfJoin The pairs within `graph`. Undefined if it is duplicate-free.
 */
export function contractGraph(graph: KnowledgeGraph, selfJoin: SourcePairResult | undefined): ContractedGraph {
  const { entities, relations, triples, literals } = graph;
  const recordCount = entities.length;
  const clusters =
    selfJoin &&
    clusterRecords({
      recordCount,
      links: selfJoin.links,
      threshold: CONTRACTION_THRESHOLD,
      constraints: NO_CONSTRAINTS,
      labels: NO_LABELS,
    });
  if (!clusters || clusters.clusterCount === recordCount)
    return { graph, members: groupByKey(Int32Array.from(entities.keys()), recordCount) };

  const { start, items } = groupByKey(clusters.clusterIndexes, clusters.clusterCount);
  const ids = Array.from(clusters.clusterIndexes, (cluster) => entities[items[start[cluster]]]);
  const builder = new GraphBuilder();
  ids.forEach((id, entity) => {
    builder.addEntity(id);
    // A name that is derived from an id would be lost with that id.
    const derivedNames = selfJoin.sources.left.graph.literals[entity].filter(
      ({ attribute }) => attribute === DERIVED_ATTRIBUTES.name,
    );
    for (const { attribute, value, language, datatype } of [...literals[entity], ...derivedNames])
      builder.addLiteral(id, attribute, value, language, datatype);
  });
  triples.subject.forEach((subject, row) =>
    builder.addTriple(ids[subject], relations[triples.relation[row]], ids[triples.object[row]]),
  );
  const contracted = builder.build();
  return {
    graph: contracted,
    members: groupByKey(findNameIndexes(ids, contracted.entities), contracted.entities.length),
  };
}

/** Converts the links between two contracted graphs to links between their members, where `constraints` allow them. */
export function expandLinks(
  links: RecordLinks,
  graphs: Readonly<Record<Side, ContractedGraph>>,
  constraints: ValueConstraints,
): RecordLinks {
  const [left, right, probability]: number[][] = [[], [], []];
  const getMembers = (side: Side, row: number): Int32Array => {
    const { start, items } = graphs[side].members;
    return items.subarray(start[links[side][row]], start[links[side][row] + 1]);
  };
  links.probability.forEach((linkProbability, row) => {
    const [leftMembers, rightMembers] = [getMembers('left', row), getMembers('right', row)];
    const isLeftLarger = leftMembers.length >= rightMembers.length;
    const [larger, smaller] = isLeftLarger ? [leftMembers, rightMembers] : [rightMembers, leftMembers];
    larger.forEach((member, index) => {
      for (let offset = 0; offset < Math.min(LINKS_PER_MEMBER, smaller.length); offset++) {
        const other = smaller[(index + offset) % smaller.length];
        const [leftEntity, rightEntity] = isLeftLarger ? [member, other] : [other, member];
        if (findViolatedConstraint(constraints, leftEntity, rightEntity)) continue;
        left.push(leftEntity);
        right.push(rightEntity);
        probability.push(Math.min(linkProbability, MAX_PREDICTED_PROBABILITY));
      }
    });
  });
  return { left: Int32Array.from(left), right: Int32Array.from(right), probability: Float64Array.from(probability) };
}
