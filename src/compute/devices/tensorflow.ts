import * as tf from '@tensorflow/tfjs-core';
// The gradient registrations of tfjs-core do not load under Node. This is the smallest package that registers them.
import '@tensorflow/tfjs-layers';
import pLimit from 'p-limit';
import type { Backend } from './backend.js';

/** TensorFlow.js has one active backend per process, so work on different devices is serialized. */
const runExclusively = pLimit(1);

export function runOnBackend<T>({ id, runWithErrorCheck }: Backend, work: () => T | Promise<T>): Promise<T> {
  return runExclusively(async () => {
    if (tf.getBackend() !== id) await activateBackend(id);
    return runWithErrorCheck ? runWithErrorCheck(async () => work()) : work();
  });
}

async function activateBackend(id: string): Promise<void> {
  if (!(await tf.setBackend(id))) throw new Error(`The ${id} backend of TensorFlow.js did not start`);
}
