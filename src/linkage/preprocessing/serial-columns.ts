import { getOrCreate } from '../../common/memoize.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import { foldLetters } from '../../graph/text/fold.js';
import { isGlobalId, isRowNumber } from '../../graph/text/names.js';
import {
  areSerialIds,
  isConsecutive,
  isCounterHeader,
  isShortNumber,
  parseSerialNumber,
  startsAtFirstRow,
} from '../../graph/text/serial-numbers.js';

/** An attribute whose values may only number the rows. */
export interface SerialColumn {
  readonly attribute: string;
  readonly values: readonly string[];
  /** A `counter` has a generic header and starts at the first row. `entityIds` are ids that are not values too. */
  readonly kind: 'counter' | 'serial' | 'entityIds';
  readonly startsAtFirstRow: boolean;
  /** Whether the attribute also has values that are not serial numbers. */
  readonly hasOtherValues: boolean;
}

interface ColumnSummary {
  valueCount: number;
  readonly numberedValues: string[];
  /** The numbered values that are their entity's id. */
  readonly idValues: string[];
}

/** The attribute under which the methods see entity ids that prove to be a shared key. */
export const ENTITY_ID_ATTRIBUTE = '(id)';

/** The serial-number columns of a table or a property graph. RDF properties are not columns. */
export function findSerialColumns(graph: KnowledgeGraph): SerialColumn[] {
  const columns = [...summarizeColumns(graph)].flatMap(([attribute, summary]): SerialColumn[] => {
    const { valueCount, numberedValues: values, idValues } = summary;
    const isNumbered = 2 * values.length > valueCount;
    const isCounter =
      isNumbered && isCounterHeader(attribute) && startsAtFirstRow(values) && hasDenseRange(attribute, values);
    // A key column shares its attribute with the foreign keys to it, which are relations too and may outnumber it.
    const isKeyColumn = 2 * idValues.length > values.length || graph.relations.includes(attribute);
    const isSerial =
      (isNumbered && isConsecutive(attribute, values)) || (isKeyColumn && areSerialIds(attribute, idValues));
    if (!isCounter && !isSerial) return [];
    const kind = isCounter ? 'counter' : 'serial';
    return [
      {
        attribute,
        values,
        kind,
        startsAtFirstRow: startsAtFirstRow(values),
        hasOtherValues: values.length < valueCount,
      },
    ];
  });
  const ids = graph.entities.filter((_, entity) => hasIdOnlyKey(graph, entity));
  if (ids.length === 0) return columns;
  const isFromFirstRow = ids.every(isShortNumber) && startsAtFirstRow(ids);
  return [
    ...columns,
    {
      attribute: ENTITY_ID_ATTRIBUTE,
      values: ids,
      kind: 'entityIds',
      startsAtFirstRow: isFromFirstRow,
      hasOtherValues: false,
    },
  ];
}

/** Whether the entity's id came from its source's key column, and that column is not among its values. */
export function hasIdOnlyKey({ entities, literals }: KnowledgeGraph, entity: number): boolean {
  const id = entities[entity];
  if (literals[entity].length === 0 || isGlobalId(id) || id.startsWith('_:') || isRowNumber(id)) return false;
  return !literals[entity].some(({ value }) => isEntityId(id, value));
}

/** Concatenated tables repeat their counters, so only the distinct values count. */
function hasDenseRange(attribute: string, values: readonly string[]): boolean {
  return isConsecutive(attribute, [...new Set(values)]);
}

/** An id may have a namespace, as in `orders/7` and `Person:7`. */
function isEntityId(id: string, value: string): boolean {
  return id === value || (id.endsWith(value) && '/:'.includes(id[id.length - value.length - 1]));
}

function summarizeColumns({ entities, literals }: KnowledgeGraph): Map<string, ColumnSummary> {
  const summaries = new Map<string, ColumnSummary>();
  literals.forEach((entityLiterals, entity) => {
    for (const { attribute, value } of entityLiterals) {
      if (isGlobalId(attribute)) continue;
      const summary = getOrCreate(summaries, attribute, () => ({ valueCount: 0, numberedValues: [], idValues: [] }));
      summary.valueCount++;
      if (!parseSerialNumber(value)) continue;
      summary.numberedValues.push(value);
      if (isEntityId(entities[entity], value)) summary.idValues.push(value);
    }
  });
  return summaries;
}

/** Fewer distinct values are in order by chance too often. */
const MIN_STEP_COUNT = 6;
/** Collations differ on accents, spaces and punctuation. */
const MAX_INVERSION_FRACTION = 0.02;

/**
 * Whether the numbers of `serialAttribute` follow the alphabetical order of another attribute, as those of rows that
 * were sorted and then numbered do. Values with digits do not count, since dates and codes grow with a real key too.
 */
export function followsSortOrder({ literals }: KnowledgeGraph, serialAttribute: string): boolean {
  const numberedRows = literals.flatMap((row) => {
    const serial = parseSerialNumber(row.find(({ attribute }) => attribute === serialAttribute)?.value ?? '');
    return serial ? { number: serial.number, row } : [];
  });
  const orders = new Map<string, { previousText: string; ascendingCount: number; descendingCount: number }>();
  for (const { row } of numberedRows.sort((a, b) => a.number - b.number)) {
    for (const { attribute, value } of row) {
      if (/\d/.test(value)) continue;
      const text = foldLetters(value);
      const order = getOrCreate(orders, attribute, () => ({
        previousText: text,
        ascendingCount: 0,
        descendingCount: 0,
      }));
      order.ascendingCount += Number(text > order.previousText);
      order.descendingCount += Number(text < order.previousText);
      order.previousText = text;
    }
  }
  return [...orders.values()].some(({ ascendingCount, descendingCount }) => {
    const stepCount = ascendingCount + descendingCount;
    return (
      stepCount >= MIN_STEP_COUNT && Math.min(ascendingCount, descendingCount) <= MAX_INVERSION_FRACTION * stepCount
    );
  });
}
