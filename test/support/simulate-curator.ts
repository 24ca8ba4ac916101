import { Random } from '../../src/compute/numeric/random.js';
import { align, type AlignOptions, evaluate, type IdPair } from '../../src/index.js';

/**
 * Simulates a curator who confirms or rejects pairs according to `gold`. Returns the F1 score `before` any decisions,
 * after `decisionCount` decisions on the top of the review order (`ranked`), and after as many on `random` pairs.
 * @param incompleteGold Whether `gold` omits true matches. Left entities that it lacks are then never reviewed.
 */
export async function simulateCurator(
  options: AlignOptions & { seeds: IdPair[] },
  gold: IdPair[],
  decisionCount: number,
  incompleteGold = false,
) {
  const goldKeys = new Set(gold.map(String));
  const goldLeftIds = new Set(gold.map(([left]) => left));
  const computeF1 = (links: Parameters<typeof evaluate>[0]['links']) =>
    evaluate({ links, gold, seeds: options.seeds, incompleteGold }).matches.f1;
  const initialRun = await align(options);
  const undecided = initialRun
    .questions(Infinity)
    .filter(({ left }) => !incompleteGold || goldLeftIds.has(left))
    .map(({ left, right }): IdPair => [left, right]);
  const computeF1After = async (reviewed: IdPair[]) => {
    const [confirmed, rejected] = [true, false].map((isMatch) =>
      reviewed.filter((pair) => goldKeys.has(String(pair)) === isMatch),
    );
    return computeF1((await align({ ...options, confirmed, rejected })).links());
  };
  return {
    before: computeF1(initialRun.links()),
    ranked: await computeF1After(undecided.slice(0, decisionCount)),
    random: await computeF1After(new Random(options.randomSeed ?? 1).shuffle(undecided).slice(0, decisionCount)),
  };
}
