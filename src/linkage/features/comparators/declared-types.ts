import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { type Side, SIDES } from '../../../graph/model/side.js';
import { normalizeColumns } from '../../preprocessing/columns/normalize-columns.js';
import type { ColumnType } from '../../task/column-types.js';
import type { LinkageSources } from '../../task/sources.js';
import { buildValueTables, TEXT_DATATYPE, type ValueTables } from './value-table.js';

const NUMERIC_TYPES: readonly ColumnType[] = ['date', 'number', 'quantity'];

/**
 * Builds the value tables of `sources`. An attribute that has one of the declared types contributes its canonical values,
 * even if its own type is inferred, so that it stays comparable with a declared attribute of the other graph.
 */
export function buildTypedValueTables(sources: Pick<LinkageSources, Side>): ValueTables {
  const declaredTypes = new Set(SIDES.flatMap((side) => [...(sources[side].declaredTypes?.values() ?? [])]));
  if (declaredTypes.size === 0) return buildValueTables(sources.left.graph, sources.right.graph);
  const normalized = normalizeColumns(sources);
  const [left, right] = SIDES.map((side): KnowledgeGraph => {
    const { graph } = sources[side];
    const { types, values } = normalized[side];
    const literals = graph.literals.map((entityLiterals, entity) =>
      entityLiterals.map((literal, index) => {
        const type = types.get(literal.attribute);
        if (!type || !declaredTypes.has(type)) return literal;
        const datatype = NUMERIC_TYPES.includes(type) ? literal.datatype : TEXT_DATATYPE;
        return { ...literal, value: values[entity][index], datatype };
      }),
    );
    return { ...graph, literals };
  });
  return buildValueTables(left, right);
}
