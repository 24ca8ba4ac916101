import { InputError } from '../common/errors.js';
import type { IdPair } from '../graph/model/knowledge-graph.js';

/** A pair that an aligner proposed. */
export interface ProposedLink {
  readonly left: string;
  readonly right: string;
  /** A link without a probability is ranked as 1, and is excluded from the calibration metrics. */
  readonly probability?: number;
  /** Default: whether the probability is above 0.5. */
  readonly match?: boolean;
}

/** Each left entity's distinct links. */
export type CandidatesByLeftId = ReadonlyMap<string, readonly ProposedLink[]>;

export function getScore({ probability }: ProposedLink): number {
  return probability ?? 1;
}

export function isMatch(link: ProposedLink): boolean {
  return link.match ?? getScore(link) > 0.5;
}

/** Distinct pairs of ids. */
export class PairSet {
  readonly pairs: IdPair[] = [];
  readonly rightIds = new Set<string>();
  private readonly rightIdsByLeftId = new Map<string, Set<string>>();

  constructor(pairs: Iterable<IdPair>) {
    for (const [left, right] of pairs) {
      if (this.has(left, right)) continue;
      this.rightIdsByLeftId.set(left, (this.rightIdsByLeftId.get(left) ?? new Set<string>()).add(right));
      this.rightIds.add(right);
      this.pairs.push([left, right]);
    }
  }

  has(left: string, right: string): boolean {
    return this.rightIdsByLeftId.get(left)?.has(right) ?? false;
  }

  hasLeft(left: string): boolean {
    return this.rightIdsByLeftId.has(left);
  }
}

/** Groups `links` by left id, without the `seeds`, which the aligner did not predict. */
export function groupCandidates(links: Iterable<ProposedLink>, seeds: PairSet): CandidatesByLeftId {
  const byLeft = new Map<string, Map<string, ProposedLink>>();
  for (const link of links) {
    const { left, right } = link;
    if (seeds.has(left, right)) continue;
    const row = byLeft.get(left) ?? new Map<string, ProposedLink>();
    validateLink(link, row.get(right));
    byLeft.set(left, row.set(right, link));
  }
  return new Map([...byLeft].map(([left, row]) => [left, [...row.values()]]));
}

function validateLink(link: ProposedLink, duplicate: ProposedLink | undefined): void {
  const throwLinkError = (reason: string): never => {
    throw new InputError(`The link from "${link.left}" to "${link.right}" ${reason}`);
  };
  const score = getScore(link);
  if (!(score >= 0 && score <= 1)) throwLinkError(`has the probability ${score}, which is not from 0 to 1`);
  if (duplicate && (duplicate.probability !== link.probability || isMatch(duplicate) !== isMatch(link))) {
    throwLinkError('occurs twice, with different values');
  }
}

/** If both graphs use the same ids, a poor aligner may propose this many reversed links by chance. */
const MAX_CHANCE_REVERSED_COUNT = 10;

/**
 * Compares gold links or seeds with the `proposed` links, so that swapped columns or a wrong file do not appear as a
 * low score. Throws if the columns are swapped.
 * @param fileName The source of `pairs`, for messages.
 * @returns Warnings.
 */
export function validateColumnOrder(pairs: readonly IdPair[], proposed: PairSet, fileName: string): string[] {
  const forwardCount = pairs.filter(([left, right]) => proposed.has(left, right)).length;
  const reversedCount = pairs.filter(([left, right]) => proposed.has(right, left)).length;
  const hasCommonId = pairs.some(([left, right]) => proposed.hasLeft(left) || proposed.rightIds.has(right));
  if (reversedCount > 2 * forwardCount + (hasCommonId ? MAX_CHANCE_REVERSED_COUNT : 0)) {
    throw new InputError(`${fileName}: the columns are swapped relative to the links. Put the left ids first`);
  }
  if (hasCommonId || pairs.length === 0 || proposed.pairs.length === 0) return [];
  const example = `it has "${pairs[0][0]}" where they have "${proposed.pairs[0][0]}"`;
  return [`${fileName}: none of its ids occurs in the links; ${example}`];
}
