import { getLocalName, isGlobalId } from '../../graph/text/names.js';
import { listTypeAssertions } from '../../graph/type-assertions.js';
import { DERIVED_ATTRIBUTES } from '../task/derived-attributes.js';
import type { LinkageSource } from '../task/sources.js';
import { isNameLike } from './infer-name-attribute.js';

/** Entities are ordered by a hash of their ids, so the first are an unbiased sample. */
const SAMPLE_SIZE = 1000;
const MIN_NAME_FRACTION = 0.7;
/** Generated keys may be all letters, but have no spaces. */
const MIN_MULTIWORD_FRACTION = 0.2;
/** The label or id space that a reader puts before an id, as in `Person/Marie Curie`. */
const ID_PREFIX = /^\w+[/:]/;

/**
 * Names the nodes of a graph that has no name attribute by their `id` attribute, or else by their ids, if those are
 * words. Graphs that are extracted from text have such ids. A table is returned unchanged.
 */
export function deriveIdNames(source: LinkageSource): LinkageSource {
  const { graph, attributes, nameAttributes } = source;
  if (nameAttributes.size > 0 || graph.triples.subject.length === 0) return source;
  const idAttribute = [...attributes].find((attribute) => getLocalName(attribute).toLowerCase() === 'id');
  const idValues = graph.literals
    .slice(0, SAMPLE_SIZE)
    .flatMap((literals) => literals.filter(({ attribute }) => attribute === idAttribute));
  if (idAttribute !== undefined && areNames(idValues.map(({ value }) => value)))
    return { ...source, nameAttributes: new Set([idAttribute]), inferredNameAttribute: idAttribute };

  const classes = new Set(listTypeAssertions(graph).map(([, type]) => type));
  const nodeIds = graph.entities.slice(0, SAMPLE_SIZE).filter((_, entity) => !classes.has(entity));
  if (!areNames(nodeIds)) return source;
  const hasPrefixes = nodeIds.every((id) => ID_PREFIX.test(id));
  const attribute = DERIVED_ATTRIBUTES.name;
  const literals = graph.literals.map((ownLiterals, entity) => {
    const id = graph.entities[entity];
    if (classes.has(entity) || isGlobalId(id)) return ownLiterals;
    return [
      ...ownLiterals,
      { attribute, value: hasPrefixes ? id.replace(ID_PREFIX, '') : id, language: '', datatype: '' },
    ];
  });
  return {
    ...source,
    graph: { ...graph, literals },
    attributes: new Set([...attributes, attribute]),
    nameAttributes: new Set([attribute]),
  };
}

function areNames(values: readonly string[]): boolean {
  const names = values.filter(isNameLike);
  const multiwordCount = names.filter((name) => name.trim().includes(' ')).length;
  return names.length > MIN_NAME_FRACTION * values.length && multiwordCount >= MIN_MULTIWORD_FRACTION * names.length;
}
