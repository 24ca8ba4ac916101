import { align, type AlignOptions, type Alignment, type KnowledgeGraph, readGraph } from '../../src/index.js';
import { createTempFile } from './files.js';

const PREFIXES = `
  @prefix rdf: <http://www.w3.org/1999/02/22-rdf-syntax-ns#> .
  @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
  @prefix owl: <http://www.w3.org/2002/07/owl#> .
  @prefix skos: <http://www.w3.org/2004/02/skos/core#> .
  @prefix skosxl: <http://www.w3.org/2008/05/skos-xl#> .
  @prefix oio: <http://www.geneontology.org/formats/oboInOwl#> .
  @prefix obo: <http://purl.obolibrary.org/obo/> .
  @prefix schema: <http://schema.org/> .`;

/** Parses `turtle`, in which `:` is the namespace of `side`, and common vocabularies have their usual prefixes. */
export function parseOntology(side: 'left' | 'right', turtle: string): Promise<KnowledgeGraph> {
  return readGraph([createTempFile(`${side}.ttl`, `@prefix : <http://${side}.example/> . ${PREFIXES}\n${turtle}`)]);
}

export async function alignOntologies(
  leftTurtle: string,
  rightTurtle: string,
  options: Partial<AlignOptions> = {},
): Promise<Alignment> {
  const [left, right] = await Promise.all([parseOntology('left', leftTurtle), parseOntology('right', rightTurtle)]);
  return align({ left, right, threads: 1, ...options });
}

/** Returns each match as `left=right`, without the namespaces of the sides, sorted. */
export function listMatches(alignment: Alignment): string[] {
  return [...alignment.links()]
    .filter(({ match }) => match)
    .map(({ left, right }) => `${left}=${right}`.replace(/http:\/\/(left|right)\.example\//g, ''))
    .sort();
}
