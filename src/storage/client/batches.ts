import { filterIndexes } from '../../graph/collections/typed-arrays.js';
import type { QueryRunner } from './database.js';

export const ROWS_PER_BATCH = 10_000;
/** Rows with long strings end a batch early, so that no transaction exceeds Neo4j's heap. */
const MAX_CHARACTERS_PER_BATCH = 20_000_000;
/** The cost of each string in a list, in addition to its length. */
const OVERHEAD_CHARACTERS_PER_LIST_ITEM = 50;

type Cell = null | number | boolean | string | readonly string[];
export type Row = Record<string, Cell>;

export interface BatchWriter extends QueryRunner {
  /** The number of batches in flight, by default 1. More need rows that lock no common node, and no transaction. */
  readonly concurrency?: number;
  /** Called after each batch. */
  readonly onWritten?: (rowCount: number) => void;
}

/** A statement for rows that are grouped by one node. It seeks that node once for each group of consecutive rows. */
interface GroupedStatement {
  /** The name of the node's variable, and of the column that identifies it. */
  readonly groupColumn: string;
  /** The clause that binds the node. */
  readonly matchClause: string;
  readonly cypher: string;
}

/**
 * Runs a statement for each row, in batches. Rows are sent as columns, which the driver encodes many times faster
 * than maps.
 * @param statement Cypher in which `$name[i]` is the current row's value of `name`.
 * @param constants Parameters that are the same for all rows.
 */
export async function writeRows(
  { query, concurrency = 1, onWritten }: BatchWriter,
  statement: string | GroupedStatement,
  rows: Iterable<Row>,
  constants: Record<string, unknown> = {},
): Promise<void> {
  const batches = generateBatches(rows);
  // A loop that fails closes the shared generator, which ends the other loops.
  const writeBatches = async (): Promise<void> => {
    for (const { columns, rowCount } of batches) {
      const parameters = { ...constants, ...columns, rowCount };
      await (typeof statement === 'string'
        ? query(`UNWIND range(0, toInteger($rowCount) - 1) AS i ${statement}`, parameters)
        : query(buildGroupedCypher(statement), {
            ...parameters,
            groupStarts: findGroupStarts(columns[statement.groupColumn]),
          }));
      onWritten?.(rowCount);
    }
  };
  const loops = Array.from({ length: concurrency }, writeBatches);
  await Promise.allSettled(loops);
  await Promise.all(loops);
}

/**
 * Returns a statement for `writeRows` that binds two nodes and then runs `cypher`.
 * @param endpoints The nodes' variables. The columns of the same names hold their keys minus the constant `$firstKey`.
 */
export function matchEndpoints(
  label: 'KgfuseEntity' | 'KgfusePair',
  endpoints: readonly [start: string, end: string],
  cypher: string,
): GroupedStatement {
  const [matchStart, matchEnd] = endpoints.map(
    (name) => `MATCH (${name}:${label} {key: toInteger($firstKey + $${name}[i])})`,
  );
  return { groupColumn: endpoints[0], matchClause: matchStart, cypher: `${matchEnd} ${cypher}` };
}

function buildGroupedCypher({ groupColumn, matchClause, cypher }: GroupedStatement): string {
  return `UNWIND range(0, size($groupStarts) - 2) AS groupIndex
    WITH toInteger($groupStarts[groupIndex]) AS i, toInteger($groupStarts[groupIndex + 1]) AS groupEnd
    ${matchClause} WITH ${groupColumn}, range(i, groupEnd - 1) AS rows UNWIND rows AS i ${cypher}`;
}

/** Returns the index at which each run of equal cells starts, followed by the length of `column`. */
function findGroupStarts(column: readonly Cell[]): number[] {
  return [...filterIndexes(column.length, (row) => column[row] !== column[row - 1]), column.length];
}

function* generateBatches(rows: Iterable<Row>): Generator<{ columns: Record<string, Cell[]>; rowCount: number }> {
  let columns: Record<string, Cell[]> = {};
  let [rowCount, characterCount] = [0, 0];
  for (const row of rows) {
    for (const name in row) {
      (columns[name] ??= []).push(row[name]);
      characterCount += countCharacters(row[name]);
    }
    if (++rowCount < ROWS_PER_BATCH && characterCount <= MAX_CHARACTERS_PER_BATCH) continue;
    yield { columns, rowCount };
    [columns, rowCount, characterCount] = [{}, 0, 0];
  }
  if (rowCount > 0) yield { columns, rowCount };
}

function countCharacters(cell: Cell): number {
  if (typeof cell === 'string') return cell.length;
  if (cell === null || typeof cell !== 'object') return 0;
  return cell.reduce((sum, text) => sum + text.length + OVERHEAD_CHARACTERS_PER_LIST_ITEM, 0);
}
