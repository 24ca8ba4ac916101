import { InputError } from '../../common/errors.js';
import { getOrCreate } from '../../common/memoize.js';
import type { WorkBudget } from '../../common/work-budget.js';
import { type ClusterView, getClusterView, getPartition } from '../../domain/clusters/partition.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import type { GoldenColumn } from '../../domain/golden/column-groups.js';
import { describeUnknownColumn, findGoldenColumn } from '../../domain/golden/column-rules.js';
import type { GoldenSchema } from '../../domain/golden/golden-schema.js';
import type { Entity } from '../../domain/model/entity.js';
import { type ClusterContext, getClusterId } from '../clusters/cluster-ids.js';
import type { RequestContext } from '../requests/request-context.js';
import { type ClusterChoice, GoldenRecordReader } from './golden-record-reader.js';

export type GoldenContext = RequestContext & ClusterContext;

/** One column of a golden record. */
export interface GoldenField {
  readonly column: string;
  readonly value?: string | null;
  readonly entity?: Entity;
  readonly choice?: ClusterChoice;
}

type ReadersByProjection = Map<PairProjection, Promise<GoldenRecordReader>>;

/** By a request's work budget, which it replaces whenever it discards what it has read. */
const readersByExecution = new WeakMap<WorkBudget, ReadersByProjection>();

/** Returns the reader of the request's golden records for `projection`. */
export function getGoldenRecordReader(projection: PairProjection, context: GoldenContext): Promise<GoldenRecordReader> {
  const { database, graphs, loaders } = context;
  const readers = getOrCreate(readersByExecution, loaders.workBudget, (): ReadersByProjection => new Map());
  return getOrCreate(readers, projection, async () =>
    GoldenRecordReader.load(database, {
      alignment: await loaders.getAlignment(projection.alignment.id),
      projection,
      partition: getPartition(projection),
      graphs: await graphs.withVersions(...(projection.results.versions ?? [])),
      getClusterId: (recordId) => getClusterId(context, getClusterView(projection, recordId)),
    }),
  );
}

/** @param columnNames By default, the columns in which the cluster has a value or a choice. */
export async function listGoldenFields(
  { projection, cluster }: ClusterView,
  columnNames: readonly string[] | null | undefined,
  context: GoldenContext,
): Promise<GoldenField[]> {
  const reader = await getGoldenRecordReader(projection, context);
  const requestedColumns = columnNames?.map((name) => requireGoldenColumn(reader.schema, name));
  const goldenRecord = await reader.readGoldenRecord(cluster, context.loaders.workBudget);
  return (requestedColumns ?? reader.schema.columns.filter((column) => goldenRecord.has(column))).map((column) => {
    const { value, record, choice } = goldenRecord.get(column) ?? {};
    return { column: column.name, value, entity: record?.entity, choice };
  });
}

export function requireGoldenColumn(schema: GoldenSchema, name: string): GoldenColumn {
  const column = findGoldenColumn(schema, name);
  if (!column) throw new InputError(`The request ${describeUnknownColumn(schema, name)}`);
  return column;
}
