import {
  indexEntities,
  type KnowledgeGraph,
  listAttributesByFrequency,
  type Literal,
} from '../../../graph/model/knowledge-graph.js';
import type { Side } from '../../../graph/model/side.js';
import { isRowNumber } from '../../../graph/text/names.js';
import type { ExtraColumns } from '../link-writer.js';

/**
 * Creates an output column for each of the `attributes` of the entity on `side`. They identify the rows of a table
 * without ids, for which `row-414` is meaningless to the user.
 */
export function createAttributeColumns(
  side: Side,
  attributes: readonly string[],
  getLiterals: (id: string) => readonly Literal[] | undefined,
): ExtraColumns {
  return {
    names: attributes.map((attribute) => `${side}.${attribute}`),
    cellsOf({ [side]: id }) {
      const cells = new Map<string, string>();
      for (const { attribute, value } of (id !== null && getLiterals(id)) || [])
        cells.set(attribute, cells.has(attribute) ? `${cells.get(attribute)}; ${value}` : value);
      return attributes.map((attribute) => cells.get(attribute) ?? '');
    },
  };
}

/** Returns no columns unless `graph` has a table without ids. */
export function createAttributeColumnsForGraph(side: Side, graph: KnowledgeGraph): ExtraColumns[] {
  if (!graph.entities.some(isRowNumber)) return [];
  const entityIndexes = indexEntities(graph);
  return [
    createAttributeColumns(side, listAttributesByFrequency(graph), (id) => graph.literals[entityIndexes.get(id) ?? -1]),
  ];
}
