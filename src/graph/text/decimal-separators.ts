import { getOrCreate } from '../../common/memoize.js';
import type { KnowledgeGraph, Literal } from '../model/knowledge-graph.js';
import { type DecimalSeparator, detectDecimalSeparator } from './quantity.js';

/** The lexical form of these XSD types always has a decimal point. */
const NUMERIC_DATATYPE = /#(decimal|double|float)$/;
/** Cached because graphs are immutable, and a run needs the result several times. */
const attributesByGraph = new WeakMap<object, ReadonlySet<string>>();

/** Calls `visit` with each value and its column. */
type ValueIterator<Column> = (visit: (column: Column, value: string) => void) => void;

/** The attributes in which more unambiguous numbers have a decimal comma than a decimal point. */
export function findDecimalCommaAttributes(graph: Pick<KnowledgeGraph, 'literals'>): ReadonlySet<string> {
  return getOrCreate(attributesByGraph, graph, () => findDecimalCommaColumns(iterateValues(graph)));
}

/** The columns in which more of the unambiguous numbers that `forEachValue` visits have a decimal comma than a point. */
export function findDecimalCommaColumns<Column>(forEachValue: ValueIterator<Column>): Set<Column> {
  const separators = [...inferDecimalSeparators(forEachValue)];
  return new Set(separators.flatMap(([column, separator]) => (separator === ',' ? [column] : [])));
}

/** By column, the separator of most of its unambiguous numbers, if it has any. A tie gives the point. */
export function inferDecimalSeparators<Column>(forEachValue: ValueIterator<Column>): Map<Column, DecimalSeparator> {
  const commaMajorities = new Map<Column, number>();
  forEachValue((column, value) => {
    const separator = detectDecimalSeparator(value);
    if (separator) commaMajorities.set(column, (commaMajorities.get(column) ?? 0) + (separator === ',' ? 1 : -1));
  });
  return new Map([...commaMajorities].map(([column, majority]) => [column, majority > 0 ? ',' : '.']));
}

/** Iterates over the values of a graph, with their attributes as columns. */
export function iterateValues({ literals }: Pick<KnowledgeGraph, 'literals'>): ValueIterator<string> {
  return (visit) => {
    for (const entityLiterals of literals) for (const { attribute, value } of entityLiterals) visit(attribute, value);
  };
}

/** The convention by which `literal` is read, given the `findDecimalCommaAttributes` result of its graph. */
export function getDecimalSeparator(
  literal: Pick<Literal, 'attribute' | 'datatype'>,
  decimalCommaAttributes: ReadonlySet<string>,
): DecimalSeparator {
  return decimalCommaAttributes.has(literal.attribute) && !hasNumericDatatype(literal) ? ',' : '.';
}

export function hasNumericDatatype({ datatype }: Pick<Literal, 'datatype'>): boolean {
  return NUMERIC_DATATYPE.test(datatype);
}
