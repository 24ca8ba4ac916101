import { resolvePackageFile } from '../../../../common/package-file.js';
import type { DeviceName } from '../../../../compute/devices/device.js';
import type { Mlp } from '../../../../compute/models/mlp/network.js';
import { sigmoid } from '../../../../compute/numeric/sigmoid.js';
import { ThreadPool } from '../../../../compute/parallel/thread-pool.js';
import type { Predictions } from '../../../assignment/match-selection.js';
import type { EntityPair } from '../../../pairs/pair-table.js';
import { type ComparedPairs, comparePairs } from '../../../records/compared-pairs.js';
import { constrainProbabilities, rankRecordPairs } from '../../../records/constrain-probabilities.js';
import { estimateCardinality } from '../../../records/estimate-cardinality.js';
import { fineTuneNetwork } from '../../../records/fine-tuning.js';
import { buildPassContext, type PassContext } from '../../../records/pass-context.js';
import { LINK_SCORER } from '../../../records/record-model.js';
import { mapSides } from '../../../records/record-pairs.js';
import { RECORD_TASKS, runScoringPass, selectActivePairs } from '../../../records/scoring-pass.js';
import { type Cardinality, getCardinalityPolicy } from '../../../task/cardinality.js';
import { createRules } from '../../../task/rules.js';
import type { MethodInput } from '../../method.js';
import { createFingerprint } from '../incremental/run-fingerprint.js';
import { planWarmStart, type WarmStart } from '../incremental/warm-start.js';
import type { SoftPcgResult } from '../iteration-state.js';
import { PairLabels } from './pair-labels.js';
import { reusePreviousRows } from './reuse-previous-rows.js';
import { TiedPairs } from './tied-pairs.js';

/** With fewer records, the work is done before another thread has started. */
export const MIN_RECORDS_PER_THREAD = 15_000;
/** The scorer has only a Wasm kernel, whatever the `device` option is. */
const DEVICE: DeviceName = 'cpu';

/**
 * Links two tables with the pretrained scorer:
 *
 * 1. Block in both directions, align the columns and compare each candidate pair.
 * 2. Score the pairs in passes. Each pass sees what the previous one's scores show about the data set.
 * 3. With labels, fine-tune the last pass, and repeat it with the labelled pairs as certain.
 * 4. Estimate the cardinality, and make the probabilities obey it.
 */
export async function runRecordLinkage(input: MethodInput): Promise<SoftPcgResult> {
  const { sources, labels, options } = input;
  const recordCount = sources.left.graph.entities.length + sources.right.graph.entities.length;
  const threadCount = Math.min(options.threads, Math.ceil(recordCount / MIN_RECORDS_PER_THREAD));
  const workerScript = resolvePackageFile('dist/linkage/methods/soft-pcg/records/worker-entry.js');
  const threadPool = new ThreadPool(RECORD_TASKS, workerScript, threadCount, input.signal);
  try {
    // Rejected pairs are scored too: they are training examples, and a curator may undo them.
    const rules = createRules(sources, { ...labels, rejected: [] });
    const matches = [...labels.seeds, ...labels.confirmed, ...labels.sameIdentifier];
    const compared = await comparePairs({ sources, rules }, { matches, nonMatches: labels.rejected }, threadPool);
    return await new RecordRun(input, compared, threadPool).runPasses();
  } finally {
    await threadPool.close();
  }
}

class RecordRun {
  private readonly warmStart: WarmStart | undefined;
  private readonly networks: Mlp[];
  private readonly labels: PairLabels;
  private readonly tiedPairs: TiedPairs;

  constructor(
    private readonly input: MethodInput,
    private readonly compared: ComparedPairs,
    private readonly threadPool: ThreadPool<typeof RECORD_TASKS>,
  ) {
    this.warmStart = planWarmStart(input, (state) => LINK_SCORER.acceptsModel(state));
    this.networks = LINK_SCORER.decodeModel(this.warmStart?.state ?? input.state);
    this.labels = new PairLabels(input, compared);
    this.tiedPairs = new TiedPairs(compared);
  }

  async runPasses(): Promise<SoftPcgResult> {
    const { input, compared, networks, labels, warmStart } = this;
    const lastPass = networks.length - 1;
    let context = this.buildContext(compared.initialLogOdds);
    for (let pass = 0; pass < lastPass; pass++) {
      const logOdds = await this.scorePairs(context, pass);
      await this.reportPass(pass, null, this.predictMatches(logOdds, this.estimateCardinality(logOdds), []));
      context = this.buildContext(logOdds);
    }

    const fineTuned = warmStart
      ? undefined
      : await fineTuneNetwork(networks[lastPass], compared, context, labels.listExamples(context));
    networks[lastPass] = fineTuned?.network ?? networks[lastPass];
    const unlabelledLogOdds = await this.scorePairs(context, lastPass);
    const cardinality = this.estimateCardinality(unlabelledLogOdds);
    const suspectSeeds = labels.findSuspectSeeds(unlabelledLogOdds, cardinality);
    const logOdds = labels.isEmpty
      ? unlabelledLogOdds
      : await this.scorePairs(
          this.buildContext(labels.clampLogOdds(context.logOdds, suspectSeeds, cardinality)),
          lastPass,
        );
    const predictions = this.predictMatches(logOdds, cardinality, suspectSeeds);
    await this.reportPass(lastPass, fineTuned?.loss ?? null, predictions);

    const fingerprint = createFingerprint(input, suspectSeeds);
    const memo = warmStart
      ? { ...warmStart.state.memo, refusals: fingerprint.refusals, suspects: fingerprint.suspects }
      : fingerprint;
    return {
      ...predictions,
      device: DEVICE,
      isWarm: warmStart !== undefined,
      state: { ...LINK_SCORER.encodeModel(networks), memo },
      comparedColumns: compared.columnPairs.map((columns) =>
        mapSides((side) => compared.tables[side].columns[columns[side]].attribute),
      ),
      undecidedPairs: labels.isEmpty
        ? undefined
        : this.rankPairs(
            toProbabilities(unlabelledLogOdds),
            labels.flagCompetitorsOfSeeds(suspectSeeds, cardinality),
            cardinality,
          ),
    };
  }

  private buildContext(logOdds: Float32Array): PassContext {
    const { cardinality, isCardinalityEstimated } = this.input;
    return buildPassContext(
      this.compared,
      logOdds,
      isCardinalityEstimated ? undefined : getCardinalityPolicy(cardinality).uniqueSides,
    );
  }

  private scorePairs(context: PassContext, pass: number): Promise<Float32Array> {
    const { compared, networks } = this;
    const activePairs = selectActivePairs(compared, context);
    return runScoringPass({ compared, context, network: networks[pass], activePairs }, this.threadPool);
  }

  private estimateCardinality(logOdds: Float32Array): Cardinality {
    const { cardinality, isCardinalityEstimated } = this.input;
    if (!isCardinalityEstimated) return cardinality;
    return estimateCardinality(this.compared, this.labels.excludeNonMatches(logOdds), cardinality);
  }

  private predictMatches(
    logOdds: Float32Array,
    cardinality: Cardinality,
    suspectSeeds: readonly EntityPair[],
  ): Required<Predictions> {
    const { input, warmStart } = this;
    const { pairs } = this.compared;
    const isExcluded = this.labels.flagDecidedPairs(suspectSeeds, cardinality);
    let probability = toProbabilities(logOdds);
    if (warmStart) {
      probability = this.applyConstraints(probability, isExcluded, cardinality);
      reusePreviousRows(pairs, probability, isExcluded, warmStart, input.options.threshold);
    }
    return { pairs: this.rankPairs(probability, isExcluded, cardinality), cardinality, suspectSeeds };
  }

  private rankPairs(probability: Float64Array, isExcluded: Uint8Array, cardinality: Cardinality): Predictions['pairs'] {
    const { pairs } = this.compared;
    return rankRecordPairs(pairs, this.applyConstraints(probability, isExcluded, cardinality), isExcluded);
  }

  /** Tied pairs are equalized twice, because limiting the sums can separate them again. */
  private applyConstraints(probability: Float64Array, isExcluded: Uint8Array, cardinality: Cardinality): Float64Array {
    const { compared, tiedPairs } = this;
    tiedPairs.equalizeProbabilities(probability, isExcluded);
    const constrained = constrainProbabilities(compared.pairs, probability, isExcluded, cardinality);
    return tiedPairs.equalizeProbabilities(constrained, isExcluded);
  }

  private reportPass(pass: number, loss: number | null, predictions: Predictions): Promise<void> {
    const [round, rounds, candidates] = [pass + 1, this.networks.length, predictions.pairs.right.length];
    return this.input.onIteration({ ...predictions, device: DEVICE, round, rounds, loss, candidates });
  }
}

function toProbabilities(logOdds: Float32Array): Float64Array {
  return new Float64Array(logOdds).map(sigmoid);
}
