import { type CandidatesByLeftId, isMatch, type PairSet } from './proposed-links.js';

export interface ClassificationMetrics {
  /** 0 if no match is evaluated. */
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
  readonly correct: number;
  readonly wrong: number;
  /** With `incompleteGold`, the number of matches between two entities that have no gold link. */
  readonly unjudged: number;
}

export function computeClassificationMetrics(
  candidates: CandidatesByLeftId,
  gold: PairSet,
  incompleteGold: boolean,
): ClassificationMetrics {
  const matches = [...candidates.values()].flatMap((row) => row.filter(isMatch));
  const evaluatedMatches = matches.filter(
    ({ left, right }) => !incompleteGold || gold.hasLeft(left) || gold.rightIds.has(right),
  );
  const correctCount = evaluatedMatches.filter(({ left, right }) => gold.has(left, right)).length;
  return {
    precision: evaluatedMatches.length > 0 ? correctCount / evaluatedMatches.length : 0,
    recall: correctCount / gold.pairs.length,
    f1: (2 * correctCount) / (evaluatedMatches.length + gold.pairs.length),
    correct: correctCount,
    wrong: evaluatedMatches.length - correctCount,
    unjudged: matches.length - evaluatedMatches.length,
  };
}
