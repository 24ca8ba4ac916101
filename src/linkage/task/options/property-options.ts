import { createListSchema, createStringSchema, type OptionValues } from './option-schema.js';

const NAME_LIST = createListSchema(createStringSchema()).default([]);

export const PROPERTY_OPTIONS = {
  types: NAME_LIST.describe(
    'Align only entities of these classes and their subclasses; the others are still evidence.',
  ),
  nameProperties: NAME_LIST.describe(
    'The properties that hold names, instead of those ending in name, label or title.',
  ),
  identifierProperties: NAME_LIST.describe(
    'Identifying properties: two entities match if only they share a value, and do not if their values differ.',
  ),
  ignoredProperties: NAME_LIST.describe('The attributes, columns or relations to exclude from the evidence.'),
};

/** Options that name types and properties, each by its IRI, its local name or its column header. */
export type PropertyOptions = OptionValues<typeof PROPERTY_OPTIONS>;

export const PROPERTY_OPTION_NAMES = Object.keys(PROPERTY_OPTIONS) as (keyof PropertyOptions)[];
