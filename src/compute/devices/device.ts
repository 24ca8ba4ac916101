import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { getErrorMessage, InputError } from '../../common/errors.js';
import { resolvePackageFile } from '../../common/package-file.js';
import { type Backend, MAX_GPU_ROWS, SEGMENT_SUM_PADDING_FACTOR } from './backend.js';

/** In order of preference. */
export const DEVICE_NAMES = ['cuda', 'webgpu', 'cpu'] as const;
export type DeviceName = (typeof DEVICE_NAMES)[number];

const GPU_PROBE_TIMEOUT_MS = 60_000;

export interface Device {
  readonly name: DeviceName;
  /** Initializes the backend on first use. Rejects with the reason if the device is unavailable. */
  getBackend(): Promise<Backend>;
  /** Runs TensorFlow.js operations on this device, and rejects on a device error. Calls must not be nested. */
  run<T>(work: () => T | Promise<T>): Promise<T>;
  /** Disposes of `resources`, and frees the backend's pooled memory. */
  release(resources: readonly { dispose(): void }[]): Promise<void>;
}

/** The size of a job, by which a device is selected. */
export interface Workload {
  /** Whether the job is large enough to amortize the start-up time of a GPU. */
  readonly benefitsFromGpu: boolean;
  /** The shape [rowCount, width] of the largest tensor that cannot be split into batches. */
  readonly rowCount?: number;
  readonly width?: number;
}

function defineDevice(name: DeviceName, loadModule: () => Promise<{ startBackend: () => Promise<Backend> }>): Device {
  let backendPromise: Promise<Backend> | undefined;
  const getBackend = (): Promise<Backend> =>
    (backendPromise ??= loadModule().then(({ startBackend }) => startBackend()));
  const run: Device['run'] = async (work) => (await import('./tensorflow.js')).runOnBackend(await getBackend(), work);
  const release: Device['release'] = (resources) =>
    run(async () => {
      for (const resource of resources) resource.dispose();
      (await getBackend()).releasePooledMemory?.();
    });
  return { name, getBackend, run, release };
}

/** Backends load lazily, because importing TensorFlow.js takes longer than a small alignment. */
export const DEVICES: Readonly<Record<DeviceName, Device>> = {
  cuda: defineDevice('cuda', () => import('./cuda.js')),
  webgpu: defineDevice('webgpu', () => import('./webgpu.js')),
  cpu: defineDevice('cpu', () => import('./wasm.js')),
};

/** Returns why `device` cannot be used, or undefined if it can. */
export async function getUnavailableReason(device: Device): Promise<string | undefined> {
  if (device.name === 'cpu') return undefined;
  try {
    const { isEmulated, hardware } = await device.getBackend();
    return isEmulated && !process.env.KGFUSE_EMULATED_GPU ? `no GPU was found, only ${hardware}` : undefined;
  } catch (error) {
    return getErrorMessage(error);
  }
}

/**
 * Returns the `requested` device, or throws if it is unavailable. `auto` selects a GPU that is faster than the CPU, if
 * the workload benefits from it and fits on it.
 */
export async function selectDevice(
  requested: DeviceName | 'auto',
  { benefitsFromGpu, rowCount = 0, width = 0 }: Workload,
): Promise<Device> {
  if (requested !== 'auto') {
    const unavailableReason = await getUnavailableReason(DEVICES[requested]);
    if (unavailableReason)
      throw new InputError(`The ${requested} device cannot be used: ${unavailableReason}`, 'UNAVAILABLE');
    return DEVICES[requested];
  }
  const gpu = benefitsFromGpu && rowCount <= MAX_GPU_ROWS ? await findGpu() : undefined;
  if (!gpu) return DEVICES.cpu;
  const { maxTensorSize } = await gpu.getBackend();
  return SEGMENT_SUM_PADDING_FACTOR * rowCount * width <= maxTensorSize ? gpu : DEVICES.cpu;
}

/** Finds the first GPU that is faster than the CPU. A subprocess benchmarks it, so this process loads no driver. */
export async function findGpu(): Promise<Device | undefined> {
  const probePath = fileURLToPath(resolvePackageFile('dist/compute/gpu-probe.js'));
  const probe = promisify(execFile)(process.execPath, [probePath], { timeout: GPU_PROBE_TIMEOUT_MS });
  const probeResult = await probe.catch(() => undefined);
  return Object.values(DEVICES).find(({ name }) => name === probeResult?.stdout);
}
