import { Interner } from '../../../graph/collections/interner.js';
import { allocateShared, allocateSharedInts, toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { countLiterals, type KnowledgeGraph, type Literal } from '../../../graph/model/knowledge-graph.js';
import { findDecimalCommaAttributes, getDecimalSeparator } from '../../../graph/text/decimal-separators.js';
import { foldText } from '../../../graph/text/fold.js';
import { type DecimalSeparator, readQuantity } from '../../../graph/text/quantity.js';
import { compactText } from '../../../graph/text/romanise.js';
import { INTS_PER_SKETCH, writeSketch } from './text-comparator.js';

/** The type of a value, which selects its comparator. In a `looseDate`, the order of day and month is ambiguous. */
export const VALUE_KINDS = { text: 0, number: 1, date: 2, looseDate: 3 } as const;

/**
 * A graph's values, parsed once into columns for the comparators. A **field** is one entity's values of one attribute.
 */
export interface ValueTable {
  /** By entity: the range of its fields. */
  readonly fieldStart: Int32Array;
  /** By field: its index in `ValueTables.attributes`. */
  readonly fieldAttribute: Int32Array;
  /** By field: the range of its values. */
  readonly valueStart: Int32Array;
  /** By value: its index among the literals of its entity. */
  readonly literalIndex: Int32Array;
  /** By value: a number that is equal for values that differ only in case, punctuation or script. */
  readonly key: Int32Array;
  /** By value: one of `VALUE_KINDS`. */
  readonly kind: Int32Array;
  /** By value: the number, or the date as yyyymmdd. 0 for text. */
  readonly quantity: Float64Array;
  /** [valueCount, INTS_PER_SKETCH] */
  readonly sketches: Int32Array;
}

export interface ValueTables {
  readonly left: ValueTable;
  readonly right: ValueTable;
  /** The attributes of both graphs, in one index space. */
  readonly attributes: readonly string[];
}

/** The datatype of a literal that is compared as text, even if it looks like a number or a date. */
export const TEXT_DATATYPE = 'kgfuse:text';

const MAX_VALUES_PER_FIELD = 8;

export function buildValueTables(leftGraph: KnowledgeGraph, rightGraph: KnowledgeGraph): ValueTables {
  const [attributes, keys] = [new Interner(), new Interner()];
  const [left, right] = [leftGraph, rightGraph].map((graph) => {
    const decimalCommaAttributes = findDecimalCommaAttributes(graph);
    return buildValueTable(graph, (literal) => getDecimalSeparator(literal, decimalCommaAttributes), attributes, keys);
  });
  return { left, right, attributes: attributes.strings };
}

/**
 * Parses the literals of `graph`, except those whose folded text is empty.
 * @param attributes Must be shared by tables that are compared with each other, as must `keys`.
 */
export function buildValueTable(
  graph: Pick<KnowledgeGraph, 'literals'>,
  getSeparator: (literal: Literal, entity: number) => DecimalSeparator,
  attributes = new Interner(),
  keys = new Interner(),
): ValueTable {
  const capacity = countLiterals(graph);
  const [literal, key, kind] = [0, 1, 2].map(() => allocateSharedInts(capacity));
  const quantity = allocateShared<Float64Array>(Float64Array, capacity);
  const sketches = allocateSharedInts(INTS_PER_SKETCH * capacity);
  const fieldStart = allocateSharedInts(graph.literals.length + 1);
  const fieldAttribute: number[] = [];
  const valueStart: number[] = [];
  let valueCount = 0;
  graph.literals.forEach((literals, entity) => {
    literals.forEach(({ attribute, value, datatype }, literalIndex) => {
      const foldedText = foldText(value);
      if (foldedText === '') return;
      const attributeIndex = attributes.intern(attribute);
      const isNewField = fieldAttribute.length === fieldStart[entity] || fieldAttribute.at(-1) !== attributeIndex;
      if (isNewField) {
        fieldAttribute.push(attributeIndex);
        valueStart.push(valueCount);
      } else if (valueCount - valueStart[valueStart.length - 1] === MAX_VALUES_PER_FIELD) return;
      const parsed =
        datatype === TEXT_DATATYPE ? undefined : readQuantity(value, getSeparator(literals[literalIndex], entity));
      literal[valueCount] = literalIndex;
      key[valueCount] = keys.intern(compactText(foldedText));
      kind[valueCount] = VALUE_KINDS[parsed?.kind ?? 'text'];
      quantity[valueCount] = parsed?.value ?? 0;
      writeSketch(foldedText, sketches, valueCount++);
    });
    fieldStart[entity + 1] = fieldAttribute.length;
  });
  valueStart.push(valueCount);
  return {
    fieldStart,
    fieldAttribute: toSharedInts(fieldAttribute),
    valueStart: toSharedInts(valueStart),
    literalIndex: literal,
    key,
    kind,
    quantity,
    sketches,
  };
}
