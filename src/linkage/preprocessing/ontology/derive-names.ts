import { groupBy } from '../../../common/group-by.js';
import { deriveIriName } from '../../../graph/text/iri-names.js';
import { getLocalName } from '../../../graph/text/names.js';
import { isSynonymProperty } from '../../../graph/text/synonyms.js';
import { DERIVED_ATTRIBUTES } from '../../task/derived-attributes.js';
import type { LinkageSource } from '../../task/sources.js';

/** Names that differ only in their digits are serial numbers if there are this many. */
const MIN_SERIES_LENGTH = 20;
const NUMBERED_WORD = /^\p{L}+\W?0$/u;

export function isSynonymAttribute(attribute: string): boolean {
  return attribute === DERIVED_ATTRIBUTES.synonym || isSynonymProperty(attribute);
}

/**
 * Makes synonyms name attributes, and appends the words of its IRI to each in-scope entity that has no label. A source
 * without name attributes is returned unchanged unless most of its entities get a name, as all its values count as names.
 */
export function deriveNames(source: LinkageSource): LinkageSource {
  const { graph, attributes, isOutOfScope } = source;
  const nameAttributes = new Set(source.nameAttributes);
  for (const attribute of attributes)
    if (attribute === DERIVED_ATTRIBUTES.name || isSynonymAttribute(attribute)) nameAttributes.add(attribute);
  const labelAttributes = new Set([...nameAttributes].filter((attribute) => !isSynonymAttribute(attribute)));
  const inScope = [...graph.entities.keys()].filter((entity) => !isOutOfScope[entity]);
  const unlabelled = inScope.filter(
    (entity) => !graph.literals[entity].some(({ attribute, value }) => labelAttributes.has(attribute) && value !== ''),
  );
  const iriNames = collectIriNames(graph.entities, unlabelled);
  const namedCount = inScope.length - unlabelled.length + iriNames.size;
  if (source.nameAttributes.size === 0 && 2 * namedCount <= inScope.length) return source;
  if (iriNames.size === 0) return { ...source, nameAttributes };

  const attribute = DERIVED_ATTRIBUTES.name;
  const literals = [...graph.literals];
  for (const [entity, value] of iriNames)
    literals[entity] = [...literals[entity], { attribute, value, language: '', datatype: '' }];
  return {
    ...source,
    graph: { ...graph, literals },
    attributes: new Set([...attributes, attribute]),
    nameAttributes: nameAttributes.add(attribute),
  };
}

/** Returns the names of those `entities` in whose namespace most local names are words. */
function collectIriNames(ids: readonly string[], entities: readonly number[]): Map<number, string> {
  const entitiesByNamespace = groupBy(entities, (entity) => ids[entity].slice(0, -getLocalName(ids[entity]).length));
  return new Map(
    [...entitiesByNamespace.values()].flatMap((members) => {
      const names = members.flatMap((entity): [number, string][] => {
        const name = deriveIriName(ids[entity]);
        return name === undefined ? [] : [[entity, name]];
      });
      const wordNames = removeSeries(names, members.length);
      return 2 * wordNames.length > members.length ? wordNames : [];
    }),
  );
}

/** Removes names such as `person 1`, `person 2`…: a long series, or a numbered word that is most of `namespaceSize`. */
function removeSeries(names: readonly [number, string][], namespaceSize: number): [number, string][] {
  const templates = names.map(([, name]) => name.replace(/\d+/g, '0'));
  const counts = new Map<string, number>();
  for (const template of templates) if (template.includes('0')) counts.set(template, (counts.get(template) ?? 0) + 1);
  return names.filter((_, index) => {
    const seriesLength = counts.get(templates[index]) ?? 0;
    const isCounter = NUMBERED_WORD.test(templates[index]) && 2 * seriesLength > namespaceSize;
    return seriesLength < MIN_SERIES_LENGTH && !isCounter;
  });
}
