import { GraphBuilder } from '../src/graph/graph-builder.js';
import type { IdPair, KnowledgeGraph } from '../src/graph/model/knowledge-graph.js';
import type { Sampler } from './sampler.js';

export type Row = readonly string[];

/** The rows that describe one entity, by source index. They all match each other. */
export type Entity = readonly (readonly Row[])[];

/** Labelled tables. With two sources, 0 is the left table and 1 the right. */
export interface Dataset {
  /** By source index. */
  readonly headers: readonly Row[];
  readonly entities: readonly Entity[];
}

export const SIDES = [0, 1] as const;

/** Separates the values of a cell that becomes several literals of one attribute. */
export const VALUE_SEPARATOR = '\u001f';

export const NAME_HEADER =
  /^(title|memo|requester|name|(site|song|beer|full|given|first|last|sur|f|l)[ _]?name(_c1)?)$/i;

export function isMatched([leftRows, rightRows]: Entity): boolean {
  return leftRows.length > 0 && rightRows.length > 0;
}

export function countRows(entities: readonly Entity[], side: number): number {
  return entities.reduce((rowCount, entity) => rowCount + entity[side].length, 0);
}

export function countLargerSideRows(entities: readonly Entity[]): number {
  return Math.max(countRows(entities, 0), countRows(entities, 1));
}

export function mapRowLists(
  dataset: Dataset,
  transform: (rows: readonly Row[], side: number) => readonly Row[],
): Dataset {
  return { ...dataset, entities: dataset.entities.map((entity) => entity.map(transform)) };
}

/** Applies `transform` to the header and to every row. */
export function mapColumns(dataset: Dataset, transform: (row: Row, side: number) => Row): Dataset {
  const { entities } = mapRowLists(dataset, (rows, side) => rows.map((row) => transform(row, side)));
  return { headers: dataset.headers.map(transform), entities };
}

/** Removes empty rows, and every entity that has a row with the same values as a row of an earlier entity. */
export function removeAmbiguousRows(dataset: Dataset): Dataset {
  const seenKeys = new Set<string>();
  const entities = mapRowLists(dataset, (rows) => rows.filter((row) => row.some(Boolean))).entities.filter((entity) => {
    const keys = entity.flat().map((row) => row.filter(Boolean).sort().join('\t').toLowerCase());
    if (keys.some((key) => seenKeys.has(key))) return false;
    for (const key of keys) seenKeys.add(key);
    return true;
  });
  return { ...dataset, entities };
}

/** Builds the graph of one table, and returns the ids of each entity. Ids are assigned in random order. */
export function buildGraph(
  { headers, entities }: Dataset,
  side: number,
  sampler: Sampler,
): { graph: KnowledgeGraph; ids: string[][] } {
  const ids = entities.map((): string[] => []);
  const builder = new GraphBuilder();
  const rows = entities.flatMap((entity, entityIndex) => entity[side].map((row) => ({ row, entityIndex })));
  sampler.shuffle(rows).forEach(({ row, entityIndex }, rowIndex) => {
    const id = `${'LR'[side]}${rowIndex}`;
    ids[entityIndex].push(id);
    builder.addEntity(id);
    row.forEach((cell, column) => {
      for (const value of cell.split(VALUE_SEPARATOR))
        if (value.trim()) builder.addLiteral(id, headers[side][column], value.trim());
    });
  });
  return { graph: builder.build(), ids };
}

/** Builds both graphs and their links. */
export function buildGraphs(
  dataset: Dataset,
  sampler: Sampler,
): { left: KnowledgeGraph; right: KnowledgeGraph; links: IdPair[] } {
  const [left, right] = SIDES.map((side) => buildGraph(dataset, side, sampler));
  const links = left.ids.flatMap((leftIds, entity) =>
    leftIds.flatMap((leftId) => right.ids[entity].map((rightId): IdPair => [leftId, rightId])),
  );
  return { left: left.graph, right: right.graph, links };
}
