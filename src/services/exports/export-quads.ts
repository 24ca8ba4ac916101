import { memoize } from '../../common/memoize.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Entity } from '../../domain/model/entity.js';
import { KGFUSE_NAMESPACE, NAMESPACES, SAME_AS, toIri } from '../../formats/links/iris.js';
import { RDF_TYPE, XSD } from '../../formats/rdf/terms.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { getIriScope } from './export-context.js';
import type { FusedGraph } from './fused-graph.js';
import type { FusedNode } from './fused-node-builder.js';

const PROV = 'http://www.w3.org/ns/prov#';
const LANGUAGE_TAG = /^[a-z]+(-[a-z\d]+)*/i;

/**
 * Yields the fused graph as N-Quads. Each statement is in the named graph of each source that has it, and PROV-O
 * describes those graphs.
 */
export async function* exportQuads(graph: FusedGraph, alignment: AlignmentRecord): AsyncGenerator<string> {
  const fusionIri = `<${KGFUSE_NAMESPACE}fusion:${alignment.id}>`;
  const getScope = memoize((id: number) => getIriScope(id, alignment));
  const formatSourceIri = memoize((id: number) => `<${KGFUSE_NAMESPACE}source:${getScope(id)}>`);
  const formatPredicate = memoize((property: string) => `<${toIri(property, 'property')}>`);
  const formatEntityIri = ({ graph: id, sourceId }: Entity): string => `<${toIri(sourceId, getScope(id))}>`;
  const describeGraph = (iri: string, name: string): string[] => [
    `${iri} <${RDF_TYPE}> <${PROV}Entity> .\n`,
    `${iri} <${NAMESPACES.rdfs}label> ${JSON.stringify(name)} .\n`,
  ];
  const formatNode = ({ members, literals, edges }: FusedNode): string => {
    // A fused entity has the IRI of its representative, like its id in the API.
    const [subject, ...others] = new Set(members.map(formatEntityIri));
    const quads = others.map((member) => `${subject} <${SAME_AS}> ${member} ${fusionIri} .\n`);
    const addQuad = (property: string, object: string, graphId: number): void =>
      void quads.push(`${subject} ${formatPredicate(property)} ${object} ${formatSourceIri(graphId)} .\n`);
    for (const { attribute, sources } of literals)
      for (const { literal, entity } of sources) addQuad(attribute, formatLiteral(literal), entity.graph);
    for (const { relation, target, graphs } of edges)
      for (const id of graphs) addQuad(relation, formatEntityIri(target), id);
    // Several members of one graph may state the same literal.
    const hasDuplicates = members.some(({ graph: id }, index) => id === members[index - 1]?.graph);
    return (hasDuplicates ? [...new Set(quads)] : quads).join('');
  };

  yield [
    ...describeGraph(fusionIri, alignment.name),
    ...graph.sources.flatMap(({ id, name, importedAt }) => [
      ...describeGraph(formatSourceIri(id), name),
      `${formatSourceIri(id)} <${PROV}generatedAtTime> "${importedAt}"^^<${XSD}dateTime> .\n`,
      `${fusionIri} <${PROV}wasDerivedFrom> ${formatSourceIri(id)} .\n`,
    ]),
  ].join('');
  for await (const nodes of graph.readNodes()) yield nodes.map(formatNode).join('');
}

/**
 * A JSON string is also a valid N-Quads string. Language tags are normalized, since RDF/XML accepts tags such as en_GB,
 * which N-Quads does not.
 */
function formatLiteral({ value, language, datatype }: Literal): string {
  const tag = LANGUAGE_TAG.exec(language.replaceAll('_', '-'))?.[0];
  return JSON.stringify(value) + (tag ? `@${tag}` : datatype && `^^<${toIri(datatype, 'datatype')}>`);
}
