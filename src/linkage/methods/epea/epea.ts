import { InputError } from '../../../common/errors.js';
import { selectDevice } from '../../../compute/devices/device.js';
import { buildAttentionGraph, removeEdgeTypes } from '../../../compute/models/node-ranking/attention-graph.js';
import { Cnn } from '../../../compute/models/node-ranking/cnn.js';
import { createGnn } from '../../../compute/models/node-ranking/gnn.js';
import type { CheckpointHooks } from '../../../compute/numeric/optimizer.js';
import { Random } from '../../../compute/numeric/random.js';
import { SIDES } from '../../../graph/model/side.js';
import { Vocabulary } from '../../indexes/vocabulary.js';
import { listAnchorPairs } from '../../task/anchors.js';
import { createCheckpointHooks } from '../../task/checkpoints.js';
import { Calibrator } from '../calibration/calibrator.js';
import type { MethodInput, MethodResult } from '../method.js';
import { applyAttributeDropout } from './attribute-dropout.js';
import { buildAttributeMatrices } from './attribute-matrices.js';
import { findCandidates } from './candidates.js';
import { normalizeValues, type Translate, type NormalizedValues } from './normalized-values.js';
import { buildNodeFeatures, NAME_SIMILARITY_COUNT } from './node-features.js';
import { buildRankingExamples, findEdges, listNodes } from './pair-graph.js';
import { TrainingLoop, type TrainingLoopCheckpoint } from './training-loop.js';
import { prepareTranslation } from './translation.js';

const MIN_EDGES_FOR_GPU = 500_000;
const CNN_SCHEDULE = { batchSize: 256, stepCount: 100, learningRate: 0.02 };
const GNN_ROUND_COUNT = 3;
/** Small initial weights make attention nearly uniform, which converges faster than a random, peaked distribution. */
const GNN_INITIAL_SCALE = 0.1;

interface EpeaCheckpoint extends TrainingLoopCheckpoint {
  /** The translation model's output, which is slow to compute. All other preparation is repeated on resume. */
  readonly byModel?: readonly string[];
}

/** Wang et al. 2020, "Knowledge Graph Alignment with Entity-Pair Embedding". Equations are numbered as there. */
export async function runEpea(input: MethodInput): Promise<MethodResult> {
  const { sources, options } = input;
  const { dimensions, margin, learningRate, epochs, propagation } = options.epea;
  const random = new Random(options.randomSeed);
  const calibrator = new Calibrator(input, random);
  const { restoredState, saveIfDue } = createCheckpointHooks<EpeaCheckpoint>('epea', input.checkpoints);
  const { translate, modelTranslations } = await prepareTranslation(input, restoredState?.byModel);

  // Section 3.1: the pair-wise connectivity graph.
  const valueTables = normalizeValuess(input, translate, random);
  const candidates = findCandidates(input, valueTables, calibrator, random);
  const nodes = listNodes(candidates);
  const examples = { ...buildRankingExamples(candidates, calibrator.trainingPairs, input), margin };
  const exampleCount = examples.positiveNodes.length;
  const graph = propagation === 'none' ? undefined : buildAttentionGraph(findEdges(sources, nodes), nodes.length);

  const rowCount = graph?.neighbour.length ?? 0;
  const device = await selectDevice(options.device, {
    benefitsFromGpu: rowCount > MIN_EDGES_FOR_GPU,
    rowCount,
    width: dimensions,
  });
  const gnnRoundCount = graph ? Math.min(GNN_ROUND_COUNT, epochs) : 0;
  const checkpointHooks: CheckpointHooks<TrainingLoopCheckpoint> = {
    restoredState,
    saveIfDue: (getState) => saveIfDue(async () => ({ ...(await getState()), byModel: modelTranslations })),
  };
  const loopInput = { ...input, device: device.name };
  const trainingLoop = new TrainingLoop(loopInput, calibrator, candidates, 1 + gnnRoundCount, random, checkpointHooks);

  // Section 3.2: attribute features. A checkpoint may already hold the trained CNN.
  const matrices = buildAttributeMatrices(valueTables, nodes, calibrator.trainingPairs);
  const cnn = new Cnn(matrices, dimensions - NAME_SIMILARITY_COUNT, examples, device);
  const trainCnn = (): Promise<MethodResult> => trainingLoop.train(cnn, { ...CNN_SCHEDULE, exampleCount });
  if (!graph) return trainCnn();
  if (trainingLoop.state.weights.length === 0) await trainCnn();
  const cnnVectors = await cnn.computeVectors(Float32Array.from(trainingLoop.state.weights));
  const features = buildNodeFeatures(valueTables, nodes, cnnVectors);

  // Section 3.3: feature propagation.
  const gnn = await createGnn(propagation === 'gat' ? removeEdgeTypes(graph) : graph, features, examples, device);
  try {
    const schedule = { exampleCount, batchSize: exampleCount, stepCount: epochs, learningRate };
    return await trainingLoop.train(gnn, schedule, gnnRoundCount, GNN_INITIAL_SCALE);
  } finally {
    await gnn.dispose();
  }
}

function normalizeValuess(input: MethodInput, translate: Translate, random: Random): NormalizedValues[] {
  const vocabulary = new Vocabulary();
  return SIDES.map((side, sideIndex) => {
    const labelledEntities = new Set(listAnchorPairs([], input.labels).map((pair) => pair[sideIndex]));
    const valueTable = normalizeValues(
      applyAttributeDropout(input.sources[side], labelledEntities, random),
      vocabulary,
      side === 'left' ? translate : undefined,
    );
    if (valueTable.text.length > 0) return valueTable;
    throw new InputError(`epea needs names or other attribute values, and the ${side} graph has none. Try soft-pcg`);
  });
}
