import { iterateRanges } from '../../common/batches.js';
import { awaitAll } from '../../common/maybe-promise.js';
import type { ReadContext } from '../../domain/decisions/link-traversal.js';
import { createRuleLookup } from '../../domain/fusion/conflict-resolution.js';
import type { StatementReadOptions } from '../../domain/fusion/statements.js';
import { hasGraph, listGraphIds } from '../../domain/model/alignment.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { listSliceIndexes } from '../../domain/model/keys.js';
import { RECORDS_PER_CHUNK } from '../../storage/arrays/chunks.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import { findFusionRules } from '../../storage/repositories/fusion-rules.js';
import { createFusionSource } from '../fusion/fusion-source.js';
import { ClusterAssignment } from './cluster-assignment.js';
import type { ExportContext } from './export-context.js';
import { type FusedNode, FusedNodeBuilder } from './fused-node-builder.js';

const ENTITIES_PER_PAGE = 128;
const CHUNKS_PER_READ = 250;
const NEIGHBOURS_PER_READ = 2 ** 17;

/** A snapshot of the graphs of one alignment and of its included alignments, fused by those alignments alone. */
export class FusedGraph {
  private prefetch: Promise<unknown> | undefined;

  /** @param sources In ascending order of id. */
  private constructor(
    readonly sources: readonly GraphRecord[],
    private readonly graphs: GraphReader,
    private readonly nodeBuilder: FusedNodeBuilder,
  ) {}

  static async load(context: ExportContext): Promise<FusedGraph> {
    const { alignment, includedAlignmentIds = [], readContext, database } = context;
    const alignmentIds = [...new Set([alignment.id, ...includedAlignmentIds])];
    const [currentProjections, rules] = await Promise.all([
      Promise.all(alignmentIds.map(async (id) => readContext.getProjection(id))),
      findFusionRules(database),
    ]);
    // The projections are cloned synchronously, so no decision can be applied between two clones.
    const projections = currentProjections.map((projection) => projection.clone());
    projections.sort((a, b) => a.alignment.id - b.alignment.id);
    const loadProjections: ReadContext['loadProjections'] = (graph) =>
      Promise.resolve(projections.filter((projection) => hasGraph(projection.alignment, graph)));
    // Entities must be read from the graph versions of the projections.
    const versions = projections.flatMap(({ results }) => results.versions ?? []);
    const graphs = await readContext.graphs.withVersions(...versions);
    const graphIds = new Set(projections.flatMap((projection) => listGraphIds(projection.alignment)));
    const sources = await Promise.all([...graphIds].sort((a, b) => a - b).map(async (id) => graphs.getGraph(id)));
    const fusionSource = createFusionSource(graphs);
    const nodeBuilder = new FusedNodeBuilder(
      fusionSource,
      new ClusterAssignment(sources, { graphs, loadProjections }),
      await fusionSource.loadPropertyMapping(projections),
      createRuleLookup(rules),
    );
    return new FusedGraph(sources, graphs, nodeBuilder);
  }

  /**
   * Yields each fused entity once, in pages.
   * @param only Restricts the nodes to their literals or to their edges.
   */
  async *readNodes(only?: StatementReadOptions['only']): AsyncGenerator<FusedNode[]> {
    const { sources, graphs, nodeBuilder } = this;
    await (this.prefetch ??= Promise.all(sources.map((source) => prefetchGraph(source, graphs))));
    for (const { id, entityCount } of sources) {
      for await (const slice of iterateRanges(entityCount, ENTITIES_PER_PAGE))
        yield await nodeBuilder.buildNodes(await graphs.getEntitiesByIndex(id, slice), only);
    }
  }
}

/** Loads a graph into the cache in a few large reads, since the random access of fusion would cause hundreds. */
async function prefetchGraph({ id, numberCount, tripleCount }: GraphRecord, graphs: GraphReader): Promise<void> {
  for await (const chunks of iterateRanges(Math.ceil(numberCount / RECORDS_PER_CHUNK), CHUNKS_PER_READ)) {
    const firstEntityIds = listSliceIndexes(chunks).map((chunkIndex) => RECORDS_PER_CHUNK * chunkIndex);
    await Promise.all([
      graphs.getEntities(id, firstEntityIds),
      awaitAll(firstEntityIds.map((entityId) => graphs.getLiterals({ graph: id, entityId }))),
    ]);
  }
  for await (const slice of iterateRanges(2 * tripleCount, NEIGHBOURS_PER_READ))
    await graphs.getEntityIds(id, 'neighbours', slice);
}
