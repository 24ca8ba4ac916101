import type { ReactNode } from 'react';
import { shortenIri } from './format';

const GRAPH_COLOUR_COUNT = 6;

/** User-supplied text on one line, with its own text direction. `title` shows on hover. */
export function TruncatedText({ children, title = children }: { children: string; title?: string }): ReactNode {
  return (
    <bdi className="truncated-text" title={title}>
      {children}
    </bdi>
  );
}

/** The label of an entity or a property. An IRI, as in a graph without names, is shortened. */
export function ShortLabel({ children }: { children: string }): ReactNode {
  return <TruncatedText title={children}>{shortenIri(children)}</TruncatedText>;
}

/** In an alignment, `graphIndex` is 0 for the left graph and 1 for the right. */
export function getGraphColour(graphIndex: number): string {
  return `var(--graph-${graphIndex % GRAPH_COLOUR_COUNT})`;
}

export function ColourDot({ graphIndex }: { graphIndex: number }): ReactNode {
  return <span className="colour-dot" style={{ background: getGraphColour(graphIndex) }} />;
}

export function GraphName({ graphIndex, children }: { graphIndex: number; children: string }): ReactNode {
  return (
    <span className="graph-name">
      <ColourDot graphIndex={graphIndex} />
      <ShortLabel>{children}</ShortLabel>
    </span>
  );
}
