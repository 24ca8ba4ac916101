import { InputError } from '../../common/errors.js';
import type { AlignmentScope } from '../../domain/model/alignment.js';
import { listGraphSourceNames } from '../../domain/model/graph-record.js';
import { encodeRecordId } from '../../domain/model/record-id.js';
import { describeRecordLocation, type LinkRecord, type LinkRecordList } from '../../formats/links/link-records.js';
import { swapSides } from '../../formats/links/orientation.js';
import { indexEntities } from '../../graph/model/knowledge-graph.js';
import { type Side, SIDES } from '../../graph/model/side.js';
import type { IdSets } from '../../graph/seeds.js';
import { loadSourceIds } from '../../storage/arrays/snapshots.js';
import type { Database } from '../../storage/client/database.js';
import { findGraph } from '../../storage/repositories/graphs.js';

/**
 * Translates the ids in link files to those of an alignment, deleted entities included. A **key** is a string that
 * identifies an entity on one side: its source id, followed by its source if that side may have several graphs.
 */
export interface LinkFileIds {
  /** The source ids that each side of a file may have. */
  readonly sourceIds: IdSets;
  /** For each side, the side id of each key. */
  readonly sideIds: Readonly<Record<Side, Map<string, number>>>;
  /** Replaces the source ids of `list` with keys, and gives each pair the orientation in which it is stored. */
  convertToKeys(list: LinkRecordList, fileName: string): LinkRecordList;
  parseKey(side: Side, key: string): { graphIndex: number; sourceId: string };
}

export async function loadLinkFileIds(database: Database, alignment: AlignmentScope): Promise<LinkFileIds> {
  const graphs = await Promise.all(alignment.graphs.map(({ id }) => findGraph(database, id)));
  const idsByGraph = await Promise.all(graphs.map((graph) => loadSourceIds(database, graph)));
  if (alignment.isResolving) return new RecordKeys(alignment, listGraphSourceNames(graphs), idsByGraph);
  const [left, right] = idsByGraph.map((entities) => indexEntities({ entities }));
  return {
    sourceIds: { left, right },
    sideIds: { left, right },
    convertToKeys: (list) => list,
    parseKey: (side, sourceId) => ({ graphIndex: SIDES.indexOf(side), sourceId }),
  };
}

const KEY_SUFFIX = / \(source (\d+)\)$/;

/** The keys of a resolving alignment, which are the same on both sides. */
class RecordKeys implements LinkFileIds {
  readonly sourceIds: IdSets;
  readonly sideIds: LinkFileIds['sideIds'];
  private readonly recordIds = new Map<string, number>();

  /** @param idsByGraph By graph index and entity id: the source id. */
  constructor(
    private readonly alignment: AlignmentScope,
    private readonly sourceNames: readonly string[],
    idsByGraph: readonly (readonly string[])[],
  ) {
    idsByGraph.forEach((ids, graphIndex) =>
      ids.forEach((id, entityId) =>
        this.recordIds.set(this.formatKey(graphIndex, id), encodeRecordId(graphIndex, entityId)),
      ),
    );
    const idSet = { has: (id: string): boolean => this.listOwners(id).length > 0 };
    this.sourceIds = { left: idSet, right: idSet };
    this.sideIds = { left: this.recordIds, right: this.recordIds };
  }

  convertToKeys(list: LinkRecordList, fileName: string): LinkRecordList {
    const records: LinkRecord[] = [];
    const skipped: LinkRecord[] = [];
    for (const record of list.records) {
      const [left, right] = SIDES.map((side) => this.findKey(record, side, fileName));
      if (left === null || right === null || left === right) {
        skipped.push(record);
        continue;
      }
      // The cardinality of a two-graph alignment's confirmation would suspend other confirmations.
      const converted = { ...record, left, right, cardinality: record.cardinality && ('many-to-many' as const) };
      const [leftId, rightId] = [left, right].map((key) => this.recordIds.get(key) ?? Infinity);
      records.push((leftId === rightId ? left > right : leftId > rightId) ? swapSides(converted) : converted);
    }
    const warnings = skipped
      .slice(0, 1)
      .map(
        (first) =>
          `${fileName}: skipped ${skipped.length} that do not name two different entities, such as ${describeRecordLocation(first)}`,
      );
    return { ...list, records, warnings: [...list.warnings, ...warnings] };
  }

  parseKey(_side: Side, key: string): { graphIndex: number; sourceId: string } {
    if (this.sourceNames.length === 1) return { graphIndex: 0, sourceId: key };
    const suffix = KEY_SUFFIX.exec(key);
    if (!suffix) throw new InputError(`No graph has the entity "${key}" of the history, whose line names no source`);
    return { graphIndex: Number(suffix[1]) - 1, sourceId: key.slice(0, suffix.index) };
  }

  /** An id that no graph has is returned unchanged, unless the record names its source. */
  private findKey(record: LinkRecord, side: Side, fileName: string): string | null {
    const { [side]: id, [`${side}Source` as const]: source } = record;
    if (id === null || this.sourceNames.length === 1) return id;
    const createError = (cause: string): InputError =>
      new InputError(`${fileName}: ${describeRecordLocation(record)}: ${cause}`);
    if (source !== undefined) {
      const graphIndex = this.findGraphIndex(source);
      if (graphIndex >= 0) return this.formatKey(graphIndex, id);
      throw createError(`"${source}" is not a source. The sources are: ${this.sourceNames.join(', ')}`);
    }
    const owners = this.listOwners(id);
    if (owners.length <= 1) return owners.length === 0 ? id : this.formatKey(owners[0], id);
    const names = owners.map((graphIndex) => this.sourceNames[graphIndex]).join(' and ');
    throw createError(
      `${names} each have an entity "${id}". Select one with ${side}_source in a file, or ${side}GraphId in a list`,
    );
  }

  /** @param source The global id of a graph, or its source name. */
  private findGraphIndex(source: string): number {
    const graphIndex = this.alignment.graphs.findIndex(({ id }) => source === `Graph:${id}`);
    return graphIndex >= 0 ? graphIndex : this.sourceNames.indexOf(source);
  }

  /** Returns the indexes of the graphs that have `sourceId`. */
  private listOwners(sourceId: string): number[] {
    return [...this.sourceNames.keys()].filter((graphIndex) =>
      this.recordIds.has(this.formatKey(graphIndex, sourceId)),
    );
  }

  private formatKey(graphIndex: number, sourceId: string): string {
    return this.sourceNames.length === 1 ? sourceId : `${sourceId} (source ${graphIndex + 1})`;
  }
}
