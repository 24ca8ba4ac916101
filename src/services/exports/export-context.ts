import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import { listGraphSourceNames } from '../../domain/model/graph-record.js';
import { SIDES } from '../../graph/model/side.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database } from '../../storage/client/database.js';
import type { ClusterRegistries } from '../clusters/cluster-registries.js';

/** The inputs of an export. */
export interface ExportContext {
  readonly alignment: AlignmentRecord;
  /** The ids of additional alignments whose links and graphs the fused graph includes. */
  readonly includedAlignmentIds?: readonly number[];
  readonly database: Database;
  readonly clusterRegistries: ClusterRegistries;
  readonly readContext: {
    readonly graphs: GraphReader;
    /** Returns the projection of an alignment's current run. */
    getProjection(alignmentId: number): MaybePromise<PairProjection>;
  };
  /** Whether a link export also lists rejected pairs and entities without a counterpart. */
  readonly withRejections: boolean;
  /** Whether a golden table also has the source of each value. */
  readonly withSources?: boolean;
}

/** Returns the namespace segment of the IRIs minted for a graph's ids. It is the same in all exports of `alignment`. */
export function getIriScope(graph: number, alignment: AlignmentRecord): string {
  const side = alignment.isResolving ? undefined : SIDES.find((_, index) => alignment.graphs[index].id === graph);
  return `${side ?? 'graph'}-${graph}`;
}

/** Returns the source name of each graph, by graph index. Undefined unless a side of a pair may have several graphs. */
export async function loadPairSourceNames({ alignment, readContext }: ExportContext): Promise<string[] | undefined> {
  if (!alignment.isResolving || alignment.graphs.length === 1) return undefined;
  return listGraphSourceNames(await awaitAll(alignment.graphs.map(({ id }) => readContext.graphs.getGraph(id))));
}
