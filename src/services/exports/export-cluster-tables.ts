import { iterateRanges } from '../../common/batches.js';
import { CROSSWALK_COLUMNS } from '../../domain/golden/crosswalk.js';
import { createGoldenLayout } from '../../domain/golden/golden-layout.js';
import { listGraphIds } from '../../domain/model/alignment.js';
import type { Cluster } from '../../domain/model/cluster.js';
import type { Entity } from '../../domain/model/entity.js';
import { encodeRecordId } from '../../domain/model/record-id.js';
import type { FlatTable, TableCell } from '../../formats/flat-table.js';
import { findLowerBound } from '../../graph/collections/typed-arrays.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { ClusterSnapshot } from '../clusters/cluster-registries.js';
import { GoldenRecordReader } from '../golden/golden-record-reader.js';
import { loadSourceNames } from '../golden/load-golden-schema.js';
import type { ExportContext } from './export-context.js';

const RECORDS_PER_PAGE = 500;

interface ClusteredRecord {
  readonly source: number;
  readonly entity: Entity;
  readonly recordId: number;
  readonly cluster: Cluster;
}

interface Snapshot extends ClusterSnapshot {
  readonly graphs: GraphReader;
}

/** Takes a snapshot of the clusters, and returns a row for each record. */
export async function exportCrosswalk(context: ExportContext): Promise<FlatTable> {
  const snapshot = await takeSnapshot(context);
  const sourceNames = await loadSourceNames(context.alignment, snapshot.graphs);
  async function* readRows(): AsyncGenerator<TableCell[]> {
    for await (const records of readRecordPages(snapshot)) {
      for (const { source, entity, recordId, cluster } of records) {
        const memberIndex = findLowerBound(cluster.members, 0, cluster.members.length, recordId);
        const probability = cluster.probabilities[memberIndex];
        yield [sourceNames[source], entity.sourceId, snapshot.getClusterId(recordId), probability];
      }
    }
  }
  return { columns: CROSSWALK_COLUMNS, rows: readRows() };
}

/** Takes a snapshot of the clusters, and returns a row for each of them. */
export async function exportGoldenTable(context: ExportContext): Promise<FlatTable> {
  const { alignment, database, withSources = false } = context;
  const snapshot = await takeSnapshot(context);
  const reader = await GoldenRecordReader.load(database, { ...snapshot, alignment });
  const { columns, formatRow } = createGoldenLayout(reader.schema, withSources);
  async function* readRows(): AsyncGenerator<TableCell[]> {
    for await (const records of readRecordPages(snapshot)) {
      const firstMembers = records.filter(({ recordId, cluster }) => cluster.members[0] === recordId);
      const goldenRecords = await Promise.all(firstMembers.map(({ cluster }) => reader.readGoldenRecord(cluster)));
      for (const [index, { recordId }] of firstMembers.entries())
        yield formatRow(snapshot.getClusterId(recordId), goldenRecords[index]);
    }
  }
  return { columns, rows: readRows() };
}

async function takeSnapshot({ alignment, clusterRegistries, readContext }: ExportContext): Promise<Snapshot> {
  const snapshot = await clusterRegistries.takeSnapshot(alignment);
  const graphs = await readContext.graphs.withVersions(...(snapshot.projection.results.versions ?? []));
  return { ...snapshot, graphs };
}

/** Yields the records that are not deleted, by graph and entity index. */
async function* readRecordPages({ projection, partition, graphs }: Snapshot): AsyncGenerator<ClusteredRecord[]> {
  for (const [source, graph] of listGraphIds(projection.alignment).entries()) {
    for await (const slice of iterateRanges((await graphs.getGraph(graph)).entityCount, RECORDS_PER_PAGE)) {
      yield (await graphs.getEntitiesByIndex(graph, slice)).map((entity) => {
        const recordId = encodeRecordId(source, entity.entityId);
        return { source, entity, recordId, cluster: partition.getCluster(recordId) };
      });
    }
  }
}
