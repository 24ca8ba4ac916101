import * as tf from '@tensorflow/tfjs-core';
import { describe, expect, test } from 'vitest';
import { type Device, DEVICES } from '../../src/compute/devices/device.js';

process.env.KGFUSE_EMULATED_GPU = '1';
const required = process.env.KGFUSE_REQUIRE_DEVICES;
const errorsByDevice = new Map<Device, string>();
for (const device of Object.values(DEVICES))
  await device.getBackend().catch((error) => errorsByDevice.set(device, error.message));

/**
 * Runs `suite` on each device, emulated or real. A missing device is skipped with a message, or fails if all are
 * required.
 */
export function describeEachDevice(title: string, suite: (device: Device) => void, devices = Object.values(DEVICES)) {
  for (const device of devices) {
    const loadError = errorsByDevice.get(device);
    if (loadError && required) test(`${title} on ${device.name}`, () => expect.unreachable(loadError));
    else if (!loadError) describe(`${title} on ${device.name}`, () => suite(device));
    else {
      process.stderr.write(`Skipped ${title} on ${device.name}: ${loadError}\n`);
      test.skip(`${title} on ${device.name}`);
    }
  }
}

export function countTensors(device: Device) {
  return device.run(() => tf.memory().numTensors);
}
