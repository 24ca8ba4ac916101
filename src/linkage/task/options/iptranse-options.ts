import { InputError } from '../../../common/errors.js';
import {
  createEnumSchema,
  createIntegerSchema,
  createListSchema,
  createPairListSchema,
  createPositiveNumberSchema,
  type OptionValues,
  parseOptions,
} from './option-schema.js';

export const PRESETS = ['fast', 'paper'] as const;
export const EMBEDDING_MODELS = ['transe', 'ptranse'] as const;
export const JOINT_MODELS = ['sharing', 'translation', 'linear'] as const;
export const ITERATIONS = ['soft', 'hard', 'none'] as const;
export const PAIRINGS = ['matched', 'nearest'] as const;

const MAX_EPOCHS = 100_000;

/** The defaults of the optional ones depend on `preset`. */
export const IPTRANSE_OPTIONS = {
  preset: createEnumSchema(PRESETS).default('fast').describe('The set of defaults for the other options.'),
  embedding: createEnumSchema(EMBEDDING_MODELS)
    .default('ptranse')
    .describe('The embedding model of each graph, with or without two-step paths.'),
  joint: createEnumSchema(JOINT_MODELS)
    .default('sharing')
    .describe('The model by which seeds join the two embedding spaces.'),
  iteration: createEnumSchema(ITERATIONS).default('soft').describe('How newly aligned pairs are used in training.'),
  pairing: createEnumSchema(PAIRINGS)
    .optional()
    .describe('How newly aligned pairs are selected: by the calibrated assignment, or by distance as in the paper.'),
  dimensions: createIntegerSchema(2, 512).optional().describe('The length of each vector.'),
  margin: createPositiveNumberSchema(1000).optional().describe('The margin γ of the ranking loss.'),
  learningRate: createPositiveNumberSchema(1)
    .optional()
    .describe('The learning rate λ, which decays to zero in the fast preset.'),
  epochs: createIntegerSchema(1, MAX_EPOCHS).optional().describe('The number of epochs of all rounds together.'),
  alignAt: createListSchema(createIntegerSchema(1, MAX_EPOCHS))
    .optional()
    .describe('The schedule B: the epochs after which entities are aligned, each of which ends a round.'),
  mostAligned: createListSchema(createPositiveNumberSchema(Infinity))
    .optional()
    .describe(
      'The limits C: the maximum number of newly aligned pairs in each round, or below 1, a fraction of the unlabelled entities.',
    ),
  distanceThreshold: createPositiveNumberSchema(1000)
    .optional()
    .describe('The distance θ below which the nearest pairing selects a pair.'),
  steepness: createPositiveNumberSchema(1000)
    .optional()
    .describe("The steepness k with which the nearest pairing raises a pair's reliability as its distance falls."),
  relationPairs: createPairListSchema()
    .default([])
    .describe('Pairs of a left and a right relation that are equivalent, and so share a vector.'),
};

type ParsedOptions = OptionValues<typeof IPTRANSE_OPTIONS>;

/** The options of the method `iptranse`. */
export type IptranseOptions = { [Name in keyof ParsedOptions]: NonNullable<ParsedOptions[Name]> };

/** When the fast preset aligns, as fractions of the epochs. Distance is unreliable until the learning rate has decayed. */
const FAST_SCHEDULES = { matched: [0.4, 0.52, 0.64, 0.76, 0.88], nearest: [0.75, 0.82, 0.89, 0.95] };
const PAPER_SCHEDULE = [2 / 6, 3 / 6, 4 / 6, 5 / 6];

/** Validates `options` and applies their preset. Throws an `InputError` for an invalid, unknown or ineffective option. */
export function resolveIptranseOptions(options: Partial<IptranseOptions>): IptranseOptions {
  const parsed = parseOptions(IPTRANSE_OPTIONS, options, 'iptranse');
  const resolved = parsed.preset === 'paper' ? applyPaperPreset(parsed) : applyFastPreset(parsed);
  const { epochs, alignAt, mostAligned, iteration, pairing } = resolved;

  if (!alignAt.every((epoch, index) => epoch < epochs && (index === 0 || epoch > alignAt[index - 1])))
    throw new InputError(`alignAt must increase and stay below the ${epochs} epochs, not ${alignAt.join(', ')}`);
  if (parsed.mostAligned !== undefined && iteration === 'none')
    throw new InputError('mostAligned has no effect if iteration is none');
  for (const name of ['distanceThreshold', 'steepness'] as const) {
    if (parsed[name] !== undefined && pairing !== 'nearest')
      throw new InputError(`${name} has no effect unless pairing is nearest`);
  }
  if (mostAligned.length !== alignAt.length)
    throw new InputError(`mostAligned must have a number for each of the ${alignAt.length} epochs in alignAt`);
  return resolved;
}

function applyPaperPreset(options: ParsedOptions): IptranseOptions {
  const {
    pairing = 'nearest',
    dimensions = 50,
    margin = 1,
    learningRate = 0.001,
    epochs = 3000,
    alignAt = scaleSchedule(PAPER_SCHEDULE, epochs),
    mostAligned = alignAt.map((_, index) => 5000 + 1000 * index),
    distanceThreshold = options.iteration === 'hard' ? 1 : 3,
    steepness = 1,
  } = options;
  const training = { dimensions, margin, learningRate, epochs };
  return { ...options, ...training, pairing, alignAt, mostAligned, distanceThreshold, steepness };
}

function applyFastPreset(options: ParsedOptions): IptranseOptions {
  const { dimensions = 96 } = options;
  // The L1 distance between unit vectors grows with the square root of their length.
  const distanceScale = Math.sqrt(dimensions);
  const {
    pairing = 'matched',
    margin = 0.375 * distanceScale,
    learningRate = 0.01,
    epochs = 300,
    alignAt = scaleSchedule(FAST_SCHEDULES[pairing], epochs),
    mostAligned = alignAt.map((_, index) => 0.4 + (0.5 * (index + 1)) / alignAt.length),
    distanceThreshold = (options.iteration === 'hard' ? 0.3 : 0.6) * distanceScale,
    steepness = 8 / distanceScale,
  } = options;
  const training = { dimensions, margin, learningRate, epochs };
  return { ...options, ...training, pairing, alignAt, mostAligned, distanceThreshold, steepness };
}

/** Converts `fractions` of `epochCount` to distinct epochs, from 1 to `epochCount` − 1. */
function scaleSchedule(fractions: readonly number[], epochCount: number): number[] {
  const epochs = new Set(fractions.map((fraction) => Math.round(fraction * epochCount)));
  return [...epochs].filter((epoch) => epoch > 0 && epoch < epochCount);
}
