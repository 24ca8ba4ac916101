import type { DeviceName } from '../../compute/devices/device.js';
import { expandRowIndexes } from '../../graph/collections/typed-arrays.js';
import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import type { Side } from '../../graph/model/side.js';
import { Ranking } from '../assignment/ranking.js';
import { concatenateLinks, createCertainLinks, type RecordLinks } from '../clustering/record-links.js';
import { findCorrespondences } from '../explanation/correspondences.js';
import { Explainer } from '../explanation/explainer.js';
import type { MethodInput } from '../methods/method.js';
import { runSoftPcg } from '../methods/soft-pcg/soft-pcg.js';
import type { EntityPair, RankedCandidates } from '../pairs/pair-table.js';
import { listRuleWarnings } from '../preprocessing/rules/rule-warnings.js';
import { isDerivedAttribute } from '../task/derived-attributes.js';
import type { LinkageTask } from '../task/linkage-task.js';
import { createRules } from '../task/rules.js';
import { type ContractedGraph, expandLinks } from './contracted-graph.js';
import { MAX_PREDICTED_PROBABILITY, type RoundListener, type SourcePairResult } from './source-pair.js';

/** Scores the pairs of two different sources with the default method. */
export async function linkSources(
  input: Omit<MethodInput, 'onIteration'>,
  onRound: RoundListener,
): Promise<SourcePairResult & { device: DeviceName }> {
  const certainLinks = getCertainLinks(input);
  const toLinks = ({ start, right, probability }: RankedCandidates): RecordLinks =>
    concatenateLinks([
      certainLinks,
      {
        left: expandRowIndexes(start),
        right,
        probability: probability.map((p) => Math.min(p, MAX_PREDICTED_PROBABILITY)),
      },
    ]);
  const result = await runSoftPcg({
    ...input,
    onIteration: ({ rounds, candidates, pairs }) => onRound(rounds, candidates, () => toLinks(pairs)),
  });
  return {
    links: toLinks(result.pairs),
    sources: input.sources,
    comparedColumns: result.comparedColumns ?? listCorrespondingAttributes(new Ranking(input, result)),
    device: result.device,
  };
}

/**
 * Links two graphs by their clusters, since the loop for graphs gives an entity one match, and duplicates would compete.
 * @param contractedInput The same task as `input`, on `graphs`.
 */
export async function linkContractedSources(
  input: Omit<MethodInput, 'onIteration'>,
  contractedInput: Omit<MethodInput, 'onIteration'>,
  graphs: Readonly<Record<Side, ContractedGraph>>,
  onRound: RoundListener,
): Promise<SourcePairResult & { device: DeviceName }> {
  const toLinks = (links: RecordLinks): RecordLinks =>
    concatenateLinks([getCertainLinks(input), expandLinks(links, graphs, input.rules)]);
  const result = await linkSources(contractedInput, (rounds, candidates, getLinks) =>
    onRound(rounds, candidates, () => toLinks(getLinks())),
  );
  return { ...result, links: toLinks(result.links), sources: input.sources };
}

/** Returns the warnings of `task`, given that a resolution also forces `forcedPairs`. */
export function listSourcePairWarnings(
  task: LinkageTask,
  forcedPairs: readonly EntityPair[],
  graphs: readonly KnowledgeGraph[],
): string[] {
  const sameIdentifier = [...task.labels.sameIdentifier, ...forcedPairs];
  const rules = createRules(task.sources, { ...task.labels, sameIdentifier });
  return [...task.sources.warnings, ...listRuleWarnings({ ...task, rules }, graphs)];
}

function getCertainLinks({ labels }: Pick<MethodInput, 'labels'>): RecordLinks {
  return createCertainLinks([...labels.sameIri, ...labels.sameIdentifier]);
}

function listCorrespondingAttributes(ranking: Ranking): Record<Side, string>[] {
  return findCorrespondences(new Explainer(ranking))
    .filter(({ kind, left, right }) => kind === 'attribute' && ![left, right].some(isDerivedAttribute))
    .map(({ left, right }) => ({ left, right }));
}
