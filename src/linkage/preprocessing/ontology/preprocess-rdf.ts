import { allocateShared } from '../../../graph/collections/typed-arrays.js';
import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import type { LinkageSource } from '../../task/sources.js';
import { findAnnotationNodes, inlineAnnotationNodes } from './annotation-nodes.js';
import { findAuxiliaryEntities, findNestedBlankNodes } from './auxiliary-entities.js';
import { deriveNames } from './derive-names.js';

export interface RdfOptions {
  /** The graph before properties were ignored, which still has all declarations. */
  readonly inputGraph: KnowledgeGraph;
  /** The ids of the entities that have a seed or a confirmed pair. They stay in scope. */
  readonly linkedIds: ReadonlySet<string>;
  /** Whether the user has selected this graph's entities by type. Blank nodes of those types stay in scope. */
  readonly hasTypeSelection: boolean;
  /** Whether the user has selected this graph's name attributes. Then no other name is derived. */
  readonly hasNameSelection: boolean;
}

/** Applies what RDF, OWL and SKOS say about the entities of `source`: their scope and their names. */
export function preprocessRdf(source: LinkageSource, options: RdfOptions): LinkageSource {
  const { inputGraph, linkedIds, hasTypeSelection, hasNameSelection } = options;
  const annotationNodes = findAnnotationNodes(source.graph);
  const graph = inlineAnnotationNodes(source.graph, annotationNodes);
  const attributes = new Set([...source.attributes, ...annotationNodes.map(({ attribute }) => attribute)]);

  const isOutOfScope = allocateShared<Uint8Array>(Uint8Array, graph.entities.length);
  isOutOfScope.set(source.isOutOfScope);
  const nestedBlankNodes = hasTypeSelection ? [] : findNestedBlankNodes(inputGraph);
  for (const entity of [...findAuxiliaryEntities(inputGraph, annotationNodes), ...nestedBlankNodes])
    if (!linkedIds.has(graph.entities[entity])) isOutOfScope[entity] = 1;

  const scopedSource = { ...source, graph, attributes, isOutOfScope };
  return hasNameSelection ? scopedSource : deriveNames(scopedSource);
}
