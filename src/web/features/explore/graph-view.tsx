import '@xyflow/react/dist/base.css';
import {
  Controls,
  type Edge,
  type EdgeProps,
  Handle,
  type Node,
  type NodeProps,
  Position,
  ReactFlow,
  useReactFlow,
} from '@xyflow/react';
import { type ReactNode, useEffect, useState } from 'react';
import { shortenIri } from '../../components/format';
import { getGraphColour, TruncatedText } from '../../components/names';
import { computeLayout } from './force-layout';
import { useGraphIndex } from './graph-tag';
import type { Network, NetworkEdge, NetworkNode } from './network';

const NODE_SIZE = 18;
const FIT_VIEW_OPTIONS = { padding: { x: '70px', y: '36px' }, maxZoom: 1.1 } as const;
/** With more edges, their labels would hide the nodes' labels, so they show only on hover. */
const MAX_LABELLED_EDGES = 14;
const MAX_EDGE_LABEL_LENGTH = 14;

type FlowNode = Node<{ node: NetworkNode; isOpen: boolean; onToggle: (node: NetworkNode) => void }, 'entity'>;
type FlowEdge = Edge<{ edge: NetworkEdge; isLabelled: boolean }, 'relation'>;

interface Props {
  readonly network: Network;
  readonly openIds: readonly string[];
  readonly onToggle: (node: NetworkNode) => void;
}

export function GraphView({ network, openIds, onToggle }: Props): ReactNode {
  const [{ laidOutNodes, positions }, setLayout] = useState(() => ({
    laidOutNodes: network.nodes,
    positions: computeLayout(network, new Map()),
  }));
  if (laidOutNodes !== network.nodes)
    setLayout({ laidOutNodes: network.nodes, positions: computeLayout(network, positions) });
  const nodes = network.nodes.map((node): FlowNode => ({
    id: node.id,
    type: 'entity',
    position: positions.get(node.id) ?? { x: 0, y: 0 },
    width: NODE_SIZE,
    height: NODE_SIZE,
    measured: { width: NODE_SIZE, height: NODE_SIZE },
    data: { node, onToggle, isOpen: node.members.some(({ id }) => openIds.includes(id)) },
  }));
  const edges = network.edges.map((edge): FlowEdge => ({
    id: JSON.stringify([edge.source, edge.target]),
    type: 'relation',
    source: edge.source,
    target: edge.target,
    ariaLabel: [...edge.relations].join(', '),
    data: { edge, isLabelled: network.edges.length <= MAX_LABELLED_EDGES },
  }));
  return (
    <div className="graph-view">
      <ReactFlow
        nodes={nodes}
        edges={edges}
        nodeTypes={NODE_TYPES}
        edgeTypes={EDGE_TYPES}
        nodeOrigin={[0.5, 0.5]}
        nodesDraggable={false}
        nodesConnectable={false}
        nodesFocusable={false}
        edgesFocusable={false}
        elementsSelectable={false}
        panActivationKeyCode={null}
        zoomOnDoubleClick={false}
        minZoom={0.2}
        fitView
        fitViewOptions={FIT_VIEW_OPTIONS}
        aria-label="Picture of the neighbourhood"
      >
        <Controls showInteractive={false} fitViewOptions={FIT_VIEW_OPTIONS} />
        <AutoFitView nodeCount={nodes.length} />
      </ReactFlow>
    </div>
  );
}

function AutoFitView({ nodeCount }: { nodeCount: number }): ReactNode {
  const { fitView } = useReactFlow();
  useEffect(() => {
    // By the next frame the new nodes have their positions.
    const frame = requestAnimationFrame(() => void fitView(FIT_VIEW_OPTIONS));
    return () => cancelAnimationFrame(frame);
  }, [fitView, nodeCount]);
  return null;
}

function NodeView({ data: { node, isOpen, onToggle } }: NodeProps<FlowNode>): ReactNode {
  const getGraphIndex = useGraphIndex();
  const graphs = [...new Set(node.members.map(({ graph }) => getGraphIndex(graph.id)))].sort((a, b) => b - a);
  const slices = graphs.map((graph, index) => `${getGraphColour(graph)} 0 ${(index + 1) / graphs.length}turn`);
  return (
    <button
      className="graph-node"
      aria-expanded={isOpen}
      style={{ background: `conic-gradient(${slices.join()})` }}
      onClick={() => onToggle(node)}
    >
      <TruncatedText title={[...new Set(node.members.map(({ label }) => label))].join('\n')}>
        {shortenIri(node.members[0].label)}
      </TruncatedText>
      <Handle type="source" position={Position.Top} isConnectable={false} />
      <Handle type="target" position={Position.Top} isConnectable={false} />
    </button>
  );
}

function EdgeView({ sourceX, sourceY, targetX, targetY, data }: EdgeProps<FlowEdge>): ReactNode {
  const getGraphIndex = useGraphIndex();
  if (!data) return null;
  const { graphs, relations, isBidirectional } = data.edge;
  const [firstRelation, ...otherRelations] = relations;
  const colour = graphs.size > 1 ? 'var(--muted)' : getGraphColour(getGraphIndex([...graphs][0]));
  const [length, angle] = [
    Math.hypot(targetX - sourceX, targetY - sourceY),
    Math.atan2(targetY - sourceY, targetX - sourceX),
  ];
  const [startX, endX] = [NODE_SIZE * 0.7, length - NODE_SIZE * 0.7];
  return (
    <g className={`graph-edge ${data.isLabelled ? 'labelled' : ''}`} color={colour}>
      <title>{[...relations].join('\n')}</title>
      <g transform={`translate(${sourceX} ${sourceY}) rotate(${(angle * 180) / Math.PI})`}>
        <path className="hit-area" d={`M${startX} 0H${endX}`} />
        <path d={`M${startX} 0H${endX}m-5 -3l5 3l-5 3${isBidirectional ? `M${startX + 5} -3l-5 3l5 3` : ''}`} />
        <text y={-4} transform={`translate(${length / 2}) rotate(${targetX < sourceX ? 180 : 0})`}>
          {firstRelation.slice(0, MAX_EDGE_LABEL_LENGTH) + (firstRelation.length > MAX_EDGE_LABEL_LENGTH ? '…' : '')}
          {otherRelations.length > 0 && ` +${otherRelations.length}`}
        </text>
      </g>
    </g>
  );
}

const NODE_TYPES = { entity: NodeView };
const EDGE_TYPES = { relation: EdgeView };
