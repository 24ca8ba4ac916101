import { groupBy } from '../../src/common/group-by.js';
import { Random } from '../../src/compute/numeric/random.js';
import { PairSet } from '../../src/evaluation/proposed-links.js';
import { align, type Alignment, evaluate, type IdPair, type Link } from '../../src/index.js';
import type { LinkageCase } from './cases.js';

const SEED_COUNTS = [0, 20, 100, 500];
const BATCH_COUNT = 5;
const ANSWERS_PER_BATCH = 20;
const ANSWER_COUNT = BATCH_COUNT * ANSWERS_PER_BATCH;

export const SEED_COUNT_HEADER = SEED_COUNTS.map((seedCount) => `${seedCount} seeds`);
export const REVIEW_HEADER = ['No answers', `${ANSWER_COUNT} from the queue`, `${ANSWER_COUNT} at random`];

/**
 * Returns F1 for each of `SEED_COUNTS` that is at most two thirds of the gold links. The seed samples are nested, and
 * every run is evaluated on the same pairs: those with no entity in the largest sample.
 */
export async function measureSeedCounts({ options, gold, incompleteGold }: LinkageCase) {
  const maxSeedCount = Math.max(...SEED_COUNTS.filter((seedCount) => 1.5 * seedCount <= gold.length));
  const sample = new PairSet(new Random(1).shuffle(gold).slice(0, maxSeedCount));
  const isEvaluated = (left: string, right: string) => !sample.hasLeft(left) && !sample.rightIds.has(right);
  const testLinks = gold.filter(([left, right]) => isEvaluated(left, right));
  const computeF1 = async (seedCount: number) => {
    const alignment = await align({ ...options, seeds: sample.pairs.slice(0, seedCount) });
    const links = [...alignment.links()].filter(({ left, right }) => isEvaluated(left, right));
    return evaluate({ links, gold: testLinks, incompleteGold }).matches.f1;
  };
  const scores: (number | undefined)[] = [];
  for (const seedCount of SEED_COUNTS) scores.push(seedCount <= maxSeedCount ? await computeF1(seedCount) : undefined);
  return scores;
}

/**
 * Returns F1 with no answers, after answers to the review queue with a new run after each batch, and after as many
 * answers on the best pairs of random left entities. The answered pairs count towards F1.
 */
export async function measureReview({ options, gold, incompleteGold }: LinkageCase) {
  const goldPairs = new PairSet(gold);
  const selectAnswerable = (links: Link[], count: number) =>
    links
      .filter(({ left }) => !incompleteGold || goldPairs.hasLeft(left))
      .slice(0, count)
      .map(({ left, right }): IdPair => [left, right]);
  const alignWithAnswers = (pairs: IdPair[]) => {
    const pairsByAnswer = groupBy(pairs, (pair) => goldPairs.has(...pair));
    return align({ ...options, confirmed: pairsByAnswer.get(true), rejected: pairsByAnswer.get(false) });
  };
  const computeF1 = (alignment: Alignment) => evaluate({ links: alignment.links(), gold, incompleteGold }).matches.f1;

  const initialRun = await align(options);
  const queuedPairs: IdPair[] = [];
  let queueRun = initialRun;
  for (let batch = 0; batch < BATCH_COUNT; batch++) {
    queuedPairs.push(...selectAnswerable(queueRun.questions(Infinity), ANSWERS_PER_BATCH));
    queueRun = await alignWithAnswers(queuedPairs);
  }
  const bestLinks = Array.from(groupBy(initialRun.links(1), ({ left }) => left).values(), ([bestLink]) => bestLink);
  const randomRun = await alignWithAnswers(selectAnswerable(new Random(1).shuffle(bestLinks), ANSWER_COUNT));
  return [initialRun, queueRun, randomRun].map(computeF1);
}
