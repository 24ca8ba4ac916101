import { InputError } from '../../common/errors.js';
import type { Literal } from '../model/knowledge-graph.js';
import { composePersonNames, type EntityName, isNamePart, TRANSLATED_NAME_HEADER } from './person-names.js';

const MAX_LANGUAGE_TAG_LENGTH = 35;
const ROW_NUMBER = /^row-[\d.]+$/;
const NAME_ATTRIBUTE = /(label|name|title)s?\W*$/i;
/** rdf:type, and Wikidata's "instance of". */
const TYPE_RELATION = /^(type|P31|instance_?of)$/i;
const MAIN_NAME_ATTRIBUTE = /(^|[/#:])(pref_?label|label|name|title)$/i;

/** Whether `id` is a generated id, as given to the rows of a table without an id column. */
export function isRowNumber(id: string): boolean {
  return ROW_NUMBER.test(id);
}

/** Whether `id` means the same in every graph. Row ids and blank nodes mean something only within their own. */
export function isGlobalId(id: string): boolean {
  return /^(https?:\/\/|urn:)/i.test(id);
}

export function isTypeRelation(relation: string): boolean {
  return TYPE_RELATION.test(getLocalName(relation));
}

/** Returns the local name of an IRI. Any other `name`, such as a column header, is returned unchanged. */
export function getLocalName(name: string): string {
  return /^\w+:\S*[/#]([^/#]+)$/.exec(name)?.[1] ?? name;
}

/** Whether `name` is `iri` or its local name. */
export function matchesName(iri: string, name: string): boolean {
  return iri === name || (iri.endsWith(name) && getLocalName(iri) === name);
}

/**
 * Returns the index in `relations` of the relation whose IRI or local name is `name`.
 * @param graphName Names the graph in the error that is thrown if there is none, or several.
 */
export function findRelation(name: string, relations: readonly string[], graphName: string): number {
  const exact = relations.indexOf(name);
  const indexes =
    exact >= 0 ? [exact] : [...relations.keys()].filter((index) => getLocalName(relations[index]) === name);
  if (indexes.length === 1) return indexes[0];
  if (indexes.length === 0) throw new InputError(`${graphName} has no relation "${name}"`, 'NOT_FOUND');
  throw new InputError(`${graphName} has several relations that end in "${name}". Give the whole IRI`);
}

export function isNameAttribute(attribute: string): boolean {
  return NAME_ATTRIBUTE.test(attribute) || TRANSLATED_NAME_HEADER.test(attribute) || isNamePart(attribute);
}

/** An entity's best name in each language, as parallel lists with the main names first. */
export interface Labels {
  readonly labels: readonly string[];
  readonly languages: readonly string[];
}

export function getLabels(literals: readonly Literal[]): Labels {
  const names = findBestNames(literals);
  return { labels: names.map(({ value }) => value), languages: names.map(({ language }) => language) };
}

/** An entity's best name in each language, the main names first. A first and a last name are joined into one. */
export function findBestNames(literals: readonly Literal[]): EntityName[] {
  const names = literals.filter(({ attribute, value }) => isNameAttribute(attribute) && value.trim() !== '');
  const isMinor = ({ attribute }: EntityName): number => Number(!MAIN_NAME_ATTRIBUTE.test(attribute));
  const best = new Map<string, EntityName>();
  for (const name of composePersonNames(names).toSorted((a, b) => isMinor(a) - isMinor(b)))
    if (!best.has(name.language)) best.set(name.language, name);
  return [...best.values()];
}

/**
 * Returns the label in the first of the `preferred` languages that has one, else a language-neutral label, else the
 * first.
 */
export function selectLabel({ labels, languages }: Labels, preferred: readonly string[]): string | undefined {
  if (labels.length < 2) return labels.at(0);
  for (const requested of [...preferred, 'mul', '']) {
    const index = findLanguage(languages, requested.slice(0, MAX_LANGUAGE_TAG_LENGTH).toLowerCase());
    if (index >= 0) return labels[index];
  }
  return labels[0];
}

/** Whether `tag` is `language` or a variant of it, as en-gb is of en. */
export function isInLanguage(tag: string, language: string): boolean {
  return tag === language || tag.startsWith(`${language}-`);
}

/** Returns the index of the best match in `tags`, or -1. For de-ch: de-ch, else de, else any other variant of de. */
function findLanguage(tags: readonly string[], requested: string): number {
  if (tags.includes(requested)) return tags.indexOf(requested);
  const variantIndex = tags.findIndex((tag) => isInLanguage(tag, requested));
  return variantIndex >= 0 || !requested.includes('-')
    ? variantIndex
    : findLanguage(tags, requested.slice(0, requested.lastIndexOf('-')));
}
