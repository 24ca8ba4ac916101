import { InputError } from '../../common/errors.js';
import { type ClusterEvaluation, evaluateClusters } from '../../evaluation/clusters.js';
import { evaluate, type Evaluation } from '../../evaluation/evaluate.js';
import { isMatch, PairSet, type ProposedLink, validateColumnOrder } from '../../evaluation/proposed-links.js';
import { formatClusterEvaluation, formatEvaluation } from '../../evaluation/report.js';
import { readBenchmarkLinks } from '../../formats/datasets/benchmark-directory.js';
import { readClusters } from '../../formats/read-clusters.js';
import { readLinkFiles } from '../../formats/read-links.js';
import type { IdPair } from '../../graph/model/knowledge-graph.js';
import { printWarning } from '../io/console.js';
import type { EvaluateFlags } from '../options/local-commands.js';

export async function runEvaluateCommand(flags: EvaluateFlags): Promise<void> {
  const printEvaluation = <Result>(evaluation: Result, format: (evaluation: Result) => string): void =>
    console.log(flags.json ? JSON.stringify(evaluation, null, 2) : format(evaluation));
  if (flags.clusters === undefined) printEvaluation(await evaluateFiles(flags), formatEvaluation);
  else printEvaluation(await evaluateClusterFiles(flags.clusters, flags), formatClusterEvaluation);
}

async function evaluateClusterFiles(
  path: string,
  { gold: goldPaths, encoding }: EvaluateFlags,
): Promise<ClusterEvaluation> {
  if (!goldPaths) throw new InputError('Give the gold clusters with --gold');
  const [clusters, ...goldLists] = await Promise.all(
    [path, ...goldPaths].map((file) => readClusters(file, { encoding })),
  );
  const evaluation = evaluateClusters({ clusters, gold: goldLists.flat() });
  if (evaluation.missingCount > 0)
    printWarning(`${path} lacks ${evaluation.missingCount} of the gold records, which count as singletons`);
  return evaluation;
}

/** Reads the files that `flags` name and evaluates the links. Prints warnings only on success, so an error is alone. */
export async function evaluateFiles(flags: EvaluateFlags): Promise<Evaluation> {
  const { folder: directory, gold: goldPaths = [], seeds: seedPath } = flags;
  if (flags.links === undefined) throw new InputError('Give --links or --clusters');
  if (directory === undefined && !flags.gold) throw new InputError('Give the gold links with --gold or --folder');
  let gold = directory === undefined ? [] : await readBenchmarkLinks(directory, 'test');
  const files = await readLinkFiles([flags.links, ...goldPaths, ...[seedPath ?? []].flat()], flags, gold);
  const warnings = files.flatMap((file) => file.warnings);
  const [{ links }, ...referenceFiles] = files;
  const proposedPairs = new PairSet(links.map(toIdPair));
  const pairsByReferenceFile = referenceFiles.map((file) => file.links.filter(isMatch).map(toIdPair));

  let seeds: IdPair[] = [];
  if (directory !== undefined) {
    warnings.push(...validateColumnOrder(gold, proposedPairs, directory));
    // Validation links are treated as seeds, so that a match which is one of them is not a false positive.
    seeds = [
      ...(await readBenchmarkLinks(directory, 'training')),
      ...(await readBenchmarkLinks(directory, 'validation')),
    ];
  }
  for (const [index, goldPath] of goldPaths.entries()) {
    warnings.push(...validateColumnOrder(pairsByReferenceFile[index], proposedPairs, goldPath));
    gold = gold.concat(pairsByReferenceFile[index]);
  }
  if (seedPath !== undefined) {
    seeds = pairsByReferenceFile[goldPaths.length];
    // Its warnings are discarded: many aligners omit the seeds from their output, so the files may share no id.
    validateColumnOrder(seeds, proposedPairs, seedPath);
  }
  const evaluation = evaluate({ ...flags, links, gold, seeds });
  for (const warning of warnings) printWarning(warning);
  return evaluation;
}

function toIdPair({ left, right }: ProposedLink): IdPair {
  return [left, right];
}
