import { formatEnumName } from '../../../../common/enum-name.js';
import { builder } from '../builder.js';

/**
 * Creates an enum from a list of string constants. The constant `soft-pcg` gets the name SOFT_PCG.
 * @param valueDescriptions The description of each constant.
 */
export function createEnumType<Choice extends string>(
  name: string,
  description: string,
  choices: readonly Choice[],
  valueDescriptions: Record<NoInfer<Choice>, string>,
): PothosSchemaTypes.EnumRef<typeof builder.$inferSchemaTypes, Choice, Choice> {
  const values = choices.map((value): [string, { value: Choice; description: string }] => [
    formatEnumName(value),
    { value, description: valueDescriptions[value] },
  ]);
  // Pothos cannot infer the type of generic values.
  return builder.enumType(name, { description, values: Object.fromEntries(values) }) as never;
}
