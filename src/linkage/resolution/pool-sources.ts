import type { KnowledgeGraph } from '../../graph/model/knowledge-graph.js';
import { isGlobalId } from '../../graph/text/names.js';
import { collectAttributes } from '../preprocessing/preprocess-graphs.js';
import type { ResolutionSource } from './resolution-sources.js';

/** Scoring each two sources apart is more accurate, but takes time in proportion to their number. */
const MAX_UNPOOLED_SOURCE_COUNT = 6;

/**
 * Of many sources, joins each run of consecutive tables with the same columns, such as monthly exports. The first of a
 * run gets all its records and the others become empty, so that source and record indexes stay the same.
 */
export function poolSources(sources: readonly ResolutionSource[]): readonly ResolutionSource[] {
  if (sources.length <= MAX_UNPOOLED_SOURCE_COUNT) return sources;
  const schemas = sources.map(({ graph }) => getTableSchema(graph));
  const continuesRun = (index: number): boolean =>
    index > 0 && schemas[index] !== undefined && schemas[index] === schemas[index - 1];
  return sources.map((source, first) => {
    if (continuesRun(first)) return { ...source, graph: { ...source.graph, entities: [], literals: [] } };
    let end = first + 1;
    while (continuesRun(end)) end++;
    if (end === first + 1) return source;
    const members = sources.slice(first, end);
    const entities = members.flatMap(({ name, graph }) => graph.entities.map((id) => `${id} of ${name}`));
    const literals = members.flatMap(({ graph }) => graph.literals);
    return { name: `${source.name} to ${sources[end - 1].name}`, graph: { ...source.graph, entities, literals } };
  });
}

/** Returns undefined for a graph whose edges or ids are evidence. */
function getTableSchema(graph: KnowledgeGraph): string | undefined {
  if (graph.triples.subject.length > 0 || graph.entities.some(isGlobalId)) return undefined;
  return JSON.stringify([...collectAttributes(graph)].sort());
}
