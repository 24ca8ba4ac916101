// The Wasm implementation of models/scorer/tfjs.ts. The layout of the weights is in models/scorer/network.ts.
// `width`, the number of features, is a multiple of 4.
import { addProduct, addScaled, dot, relu } from './vectors';

const HIDDEN_BYTES: usize = 24 * 4;
/** A candidate whose score has a smaller gradient is skipped in the backward pass. */
const MIN_SCORE_GRADIENT: f32 = 1e-5;

/** Replaces each of `count` candidates' features x by ln(1 + x) − centre. */
export function transformFeatures(features: usize, count: usize, centre: usize, width: usize): void {
  const rowBytes = width << 2;
  for (let row = features, end = features + count * rowBytes; row < end; row += rowBytes) {
    for (let offset: usize = 0; offset < rowBytes; offset += 16) {
      const logarithm = approximateLog(f32x4.add(v128.load(row + offset), f32x4.splat(1)));
      v128.store(row + offset, f32x4.sub(logarithm, v128.load(centre + offset)));
    }
  }
}

/** Scores `count` candidates, and keeps their hidden activations for `addGradient`. */
export function computeScores(
  weights: usize,
  width: usize,
  inputs: usize,
  count: usize,
  hidden: usize,
  scores: usize,
): void {
  const rowBytes = width << 2;
  const hiddenBias = weights + width * HIDDEN_BYTES;
  const output = hiddenBias + HIDDEN_BYTES;
  const skip = output + HIDDEN_BYTES;
  for (let candidate: usize = 0; candidate < count; candidate++) {
    const input = inputs + candidate * rowBytes;
    // Unrolled, so that all 24 units stay in registers.
    let h0 = v128.load(hiddenBias, 0);
    let h1 = v128.load(hiddenBias, 16);
    let h2 = v128.load(hiddenBias, 32);
    let h3 = v128.load(hiddenBias, 48);
    let h4 = v128.load(hiddenBias, 64);
    let h5 = v128.load(hiddenBias, 80);
    for (let address = input, row = weights; row < hiddenBias; address += 4, row += HIDDEN_BYTES) {
      const x = v128.load32_splat(address);
      h0 = addProduct(h0, x, v128.load(row, 0));
      h1 = addProduct(h1, x, v128.load(row, 16));
      h2 = addProduct(h2, x, v128.load(row, 32));
      h3 = addProduct(h3, x, v128.load(row, 48));
      h4 = addProduct(h4, x, v128.load(row, 64));
      h5 = addProduct(h5, x, v128.load(row, 80));
    }
    const activations = hidden + candidate * HIDDEN_BYTES;
    v128.store(activations, relu(h0), 0);
    v128.store(activations, relu(h1), 16);
    v128.store(activations, relu(h2), 32);
    v128.store(activations, relu(h3), 48);
    v128.store(activations, relu(h4), 64);
    v128.store(activations, relu(h5), 80);
    const sum = dot(activations, output, HIDDEN_BYTES) + dot(input, skip, rowBytes) + load<f32>(skip + rowBytes);
    store<f32>(scores + (candidate << 2), sum);
  }
}

/**
 * Adds `offsets` to one list's `scores`, overwrites them with the gradient of the loss, and returns the loss.
 * `target` is the true candidate or -1. With weight `unmatchedRate`, the list also counts without it, as "no match".
 */
export function computeListLoss(scores: usize, offsets: usize, count: usize, target: i32, unmatchedRate: f32): f64 {
  let maxLogit: f32 = 0;
  for (let i: usize = 0; i < count; i++) {
    const logit = load<f32>(scores + (i << 2)) + load<f32>(offsets + (i << 2));
    store<f32>(scores + (i << 2), logit);
    if (<i32>i != target) maxLogit = max(maxLogit, logit);
  }
  let partitionWithoutTarget = Mathf.exp(-maxLogit);
  for (let i: usize = 0; i < count; i++) {
    if (<i32>i == target) continue;
    const odds = Mathf.exp(load<f32>(scores + (i << 2)) - maxLogit);
    store<f32>(scores + (i << 2), odds);
    partitionWithoutTarget += odds;
  }
  const lossWithoutTarget = maxLogit + Mathf.log(partitionWithoutTarget);
  let loss = lossWithoutTarget;
  let competitorGradient: f32 = 1;
  let targetGradient: f32 = 0;
  if (target >= 0) {
    const margin = load<f32>(scores + (target << 2)) - lossWithoutTarget;
    const missProbability: f32 = 1 / (1 + Mathf.exp(margin));
    loss =
      unmatchedRate * lossWithoutTarget +
      (1 - unmatchedRate) * (max<f32>(-margin, 0) + Mathf.log1p(Mathf.exp(-abs(margin))));
    targetGradient = -(1 - unmatchedRate) * missProbability;
    competitorGradient = unmatchedRate - targetGradient;
  }
  for (let i: usize = 0; i < count; i++) {
    const address = scores + (i << 2);
    store<f32>(
      address,
      <i32>i == target ? targetGradient : (competitorGradient * load<f32>(address)) / partitionWithoutTarget,
    );
  }
  return loss;
}

/** Backpropagates `count` score gradients, and adds the result to `gradient`. Overwrites `hidden`. */
export function addGradient(
  weights: usize,
  width: usize,
  inputs: usize,
  count: usize,
  hidden: usize,
  scoreGradients: usize,
  gradient: usize,
): void {
  const rowBytes = width << 2;
  const hiddenBias = width * HIDDEN_BYTES;
  const output = hiddenBias + HIDDEN_BYTES;
  const skip = output + HIDDEN_BYTES;
  for (let candidate: usize = 0; candidate < count; candidate++) {
    const scoreGradient = load<f32>(scoreGradients + (candidate << 2));
    if (abs(scoreGradient) < MIN_SCORE_GRADIENT) continue;
    const input = inputs + candidate * rowBytes;
    const activations = hidden + candidate * HIDDEN_BYTES;
    addScaled(gradient + output, activations, scoreGradient, HIDDEN_BYTES);
    addScaled(gradient + skip, input, scoreGradient, rowBytes);
    store<f32>(gradient + skip + rowBytes, load<f32>(gradient + skip + rowBytes) + scoreGradient);
    for (let offset: usize = 0; offset < HIDDEN_BYTES; offset += 16) {
      const isActive = f32x4.gt(v128.load(activations + offset), f32x4.splat(0));
      v128.store(
        activations + offset,
        v128.and(isActive, f32x4.mul(f32x4.splat(scoreGradient), v128.load(weights + output + offset))),
      );
    }
    addScaled(gradient + hiddenBias, activations, 1, HIDDEN_BYTES);
    const d0 = v128.load(activations, 0);
    const d1 = v128.load(activations, 16);
    const d2 = v128.load(activations, 32);
    const d3 = v128.load(activations, 48);
    const d4 = v128.load(activations, 64);
    const d5 = v128.load(activations, 80);
    for (let address = input, row = gradient; address < input + rowBytes; address += 4, row += HIDDEN_BYTES) {
      const x = v128.load32_splat(address);
      v128.store(row, addProduct(v128.load(row, 0), x, d0), 0);
      v128.store(row, addProduct(v128.load(row, 16), x, d1), 16);
      v128.store(row, addProduct(v128.load(row, 32), x, d2), 32);
      v128.store(row, addProduct(v128.load(row, 48), x, d3), 48);
      v128.store(row, addProduct(v128.load(row, 64), x, d4), 64);
      v128.store(row, addProduct(v128.load(row, 80), x, d5), 80);
    }
  }
}

/** Splits x into 2^e · m with m near 1, where ln m = 2 artanh((m − 1)/(m + 1)) needs only three terms for 1e-6. */
function approximateLog(x: v128): v128 {
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(Mathf.SQRT1_2)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const s = f32x4.div(f32x4.sub(mantissa, f32x4.splat(1)), f32x4.add(mantissa, f32x4.splat(1)));
  const s2 = f32x4.mul(s, s);
  const series = addProduct(f32x4.splat(2), s2, addProduct(f32x4.splat(2.0 / 3), s2, f32x4.splat(0.408)));
  return addProduct(f32x4.mul(s, series), f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2));
}
