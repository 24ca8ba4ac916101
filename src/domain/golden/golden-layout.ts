import type { GoldenRecord } from './golden-record.js';
import { CLUSTER_COLUMN, createNameAllocator, type GoldenSchema } from './golden-schema.js';

/** The source of a value that a curator typed. */
const CURATOR_SOURCE = 'curator';

/** The columns of a golden table, and the cells of its rows. */
export interface GoldenLayout {
  readonly columns: readonly { readonly name: string; readonly type: 'string' }[];
  readonly formatRow: (clusterId: string, goldenRecord: GoldenRecord) => (string | null)[];
}

/** @param withSources Whether each column is followed by the source and the id of the record that its value is from. */
export function createGoldenLayout({ columns, sourceNames }: GoldenSchema, withSources: boolean): GoldenLayout {
  const allocateName = createNameAllocator([CLUSTER_COLUMN, ...columns.map(({ name }) => name)]);
  const names = columns.flatMap(({ name }) =>
    withSources ? [name, allocateName(`${name}_source`), allocateName(`${name}_source_id`)] : name,
  );
  const cellIndexes = new Map(columns.map((column, index) => [column, 1 + index * (withSources ? 3 : 1)]));
  return {
    columns: [CLUSTER_COLUMN, ...names].map((name) => ({ name, type: 'string' })),
    formatRow: (clusterId, goldenRecord) => {
      const cells = new Array<string | null>(1 + names.length).fill(null);
      cells[0] = clusterId;
      for (const [column, { value, record }] of goldenRecord) {
        const index = cellIndexes.get(column) ?? 0;
        cells[index] = value;
        if (!withSources) continue;
        cells[index + 1] = record ? sourceNames[record.source] : CURATOR_SOURCE;
        cells[index + 2] = record?.id ?? null;
      }
      return cells;
    },
  };
}
