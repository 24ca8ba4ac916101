import { createContext, type ReactNode, use } from 'react';
import type { GraphSummary } from '../../api/graphs';
import { GraphName } from '../../components/names';

/** The alignment's two graphs first, then the others by age, so that a graph has the same colour on every page. */
export const GraphsContext = createContext<readonly GraphSummary[]>([]);

export function useGraphIndex(): (id: string) => number {
  const graphs = use(GraphsContext);
  return (id) =>
    Math.max(
      0,
      graphs.findIndex((graph) => graph.id === id),
    );
}

export function GraphTag({ id, name }: { id: string; name: string }): ReactNode {
  return <GraphName graphIndex={useGraphIndex()(id)}>{name}</GraphName>;
}
