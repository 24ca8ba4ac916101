// The Wasm implementation of models/transe/tfjs.ts. `width` is a multiple of 4.
import { addProduct, addInPlace, dot, loadFloat, loadIndex, applySign, sumLanes } from './vectors';

/**
 * Applies one SGD update for each sample in turn, and returns the summed loss. A sample's energy is
 * ‖base + sign · shift − target‖₁. Its negative replaces the target by the next of the `negativeCount` rows from
 * `negativeStart`, cyclically. Updates are added to `updateTarget`, which is `table` except in tests.
 */
export function runSgdPass(
  table: usize,
  updateTarget: usize,
  width: usize,
  bases: usize,
  shifts: usize,
  targets: usize,
  weights: usize,
  sampleCount: usize,
  sign: f32,
  negativeStart: usize,
  negativeCount: usize,
  negativeOffset: usize,
  margin: f32,
  learningRate: f32,
): f64 {
  const rowBytes = width << 2;
  const signs = f32x4.splat(sign);
  const updateOffset = updateTarget - table;
  const firstNegative = table + negativeStart * rowBytes;
  const negativesEnd = firstNegative + negativeCount * rowBytes;
  let loss: f64 = 0;
  for (
    let i: usize = 0, negative = firstNegative + negativeOffset * rowBytes;
    i < sampleCount;
    i++, negative += rowBytes
  ) {
    if (negative == negativesEnd) negative = firstNegative;
    const base = table + loadIndex(bases, i) * rowBytes;
    const shift = table + loadIndex(shifts, i) * rowBytes;
    const target = table + loadIndex(targets, i) * rowBytes;
    let energyDifference = f32x4.splat(0);
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const prediction = addProduct(v128.load(base + offset), signs, v128.load(shift + offset));
      const targetDistance = f32x4.abs(f32x4.sub(prediction, v128.load(target + offset)));
      energyDifference = f32x4.add(
        energyDifference,
        f32x4.sub(targetDistance, f32x4.abs(f32x4.sub(prediction, v128.load(negative + offset)))),
      );
    }
    const violation = margin + sumLanes(energyDifference);
    if (violation <= 0) continue;

    loss += loadFloat(weights, i) * violation;
    const step = f32x4.splat(learningRate * loadFloat(weights, i));
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const prediction = addProduct(v128.load(base + offset), signs, v128.load(shift + offset));
      const targetUpdate = applySign(f32x4.sub(prediction, v128.load(target + offset)), step);
      const negativeUpdate = applySign(f32x4.sub(v128.load(negative + offset), prediction), step);
      const baseUpdate = f32x4.neg(f32x4.add(targetUpdate, negativeUpdate));
      addInPlace(base + offset + updateOffset, baseUpdate);
      addInPlace(shift + offset + updateOffset, f32x4.mul(signs, baseUpdate));
      addInPlace(target + offset + updateOffset, targetUpdate);
      addInPlace(negative + offset + updateOffset, negativeUpdate);
    }
  }
  return loss;
}

/** Clips each row to an L2 norm of at most 1. */
export function clipRowNorms(rows: usize, rowCount: usize, width: usize): void {
  const rowBytes = width << 2;
  for (let row = rows, end = rows + rowCount * rowBytes; row < end; row += rowBytes) {
    const scale = f32x4.splat(1 / max<f32>(1, sqrt(dot(row, row, rowBytes))));
    for (let offset = row; offset < row + rowBytes; offset += 16)
      v128.store(offset, f32x4.mul(scale, v128.load(offset)));
  }
}
