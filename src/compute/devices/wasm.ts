import '@tensorflow/tfjs-backend-wasm';
import * as tf from '@tensorflow/tfjs-core';
import type { Backend } from './backend.js';
import { runOnBackend } from './tensorflow.js';

/** A quarter of the backend's 4 GiB of memory. */
const MAX_TENSOR_SIZE = 2 ** 28;
const ERROR_EVENTS = ['uncaughtException', 'unhandledRejection'];

export async function startBackend(): Promise<Backend> {
  const backend = { id: 'wasm', hardware: 'Wasm SIMD', isEmulated: false, maxTensorSize: MAX_TENSOR_SIZE };
  registerFilterGradient(backend.id);
  // Initialization adds listeners that rethrow, which would crash a program that handles these events itself.
  const emitter: NodeJS.EventEmitter = process;
  const existingListeners = new Set(ERROR_EVENTS.flatMap((event) => emitter.listeners(event)));
  await runOnBackend(backend, () => undefined);
  for (const event of ERROR_EVENTS) {
    for (const listener of emitter.listeners(event))
      if (!existingListeners.has(listener)) emitter.off(event, listener as () => void);
  }
  return backend;
}

/**
 * Registers Conv2DBackpropFilter for odd filter sizes, stride 1 and 'same' padding, as a convolution over the batch.
 */
function registerFilterGradient(backendName: string): void {
  tf.registerKernel({
    kernelName: tf.Conv2DBackpropFilter,
    backendName,
    kernelFunc({ inputs, attrs }) {
      const { x, dy } = inputs as Record<string, tf.Tensor4D>;
      const { filterShape } = attrs as unknown as tf.Conv2DBackpropFilterAttrs;
      const [verticalPadding, horizontalPadding] = filterShape.map((size) => size >> 1);
      return tf.tidy(() => {
        const padded = tf.pad(
          tf.transpose(x, [3, 1, 2, 0]),
          [0, verticalPadding, horizontalPadding, 0].map((size): [number, number] => [size, size]),
        );
        return tf.transpose(tf.conv2d(padded, tf.transpose(dy, [1, 2, 0, 3]), 1, 'valid'), [1, 2, 0, 3]);
      });
    },
  });
}
