import { InputError } from '../../../common/errors.js';
import { resolvePackageFile } from '../../../common/package-file.js';
import { type Device, selectDevice } from '../../../compute/devices/device.js';
import type { JointMap } from '../../../compute/models/transe/joint-map.js';
import { Random } from '../../../compute/numeric/random.js';
import { ThreadPool } from '../../../compute/parallel/thread-pool.js';
import { toSharedInts } from '../../../graph/collections/typed-arrays.js';
import { SIDES } from '../../../graph/model/side.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { createCheckpointHooks } from '../../task/checkpoints.js';
import type { LinkageSource } from '../../task/sources.js';
import { Calibrator } from '../calibration/calibrator.js';
import type { PseudoLabelCapCheckpoint } from '../calibration/pseudo-label-cap.js';
import type { MethodInput, MethodResult } from '../method.js';
import { Embedder, type EmbedderCheckpoint } from './embedder.js';
import { toJointSpace } from './embedding-space.js';
import { findNearestNeighbours, NEAREST_NEIGHBOUR_TASKS, type UnlabelledEntities } from './nearest-neighbours.js';
import { type PseudoLabel, selectMatchedPairs, selectNearestPairs } from './pseudo-labels.js';
import { shareRelations } from './shared-relations.js';

const MIN_TRIPLES_FOR_GPU = 200_000;
/** Each round computes the distance of every pair of unlabelled entities. */
const MAX_UNLABELLED_PAIRS = 1e11;
const UNLABELLED_PAIRS_PER_THREAD = 5_000_000;

/** Zhu et al. 2017, "Iterative Entity Alignment via Joint Knowledge Embeddings". Equations are numbered as there. */
export async function runIptranse(input: MethodInput): Promise<MethodResult> {
  const { sources, options } = input;
  for (const side of SIDES) {
    if (sources[side].graph.triples.subject.length > 0) continue;
    throw new InputError(`iptranse needs relations between entities, and the ${side} graph has none. Try soft-pcg`);
  }
  const random = new Random(options.randomSeed);
  const calibrator = new Calibrator(input, random);
  const unlabelled = {
    leftIndexes: findUnlabelledEntities(sources.left, calibrator.anchors.isLeftAnchored),
    rightIndexes: findUnlabelledEntities(sources.right, calibrator.anchors.isRightAnchored),
    rules: input.rules,
  };
  const unlabelledPairCount = unlabelled.leftIndexes.length * unlabelled.rightIndexes.length;
  if (unlabelledPairCount > MAX_UNLABELLED_PAIRS) {
    const sizes = `${unlabelled.leftIndexes.length} × ${unlabelled.rightIndexes.length}`;
    throw new InputError(
      `iptranse compares at most ${MAX_UNLABELLED_PAIRS.toExponential()} unlabelled pairs, and these graphs have ${sizes}. Try soft-pcg`,
    );
  }
  const threadCount = Math.min(options.threads, 1 + Math.floor(unlabelledPairCount / UNLABELLED_PAIRS_PER_THREAD));
  const threadPool = new ThreadPool(
    NEAREST_NEIGHBOUR_TASKS,
    resolvePackageFile('dist/linkage/methods/iptranse/worker-entry.js'),
    threadCount,
  );
  try {
    return await runIterations(input, { calibrator, unlabelled, threadPool, random });
  } finally {
    await threadPool.close();
  }
}

interface IterationContext {
  readonly calibrator: Calibrator;
  readonly unlabelled: UnlabelledEntities;
  readonly threadPool: ThreadPool<typeof NEAREST_NEIGHBOUR_TASKS>;
  readonly random: Random;
}

/** The keys are stored in checkpoints. */
interface IptranseCheckpoint {
  readonly round: number;
  readonly hard: EntityPair[];
  readonly soft: PseudoLabel[];
  readonly feedback: PseudoLabelCapCheckpoint;
  readonly training: EmbedderCheckpoint;
}

/** Each round trains up to the next epoch of the schedule B, and then pseudo-labels pairs. */
async function runIterations(
  input: MethodInput,
  { calibrator, unlabelled, threadPool, random }: IterationContext,
): Promise<MethodResult> {
  const { sources, options } = input;
  const tripleCount = sources.left.graph.triples.subject.length + sources.right.graph.triples.subject.length;
  const device = await selectDevice(options.device, { benefitsFromGpu: tripleCount > MIN_TRIPLES_FOR_GPU });
  const { joint, iteration, pairing, alignAt, mostAligned, epochs, dimensions, relationPairs } = options.iptranse;
  const relations = shareRelations(sources, relationPairs, calibrator.anchors.pairs);
  const map = joint === 'sharing' ? undefined : await createJointMap(joint, device);
  const embedder = new Embedder({ ...input, device }, relations, map, random);

  const { restoredState, saveIfDue } = createCheckpointHooks<IptranseCheckpoint>('iptranse', input.checkpoints);
  const { pseudoLabelCap } = calibrator;
  if (restoredState) pseudoLabelCap.restoreCheckpoint(restoredState.feedback);
  let hardPairs = restoredState?.hard ?? [];
  let softPairs = restoredState?.soft ?? [];
  for (let round = restoredState?.round ?? 1; ; round++) {
    const alignedPairs = { seeds: [...calibrator.trainingPairs, ...hardPairs], softPairs };
    const roundState = { round, hard: hardPairs, soft: softPairs, feedback: pseudoLabelCap.toCheckpoint() };
    const loss = await embedder.trainUntil(alignAt.at(round - 1) ?? epochs, alignedPairs, {
      restoredState: round === restoredState?.round ? restoredState.training : undefined,
      saveIfDue: (getState) => saveIfDue(async () => ({ ...roundState, training: await getState() })),
    });
    const [left, right] = embedder.space;
    const nearest = await findNearestNeighbours(threadPool, map ? await map.mapVectors(left) : left, right, unlabelled);
    const result = { ...(await calibrator.calibrate(nearest)), device: device.name };
    await input.onIteration({ ...result, round, rounds: alignAt.length + 1, loss });
    if (round > alignAt.length) {
      if (!map) embedder.shareVectors([...calibrator.trainingPairs, ...calibrator.heldOut]);
      return { ...result, embeddings: await toJointSpace(embedder.space, relations, map, dimensions) };
    }
    if (iteration === 'none') continue;

    const limit = mostAligned[round - 1];
    const maxPairCount =
      limit < 1 ? limit * Math.min(unlabelled.leftIndexes.length, unlabelled.rightIndexes.length) : limit;
    const pseudoLabels =
      pairing === 'nearest'
        ? selectNearestPairs(nearest, hardPairs, maxPairCount, input)
        : selectMatchedPairs(result.pairsWithHeldOut, hardPairs, maxPairCount, input);
    const pairs = pseudoLabels.map(({ pair }) => pair);
    pseudoLabelCap.recordPseudoLabels(pairs, result.pairsWithHeldOut);
    if (iteration === 'soft') softPairs = pseudoLabels;
    else hardPairs = hardPairs.concat(pairs);
  }
}

/** Imports the map lazily, because it loads TensorFlow.js. */
async function createJointMap(kind: JointMap['kind'], device: Device): Promise<JointMap> {
  const { JointMap } = await import('../../../compute/models/transe/joint-map.js');
  return new JointMap(kind, device);
}

/** Excludes entities that occur in no triple, because their vectors are untrained. */
function findUnlabelledEntities({ graph: { triples } }: LinkageSource, isAnchored: Uint8Array): Int32Array {
  const hasTriple = new Uint8Array(isAnchored.length);
  for (const entities of [triples.subject, triples.object]) for (const entity of entities) hasTriple[entity] = 1;
  return toSharedInts([...isAnchored.keys()].filter((entity) => hasTriple[entity] && !isAnchored[entity]));
}
