/**
 * The kinds of entities, as bits. An entity has a mask of the kinds that it may be, and two entities can match only if
 * their masks intersect.
 */
export const ENTITY_KINDS = {
  individual: 1,
  class: 2,
  objectProperty: 4,
  dataProperty: 8,
  annotationProperty: 16,
} as const;

/** The mask of an entity whose graph does not declare its kind, such as a table's row. */
export const ANY_KIND = 31;

/** Whether the mask `kind` is that of a **term**: a class, a property or a concept. */
export function isTermKind(kind: number): boolean {
  return kind !== ANY_KIND && kind !== ENTITY_KINDS.individual;
}
