import { getOrCreate } from '../../common/memoize.js';
import type { KnowledgeGraph, Literal } from '../model/knowledge-graph.js';
import { DATE_ORDERS, type DateOrder, detectDateOrder } from './date-parts.js';
import { hasNumericDatatype, inferDecimalSeparators, iterateValues } from './decimal-separators.js';
import type { DecimalSeparator } from './quantity.js';

/** How an attribute writes ambiguous values such as `1.234` and `03/04/2020`. A field is undefined if unknown. */
export interface ValueFormat {
  readonly decimalSeparator?: DecimalSeparator;
  readonly dateOrder?: DateOrder;
}

/** By attribute. An attribute whose format is entirely unknown has no entry. */
export type ValueFormats = ReadonlyMap<string, ValueFormat>;

export interface FormattedLiteral {
  readonly literal: Literal;
  readonly format?: ValueFormat;
}

const YEAR_LAST_DATE = /^(\d\d?)[-/.](\d\d?)[-/.]\d{4}\b/;
const MIN_CONSENSUS_FRACTION = 0.9;

const formatsByGraph = new WeakMap<object, ValueFormats>();

/** Infers the format of each attribute of `graph` from its unambiguous values, once for each graph. */
export function inferValueFormats(graph: Pick<KnowledgeGraph, 'literals'>): ValueFormats {
  return getOrCreate(formatsByGraph, graph, () => {
    const formats = new Map<string, ValueFormat>();
    for (const [attribute, decimalSeparator] of inferDecimalSeparators(iterateValues(graph)))
      formats.set(attribute, { decimalSeparator });
    for (const [attribute, dateOrder] of inferDateOrders(graph))
      formats.set(attribute, { ...formats.get(attribute), dateOrder });
    return formats;
  });
}

/** The format in which `literal` is read, given the `formats` of its graph. */
export function getValueFormat(literal: Literal, formats: ValueFormats | undefined): ValueFormat | undefined {
  return hasNumericDatatype(literal) ? { decimalSeparator: '.' } : formats?.get(literal.attribute);
}

function inferDateOrders(graph: Pick<KnowledgeGraph, 'literals'>): [attribute: string, order: DateOrder][] {
  const countsByAttribute = new Map<string, Record<DateOrder, number>>();
  iterateValues(graph)((attribute, value) => {
    const match = YEAR_LAST_DATE.exec(value);
    const order = match && detectDateOrder(Number(match[1]), Number(match[2]));
    if (order) getOrCreate(countsByAttribute, attribute, () => ({ dayFirst: 0, monthFirst: 0 }))[order]++;
  });
  return [...countsByAttribute].flatMap(([attribute, counts]) => {
    const minCount = MIN_CONSENSUS_FRACTION * (counts.dayFirst + counts.monthFirst);
    const order = DATE_ORDERS.find((candidate) => counts[candidate] >= minCount);
    return order ? [[attribute, order]] : [];
  });
}
