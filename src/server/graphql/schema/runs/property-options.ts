import { getOptionMetadata } from '../../../../linkage/task/options/option-schema.js';
import {
  PROPERTY_OPTION_NAMES,
  PROPERTY_OPTIONS,
  type PropertyOptions,
} from '../../../../linkage/task/options/property-options.js';
import { builder } from '../builder.js';

/** Creates one field for each option that names types or properties. */
export function createPropertyOptionFields<Field>(
  createField: (description: string, name: keyof PropertyOptions) => Field,
): Record<keyof PropertyOptions, Field> {
  const entries = PROPERTY_OPTION_NAMES.map((name) => {
    const { description } = getOptionMetadata(PROPERTY_OPTIONS[name]);
    return [name, createField(description, name)];
  });
  return Object.fromEntries(entries) as Record<keyof PropertyOptions, Field>;
}

export const HintsType = builder.objectRef<Partial<PropertyOptions>>('Hints').implement({
  description: 'The types and properties that were named in `RunOptions`.',
  fields: (t) =>
    createPropertyOptionFields((description, name) =>
      t.stringList({ description, resolve: (options) => options[name] ?? [] }),
    ),
});
