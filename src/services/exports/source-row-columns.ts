import { awaitAll } from '../../common/maybe-promise.js';
import { getSideGraphId } from '../../domain/model/alignment.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import type { ReadReport } from '../../formats/io/read-report.js';
import type { ExtraColumns } from '../../formats/links/link-writer.js';
import { createAttributeColumns } from '../../formats/links/table/attribute-columns.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { ExportContext } from './export-context.js';

/** Adds the cells of a source table to a CSV export of links, if the table has row numbers instead of ids. */
export class SourceRowColumns {
  readonly columns: ExtraColumns;
  private rowsBySourceId = new Map<string, Literal[]>();

  private constructor(
    readonly side: Side,
    private readonly table: GraphRecord,
    private readonly graphs: GraphReader,
  ) {
    this.columns = createAttributeColumns(side, table.attributes, (id) => this.rowsBySourceId.get(id));
  }

  /** Returns one instance for each side whose only graph is such a table. */
  static async load({ alignment, readContext: { graphs } }: ExportContext): Promise<SourceRowColumns[]> {
    if (alignment.isResolving && alignment.graphs.length > 1) return [];
    const records = await awaitAll(SIDES.map((side) => graphs.getGraph(getSideGraphId(alignment, side))));
    return SIDES.flatMap((side, index) =>
      (JSON.parse(records[index].report) as ReadReport).hasRowNumbers
        ? new SourceRowColumns(side, records[index], graphs)
        : [],
    );
  }

  /** Loads the rows of `entityIds` for `columns`, replacing the previous page. */
  async loadPage(entityIds: readonly number[]): Promise<void> {
    const entities = await this.graphs.getEntities(this.table.id, entityIds);
    const literals = await awaitAll(entities.map((entity) => this.graphs.getLiterals(entity)));
    this.rowsBySourceId = new Map(entities.map(({ sourceId }, index) => [sourceId, literals[index]]));
  }
}
