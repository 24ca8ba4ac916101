import { groupByKey } from '../../graph/collections/typed-arrays.js';

/** A plan for summing values by key with only gathers and means of `fanIn` adjacent values. Index -1 gathers a zero. */
export interface SumTree {
  /** Each level gathers from the means of the previous level. */
  readonly levels: readonly { readonly gatherIndexes: Int32Array; readonly fanIn: number }[];
  /** By key: the index of its final mean among the means of all levels, and the factor that converts that to a sum. */
  readonly resultIndex: Int32Array;
  readonly scale: Float32Array;
}

/** One GPU thread reduces a whole window, so a wider window would leave the other threads idle. */
const MAX_FAN_IN = 128;
const MIN_FAN_IN = 2;
/** Wide windows need fewer levels but more padding. The first level may gather this multiple of the value count. */
const MAX_GATHER_RATIO = 1.4;

export function planSumTree(keys: Int32Array, keyCount: number): SumTree {
  const levels: SumTree['levels'][number][] = [];
  const [resultIndex, scale] = [new Int32Array(keyCount).fill(-1), new Float32Array(keyCount)];
  let pendingKeys = keys;
  let levelOffset = 0;
  let cumulativeFanIn = 1;
  while (pendingKeys.some((key) => key >= 0)) {
    const { start, items } = groupByKey(pendingKeys, keyCount);
    const { fanIn, windowCount } = chooseFanIn(start, (MAX_GATHER_RATIO * keys.length) / (levels.length > 0 ? 3 : 1));
    const gatherIndexes = new Int32Array(windowCount * fanIn).fill(-1);
    levels.push({ gatherIndexes, fanIn });
    cumulativeFanIn *= fanIn;
    pendingKeys = new Int32Array(windowCount).fill(-1);
    for (let key = 0, windowIndex = 0; key < keyCount; key++) {
      const count = start[key + 1] - start[key];
      if (count === 0) continue;
      for (let offset = 0; offset < count; offset++)
        gatherIndexes[windowIndex * fanIn + offset] = items[start[key] + offset];
      resultIndex[key] = levelOffset + windowIndex;
      scale[key] = cumulativeFanIn;
      if (count > fanIn) pendingKeys.fill(key, windowIndex, windowIndex + Math.ceil(count / fanIn));
      windowIndex += Math.ceil(count / fanIn);
    }
    levelOffset += windowCount;
  }
  return { levels, resultIndex, scale };
}

/** The fan-in is a power of two, so that scaling by it is exact. */
function chooseFanIn(start: Int32Array, maxGatherCount: number): { fanIn: number; windowCount: number } {
  const counts = start
    .subarray(1)
    .map((end, key) => end - start[key])
    .filter((count) => count > 0);
  const countWindows = (fanIn: number): number =>
    counts.reduce((windowCount, count) => windowCount + Math.ceil(count / fanIn), 0);
  let fanIn = MIN_FAN_IN;
  while (
    fanIn < MAX_FAN_IN &&
    countWindows(fanIn) > counts.length &&
    2 * fanIn * countWindows(2 * fanIn) <= maxGatherCount
  )
    fanIn *= 2;
  return { fanIn, windowCount: countWindows(fanIn) };
}
