import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DataFactory, Parser, type Quad, Store, type Term } from 'n3';
import { isomorphic } from 'rdf-isomorphic';
import { describe, expect, test } from 'vitest';
import { readGraph } from '../../../src/formats/read-graph.js';
import type { KnowledgeGraph } from '../../../src/graph/model/knowledge-graph.js';
import { listTriples } from '../../support/graphs.js';

const { blankNode, literal, namedNode, quad } = DataFactory;
const SUITES = '../shared/formats/w3c-rdf/rdf/rdf11';
const MANIFEST = 'http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#';
const RDF_TYPE = 'http://www.w3.org/1999/02/22-rdf-syntax-ns#type';

function readManifest(suite: string) {
  const base = `https://w3c.github.io/rdf-tests/rdf/rdf11/${suite}/`;
  const manifest = new Store(
    new Parser({ baseIRI: base }).parse(readFileSync(join(SUITES, suite, 'manifest.ttl'), 'utf8')),
  );
  const getValue = (entry: Term, property: string) => manifest.getObjects(entry, property, null).at(0)?.value ?? '';
  const [list] = manifest.getObjects(null, `${MANIFEST}entries`, null);
  return (manifest.extractLists({ ignoreErrors: true })[list.value] as Term[]).map((entry) => {
    const [action, result] = ['action', 'result'].map((name) => getValue(entry, MANIFEST + name));
    return {
      baseIri: action,
      name: action.slice(base.length),
      result: result && join(SUITES, suite, result.slice(base.length)),
      isNegative: getValue(entry, RDF_TYPE).includes('Negative'),
    };
  });
}

function toQuads(graph: KnowledgeGraph) {
  const toTerm = (id: string) => (id.startsWith('_:') ? blankNode(id.slice(2)) : namedNode(id));
  const values = graph.literals.flatMap((literals, entity) =>
    literals.map(({ attribute, value, language, datatype }) =>
      quad(
        toTerm(graph.entities[entity]),
        namedNode(attribute),
        literal(value, language || (datatype ? namedNode(datatype) : undefined)),
      ),
    ),
  );
  return [...listTriples(graph).map(([s, p, o]) => quad(toTerm(s), namedNode(p), toTerm(o))), ...values];
}

/** A graph has no named graphs, so their statements are merged. */
function readExpectedQuads(file: string) {
  const quads = new Parser().parse(readFileSync(file, 'utf8'));
  return new Store(quads.map(({ subject, predicate, object }) => quad(subject, predicate, object))).getQuads(
    null,
    null,
    null,
    null,
  );
}

async function runEntry(suite: string, { name, baseIri, result, isNegative }: ReturnType<typeof readManifest>[number]) {
  let quads: Quad[] = [];
  try {
    quads = toQuads(await readGraph([join(SUITES, suite, name)], { baseIri }));
  } catch (error) {
    expect(error).toMatchObject({ name: 'InputError' });
    // This error occurs only after the document has been parsed completely.
    if (!(error as Error).message.endsWith('the graph is empty')) return isNegative;
  }
  return !isNegative && (!result || isomorphic(quads, readExpectedQuads(result)));
}

describe.skipIf(!existsSync(SUITES))(`the W3C's suites (skipped without ${SUITES})`, () => {
  test.each([
    ['rdf-n-triples', 70],
    ['rdf-n-quads', 87],
    ['rdf-turtle', 313],
    ['rdf-trig', 356],
    ['rdf-xml', 166],
  ])('%s: all %i tests pass', async (suite, count) => {
    const entries = readManifest(suite);
    const failed = [];
    for (const entry of entries) if (!(await runEntry(suite, entry))) failed.push(entry.name);
    expect({ count: entries.length, failed }).toEqual({ count, failed: [] });
  });
});
