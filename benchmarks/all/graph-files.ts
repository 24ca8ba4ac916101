import { Random } from '../../src/compute/numeric/random.js';
import { buildSheet, buildWorkbook } from '../../test/support/xlsx.js';

interface GeneratedEntity {
  readonly id: string;
  readonly name: string;
  readonly year: number;
  /** Empty for a third of the entities. */
  readonly note: string;
  readonly edges: readonly (readonly [relation: string, id: string])[];
}

const [ENTITY, TERM] = ['http://example.test/resource/', 'http://example.test/ontology/'];
const G_YEAR = 'http://www.w3.org/2001/XMLSchema#gYear';

/** Generates entities with four edges each, some to hubs, and two or three literals. */
function* generateEntities(count: number): Generator<GeneratedEntity> {
  const random = new Random(1);
  const drawSkewed = (bound: number) => Math.floor(bound * random.next() ** 3);
  const generateSyllable = () => 'bdfgklmnprstvz'[random.nextInt(14)] + 'aeiouaeiouaeioué'[random.nextInt(16)];
  const generateWords = (length: number) =>
    Array.from({ length }, () => generateSyllable() + generateSyllable() + generateSyllable()).join(' ');
  for (let i = 0; i < count; i++) {
    yield {
      id: `Q${i}`,
      name: generateWords(2),
      year: 1500 + random.nextInt(500),
      note: i % 3 ? `${generateWords(3)}, ${generateWords(3)}` : '',
      edges: Array.from({ length: 4 }, () => [`p${drawSkewed(200)}`, `Q${drawSkewed(count)}`] as const),
    };
  }
}

const createTextGenerator = (
  header: string,
  formatEntity: (entity: GeneratedEntity, index: number) => string,
  footer = '',
) =>
  function* (count: number) {
    let [chunk, index] = [header, 0];
    for (const entity of generateEntities(count)) {
      chunk += formatEntity(entity, index++);
      if (chunk.length < 1e6) continue;
      yield chunk;
      chunk = '';
    }
    yield chunk + footer;
  };

const createQuadFormatter =
  (graph: string) =>
  ({ id, name, year, note, edges }: GeneratedEntity) =>
    [
      `<${TERM}name> "${name}"@en`,
      `<${TERM}year> "${year}"^^<${G_YEAR}>`,
      ...(note ? [`<${TERM}note> "${note}"`] : []),
      ...edges.map(([relation, target]) => `<${TERM}${relation}> <${ENTITY}${target}>`),
    ]
      .map((rest) => `<${ENTITY}${id}> ${rest} ${graph}.\n`)
      .join('');

const PREFIXES = `@prefix : <${ENTITY}> .\n@prefix o: <${TERM}> .\n@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .\n`;
const formatTurtle = ({ id, name, year, note, edges }: GeneratedEntity) =>
  `:${id} o:name "${name}"@en ;\n  o:year "${year}"^^xsd:gYear${note && ` ;\n  o:note "${note}"`}${edges.map(([relation, target]) => ` ;\n  o:${relation} :${target}`).join('')} .\n`;
const formatRdfXml = ({ id, name, year, note, edges }: GeneratedEntity) =>
  `<rdf:Description rdf:about="${ENTITY}${id}">\n<name xml:lang="en">${name}</name>\n<year rdf:datatype="${G_YEAR}">${year}</year>\n${note && `<note>${note}</note>\n`}${edges.map(([relation, target]) => `<${relation} rdf:resource="${ENTITY}${target}"/>\n`).join('')}</rdf:Description>\n`;
const formatJsonLd = ({ id, name, year, note, edges }: GeneratedEntity, index: number) => {
  const links = Object.fromEntries(edges.map(([relation, target]) => [relation, { '@id': ENTITY + target }]));
  return `${index ? ',' : ''}${JSON.stringify({ '@id': ENTITY + id, name, year, note: note || undefined, ...links })}\n`;
};
const HEADER = ['id', 'name', 'year', 'note', 'a', 'b', 'c', 'd'];
const toCells = ({ id, name, year, note, edges }: GeneratedEntity) => [
  id,
  name,
  String(year),
  note,
  ...edges.map(([, to]) => to),
];
const formatCsv = (entity: GeneratedEntity) =>
  `${toCells(entity)
    .map((cell) => (cell.includes(',') ? `"${cell}"` : cell))
    .join()}\n`;
const formatTriples = ({ id, edges }: GeneratedEntity) =>
  edges.map(([relation, target]) => `${id}\t${relation}\t${target}\n`).join('');

const formatNumberedTriples = ({ id, edges }: GeneratedEntity) =>
  edges.map(([relation, target]) => `${[id, relation, target].map((name) => name.slice(1)).join('\t')}\n`).join('');

/** By format and file name: a generator of the file's chunks for `count` entities. */
export const GRAPH_FILES: Record<string, Record<string, (count: number) => Iterable<string | Buffer>>> = {
  'N-Triples': { 'a.nt': createTextGenerator('', createQuadFormatter('')) },
  'N-Quads': { 'a.nq': createTextGenerator('', createQuadFormatter(`<${TERM}graph> `)) },
  Turtle: { 'a.ttl': createTextGenerator(PREFIXES, formatTurtle) },
  TriG: { 'a.trig': createTextGenerator(`${PREFIXES}o:graph {\n`, formatTurtle, '}') },
  'RDF/XML': {
    'a.rdf': createTextGenerator(
      `<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="${TERM}">\n`,
      formatRdfXml,
      '</rdf:RDF>',
    ),
  },
  'JSON-LD': { 'a.jsonld': createTextGenerator(`{"@context":{"@vocab":"${TERM}"},"@graph":[\n`, formatJsonLd, ']}') },
  CSV: { 'a.csv': createTextGenerator(`${HEADER.join()}\n`, formatCsv) },
  'neo4j-admin CSV': { 'nodes.csv': createTextGenerator('id:ID,name,year:int,note,a,b,c,d\n', formatCsv) },
  'a triple list': { 'triples.tsv': createTextGenerator('head\trelation\ttail\n', formatTriples) },
  'JSON Lines': {
    'a.jsonl': createTextGenerator(
      '',
      ({ edges, ...rest }) => `${JSON.stringify({ ...rest, see: edges.map(([, to]) => to) })}\n`,
    ),
  },
  xlsx: {
    'a.xlsx': (count) => [
      buildWorkbook({ sheets: { one: buildSheet([HEADER, ...[...generateEntities(count)].map(toCells)]) } }),
    ],
  },
  OpenEA: {
    rel_triples_1: createTextGenerator('', formatTriples),
    attr_triples_1: createTextGenerator('', ({ id, name }) => `${id}\tname\t${name}\n`),
  },
  DBP15K: {
    ent_ids_1: createTextGenerator('', ({ id }, index) => `${index}\t${ENTITY}${id}\n`),
    triples_1: createTextGenerator('', formatNumberedTriples),
  },
};
