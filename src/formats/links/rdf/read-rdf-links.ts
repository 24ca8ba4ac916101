import { getOrCreate } from '../../../common/memoize.js';
import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import { getLocalName } from '../../../graph/text/names.js';
import { getFormatExtension } from '../../io/file-extensions.js';
import { forEachLine } from '../../io/lines.js';
import { readText, type Source } from '../../io/source.js';
import { ALIGNMENT_NAMESPACE, CURATION_MARKER, KGFUSE_NAMESPACE, PREDICTION_MARKER } from '../iris.js';
import {
  createEmptyFileList,
  type LinkOptions,
  type LinkRecord,
  type LinkRecordList,
  SkipCounter,
} from '../link-records.js';
import { resolveSides } from '../orientation.js';
import { classifyPredicate, classifyRelation, interpretRelation, type RelationKind } from '../relations.js';
import { isMissingValue } from '../table/label-values.js';
import { parseProbability } from '../table/row-interpreter.js';

/**
 * A statement with a marker, or in the link graph of a fused export. The latter counts as predicted, since that export
 * does not record who made its links.
 */
const MARKED_STATEMENT = new RegExp(
  String.raw`^\s*<([^>]*)>\s*<[^>]*>\s*<([^>]*)>\s*(?:\.\s*#\s*(${PREDICTION_MARKER}|${CURATION_MARKER})|<${KGFUSE_NAMESPACE}fusion:)`,
);
const LINE_BASED_EXTENSIONS = ['.nt', '.nq', '.ttl', '.trig'];

/** A relation between two `iris`. `predicate` is its name in messages. */
interface LinkStatement extends Pick<LinkRecord, 'probability' | 'isPredicted'> {
  readonly iris: readonly [string, string];
  readonly predicate: string;
  readonly kind: RelationKind | undefined;
  readonly isCurated: boolean;
}

/**
 * Reads `owl:sameAs` and similar statements, or the cells of the Alignment format.
 * @param parseGraph Parses `source`, in whichever RDF syntax it has.
 */
export async function readRdfLinks(
  source: Source,
  options: LinkOptions,
  parseGraph: () => Promise<KnowledgeGraph>,
): Promise<LinkRecordList> {
  if (await isBlank(readText(source, options))) return createEmptyFileList(source);
  const graph = await parseGraph();
  const isAlignment = [graph.relations, graph.entities].some((iris) =>
    iris.some((iri) => getAlignmentTerm(iri) !== undefined),
  );
  const [records, skipped] = [new Array<LinkRecord>(), new SkipCounter()];
  const statements = isAlignment
    ? listAlignmentCells(graph)
    : listStatements(graph, await findMarkers(source, options));
  for (const { iris, predicate, kind, probability, isPredicted, isCurated } of statements) {
    const assertion = interpretRelation(kind, predicate, { confidence: probability, isCurated });
    if (!assertion) skipped.add(predicate);
    // A blank node is local to its file, so it cannot be an entity of either graph.
    else if (iris.some((id) => id.startsWith('_:'))) skipped.add('a blank node');
    else {
      const { left, right, verdict, isSymmetric } = resolveSides(...iris, assertion.verdict, options.ids);
      const { note, isWeakRejection } = assertion;
      const [isAutomatic, hasLowConfidence] = [(probability ?? 1) < 1, (probability ?? 1) <= 0.5];
      records.push({
        left,
        right,
        isSymmetric,
        verdict,
        note,
        isWeakRejection,
        probability,
        isPredicted,
        isAutomatic,
        hasLowConfidence,
      });
    }
  }
  if (!isAlignment) {
    for (const { attribute } of graph.literals.flat())
      skipped.add(classifyPredicate(attribute) ? `a literal in place of an IRI` : getLocalName(attribute));
    if (records.length === 0)
      throw new Error('it has no owl:sameAs, skos:exactMatch or owl:differentFrom between IRIs');
  }
  return { records, warnings: skipped.formatWarnings(source) };
}

async function isBlank(text: AsyncIterable<string>): Promise<boolean> {
  for await (const chunk of text) if (chunk.trim() !== '') return false;
  return true;
}

/**
 * Returns the marker of each marked statement, by its subject and object joined by a space. It scans the text, since
 * comments and graph names do not reach the parsed graph.
 */
async function findMarkers(source: Source, options: LinkOptions): Promise<Map<string, string>> {
  const markers = new Map<string, string>();
  if (!LINE_BASED_EXTENSIONS.includes(getFormatExtension(source.name))) return markers;
  await forEachLine(readText(source, options), (line) => {
    const match = MARKED_STATEMENT.exec(line);
    if (match) markers.set(`${match[1]} ${match[2]}`, match.at(3) ?? PREDICTION_MARKER);
  });
  return markers;
}

function* listStatements(
  { entities, relations, triples }: KnowledgeGraph,
  markers: ReadonlyMap<string, string>,
): Generator<LinkStatement> {
  const predicates = relations.map((iri) => ({ kind: classifyPredicate(iri), predicate: getLocalName(iri) }));
  for (const [index, relation] of triples.relation.entries()) {
    const { kind, predicate } = predicates[relation];
    const iris = [entities[triples.subject[index]], entities[triples.object[index]]] as const;
    const marker = markers.size > 0 ? markers.get(iris.join(' ')) : undefined;
    yield { kind, predicate, iris, isPredicted: marker === PREDICTION_MARKER, isCurated: marker === CURATION_MARKER };
  }
}

function* listAlignmentCells({ entities, relations, triples, literals }: KnowledgeGraph): Generator<LinkStatement> {
  const terms = relations.map(getAlignmentTerm);
  type Cell = Record<'entity1' | 'entity2' | 'relation', string[]>;
  const cells = new Map<number, Cell>();
  const getCell = (node: number): Cell => getOrCreate(cells, node, () => ({ entity1: [], entity2: [], relation: [] }));
  for (const [index, relation] of triples.relation.entries()) {
    const term = terms[relation];
    if (term === 'map') getCell(triples.object[index]);
    if (term === 'entity1' || term === 'entity2' || term === 'relation')
      getCell(triples.subject[index])[term].push(entities[triples.object[index]]);
  }
  for (const [node, { entity1, entity2, relation: relationIris }] of cells) {
    const getLiteral = (term: string): string | undefined =>
      literals[node].find(({ attribute }) => getAlignmentTerm(attribute) === term)?.value.trim();
    const hasMarker = (marker: string): boolean =>
      literals[node].some(({ attribute, value }) => attribute === `urn:${marker}` && value.trim() !== 'false');
    if (entity1.length !== 1 || entity2.length !== 1) {
      const example = [...entity1, ...entity2].map((id) => ` One has "${id}".`).at(0) ?? '';
      throw new Error(`each Cell needs one entity1 and one entity2, as rdf:resource.${example}`);
    }
    const relation = getLiteral('relation') ?? relationIris.at(0) ?? '=';
    const measure = getLiteral('measure') ?? '';
    yield {
      iris: [entity1[0], entity2[0]],
      predicate: `the relation ${relation}`,
      kind: classifyRelation(relation),
      probability: isMissingValue(measure)
        ? undefined
        : parseProbability(measure, undefined, `measure of "${entity1[0]}"`),
      isPredicted: hasMarker(PREDICTION_MARKER),
      isCurated: hasMarker(CURATION_MARKER),
    };
  }
}

/** Returns the local name of an IRI in the Alignment namespace, which occurs with and without a trailing `#`. */
function getAlignmentTerm(iri: string): string | undefined {
  return iri.startsWith(ALIGNMENT_NAMESPACE) ? iri.slice(ALIGNMENT_NAMESPACE.length).replace(/^#/, '') : undefined;
}
