import type { GraphBuilder } from '../../graph/graph-builder.js';
import { RDF_TYPE } from '../rdf/terms.js';

/** Adds a Neo4j label as an `rdf:type`, with the same class IRI for a database and for its CSV export. */
export function addNodeLabel(builder: GraphBuilder, id: string, label: string): void {
  builder.addTriple(id, RDF_TYPE, `neo4j:label/${label}`);
}
