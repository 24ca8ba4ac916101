import { align, evaluate, type Link } from '../../src/index.js';
import type { LinkageCase } from './cases.js';

const MIN_CONFIDENT_PROBABILITY = 0.9;

/** Returns F1, the precision of the confident matches, and the calibration error. The last two may be undefined. */
export async function measureAccuracy({ options, gold, incompleteGold }: LinkageCase) {
  const links = [...(await align(options)).links(10)];
  const evaluateLinks = (links: Link[]) => evaluate({ links, gold, seeds: options.seeds, incompleteGold });
  const { matches, calibration } = evaluateLinks(links);
  const confident = evaluateLinks(links.filter(({ probability }) => probability >= MIN_CONFIDENT_PROBABILITY)).matches;
  return [matches.f1, confident.correct + confident.wrong > 0 ? confident.precision : undefined, calibration?.ece];
}
