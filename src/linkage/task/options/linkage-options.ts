import { availableParallelism } from 'node:os';
import { InputError } from '../../../common/errors.js';
import { DEVICE_NAMES } from '../../../compute/devices/device.js';
import { CARDINALITY_OPTIONS, resolveCardinalityOption } from '../cardinality.js';
import { type EpeaOptions, resolveEpeaOptions } from './epea-options.js';
import { type IptranseOptions, resolveIptranseOptions } from './iptranse-options.js';
import {
  createBooleanSchema,
  createEnumSchema,
  createIntegerSchema,
  createPositiveNumberSchema,
  getDefinedEntries,
  type OptionValues,
  parseOptions,
} from './option-schema.js';
import { PROPERTY_OPTIONS } from './property-options.js';
import { type ResolvedRules, resolveRules, type Rules } from './rule-options.js';

export const METHOD_NAMES = ['soft-pcg', 'epea', 'iptranse'] as const;
export type MethodName = (typeof METHOD_NAMES)[number];

export const DEVICE_CHOICES = ['auto', ...DEVICE_NAMES] as const;

/** Further threads would be idle during the serial part of each iteration. */
const MAX_DEFAULT_THREADS = 8;

/** The options that apply to every method. */
export const COMMON_OPTIONS = {
  method: createEnumSchema(METHOD_NAMES).default('soft-pcg').describe('The alignment method.'),
  device: createEnumSchema(DEVICE_CHOICES)
    .default('auto')
    .describe('The device to train on; by default, the fastest for the job.'),
  threshold: createPositiveNumberSchema(1)
    .default(0.5)
    .describe('A pair is a match if its probability is above this, and the cardinality allows it.'),
  cardinality: createEnumSchema(CARDINALITY_OPTIONS)
    .default('auto')
    .describe('How many left entities may match how many right ones; by default, estimated from the data.'),
  manyToOne: createBooleanSchema().optional().describe('The same as the cardinality many-to-one.'),
  randomSeed: createIntegerSchema(-(2 ** 31), 2 ** 31 - 1)
    .default(1)
    .describe('On the CPU, the same input and random seed give the same result.'),
  threads: createIntegerSchema(1, 64)
    .default(() => Math.min(MAX_DEFAULT_THREADS, availableParallelism()))
    .describe(`The number of threads; by default, one per core, up to ${MAX_DEFAULT_THREADS}.`),
  ...PROPERTY_OPTIONS,
};

type CommonOptions = OptionValues<typeof COMMON_OPTIONS>;

/** The options of a run, as a caller gives them. */
export interface LinkageOptions extends Partial<CommonOptions> {
  readonly rules?: Rules;
  readonly epea?: Partial<EpeaOptions>;
  readonly iptranse?: Partial<IptranseOptions>;
}

/** The options of a run, validated and with all defaults applied. */
export interface ResolvedOptions extends Omit<CommonOptions, 'manyToOne'> {
  readonly rules: ResolvedRules;
  readonly epea: EpeaOptions;
  readonly iptranse: IptranseOptions;
}

/** Throws an `InputError` for an invalid value, or for an option of a method other than `options.method`. */
export function resolveOptions(options: LinkageOptions): ResolvedOptions {
  const { manyToOne, ...commonOptions } = parseOptions(COMMON_OPTIONS, options);
  const optionsByMethod = { epea: options.epea ?? {}, iptranse: options.iptranse ?? {} };
  for (const [method, methodOptions] of Object.entries(optionsByMethod)) {
    const name = getDefinedEntries(methodOptions).at(0)?.[0];
    if (name !== undefined && method !== commonOptions.method)
      throw new InputError(`${name} is an option of ${method}, but the method is ${commonOptions.method}`);
  }
  return {
    ...commonOptions,
    cardinality: resolveCardinalityOption(commonOptions.cardinality, manyToOne),
    rules: resolveRules(options.rules),
    epea: resolveEpeaOptions(optionsByMethod.epea),
    iptranse: resolveIptranseOptions(optionsByMethod.iptranse),
  };
}

export const DEFAULT_OPTIONS = resolveOptions({});
