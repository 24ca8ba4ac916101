import { join } from 'node:path';
import { readGraph } from '../../src/formats/read-graph.js';
import { readLinks } from '../../src/formats/read-links.js';
import { type DuplicateTask } from '../duplicate-tasks.js';
import { generateClusters } from '../generated/generate-clusters.js';
import { listGeneratedVariants } from '../generated/variants.js';
import { type Dataset, NAME_HEADER } from '../dataset.js';
import { Sampler } from '../sampler.js';
import {
  buildLabelledGraph,
  type EntityGraph,
  type GraphEdge,
  type GraphNode,
  type LabelledGraph,
  sampleSubgraph,
} from './entity-graph.js';
import { generateWorld } from './generate-world.js';
import { addNamesakes } from './namesakes.js';
import { splitMentions } from './split-mentions.js';

const DUPLICATE_RATES = [0, 0.03, 0.15, 0.4, 0.7, 0.9];
/** Most curated graphs have few duplicates. Every other task gets namesakes. */
const SPLIT_RATES = [0, 0, 0, 0.03, 0.15, 0.4, 0.7];
/** The ranges of entity counts that the generated graphs take in turn. */
const WORLD_SIZES = [
  [5, 15],
  [8, 25],
  [10, 60],
  [5, 20],
  [60, 500],
];
const WORLD_COUNT = 450;
const NAMESAKE_WORLD_RATE = 0.15;
/** One in this many of the generated tables becomes a graph. */
const TABLE_INTERVAL = 13;
/** For each graph pair. */
const [SPLIT_TASK_COUNT, UNION_TASK_COUNT] = [14, 4];

/** Generates a graph as extraction from text gives it. The same `sampler` state gives the same graph. */
export function generateExtractedGraph(entityCount: number, duplicateRate: number, sampler: Sampler): LabelledGraph {
  const distinctWorld = generateWorld(entityCount, sampler);
  const world = sampler.nextBoolean(NAMESAKE_WORLD_RATE) ? addNamesakes(distinctWorld, sampler) : distinctWorld;
  return buildLabelledGraph(splitMentions(world, duplicateRate, sampler), sampler);
}

/**
 * Yields the tasks of the collective scorer: samples of graph pairs, generated graphs, and generated tables with edges.
 * @param directories Each has `left.names.nt.gz`, `left.relations.nt.gz`, the same for the right, and all their links.
 */
export async function* generateGraphTasks(directories: readonly string[], seed: number): AsyncGenerator<DuplicateTask> {
  const createTask = (family: string, index: number, create: (sampler: Sampler) => LabelledGraph): DuplicateTask => {
    const name = `${family}/${index}`;
    return { family, name, ...create(new Sampler(seed, name)) };
  };
  for (const [setIndex, directory] of directories.entries()) {
    const { sides, union } = await readGraphPair(directory);
    for (let index = 0; index < SPLIT_TASK_COUNT; index++) {
      yield createTask(`split-${setIndex}`, index, (sampler) => {
        const sample = sampleSubgraph(sampler.pickItem(sides), sampler.nextLogUniform(200, 4000), sampler);
        return buildLabelledGraph(
          splitMentions(
            index % 2 ? addNamesakes(sample, sampler) : sample,
            SPLIT_RATES[index % SPLIT_RATES.length],
            sampler,
          ),
          sampler,
        );
      });
    }
    for (let index = 0; index < UNION_TASK_COUNT; index++) {
      yield createTask(`union-${setIndex}`, index, (sampler) => {
        const sample = sampleSubgraph(union, sampler.nextLogUniform(400, 2000), sampler);
        return buildLabelledGraph(index % 2 ? addNamesakes(sample, sampler) : sample, sampler);
      });
    }
  }
  for (let index = 0; index < WORLD_COUNT; index++) {
    const [minCount, maxCount] = WORLD_SIZES[index % WORLD_SIZES.length];
    yield createTask('extracted', index, (sampler) =>
      generateExtractedGraph(
        sampler.nextLogUniform(minCount, maxCount),
        DUPLICATE_RATES[index % DUPLICATE_RATES.length],
        sampler,
      ),
    );
  }
  const tables = listGeneratedVariants(generateClusters).filter(({ name }) => name.startsWith('small'));
  for (let index = 0; index < tables.length; index += TABLE_INTERVAL)
    yield createTask('tables', index, (sampler) =>
      buildLabelledGraph(convertTable(tables[index].createDataset(sampler), sampler), sampler),
    );
}

/** Returns each graph alone, and their union, in which the linked nodes are duplicates. */
async function readGraphPair(directory: string): Promise<{ sides: EntityGraph[]; union: EntityGraph }> {
  const leftIdByRightId = new Map<string, string>();
  for (const file of ['seeds.tsv', 'test.tsv'])
    for (const { left, right } of (await readLinks(join(directory, file))).links) leftIdByRightId.set(right, left);
  const entityById = new Map<string, number>();
  const sides: EntityGraph[] = [];
  for (const side of ['left', 'right']) {
    const { entities, literals, relations, triples } = await readGraph(
      ['names', 'relations'].map((part) => join(directory, `${side}.${part}.nt.gz`)),
    );
    const nodes = entities.map((id, node): GraphNode => {
      const entity = entityById.get(leftIdByRightId.get(id) ?? id) ?? entityById.size;
      entityById.set(id, entity);
      return { entity, name: literals[node].at(0)?.value ?? '' };
    });
    sides.push({
      nodes,
      edges: Array.from(triples.subject, (subject, row) => [
        subject,
        relations[triples.relation[row]],
        triples.object[row],
      ]),
    });
  }
  const [left, right] = sides;
  const offset = left.nodes.length;
  const rightEdges = right.edges.map(([subject, relation, object]): GraphEdge => [
    offset + subject,
    relation,
    offset + object,
  ]);
  return { sides, union: { nodes: [...left.nodes, ...right.nodes], edges: [...left.edges, ...rightEdges] } };
}

/** Makes a node of each row. Each row also gets orders of its own, or an edge to the value of one of its columns. */
function convertTable({ headers: [header], entities }: Dataset, sampler: Sampler): EntityGraph {
  const rows = entities.flatMap(([entityRows], entity) => entityRows.map((row) => ({ row, entity })));
  const otherColumns = [...header.keys()].filter((column) => !NAME_HEADER.test(header[column]));
  const edgeColumn =
    header.length > 2 && sampler.nextBoolean(0.7) ? sampler.pickItems(otherColumns, 1).at(0) : undefined;
  const nodes: GraphNode[] = rows.map(({ row, entity }) => {
    const values = Object.fromEntries(
      header.flatMap((attribute, column) => (column === edgeColumn ? [] : [[attribute, row[column]]])) as string[][],
    ) as Record<string, string>;
    return { entity, name: '', values };
  });
  const nodeByValue = new Map<string, number>();
  const edges = rows.flatMap(({ row }, node): GraphEdge[] => {
    const value = edgeColumn === undefined ? (sampler.nextBoolean(0.7) ? `order ${node}` : '') : row[edgeColumn];
    if (!value) return [];
    if (!nodeByValue.has(value))
      nodeByValue.set(value, nodes.push({ entity: entities.length + nodes.length, name: '' }) - 1);
    return [[node, 'has', nodeByValue.get(value) ?? node]];
  });
  return { nodes, edges };
}
