// A rule's values are tabulated as identifiers: those of a never-match rule can conflict, and those of an always-match
// rule can be shared.
import { getOtherSide, type Side, SIDES } from '../../../graph/model/side.js';
import type { Identifiers } from '../../task/identifiers.js';
import { buildIdentifierTables } from '../identifiers/identifier-tables.js';
import { type ColumnValues, isParsed } from './column-values.js';

/** Bounds the combinations of an entity's values, if several columns of a rule have several values each. */
const MAX_KEYS_PER_ENTITY = 1000;

/** A value that does not parse as the column's type is comparable only with others that do not. */
export function tabulateNeverMatchKeys({ type, values }: ColumnValues): Identifiers {
  return buildIdentifierTables([values.left.length, values.right.length], (sideIndex, entity) => {
    const side = SIDES[sideIndex];
    return values[side][entity].map((value) => {
      const isTyped = isParsed(value, type);
      const compatibleKeys = isTyped && type === 'date' ? listDateKeys(value, side) : [value];
      return { scheme: isTyped ? type : 'unparsed', exactKey: value, compatibleKeys };
    });
  });
}

/** An entity has a key for each combination of one value from every column, and so has none if a value is missing. */
export function tabulateAlwaysMatchKeys(columns: readonly ColumnValues[]): Identifiers {
  const entityCounts = SIDES.map((side) => columns[0].values[side].length);
  return buildIdentifierTables(entityCounts, (sideIndex, entity) => {
    let keys = [''];
    for (const { values } of columns) {
      const entityValues = values[SIDES[sideIndex]][entity].slice(0, MAX_KEYS_PER_ENTITY);
      const prefixes = keys.slice(0, MAX_KEYS_PER_ENTITY / entityValues.length);
      keys = prefixes.flatMap((prefix) => entityValues.map((value) => `${prefix}\0${value}`));
    }
    return keys.map((key) => ({ scheme: '', exactKey: key, compatibleKeys: [key] }));
  });
}

/** A left and a right date have a key in common if one includes the other, as 1968 includes 1968-07-16. */
function listDateKeys(date: string, side: Side): string[] {
  const periods = date.split('-').map((_, index, parts) => parts.slice(0, index + 1).join('-'));
  return [`${side} is ${date}`, ...periods.map((period) => `${getOtherSide(side)} is ${period}`)];
}
