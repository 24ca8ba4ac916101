// The Wasm implementation of models/node-ranking/attention-tfjs.ts, with the equation numbers of EPEA. An instance is
// one layer, and keeps the activations of its last forward pass for the backward pass.
import { addProduct, addScaled, applySign, dot, loadFloat, loadIndex, relu, storeFloat } from './vectors';

/* eslint-disable no-unassigned-vars -- the host sets these to the addresses of the arrays with the same names */
// The graph, as in models/node-ranking/attention-graph.ts.
export let edgeStart: usize, neighbour: usize, edgeType: usize, typeStart: usize, member: usize, memberWeight: usize;
// W [F, F] followed by a [3F], and Wᵀ.
export let layerWeights: usize, transposedWeights: usize;
// h, Wh and h' [N, F]; the differences of means of equation 9 [typeCount, F]; the three terms of equation 8; and α.
export let nodeInput: usize, projected: usize, nodeOutput: usize, typeDifference: usize;
export let centreTerm: usize, neighbourTerm: usize, typeTerm: usize, attention: usize;
// Gradients of the loss. The backward pass replaces that of the output in `nodeGradient` by that of the input.
export let nodeGradient: usize, projectedGradient: usize;
export let neighbourGradient: usize, typeGradient: usize, weightGradient: usize;
export let scratchRow: usize;
/* eslint-enable no-unassigned-vars */

export function runAttentionForward(
  nodeCount: usize,
  typeCount: usize,
  width: usize,
  negativeSlope: f32,
  maxLogit: f32,
): void {
  const rowBytes = width << 2;
  const a = layerWeights + width * rowBytes;
  for (let i: usize = 0; i < nodeCount; i++) {
    const row = projected + i * rowBytes;
    multiplyRowByMatrix(nodeInput + i * rowBytes, layerWeights, row, rowBytes);
    storeFloat(centreTerm, i, dot(row, a, rowBytes));
    storeFloat(neighbourTerm, i, dot(row, a + rowBytes, rowBytes));
  }
  for (let type: usize = 0; type < typeCount; type++) {
    const difference = typeDifference + type * rowBytes;
    sumWeightedProjections(
      difference,
      member,
      memberWeight,
      loadIndex(typeStart, type),
      loadIndex(typeStart, type + 1),
      rowBytes,
    );
    for (let offset: usize = 0; offset < rowBytes; offset += 16)
      v128.store(scratchRow + offset, f32x4.abs(v128.load(difference + offset)));
    storeFloat(typeTerm, type, dot(scratchRow, a + 2 * rowBytes, rowBytes));
  }
  for (let i: usize = 0; i < nodeCount; i++) {
    const from = loadIndex(edgeStart, i);
    const to = loadIndex(edgeStart, i + 1);
    let partition: f32 = 0;
    for (let edge = from; edge < to; edge++) {
      const sum = computeRawLogit(i, edge);
      const expLogit = Mathf.exp(max(-maxLogit, min(maxLogit, max(sum, negativeSlope * sum))));
      storeFloat(attention, edge, expLogit);
      partition += expLogit;
    }
    for (let edge = from; edge < to; edge++) storeFloat(attention, edge, loadFloat(attention, edge) / partition);
    const output = nodeOutput + i * rowBytes;
    sumWeightedProjections(output, neighbour, attention, from, to, rowBytes);
    for (let address = output; address < output + rowBytes; address += 16)
      v128.store(address, relu(v128.load(address)));
  }
}

/** Adds to all gradient arrays except `nodeGradient`, so they must be zeroed first. */
export function runAttentionBackward(
  nodeCount: usize,
  typeCount: usize,
  width: usize,
  negativeSlope: f32,
  maxLogit: f32,
): void {
  const rowBytes = width << 2;
  const a = width * rowBytes;
  for (let i: usize = 0; i < nodeCount; i++) {
    const output = nodeOutput + i * rowBytes;
    if (!backpropagateRelu(nodeGradient + i * rowBytes, output, rowBytes)) continue;
    const outputDotGradient = dot(scratchRow, output, rowBytes);
    let centreGradient: f32 = 0;
    for (let edge = loadIndex(edgeStart, i), to = loadIndex(edgeStart, i + 1); edge < to; edge++) {
      const j = loadIndex(neighbour, edge);
      const alpha = loadFloat(attention, edge);
      addScaled(projectedGradient + j * rowBytes, scratchRow, alpha, rowBytes);
      const sum = computeRawLogit(i, edge);
      const activationDerivative: f32 = abs(max(sum, negativeSlope * sum)) > maxLogit ? 0 : sum > 0 ? 1 : negativeSlope;
      const gradient =
        activationDerivative * alpha * (dot(scratchRow, projected + j * rowBytes, rowBytes) - outputDotGradient);
      const type = loadIndex(edgeType, edge);
      centreGradient += gradient;
      storeFloat(neighbourGradient, j, loadFloat(neighbourGradient, j) + gradient);
      storeFloat(typeGradient, type, loadFloat(typeGradient, type) + gradient);
    }
    backpropagateTerm(i, a, centreGradient, rowBytes);
  }
  for (let type: usize = 0; type < typeCount; type++) {
    const gradient = loadFloat(typeGradient, type);
    if (gradient == 0) continue;
    for (let offset: usize = 0, termOffset = a + 2 * rowBytes; offset < rowBytes; offset += 16, termOffset += 16) {
      const difference = v128.load(typeDifference + type * rowBytes + offset);
      v128.store(
        weightGradient + termOffset,
        addProduct(v128.load(weightGradient + termOffset), f32x4.splat(gradient), f32x4.abs(difference)),
      );
      v128.store(scratchRow + offset, applySign(difference, v128.load(layerWeights + termOffset)));
    }
    for (let index = loadIndex(typeStart, type), to = loadIndex(typeStart, type + 1); index < to; index++) {
      addScaled(
        projectedGradient + loadIndex(member, index) * rowBytes,
        scratchRow,
        gradient * loadFloat(memberWeight, index),
        rowBytes,
      );
    }
  }
  for (let i: usize = 0; i < nodeCount; i++) {
    const gradient = projectedGradient + i * rowBytes;
    backpropagateTerm(i, a + rowBytes, loadFloat(neighbourGradient, i), rowBytes);
    multiplyRowByMatrix(gradient, transposedWeights, nodeGradient + i * rowBytes, rowBytes);
    for (let k: usize = 0; k < width; k++) {
      addScaled(weightGradient + k * rowBytes, gradient, loadFloat(nodeInput + i * rowBytes, k), rowBytes);
    }
  }
}

function computeRawLogit(i: usize, edge: usize): f32 {
  return (
    loadFloat(centreTerm, i) +
    loadFloat(neighbourTerm, loadIndex(neighbour, edge)) +
    loadFloat(typeTerm, loadIndex(edgeType, edge))
  );
}

/** Backpropagates `gradient` through the product of node i with the third of a that starts at `termOffset`. */
function backpropagateTerm(i: usize, termOffset: usize, gradient: f32, rowBytes: usize): void {
  addScaled(weightGradient + termOffset, projected + i * rowBytes, gradient, rowBytes);
  addScaled(projectedGradient + i * rowBytes, layerWeights + termOffset, gradient, rowBytes);
}

/** Writes the gradient, masked by the ReLU, to `scratchRow`. Returns false if it is all zero. */
function backpropagateRelu(gradient: usize, output: usize, rowBytes: usize): bool {
  let nonZeroBits = f32x4.splat(0);
  for (let offset: usize = 0; offset < rowBytes; offset += 16) {
    const maskedGradient = v128.and(f32x4.gt(v128.load(output + offset), f32x4.splat(0)), v128.load(gradient + offset));
    v128.store(scratchRow + offset, maskedGradient);
    nonZeroBits = v128.or(nonZeroBits, f32x4.abs(maskedGradient));
  }
  return v128.any_true(nonZeroBits);
}

function multiplyRowByMatrix(row: usize, matrix: usize, product: usize, rowBytes: usize): void {
  for (let column: usize = 0; column < rowBytes; column += 16) {
    let even = f32x4.splat(0);
    let odd = even;
    for (let address = row, cell = matrix + column; address < row + rowBytes; address += 8, cell += 2 * rowBytes) {
      even = addProduct(even, v128.load32_splat(address), v128.load(cell));
      odd = addProduct(odd, v128.load32_splat(address, 4), v128.load(cell + rowBytes));
    }
    v128.store(product + column, f32x4.add(even, odd));
  }
}

/** Writes the weighted sum of the projections of `nodes[from..to]` to `sum`. */
function sumWeightedProjections(
  sum: usize,
  nodes: usize,
  weights: usize,
  from: usize,
  to: usize,
  rowBytes: usize,
): void {
  for (let address = sum; address < sum + rowBytes; address += 16) v128.store(address, f32x4.splat(0));
  for (let index = from; index < to; index++) {
    addScaled(sum, projected + loadIndex(nodes, index) * rowBytes, loadFloat(weights, index), rowBytes);
  }
}
