// The pairwise F1 of resolving graphs with edges, as a Markdown table.
import { basename } from 'node:path';
import { Command } from 'commander';
import { GraphBuilder } from '../src/graph/graph-builder.js';
import type { IdPair, KnowledgeGraph } from '../src/graph/model/knowledge-graph.js';
import { alignGraphs } from '../src/linkage/align-graphs.js';
import { resolveGraphs, type ResolutionSource } from '../src/linkage/resolve-graphs.js';
import { generateExtractedGraph } from '../training/graphs/graph-tasks.js';
import { Sampler } from '../training/sampler.js';
import { readDataSet } from './support/data-set.js';
import { printTable } from './support/tables.js';

const command = new Command('npm run bench:graphs --')
  .argument('[directories...]', 'pairs of graphs with complete links; without any, generated graphs are measured')
  .option('--files <extensions...>', 'what follows left. and right.', ['relations.nt.gz', 'names.nt.gz'])
  .option('--modes <modes...>', 'align, duplicate-free, two, union', ['align', 'duplicate-free', 'two', 'union'])
  .parse();
const { files, modes } = command.opts<{ files: string[]; modes: string[] }>();

const GENERATED_GRAPH_COUNT = 20;
/** Training uses another. */
const GENERATOR_SEED = 1000;

class PairCounts {
  private correct = 0;
  private predicted = 0;
  private expected = 0;

  /** Takes the predicted and the true cluster of each record. */
  add(predicted: ArrayLike<unknown>, expected: ArrayLike<unknown>) {
    this.predicted += countPairs(Array.from(predicted));
    this.expected += countPairs(Array.from(expected));
    this.correct += countPairs(Array.from(predicted, (cluster, record) => [cluster, expected[record]].join()));
    return this;
  }

  format() {
    const { correct, predicted, expected } = this;
    return [correct / predicted, correct / expected, (2 * correct) / (predicted + expected)].map((value) =>
      value.toFixed(3),
    );
  }
}

function countPairs(clusters: readonly unknown[]) {
  const sizes = new Map<unknown, number>();
  let pairCount = 0;
  for (const cluster of clusters) {
    pairCount += sizes.get(cluster) ?? 0;
    sizes.set(cluster, (sizes.get(cluster) ?? 0) + 1);
  }
  return pairCount;
}

function uniteGraphs(graphs: readonly KnowledgeGraph[]) {
  const builder = new GraphBuilder();
  for (const { entities, relations, triples, literals } of graphs) {
    entities.forEach((id, entity) => {
      builder.addEntity(id);
      for (const { attribute, value, language, datatype } of literals[entity])
        builder.addLiteral(id, attribute, value, language, datatype);
    });
    triples.subject.forEach((subject, row) =>
      builder.addTriple(entities[subject], relations[triples.relation[row]], entities[triples.object[row]]),
    );
  }
  return builder.build();
}

function removeEdges(graph: KnowledgeGraph): KnowledgeGraph {
  const empty = new Int32Array();
  return { ...graph, relations: [], triples: { subject: empty, relation: empty, object: empty } };
}

async function measurePair(directory: string) {
  const { left, right, seeds, test } = await readDataSet(directory, files);
  const toClusters = (ids: readonly string[], links: readonly IdPair[]) => {
    const leftIds = new Map(links.map(([leftId, rightId]) => [rightId, leftId]));
    return ids.map((id) => leftIds.get(id) ?? id);
  };
  const rows: string[][] = [];
  for (const mode of modes) {
    const graphs = mode === 'union' ? [uniteGraphs([left, right])] : [left, right];
    const ids = graphs.flatMap(({ entities }) => entities);
    const sources = graphs.map((graph, index): ResolutionSource => ({
      name: `${index}`,
      graph,
      isDuplicateFree: mode === 'duplicate-free',
    }));
    const predicted =
      mode === 'align'
        ? toClusters(
            ids,
            [...(await alignGraphs(left, right, {})).links()].map((link) => [link.left, link.right]),
          )
        : (await resolveGraphs(sources)).clusters.clusterIndexes;
    rows.push([
      `${basename(directory)}, ${mode}`,
      ...new PairCounts().add(predicted, toClusters(ids, [...seeds, ...test])).format(),
    ]);
    console.error(rows[rows.length - 1].join('\t'));
  }
  return rows;
}

async function measureGenerated(entityCount: number, duplicateRate: number) {
  const [withEdges, withoutEdges] = [new PairCounts(), new PairCounts()];
  for (let index = 0; index < GENERATED_GRAPH_COUNT; index++) {
    const { graph, clusters } = generateExtractedGraph(
      entityCount,
      duplicateRate,
      new Sampler(GENERATOR_SEED, `${index}`),
    );
    withEdges.add((await resolveGraphs([{ name: 'graph', graph }])).clusters.clusterIndexes, clusters);
    withoutEdges.add(
      (await resolveGraphs([{ name: 'table', graph: removeEdges(graph) }])).clusters.clusterIndexes,
      clusters,
    );
  }
  const name = `${entityCount} entities, ${100 * duplicateRate}% split`;
  return [
    [name, ...withEdges.format()],
    [`${name}, values only`, ...withoutEdges.format()],
  ];
}

const rows: string[][] = [];
for (const directory of command.args) rows.push(...(await measurePair(directory)));
if (command.args.length === 0)
  for (const [entityCount, duplicateRate] of [
    [15, 0.7],
    [300, 0.4],
    [300, 0.05],
  ])
    rows.push(...(await measureGenerated(entityCount, duplicateRate)));
printTable('Resolution of graphs', ['Case', 'Precision', 'Recall', 'F1'], rows);
