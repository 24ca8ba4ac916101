import type { ScorerNetwork } from '../../../compute/models/scorer/network.js';
import type { BlockingContext, BlockingInput } from '../../blocking/blocker.js';
import { buildTokenIndexes } from '../../blocking/tokenizers.js';
import type { FeatureContext, FeatureInput } from '../../features/feature-extractor.js';
import { collectNameNumbers } from '../../features/number-features.js';
import { buildSchemaAlignmentInput, NO_SCHEMAS } from '../../features/schema-alignment.js';
import { buildTerminologies } from '../../features/terminology/terminology.js';
import type { RankedCandidates } from '../../pairs/pair-table.js';
import { addRarityWeights, type WeightedAdjacency } from '../../pcg/pcg-state.js';
import type { GraphPair } from '../../pcg/relation-alignment.js';
import type { LinkageTask } from '../../task/linkage-task.js';
import type { MethodResult } from '../method.js';

/** A task as typed arrays: what the stages read in every iteration. Unlike the task, it can be shared with threads. */
export interface LinkageInput extends BlockingInput, FeatureInput {
  readonly graphs: GraphPair<WeightedAdjacency>;
}

/** All that blocking and feature extraction read in one iteration. It is fixed before any row is scored. */
export interface IterationState extends BlockingContext, FeatureContext {
  readonly input: LinkageInput;
}

/** All that is needed to score further pairs as an iteration does. */
export interface ScoringContext {
  readonly state: IterationState;
  readonly network: ScorerNetwork;
}

export interface SoftPcgResult extends MethodResult {
  /** That of the last iteration. Present only if the input has `keepsScorer`, until `scoreCounterfactuals` takes it. */
  scoringContext?: ScoringContext;
  /** Only for tables with labels: the labelled pairs and their competitors, scored as if no pair were decided. */
  readonly undecidedPairs?: RankedCandidates;
}

export function buildLinkageInput({ sources, rules, labels }: LinkageTask): LinkageInput {
  const { left, right, sameRelations } = sources;
  const hasStructure = left.adjacency.neighbours.length > 0 && right.adjacency.neighbours.length > 0;
  const terminologies = hasStructure ? buildTerminologies(sources, [...labels.seeds, ...labels.confirmed]) : undefined;
  // Terms match by their own names and values, so the words of their neighbours retrieve no useful candidate.
  const tokenIndexes = buildTokenIndexes(sources, terminologies ? ['context'] : []);
  const schemas = terminologies ? NO_SCHEMAS : buildSchemaAlignmentInput(sources, tokenIndexes, hasStructure);
  // Languages number the same thing differently, as they do dates and eras.
  const comparesNumbers = hasStructure && !terminologies && !schemas.foreignWords;
  return {
    graphs: { left: addRarityWeights(left.adjacency), right: addRarityWeights(right.adjacency), sameRelations },
    hasStructure,
    tokenIndexes,
    rules,
    terminologies,
    nameNumbers: comparesNumbers ? collectNameNumbers(sources) : undefined,
    ...schemas,
  };
}
