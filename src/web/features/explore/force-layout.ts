import { forceCollide, forceLink, forceManyBody, forceSimulation, forceX, forceY } from 'd3-force';
import type { Network } from './network';

export type NodePositions = ReadonlyMap<string, { readonly x: number; readonly y: number }>;

const EDGE_LENGTH = 130;
const NODE_SPACING = 34;
const TICK_COUNT = 200;
/** Labels are wider than they are high. */
const HORIZONTAL_SCALE = 1.3;

/** Nodes start at their `previousPositions`, so that an expansion does not rearrange the graph. */
export function computeLayout({ nodes, edges }: Network, previousPositions: NodePositions): NodePositions {
  const simulationNodes = nodes.map(({ id }, index) => {
    const anchorEdge = edges.find(
      ({ source, target }) =>
        (source === id && previousPositions.has(target)) || (target === id && previousPositions.has(source)),
    );
    const anchor = (anchorEdge &&
      (previousPositions.get(anchorEdge.source) ?? previousPositions.get(anchorEdge.target))) ?? { x: 0, y: 0 };
    const { x, y } = previousPositions.get(id) ?? {
      x: anchor.x + NODE_SPACING * Math.cos(index * 2.4),
      y: anchor.y + NODE_SPACING * Math.sin(index * 2.4),
    };
    return { id, x: x / HORIZONTAL_SCALE, y, ...(index === 0 && { fx: 0, fy: 0 }) };
  });
  const links = edges.map(({ source, target }) => ({ source, target }));
  forceSimulation(simulationNodes)
    .force(
      'link',
      forceLink<(typeof simulationNodes)[number], (typeof links)[number]>(links)
        .id(({ id }) => id)
        .distance(EDGE_LENGTH),
    )
    .force('charge', forceManyBody().strength(-300))
    .force('collide', forceCollide(NODE_SPACING))
    .force('x', forceX().strength(0.05))
    .force('y', forceY().strength(0.03))
    .stop()
    .tick(TICK_COUNT);
  return new Map(simulationNodes.map(({ id, x, y }) => [id, { x: x * HORIZONTAL_SCALE, y }]));
}
