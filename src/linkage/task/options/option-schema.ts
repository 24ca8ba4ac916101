// Each option is declared once, as a zod schema with its type, range, default and description. The library's types and
// validation, the command-line flags and the GraphQL inputs all derive from those schemas.

// Every command loads this module. zod/v3 imports in about 20 ms; zod and zod/mini take about 100 ms.
import { z } from 'zod/v3';
import { InputError } from '../../../common/errors.js';

/** Option schemas by option name. */
export type OptionShape = Record<string, z.ZodTypeAny>;

/** The values of the options in `Shape`, after defaults are applied. */
export type OptionValues<Shape extends OptionShape> = {
  readonly [Name in keyof Shape]: Readonly<z.output<Shape[Name]>>;
};

/** What a command line or an API needs to declare an option. */
export interface OptionMetadata {
  /** The type of the value, or of each item of a list. Each interface has its own syntax for a `custom` value. */
  readonly type: 'boolean' | 'integer' | 'number' | 'string' | 'enum' | 'custom';
  readonly isList: boolean;
  /** The values of an `enum`. */
  readonly choices?: readonly string[];
  readonly description: string;
}

/** Makes every violation of a schema report `requirement`, a predicate such as "must be a list". */
export function withRequirement(requirement: string): z.RawCreateParams {
  return { errorMap: () => ({ message: requirement }) };
}

export function createBooleanSchema(): z.ZodBoolean {
  return z.boolean(withRequirement('must be true or false'));
}

export function createStringSchema(): z.ZodString {
  return z.string(withRequirement('must be a string'));
}

/** Both bounds are inclusive. */
export function createIntegerSchema(min: number, max: number): z.ZodNumber {
  return z
    .number(withRequirement(`must be an integer from ${min} to ${max}`))
    .int()
    .min(min)
    .max(max);
}

/** @param upperBound Exclusive. */
export function createPositiveNumberSchema(upperBound: number): z.ZodNumber {
  const requirement = upperBound < Infinity ? `must be above 0 and below ${upperBound}` : 'must be above 0';
  return z.number(withRequirement(requirement)).gt(0).lt(upperBound);
}

export function createEnumSchema<Choice extends string>(
  choices: readonly [Choice, ...Choice[]],
): z.ZodEnum<[Choice, ...Choice[]]> {
  const requirement = `must be ${choices.slice(0, -1).join(', ')} or ${choices[choices.length - 1]}`;
  return z.enum(choices, withRequirement(requirement));
}

export function createListSchema<Item extends z.ZodTypeAny>(item: Item): z.ZodArray<Item> {
  return z.array(item, withRequirement('must be a list'));
}

/** A list of string pairs. It may have as many items as a graph has entities, so they are not validated one by one. */
export function createPairListSchema(): z.ZodType<readonly (readonly [string, string])[]> {
  return z.custom(Array.isArray, 'must be a list');
}

/** Returns the entries of `options` whose value is neither undefined nor null. */
export function getDefinedEntries(options: object): [name: string, value: unknown][] {
  return Object.entries(options).filter(([, value]) => value !== undefined && value !== null);
}

/**
 * Validates `options` and applies the defaults. Null counts as undefined. Throws an `InputError` that names the first
 * invalid option and its value.
 * @param method The method that `shape` belongs to. If it is given, an unknown option is an error instead of ignored.
 */
export function parseOptions<Shape extends OptionShape>(
  shape: Shape,
  options: object,
  method?: string,
): OptionValues<Shape> {
  const entries = getDefinedEntries(options);
  const unknownEntry = method === undefined ? undefined : entries.find(([name]) => !Object.hasOwn(shape, name));
  if (unknownEntry) throw new InputError(`${unknownEntry[0]} is not an option of ${method}`);

  const values = Object.fromEntries(entries);
  const result = z.object(shape).safeParse(values);
  if (result.success) return result.data;

  const [{ path, message }] = result.error.issues;
  const [name, itemIndex] = path;
  const isListItem = path.length > 1;
  const value = isListItem ? (values[name] as unknown[])[Number(itemIndex)] : values[name];
  const formattedValue = typeof value === 'number' || typeof value === 'bigint' ? String(value) : JSON.stringify(value);
  throw new InputError(`${isListItem ? 'Each of ' : ''}${name} ${message}, not ${formattedValue}`);
}

export function getOptionMetadata(schema: z.ZodTypeAny): OptionMetadata {
  const description = schema.description ?? '';
  const valueSchema = unwrapSchema(schema);
  const isList = valueSchema instanceof z.ZodArray;
  const itemSchema: unknown = isList ? valueSchema.element : valueSchema;
  if (itemSchema instanceof z.ZodEnum)
    return { type: 'enum', isList, choices: itemSchema.options as string[], description };
  if (itemSchema instanceof z.ZodNumber) return { type: itemSchema.isInt ? 'integer' : 'number', isList, description };
  if (itemSchema instanceof z.ZodBoolean) return { type: 'boolean', isList, description };
  return { type: itemSchema instanceof z.ZodString ? 'string' : 'custom', isList, description };
}

function unwrapSchema(schema: unknown): unknown {
  if (schema instanceof z.ZodDefault) return schema.removeDefault();
  return schema instanceof z.ZodOptional ? schema.unwrap() : schema;
}
