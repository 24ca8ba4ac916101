import { getErrorMessage } from '../common/errors.js';
import { type Device, getUnavailableReason } from './devices/device.js';
import { createSyntheticEpochs, createSyntheticModel } from './models/transe/microbenchmark.js';
import type { TransETrainer } from './models/transe/model.js';
import { createTfjsTrainer } from './models/transe/tfjs.js';
import { createWasmTrainer } from './models/transe/wasm.js';

/** Large enough that no backend forwards the operations to the CPU. */
const SAMPLE_COUNT = 2000;

/**
 * Tests that `device` computes the same TransE loss as the Wasm kernel.
 * @returns In `detail`, the hardware if the device works, otherwise the cause of the failure.
 */
export async function runSelfTest(device: Device): Promise<{ works: boolean; detail: string }> {
  try {
    const unavailableReason = await getUnavailableReason(device);
    if (unavailableReason) return { works: false, detail: unavailableReason };
    const model = createSyntheticModel(SAMPLE_COUNT);
    const computeLoss = (trainer: TransETrainer): Promise<number> =>
      trainer.train(createSyntheticEpochs(model, 2, 0)).finally(() => trainer.dispose());
    const actual = await computeLoss(await createTfjsTrainer(model, device));
    const expected = await computeLoss(createWasmTrainer(model));
    if (Math.abs(actual / expected - 1) < 1e-3) return { works: true, detail: (await device.getBackend()).hardware };
    return { works: false, detail: `the self-test computed a loss of ${actual}, expected ${expected}` };
  } catch (error) {
    return { works: false, detail: getErrorMessage(error) };
  }
}
