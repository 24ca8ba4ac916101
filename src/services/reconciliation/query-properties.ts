import { countNeighbours, type Entity } from '../../domain/model/entity.js';
import { findLowerBound } from '../../graph/collections/typed-arrays.js';
import { foldText } from '../../graph/text/fold.js';
import { readQuantity } from '../../graph/text/quantity.js';
import { type Agreement, AGREEMENTS } from '../../linkage/features/comparators/agreement.js';
import { createValueComparator } from '../../linkage/features/comparators/compare-values.js';
import { differInNativeScript, isSameName, normalizeName } from './name-similarity.js';
import { getPropertyGroups, type ResolvedProperty, type SchemaLookup, summarizeEntity } from './schema-lookup.js';

/** A property value in a query: a text, or an entity of this or another service. */
export interface PropertyValueInput {
  readonly id?: string;
  readonly text?: string;
}

export interface PropertyInput {
  readonly id: string;
  readonly values: readonly PropertyValueInput[];
}

/** A property constraint of a query. A candidate agrees with it if it has any of the values. */
export interface QueryProperty {
  readonly property: ResolvedProperty;
  /** The values to compare with literals and with the labels of neighbours. */
  readonly texts: readonly string[];
  /**
   * The sorted ids of the entities that have a triple to one of the entity values. Empty if they exceed `MAX_SUBJECTS`.
   */
  readonly subjectIds: Int32Array;
}

const MAX_VALUES_PER_CANDIDATE = 50;
const MAX_ENTITIES_PER_NAME = 10;
/** An entity value with more subjects is compared with each candidate, but generates no candidates. */
const MAX_SUBJECTS = 200_000;
const MAX_VALUE_LENGTH = 1000;

/**
 * Resolves the property and its entity values. Returns undefined if all values are blank or placeholders such as N/A.
 */
export async function resolveQueryProperty(
  { id, values }: PropertyInput,
  schemaLookup: SchemaLookup,
): Promise<QueryProperty | undefined> {
  const property = schemaLookup.resolveProperty(id);
  const resolvedValues = [];
  for (const value of values) {
    const text = (value.text ?? value.id ?? '').slice(0, MAX_VALUE_LENGTH);
    resolvedValues.push({ text, ...(await resolveEntityValue(value.id ?? text, text, property, schemaLookup)) });
  }
  const valueEntities = new Map(
    resolvedValues.flatMap(({ entities }) => entities.map((entity) => [entity.entityId, entity])),
  );
  const groups = [...valueEntities.values()].flatMap((entity) => getPropertyGroups(entity, property, 'incoming'));
  const hasSubjectList = groups.length > 0 && countNeighbours(groups) <= MAX_SUBJECTS;
  const subjectIds = hasSubjectList ? await schemaLookup.loadSubjectIds(groups) : new Int32Array();
  // A value that is given by id is not compared by name, so Paris in Texas does not agree with Paris in France.
  const texts = resolvedValues.flatMap(({ text, entities, isById }) =>
    isById ? (hasSubjectList ? [] : summarizeEntity(entities[0]).name.slice(0, MAX_VALUE_LENGTH)) : text,
  );
  const nonBlankTexts = texts.filter((text) => foldText(text) !== '');
  return nonBlankTexts.length + subjectIds.length > 0 ? { property, texts: nonBlankTexts, subjectIds } : undefined;
}

/** Finds the entities that a value refers to: the entity with the source id `id`, or else those named `text`. */
async function resolveEntityValue(
  id: string,
  text: string,
  property: ResolvedProperty,
  schemaLookup: SchemaLookup,
): Promise<{ entities: Entity[]; isById: boolean }> {
  if (property.relations.length === 0) return { entities: [], isById: false };
  const entity = await schemaLookup.findEntity(id);
  if (entity && getPropertyGroups(entity, property, 'incoming').length > 0) return { entities: [entity], isById: true };
  const query = { name: text, values: [], types: [], allowsTypos: false };
  const hits = await schemaLookup.loadEntities(await schemaLookup.searchSimilar(query, MAX_ENTITIES_PER_NAME));
  const expectedName = normalizeName(text);
  const isExpectedName = (name: string): boolean =>
    foldText(name) !== '' && isSameName(normalizeName(name), expectedName);
  return { entities: hits.filter((hit) => getComparableLabels(hit).some(isExpectedName)), isById: false };
}

/** Whether the entity has a triple to one of the entity values of a query property. */
export function isSubject({ subjectIds }: QueryProperty, entityId: number): boolean {
  return subjectIds[findLowerBound(subjectIds, 0, subjectIds.length, entityId)] === entityId;
}

/**
 * Returns the agreement of each candidate with `queryProperty`, or undefined for a candidate that lacks the property.
 */
export async function compareCandidates(
  queryProperty: QueryProperty,
  candidates: readonly Entity[],
  schemaLookup: SchemaLookup,
): Promise<(Agreement | undefined)[]> {
  const { property, texts } = queryProperty;
  const loadValues = async (entity: Entity): Promise<string[]> => {
    const literals = await schemaLookup.loadLiterals(entity, property);
    const groups = getPropertyGroups(entity, property, 'outgoing');
    const neighbours = await schemaLookup.loadNeighbours(groups, MAX_VALUES_PER_CANDIDATE);
    const values = literals.slice(0, MAX_VALUES_PER_CANDIDATE).map(({ value }) => value.slice(0, MAX_VALUE_LENGTH));
    return [...values, ...neighbours.flatMap(getComparableLabels)].filter((value) => foldText(value) !== '');
  };
  const candidateValues = await Promise.all(candidates.map(loadValues));
  const allTexts = [...texts, ...candidateValues.flat()];
  schemaLookup.budget.spend('comparisons', texts.length * (allTexts.length - texts.length));
  // A query has no number format of its own, so its numbers are parsed with the format of the property.
  const hasDecimalComma = property.attributes.some((name) => schemaLookup.graph.decimalCommaAttributes?.includes(name));
  const compare = createValueComparator(
    allTexts,
    allTexts.map(() => (hasDecimalComma ? ',' : '.')),
  );
  let nextTextIndex = texts.length;
  return candidateValues.map((values, index) => {
    const textIndexes = values.map(() => nextTextIndex++);
    const agreements = textIndexes.flatMap((b) =>
      texts.map((text, a) => tightenAgreement(compare(a, b), text, allTexts[b])),
    );
    if (isSubject(queryProperty, candidates[index].entityId)) return 'equal';
    return values.length > 0
      ? (AGREEMENTS.find((agreement) => agreements.includes(agreement)) ?? 'different')
      : undefined;
  });
}

/**
 * Downgrades an approximate agreement of years, dates or codes to `different`. The engine learns the weight of such an
 * agreement, but this matcher has fixed weights.
 */
function tightenAgreement(agreement: Agreement, a: string, b: string): Agreement {
  if (agreement === 'different') return agreement;
  if (agreement === 'equal') return isFalselyEqual(a, b) ? 'different' : agreement;
  const kinds = [a, b].map(classifyExactValue);
  if (kinds.includes(undefined)) return agreement;
  // A date is close to its year, and to itself with day and month swapped.
  return agreement === 'close' && kinds.includes('date') ? agreement : 'different';
}

/** Detects a false `equal`: the comparator romanizes texts, and parses numbers as doubles, which round long codes. */
function isFalselyEqual(a: string, b: string): boolean {
  if (/^\d+$/.test(a) && /^\d+$/.test(b)) return BigInt(a) !== BigInt(b);
  return !readQuantity(a) && differInNativeScript(normalizeName(a), normalizeName(b));
}

function classifyExactValue(text: string): 'date' | 'code' | undefined {
  const quantity = readQuantity(text);
  if (quantity) return quantity.kind !== 'number' ? 'date' : /^\d+$/.test(text) ? 'code' : undefined;
  return /\d/.test(text) && !/\p{L}\s|\s\p{L}/u.test(text.trim()) ? 'code' : undefined;
}

function getComparableLabels(entity: Entity): readonly string[] {
  const labels = entity.labels.length > 0 ? entity.labels : [summarizeEntity(entity).name];
  return labels.map((label) => label.slice(0, MAX_VALUE_LENGTH));
}
