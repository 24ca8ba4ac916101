import type { WebGPUBackend } from '@tensorflow/tfjs-backend-webgpu';
import { InputError } from '../../common/errors.js';
import type { Backend } from './backend.js';

const ERROR_FILTERS = ['validation', 'out-of-memory', 'internal'] as const;
const MAX_QUEUE_UPLOAD_SIZE = 4096;

export async function startBackend(): Promise<Backend> {
  const { create, globals } = await import('webgpu');
  // The backend reads these globals when it loads. Dawn also crashes the process if `gpu` is garbage-collected.
  const gpu = create([]);
  Object.assign(globalThis, globals);
  if (!('navigator' in globalThis)) Object.assign(globalThis, { navigator: { userAgent: '' } });
  Object.assign(navigator, { gpu });

  const adapter = await gpu.requestAdapter({ powerPreference: 'high-performance' });
  if (!adapter) throw new Error('no graphics driver offers an adapter. On Linux it needs Vulkan (libvulkan1)');
  const { maxBufferSize, maxStorageBufferBindingSize, maxComputeWorkgroupSizeX } = adapter.limits;
  const { maxComputeInvocationsPerWorkgroup, maxComputeWorkgroupStorageSize } = adapter.limits;
  const device = await adapter.requestDevice({
    requiredLimits: {
      maxBufferSize,
      maxStorageBufferBindingSize,
      maxComputeWorkgroupSizeX,
      maxComputeInvocationsPerWorkgroup,
      maxComputeWorkgroupStorageSize,
    },
  });

  const tf = await import('@tensorflow/tfjs-core');
  const { WebGPUBackend } = await import('@tensorflow/tfjs-backend-webgpu');
  // The default factory would request a second device, whose errors are not checked.
  tf.removeBackend('webgpu');
  const backend = new WebGPUBackend(device, adapter.info);
  uploadThroughQueue(backend);
  tf.registerBackend('webgpu', () => backend);
  const flush = (): void => {
    backend.ensureCommandEncoderReady();
    backend.endComputePassEncoder();
    backend.submitQueue();
  };
  return {
    id: 'webgpu',
    hardware: adapter.info.device || adapter.info.description,
    isEmulated: adapter.info.isFallbackAdapter,
    maxTensorSize: Math.min(maxBufferSize, maxStorageBufferBindingSize) / Float32Array.BYTES_PER_ELEMENT,
    runWithErrorCheck: createErrorCheck(device, flush),
    releasePooledMemory() {
      flush();
      // The pool has no public method to shrink it, and would retain a buffer for every tensor size ever used.
      const pool = backend.bufferManager as unknown as { freeBuffers: Map<string, GPUBuffer[]> };
      for (const buffers of pool.freeBuffers.values()) for (const buffer of buffers.splice(0)) buffer.destroy();
    },
  };
}

/** WebGPU does not throw: it skips invalid commands, and the stale contents of their buffers look like a result. */
function createErrorCheck(device: GPUDevice, flush: () => void): Backend['runWithErrorCheck'] {
  let lostInfo: GPUDeviceLostInfo | undefined;
  void device.lost.then((info) => (lostInfo = info));
  return async (work) => {
    for (const filter of ERROR_FILTERS) device.pushErrorScope(filter);
    const result = work().finally(flush);
    await result.catch(() => undefined);
    const errors = await Promise.all(ERROR_FILTERS.map(() => device.popErrorScope()));
    const error = lostInfo ?? errors.findLast((scopeError) => scopeError !== null);
    if (!error) return result;
    throw new InputError(`The GPU failed: ${error.message.split('\n')[0]}. The cpu device may succeed`, 'UNAVAILABLE');
  };
}

/**
 * The backend creates a staging buffer for each upload, even of a scalar. On an H100 that took half of a training step.
 */
function uploadThroughQueue(backend: WebGPUBackend): void {
  const upload = backend.uploadToGPU.bind(backend);
  backend.uploadToGPU = (id) => {
    const tensor = backend.tensorMap.get(id);
    const { resource, values } = tensor;
    if (resource || !(values instanceof Float32Array) || values.length > MAX_QUEUE_UPLOAD_SIZE) return upload(id);
    // Without values, the tensor only gets a pooled buffer, which no pending command uses.
    Object.assign(tensor, { values: null });
    upload(id);
    backend.queue.writeBuffer(tensor.resource as GPUBuffer, 0, values as Float32Array<ArrayBuffer>);
  };
}
