import { createRequire } from 'node:module';
import { continents, getCountryDataList, languages } from 'countries-list';
import { DataFactory, type Quad, Writer } from 'n3';
import type { Country } from 'world-countries';

// Two independent datasets of the world's countries. Neither graph has the ISO codes as literals, and the left one
// names each country in its native language, so that names alone do not determine the alignment.

const RDFS_LABEL = 'http://www.w3.org/2000/01/rdf-schema#label';

/** Returns N-Triples from the package countries-list (MIT), by Annexare Studio. */
export function buildCountriesListTriples(): string {
  const graph = new DemoGraphBuilder('https://example.org/countries-list/');
  for (const country of getCountryDataList()) {
    const id = graph.addEntity('country', country.iso3, country.native);
    graph.addTriple(id, 'continent', graph.addEntity('continent', country.continent, continents[country.continent]));
    if (country.capital) graph.addTriple(id, 'capital', graph.addEntity('city', country.iso3, country.capital));
    for (const code of country.languages)
      graph.addTriple(id, 'language', graph.addEntity('language', code, languages[code].name));
  }
  return graph.toNTriples();
}

/** Returns N-Triples from the package world-countries (ODbL 1.0), by Mohammed Le Doze and contributors. */
export function buildWorldCountriesTriples(): string {
  const countries = createRequire(import.meta.url)('world-countries') as Country[];
  const graph = new DemoGraphBuilder('https://example.org/world-countries/');
  for (const country of countries) {
    const id = graph.addEntity('state', country.cca3, country.name.common);
    graph.addTriple(graph.addEntity('region', country.region, country.region), 'contains', id);
    for (const city of country.capital)
      graph.addTriple(graph.addEntity('seat', `${country.cca3}-${city}`, city), 'governs', id);
    for (const [code, name] of Object.entries(country.languages))
      graph.addTriple(id, 'speaks', graph.addEntity('tongue', code, name));
    for (const neighbour of country.borders) graph.addTriple(id, 'borders', graph.getIri('state', neighbour));
  }
  return graph.toNTriples();
}

class DemoGraphBuilder {
  private readonly quads: Quad[] = [];

  constructor(private readonly baseIri: string) {}

  getIri(kind: string, code: string): string {
    return `${this.baseIri}${kind}/${encodeURIComponent(code)}`;
  }

  /** Returns the entity's IRI. */
  addEntity(kind: string, code: string, name: string): string {
    const id = this.getIri(kind, code);
    this.addQuad(id, RDFS_LABEL, DataFactory.literal(name));
    return id;
  }

  addTriple(subject: string, relation: string, object: string): void {
    this.addQuad(subject, this.baseIri + relation, DataFactory.namedNode(object));
  }

  toNTriples(): string {
    return new Writer({ format: 'N-Triples' }).quadsToString(this.quads);
  }

  private addQuad(subject: string, predicate: string, object: Quad['object']): void {
    this.quads.push(DataFactory.quad(DataFactory.namedNode(subject), DataFactory.namedNode(predicate), object));
  }
}
