// The one schema of users' rules. It validates the library's option, the command line's file and the API's input.
import { z } from 'zod/v3';
import { InputError } from '../../../common/errors.js';
import { SIDES } from '../../../graph/model/side.js';
import { COLUMN_TYPES } from '../column-types.js';
import { createEnumSchema, withRequirement } from './option-schema.js';

const MAX_LIST_LENGTH = 200;
const MAX_COLUMNS_PER_RULE = 10;
const MAX_NAME_LENGTH = 500;
const MAX_QUOTED_LENGTH = 80;

export const COLUMN_NAME = z
  .string(withRequirement(`must be a column name of 1 to ${MAX_NAME_LENGTH} characters`))
  .min(1)
  .max(MAX_NAME_LENGTH);

/** As in GraphQL, a single name stands for a list of one. */
const COLUMN_NAMES = z.preprocess(
  (value) => (typeof value === 'string' ? [value] : value),
  z
    .array(COLUMN_NAME, withRequirement(`must be a list of 1 to ${MAX_COLUMNS_PER_RULE} column names`))
    .min(1)
    .max(MAX_COLUMNS_PER_RULE),
) as z.ZodType<string[], z.ZodTypeDef, string | readonly string[]>;

export function createObjectSchema<Shape extends z.ZodRawShape>(shape: Shape): z.ZodObject<Shape, 'strict'> {
  return z.strictObject(shape, withRequirement(`must be an object with the keys ${Object.keys(shape).join(', ')}`));
}

function createRuleListSchema<Rule extends z.ZodTypeAny>(rule: Rule): z.ZodDefault<z.ZodReadonly<z.ZodArray<Rule>>> {
  const list = z.array(rule, withRequirement(`must be a list of up to ${MAX_LIST_LENGTH} items`));
  return list.max(MAX_LIST_LENGTH).readonly().default([]);
}

export const COLUMN_TYPE_RULE = createObjectSchema({
  column: COLUMN_NAME.describe('The name of the column.'),
  type: createEnumSchema(COLUMN_TYPES).describe('The type of its values.'),
  side: createEnumSchema(SIDES).optional().describe('The graph whose column is meant. By default, both.'),
}).describe('The declared type of a column.');

export const CORRESPONDENCE_RULE = createObjectSchema({
  left: COLUMN_NAMES.describe('A column of the left graph, or its parts.'),
  right: COLUMN_NAMES.describe('A column of the right graph, or its parts.'),
}).describe('Columns of the two graphs that hold the same information.');

export const ALWAYS_MATCH_RULE = createObjectSchema({
  columns: COLUMN_NAMES.describe('The columns that must all be equal.'),
}).describe('Two entities match if they have equal values in all of these columns.');

export const RULES = createObjectSchema({
  columnTypes: createRuleListSchema(COLUMN_TYPE_RULE).describe('Types that replace the inferred ones.'),
  correspondences: createRuleListSchema(CORRESPONDENCE_RULE).describe('Columns that hold the same information.'),
  neverMatchIfDifferent: createRuleListSchema(COLUMN_NAME).describe(
    'Two entities do not match if they differ in any of these columns. A missing value never differs.',
  ),
  alwaysMatchIfEqual: createRuleListSchema(ALWAYS_MATCH_RULE).describe(
    'Two entities match if they satisfy any of these rules. An earlier rule takes precedence.',
  ),
}).describe('What is known about the columns of two graphs. A column is named by its header, IRI or local name.');

/** What a user knows about the columns of two graphs. */
export type Rules = z.input<typeof RULES>;
/** `Rules`, validated and with all defaults applied. */
export type ResolvedRules = z.output<typeof RULES>;

/** The keys and list indexes that lead to a value in `Rules`. */
export type RulePath = readonly (string | number)[];

/** An invalid rule. The reader of a file finds its line from `path`. */
export class RuleError extends InputError {
  /**
   * @param predicate Completes a sentence whose subject is the rule.
   * @param option The name of the option that holds the rule, at which `path` starts.
   */
  constructor(
    readonly path: RulePath,
    predicate: string,
    readonly option = 'rules',
  ) {
    super(`${formatRulePath(path, option)} ${predicate}`);
  }
}

/** Returns, for example, `rules.correspondences[0].left`. */
export function formatRulePath(path: RulePath, option = 'rules'): string {
  return `${option}${path.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('')}`;
}

/** Validates `rules`, in which a key whose value is null counts as absent. Throws a `RuleError`. */
export function resolveRules(rules: unknown): ResolvedRules {
  return parseRules(RULES, rules, 'rules');
}

/** Like `resolveRules`, for the rules of any `option` and their `schema`. */
export function parseRules<Output>(
  schema: z.ZodType<Output, z.ZodTypeDef, unknown>,
  rules: unknown,
  option: string,
): Output {
  const input = omitNullEntries(rules ?? {}, 3);
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  // A misspelt key also makes a required one missing, and is the more useful of the two issues.
  const { issues } = result.error;
  const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? issues[0];
  const { path, message } = issue;
  if (issue.code === 'unrecognized_keys')
    throw new RuleError(
      [...path, issue.keys[0]],
      `is an unknown key: ${formatRulePath(path, option)} ${message}`,
      option,
    );
  const value = path.reduce((parent, key) => (parent as Record<string, unknown> | undefined)?.[key], input);
  throw new RuleError(
    path,
    value === undefined ? `is missing: it ${message}` : `${message}, not ${quoteValue(value)}`,
    option,
  );
}

export function hasRules(rules: ResolvedRules): boolean {
  return Object.values(rules).some(({ length }) => length > 0);
}

function omitNullEntries(value: unknown, depth: number): unknown {
  if (depth === 0 || typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) return value.map((item) => omitNullEntries(item, depth - 1));
  const entries = Object.entries(value).filter(([, item]) => item !== null);
  return Object.fromEntries(entries.map(([key, item]) => [key, omitNullEntries(item, depth - 1)]));
}

function quoteValue(value: unknown): string {
  if (Array.isArray(value)) return `a list of ${value.length}`;
  return typeof value === 'object' && value ? 'an object' : JSON.stringify(value).slice(0, MAX_QUOTED_LENGTH);
}
