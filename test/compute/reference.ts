// The papers' equations in float64, as a reference for the kernels. Gradients come from finite differences.
import { expect } from 'vitest';
import type { TypedEdges } from '../../src/compute/models/node-ranking/attention-graph.js';
import type { SimilarityMatrices } from '../../src/compute/models/node-ranking/cnn.js';
import type { RankingExamples } from '../../src/compute/models/node-ranking/model.js';
import { HIDDEN_UNITS, type ScorerNetwork, type TrainingLists } from '../../src/compute/models/scorer/network.js';
import type { GradientStep, TransEModel } from '../../src/compute/models/transe/model.js';

type Vector = number[];

export const range = (length: number) => [...Array(length).keys()];
export const sum = (values: Vector) => values.reduce((a, b) => a + b, 0);
const dot = (a: Vector, b: Vector) => sum(a.map((value, k) => value * b[k]));
const relu = (value: number) => Math.max(0, value);
export const splitRows = (values: ArrayLike<number>, width: number) =>
  range(values.length / width).map((row) => range(width).map((k) => values[row * width + k]));
const multiplyByMatrix = (vector: Vector, matrix: Vector[]) =>
  matrix[0].map((_, k) => sum(vector.map((v, row) => v * matrix[row][k])));

export function computeNumericalGradient(computeLoss: (weights: Vector) => number, weights: ArrayLike<number>) {
  const computeShiftedLoss = (shiftedIndex: number, delta: number) =>
    computeLoss(Array.from(weights, (weight, index) => weight + (index === shiftedIndex ? delta : 0)));
  return range(weights.length).map(
    (index) => (computeShiftedLoss(index, 1e-7) - computeShiftedLoss(index, -1e-7)) / 2e-7,
  );
}

export function expectClose(actual: ArrayLike<number>, expected: ArrayLike<number>) {
  expect(actual.length).toBe(expected.length);
  const errors = Array.from(expected, (value, i) => Math.abs(actual[i] - value) / (1 + Math.abs(value)));
  expect(errors.reduce((a, b) => Math.max(a, b), 0)).toBeLessThan(1e-3);
}

export function computeTransELoss(
  { table: { width }, batches, margin }: TransEModel,
  step: GradientStep,
  values: Vector,
) {
  const rows = splitRows(values, width);
  const computeEnergy = ({ head, relation, tail }: Record<'head' | 'relation' | 'tail', number>) =>
    sum(range(width).map((k) => Math.abs(rows[head][k] + rows[relation][k] - rows[tail][k])));
  const { head, relation, tail, weight } = batches[step.batch];
  return sum(
    Array.from(weight, (sampleWeight, i) => {
      const triple = { head: head[i], relation: relation[i], tail: tail[i] };
      const negative = {
        ...triple,
        [step.corruptedPart]: step.negativeRows.start + ((i + step.offset) % step.negativeRows.size),
      };
      return sampleWeight * relu(margin + computeEnergy(triple) - computeEnergy(negative));
    }),
  );
}

export function computeRankingLoss(logits: Vector, { positiveNodes, negativeNodes }: RankingExamples, margin: number) {
  return sum(Array.from(positiveNodes, (node, index) => relu(margin - logits[node] + logits[negativeNodes[index]])));
}

export function computeGnnLogits(
  { source, target, type }: TypedEdges,
  features: Vector[],
  weights: Vector,
  isEdgeAware: boolean,
) {
  const width = features[0].length;
  const remainingWeights = [...weights];
  const applyLayer = (nodes: Vector[]) => {
    const matrix = splitRows(remainingWeights.splice(0, width * width), width);
    const a = remainingWeights.splice(0, 3 * width);
    const z = nodes.map((node) => multiplyByMatrix(node, matrix));
    const computeMean = (endpoints: Int32Array, edgeType: number) => {
      const members = [...new Set(endpoints.filter((_, edge) => type[edge] === edgeType))];
      return range(width).map((k) => sum(members.map((node) => z[node][k])) / members.length);
    };
    const computeTypeVector = (edgeType: number) =>
      computeMean(source, edgeType).map(
        (value, k) => Number(isEdgeAware) * Math.abs(value - computeMean(target, edgeType)[k]),
      );
    return nodes.map((_, i) => {
      const neighbours = [{ j: i, t: range(width).map(() => 0) }];
      source.forEach((from, edge) => {
        if (from === i) neighbours.push({ j: target[edge], t: computeTypeVector(type[edge]) });
        if (target[edge] === i) neighbours.push({ j: from, t: computeTypeVector(type[edge]) });
      });
      const expLogits = neighbours
        .map(({ j, t }) => dot(a, [...z[i], ...z[j], ...t]))
        .map((e) => Math.exp(e > 0 ? e : 0.2 * e));
      return range(width).map((k) =>
        relu(sum(neighbours.map(({ j }, index) => expLogits[index] * z[j][k])) / sum(expLogits)),
      );
    });
  };
  const propagated = applyLayer(applyLayer(features));
  return features.map(
    (nodeFeatures, i) =>
      dot(nodeFeatures, remainingWeights) + dot(propagated[i], remainingWeights) + remainingWeights[width],
  );
}

export function computeCnnLogits(
  { rowCount, columnCount, cells }: SimilarityMatrices,
  shapes: readonly number[][],
  weights: Vector,
) {
  const remainingWeights = [...weights];
  const parts = shapes.map((shape) =>
    remainingWeights.splice(
      0,
      shape.reduce((a, b) => a * b),
    ),
  );
  const applyLayer = (image: Vector[][], part: number) => {
    const [filterHeight, filterWidth, depth, filters] = shapes[part];
    const convolve = (row: number, column: number, filter: number) =>
      sum(
        range(filterHeight * filterWidth * depth).map((index) => {
          const [rowOffset, columnOffset] = [
            Math.floor(index / depth / filterWidth) - (filterHeight >> 1),
            (Math.floor(index / depth) % filterWidth) - (filterWidth >> 1),
          ];
          return (
            (image[row + rowOffset]?.[column + columnOffset]?.[index % depth] ?? 0) *
            parts[part][index * filters + filter]
          );
        }),
      ) + parts[part + 1][filter];
    const listPoolingWindows = (length: number) =>
      range(Math.ceil(length / 2)).map((index) => [2 * index, 2 * index + 1].filter((i) => i < length));
    return listPoolingWindows(image.length).map((rows) =>
      listPoolingWindows(image[0].length).map((columns) =>
        range(filters).map((filter) =>
          Math.max(0, ...rows.flatMap((row) => columns.map((column) => convolve(row, column, filter)))),
        ),
      ),
    );
  };
  return splitRows(cells, rowCount * columnCount).map((matrix) => {
    const image = splitRows(matrix, columnCount).map((row) => row.map((cell) => [cell / 255]));
    return dot(applyLayer(applyLayer(image, 0), 2).flat(2), parts[4]) + parts[5][0];
  });
}

export function computeScorerLoss({ width, centre }: ScorerNetwork, lists: TrainingLists, weights: Vector) {
  const remainingWeights = [...weights];
  const hidden = splitRows(remainingWeights.splice(0, width * HIDDEN_UNITS), HIDDEN_UNITS);
  const [biases, output, skip] = [HIDDEN_UNITS, HIDDEN_UNITS, width].map((length) =>
    remainingWeights.splice(0, length),
  );
  const logits = splitRows(lists.features, width).map((features, index) => {
    const inputs = features.map((value, k) => Math.log1p(value) - centre[k]);
    const units = multiplyByMatrix(inputs, hidden).map((value, k) => relu(value + biases[k]));
    return dot(units, output) + dot(inputs, skip) + remainingWeights[0] + lists.offsets[index];
  });
  const computeLogPartition = (listLogits: Vector) => Math.log(1 + sum(listLogits.map(Math.exp)));
  return sum(
    Array.from(lists.targets, (target, list) => {
      const row = logits.slice(list * lists.stride, list * lists.stride + lists.sizes[list]);
      const lossWithoutTarget = computeLogPartition(row.filter((_, k) => k !== target));
      return (
        (1 - lists.unmatchedRate) * (computeLogPartition(row) - (row[target] ?? 0)) +
        lists.unmatchedRate * lossWithoutTarget
      );
    }),
  );
}
