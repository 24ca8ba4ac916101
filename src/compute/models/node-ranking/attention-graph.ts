import { gather, groupByKey } from '../../../graph/collections/typed-arrays.js';

/** Directed edges as parallel arrays. Types are numbered from 0. */
export interface TypedEdges {
  readonly source: Int32Array;
  readonly target: Int32Array;
  readonly type: Int32Array;
}

/** A graph in the compressed sparse row layout that attention reads. Type 0 has no members, so its vector is zero. */
export interface AttentionGraph {
  /** Node → its edges in both directions, and a self-loop of type 0. */
  readonly edgeStart: Int32Array;
  readonly neighbour: Int32Array;
  readonly edgeType: Int32Array;
  /** Type → its source nodes S and target nodes T, with the weights 1/|S| and −1/|T| of EPEA's equation 9. */
  readonly typeStart: Int32Array;
  readonly member: Int32Array;
  readonly memberWeight: Float32Array;
}

/** The negative slope of the LeakyReLU, as in GAT. */
export const LEAKY_RELU_SLOPE = 0.2;
/** Attention logits are clipped to ± this, so that the softmax stays finite without subtracting the maximum. */
export const MAX_ATTENTION_LOGIT = 30;

export function buildAttentionGraph({ source, target, type }: TypedEdges, nodeCount: number): AttentionGraph {
  const edgeCount = source.length;
  const [from, to, types] = [0, 1, 2].map(() => new Int32Array(2 * edgeCount + nodeCount));
  for (let edge = 0; edge < edgeCount; edge++) {
    from[2 * edge] = to[2 * edge + 1] = source[edge];
    to[2 * edge] = from[2 * edge + 1] = target[edge];
    types[2 * edge] = types[2 * edge + 1] = type[edge] + 1;
  }
  for (let node = 0; node < nodeCount; node++) from[2 * edgeCount + node] = to[2 * edgeCount + node] = node;
  const { start: edgeStart, items } = groupByKey(from, nodeCount);

  const typeCount = type.reduce((max, typeIndex) => Math.max(max, typeIndex + 1), 0);
  const byType = groupByKey(type, typeCount);
  const typeStart = new Int32Array(typeCount + 2);
  const member = new Int32Array(2 * edgeCount);
  const memberWeight = new Float32Array(2 * edgeCount);
  const lastSetIndex = new Int32Array(nodeCount).fill(-1);
  for (let setIndex = 0, size = 0; setIndex < 2 * typeCount; setIndex++) {
    const [typeIndex, endpoints, firstMember] = [setIndex >> 1, setIndex % 2 ? target : source, size];
    for (let index = byType.start[typeIndex]; index < byType.start[typeIndex + 1]; index++) {
      const node = endpoints[byType.items[index]];
      if (lastSetIndex[node] !== setIndex) member[size++] = node;
      lastSetIndex[node] = setIndex;
    }
    memberWeight.fill((setIndex % 2 ? -1 : 1) / (size - firstMember), firstMember, size);
    typeStart[typeIndex + 2] = size;
  }
  const size = typeStart[typeCount + 1];
  return {
    edgeStart,
    neighbour: gather(to, items),
    edgeType: gather(types, items),
    typeStart,
    member: member.subarray(0, size),
    memberWeight: memberWeight.subarray(0, size),
  };
}

/** Gives every edge type 0, which reduces edge-aware attention to a plain GAT. */
export function removeEdgeTypes(graph: AttentionGraph): AttentionGraph {
  const emptyTypes = { typeStart: new Int32Array(2), member: new Int32Array(0), memberWeight: new Float32Array(0) };
  return { ...graph, edgeType: new Int32Array(graph.edgeType.length), ...emptyTypes };
}
