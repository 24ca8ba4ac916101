import { type KnowledgeGraph, listAttributesByFrequency } from '../../graph/model/knowledge-graph.js';
import { foldText } from '../../graph/text/fold.js';
import { romaniseText } from '../../graph/text/romanise.js';
import { buildTokenIndex, type TokenIndex } from '../indexes/token-index.js';
import { findUnambiguousHits } from '../indexes/token-search.js';
import { Vocabulary } from '../indexes/vocabulary.js';

/** A graph and the attributes that hold its names. */
interface NamedGraph {
  readonly graph: KnowledgeGraph;
  readonly nameAttributes: ReadonlySet<string>;
}

type NamedGraphPair = readonly [left: NamedGraph, right: NamedGraph];

/** Entities are ordered by a hash of their ids, so the first are an unbiased sample. */
const SAMPLE_SIZE = 1000;
/** The fraction of the entities that must have a distinct name-like value. */
const MIN_DISTINCT_NAME_FRACTION = 0.7;
const MAX_CANDIDATE_ATTRIBUTES = 3;
const MAX_NAME_LENGTH = 150;
const DESCRIPTION = /(description|comment|summary)$/i;
const URL_OR_EMAIL = /:\/\/|^www\.|\S@\S/;
/** The fraction of a name's words that have no digit. A street address has a lower one. */
const MIN_DIGITLESS_WORD_FRACTION = 0.75;
const MIN_UNAMBIGUOUS_FRACTION = 1 / 3;

/**
 * Infers, for each graph without name attributes, the attribute whose values are name-like and best identify entities
 * of the other graph. A wrong attribute costs far more accuracy than none, so the result is undefined unless the
 * attribute identifies entities at least as well as all values together.
 */
export function inferNameAttributes(left: NamedGraph, right: NamedGraph): (string | undefined)[] {
  const graphs = [left, right];
  const noAttributes = [undefined, undefined];
  if (graphs.every(({ nameAttributes }) => nameAttributes.size > 0)) return noAttributes;
  const [leftCandidates, rightCandidates] = graphs.map((namedGraph) =>
    namedGraph.nameAttributes.size > 0
      ? [namedGraph]
      : findNameLikeAttributes(namedGraph.graph).map((name) => withNameAttributes(namedGraph, [name])),
  );
  const combinations = leftCandidates.flatMap((leftCandidate) =>
    rightCandidates.map((rightCandidate): NamedGraphPair => [leftCandidate, rightCandidate]),
  );
  const fractions = combinations.map(computeUnambiguousFraction);
  const maxFraction = Math.max(...fractions);
  if (maxFraction < MIN_UNAMBIGUOUS_FRACTION) return noAttributes;
  const [leftWithAllAttributes, rightWithAllAttributes] = graphs.map((namedGraph) =>
    withNameAttributes(namedGraph, listAttributesByFrequency(namedGraph.graph)),
  );
  if (maxFraction < computeUnambiguousFraction([leftWithAllAttributes, rightWithAllAttributes])) return noAttributes;
  return combinations[fractions.indexOf(maxFraction)].map((namedGraph, sideIndex) =>
    namedGraph === graphs[sideIndex] ? undefined : [...namedGraph.nameAttributes][0],
  );
}

/** Infers the name attribute of a graph that is compared with itself, if it has only one that is name-like. */
export function inferOwnNameAttribute({ graph, nameAttributes }: NamedGraph): string | undefined {
  // The nodes of a graph have their names in their ids or IRIs rather than in their descriptions.
  const isEligible = (attribute: string): boolean => graph.relations.length === 0 || !DESCRIPTION.test(attribute);
  const candidates = nameAttributes.size > 0 ? [] : findNameLikeAttributes(graph).filter(isEligible);
  return candidates.length === 1 ? candidates[0] : undefined;
}

function withNameAttributes({ graph }: NamedGraph, attributes: readonly string[]): NamedGraph {
  return { graph, nameAttributes: new Set(attributes) };
}

/** Sorted by descending number of distinct names. */
function findNameLikeAttributes({ literals }: KnowledgeGraph): string[] {
  const sample = literals.slice(0, SAMPLE_SIZE);
  const namesByAttribute = new Map<string, Set<string>>();
  for (const { attribute, value } of sample.flat())
    if (isNameLike(value))
      namesByAttribute.set(attribute, (namesByAttribute.get(attribute) ?? new Set<string>()).add(foldText(value)));
  return [...namesByAttribute]
    .filter(([, distinctNames]) => distinctNames.size >= MIN_DISTINCT_NAME_FRACTION * sample.length)
    .sort((a, b) => b[1].size - a[1].size || (a[0] < b[0] ? -1 : 1))
    .slice(0, MAX_CANDIDATE_ATTRIBUTES)
    .map(([attribute]) => attribute);
}

export function isNameLike(value: string): boolean {
  if (value.length > MAX_NAME_LENGTH || URL_OR_EMAIL.test(value) || foldText(value) === '') return false;
  const words = value.trim().split(/\s+/);
  return words.filter((word) => !/\d/.test(word)).length >= MIN_DIGITLESS_WORD_FRACTION * words.length;
}

/** The fraction of the smaller graph's entities whose name has an unambiguous best match in the larger graph. */
function computeUnambiguousFraction(graphs: NamedGraphPair): number {
  const [smaller, larger] = graphs.toSorted((a, b) => a.graph.entities.length - b.graph.entities.length);
  const sampleSize = Math.min(SAMPLE_SIZE, smaller.graph.entities.length);
  return findUnambiguousHits(indexNames([smaller, larger]), sampleSize).length / sampleSize;
}

function indexNames(graphs: NamedGraphPair): TokenIndex {
  const vocabulary = new Vocabulary();
  const [left, right] = graphs.map(({ graph, nameAttributes }) =>
    vocabulary.collectTermSets(graph.entities.length, (entity) => {
      for (const { attribute, value } of graph.literals[entity])
        if (nameAttributes.has(attribute)) vocabulary.addTrigrams(romaniseText(foldText(value)));
    }),
  );
  return buildTokenIndex(left, right, vocabulary.size);
}
