// The one schema of survivorship rules. It validates the library's option, the command line's file and the API's input.
import { z } from 'zod/v3';
import { createEnumSchema, createStringSchema, withRequirement } from '../../linkage/task/options/option-schema.js';
import {
  COLUMN_NAME,
  createObjectSchema,
  parseRules,
  RuleError,
  type RulePath,
} from '../../linkage/task/options/rule-options.js';

export const SURVIVORSHIP_OPTION = 'survivorship';
export const SURVIVORSHIP_STRATEGIES = ['most-frequent', 'most-complete', 'most-recent', 'preferred-source'] as const;
export const MAX_COLUMN_RULES = 200;
export const MAX_TYPED_VALUE_LENGTH = 10_000;
const MAX_PREFERRED_SOURCES = 64;

const RULE_SHAPE = {
  strategy: createEnumSchema(SURVIVORSHIP_STRATEGIES),
  /** For `most-recent`: the column that dates each record. */
  dateColumn: COLUMN_NAME.optional(),
  /** For `preferred-source`: source names, in descending order of preference. */
  sources: z
    .array(createStringSchema(), withRequirement(`must be a list of 1 to ${MAX_PREFERRED_SOURCES} source names`))
    .min(1)
    .max(MAX_PREFERRED_SOURCES)
    .readonly()
    .optional(),
};
const RULE = createObjectSchema(RULE_SHAPE);
const COLUMN_RULE = createObjectSchema({ column: COLUMN_NAME, ...RULE_SHAPE });

const CHOICE = createObjectSchema({
  column: COLUMN_NAME,
  /** With `id`: a record. The choice applies to the cluster that contains it. */
  source: createStringSchema(),
  id: z.string(withRequirement('must be a string, in quotes if it is numeric')),
  /** Replaces the record's own value. The empty string leaves the column empty. */
  value: z
    .string(withRequirement(`must be a string of up to ${MAX_TYPED_VALUE_LENGTH} characters`))
    .max(MAX_TYPED_VALUE_LENGTH)
    .optional(),
});

const SURVIVORSHIP = createObjectSchema({
  /** The rule of every column that has none of its own. */
  default: RULE.default({ strategy: 'most-frequent' }),
  columns: z
    .array(COLUMN_RULE, withRequirement(`must be a list of up to ${MAX_COLUMN_RULES} rules`))
    .max(MAX_COLUMN_RULES)
    .readonly()
    .default([]),
  /** A curator's choices, which override the rules. A later one overrides an earlier one. */
  choices: z.array(CHOICE, withRequirement('must be a list')).readonly().default([]),
});

/** Determines which value of each column a golden record gets. */
export type Survivorship = z.input<typeof SURVIVORSHIP>;
/** `Survivorship`, validated and with all defaults applied. */
export type ResolvedSurvivorship = z.output<typeof SURVIVORSHIP>;
export type SurvivorshipRule = z.output<typeof RULE>;

/** The strategy that requires each parameter. No other accepts it. */
const PARAMETER_STRATEGIES = { dateColumn: 'most-recent', sources: 'preferred-source' } as const;

/** Validates the structure of `survivorship`, in which null counts as absent. Throws a `RuleError`. */
export function resolveSurvivorship(survivorship: unknown): ResolvedSurvivorship {
  const resolved = parseRules(SURVIVORSHIP, survivorship, SURVIVORSHIP_OPTION);
  checkParameters(resolved.default, ['default']);
  resolved.columns.forEach((rule, index) => checkParameters(rule, ['columns', index]));
  return resolved;
}

/** @param predicate Completes a sentence whose subject is the rule at `path`. */
export function createSurvivorshipError(path: RulePath, predicate: string): RuleError {
  return new RuleError(path, predicate, SURVIVORSHIP_OPTION);
}

function checkParameters(rule: SurvivorshipRule, path: RulePath): void {
  for (const parameter of ['dateColumn', 'sources'] as const) {
    const strategy = PARAMETER_STRATEGIES[parameter];
    if (rule.strategy === strategy && rule[parameter] === undefined)
      throw createSurvivorshipError([...path, parameter], `is missing: the strategy ${strategy} requires it`);
    if (rule.strategy !== strategy && rule[parameter] !== undefined)
      throw createSurvivorshipError([...path, parameter], `applies only to the strategy ${strategy}`);
  }
}
