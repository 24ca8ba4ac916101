import { getOrCreate } from '../../../common/memoize.js';
import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { foldText } from '../../../graph/text/fold.js';
import type { Identifiers } from '../../task/identifiers.js';
import { createDateNormalizer } from './date-normalizer.js';
import { buildIdentifierTables } from './identifier-tables.js';
import type { IdentifierColumn, NormalizedIdentifier } from './normalizer.js';
import { createPhoneNormalizer } from './phone-normalizer.js';
import { createTextNormalizer } from './text-normalizer.js';

/**
 * Normalizes the values of `attributes` (one set for each graph). An attribute that both graphs have is its own scheme.
 * All attributes that only one graph has form one common scheme.
 */
export function tabulateIdentifiers(
  graphs: readonly KnowledgeGraph[],
  attributes: readonly ReadonlySet<string>[],
): Identifiers {
  const getScheme = ({ side, attribute }: IdentifierColumn): string =>
    attributes[1 - side].has(attribute) ? `=${attribute}` : '';
  const columns = graphs.map((graph, side) => collectColumns(graph, side, attributes[side]));
  const allColumns = columns.flatMap((byAttribute) => [...byAttribute.values()]);
  const normalizers = new Map<string, ReturnType<typeof createNormalizer>>();
  const entityCounts = graphs.map(({ literals }) => literals.length);
  return buildIdentifierTables(entityCounts, function* (side, entity) {
    for (const { attribute, value } of graphs[side].literals[entity]) {
      const column = columns[side].get(attribute);
      if (!column || foldText(value) === '') continue;
      const schemeName = getScheme(column);
      const normalize = getOrCreate(normalizers, schemeName, () =>
        createNormalizer(allColumns.filter((other) => getScheme(other) === schemeName)),
      );
      const { type, exactKey, compatibleKeys } = normalize(value, column);
      yield { scheme: `${type}${schemeName}`, exactKey, compatibleKeys };
    }
  });
}

function collectColumns(
  { literals }: KnowledgeGraph,
  side: number,
  attributes: ReadonlySet<string>,
): Map<string, IdentifierColumn> {
  const columns = new Map([...attributes].map((attribute) => [attribute, { side, attribute, values: [] as string[] }]));
  for (const entityLiterals of literals) {
    for (const { attribute, value } of entityLiterals) {
      const column = columns.get(attribute);
      if (column && foldText(value) !== '') column.values.push(value);
    }
  }
  return columns;
}

function createNormalizer(
  columns: readonly IdentifierColumn[],
): (value: string, column: IdentifierColumn) => NormalizedIdentifier {
  const normalizeDate = createDateNormalizer(columns);
  const normalizePhone = createPhoneNormalizer(columns);
  const normalizeText = createTextNormalizer(columns);
  return (value, column) => normalizeDate?.(value, column) ?? normalizePhone?.(value, column) ?? normalizeText(value);
}
