import { z } from 'zod/v3';
import type { TranslationModel } from '../../../compute/inference/translation-model.js';
import {
  createBooleanSchema,
  createEnumSchema,
  createIntegerSchema,
  createListSchema,
  createPairListSchema,
  createPositiveNumberSchema,
  type OptionValues,
  parseOptions,
} from './option-schema.js';

export const REPRESENTATIONS = ['names', 'attributes', 'seeds'] as const;
export const PROPAGATIONS = ['edge-aware', 'gat', 'none'] as const;

export const EPEA_OPTIONS = {
  representations: createListSchema(createEnumSchema(REPRESENTATIONS))
    .min(1, 'must not be empty')
    .default([...REPRESENTATIONS])
    .describe('The set representations by which candidates are found.'),
  jaccardThreshold: createPositiveNumberSchema(1)
    .default(0.1)
    .describe('The Jaccard similarity δ that a candidate must exceed.'),
  mostCandidates: createIntegerSchema(1, 100)
    .default(10)
    .describe('The maximum number of candidates for each left entity, from each representation.'),
  seedsOnly: createBooleanSchema()
    .default(false)
    .describe('Build seed neighbourhoods from seeds only, as in the paper, without the entities matched by name.'),
  propagation: createEnumSchema(PROPAGATIONS)
    .default('edge-aware')
    .describe(
      "The model that propagates similarity along the PCG: edge-aware attention, or one of the paper's ablations.",
    ),
  dimensions: createIntegerSchema(8, 128)
    .multipleOf(4, 'must be a multiple of 4')
    .default(16)
    .describe("The length F of a pair's embedding, a multiple of 4."),
  margin: createPositiveNumberSchema(1000).default(4).describe('The margin γ of the ranking loss.'),
  learningRate: createPositiveNumberSchema(1).default(0.05).describe('The learning rate of the propagation model.'),
  epochs: createIntegerSchema(1, 10_000).default(40).describe('The number of epochs of the propagation model.'),
  translations: createPairListSchema()
    .default([])
    .describe("Names or ids of left entities, each with the name in the right graph's language."),
  translationModel: z
    .custom<TranslationModel>()
    .optional()
    .describe('A model that translates the left names that have no given translation.'),
};

/** The options of the method `epea`. */
export type EpeaOptions = OptionValues<typeof EPEA_OPTIONS>;

/** Validates `options` and applies the defaults. Throws an `InputError` for an invalid or unknown option. */
export function resolveEpeaOptions(options: Partial<EpeaOptions>): EpeaOptions {
  return parseOptions(EPEA_OPTIONS, options, 'epea');
}
