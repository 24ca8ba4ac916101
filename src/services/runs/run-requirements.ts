// What a run requires of the process that executes it: a translation model, memory and a device. No I/O.
import { InputError } from '../../common/errors.js';
import type { VersionMetadata } from '../../domain/model/graph-record.js';
import { DEVICE_CHOICES, type LinkageOptions } from '../../linkage/task/options/linkage-options.js';
import type { ClusterMemberRecord } from '../../storage/coordination/cluster-members.js';
import { hasPairs, type RunRecord, type RunSettings } from '../../storage/repositories/run-record.js';

const GPU_DEVICES = DEVICE_CHOICES.filter((device) => device !== 'auto' && device !== 'cpu');

// Below the measured memory use of every method, so that no run is rejected that would fit.
const MIN_BYTES_PER_ENTITY = 400;
const MIN_BYTES_PER_TRIPLE = 80;
const MIN_BYTES_PER_LITERAL = 100;

export function parseRunOptions({ options }: RunSettings): LinkageOptions {
  return JSON.parse(options) as LinkageOptions;
}

/** A model name is a path to read or a URL to fetch, so only the operator's `allowedModels` are accepted. */
export function assertModelAllowed(run: RunSettings, allowedModels: readonly string[]): void {
  const model = parseRunOptions(run).epea?.translationModel;
  if (!model || allowedModels.includes(model.name)) return;
  throw new InputError(
    `This server does not allow the translation model "${model.name}". An operator can allow it with kgfuse serve --translation-model`,
  );
}

/** Returns a lower bound on the memory that a run on `graphs` needs. */
export function estimateMinMegabytes(graphs: readonly VersionMetadata[]): number {
  let bytes = 0;
  for (const { entityCount, tripleCount, literalCount } of graphs)
    bytes +=
      MIN_BYTES_PER_ENTITY * entityCount + MIN_BYTES_PER_TRIPLE * tripleCount + MIN_BYTES_PER_LITERAL * literalCount;
  return Math.round(bytes / 2 ** 20);
}

/** Rejects a run that cannot fit, before its graphs are loaded. */
export function assertWithinMemoryBudget(graphs: readonly VersionMetadata[], budgetMegabytes: number): void {
  const requiredMegabytes = estimateMinMegabytes(graphs);
  if (requiredMegabytes > budgetMegabytes) throw createMemoryBudgetError(budgetMegabytes, requiredMegabytes);
}

/** @param requiredMegabytes The estimate for a run that has not started. Undefined if a run exceeded the budget. */
export function createMemoryBudgetError(budgetMegabytes: number, requiredMegabytes?: number): InputError {
  const cause =
    requiredMegabytes === undefined ? 'exceeded' : `needs at least ${requiredMegabytes} MB, which is more than`;
  return new InputError(
    `This run ${cause} its memory budget of ${budgetMegabytes} MB. An operator can raise the budget with KGFUSE_RUN_MEMORY_MB`,
  );
}

/** Returns the GPU device that the run's options specify, if any. */
export function getRequiredGpu(run: RunSettings): string | undefined {
  const { device } = parseRunOptions(run);
  return GPU_DEVICES.find((gpu) => gpu === device);
}

/** Returns the device whose workers should execute `run`, or undefined if none of `members` can. */
export function selectWorkerDevice(
  run: RunSettings & Partial<Pick<RunRecord, 'status'>>,
  members: readonly ClusterMemberRecord[],
): string | undefined {
  const isTrained = run.status !== undefined && hasPairs(run.status);
  const requiredGpu = isTrained ? undefined : getRequiredGpu(run);
  // soft-pcg is fastest on the CPU, which a GPU worker also has.
  const prefersGpu = run.method !== 'soft-pcg' && parseRunOptions(run).device !== 'cpu';
  const preferredDevices = prefersGpu ? [...GPU_DEVICES, 'cpu'] : ['cpu', ...GPU_DEVICES];
  const candidates = requiredGpu ? [requiredGpu] : preferredDevices;
  return candidates.find((device) => members.some((member) => member.device === device));
}
