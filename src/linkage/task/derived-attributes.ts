/** The attributes of the literals that preprocessing appends to an RDF entity's own. The input graph lacks them. */
export const DERIVED_ATTRIBUTES = {
  /** From the local name of the IRI, or from a label node. */
  name: '(name)',
  synonym: '(synonym)',
  definition: '(definition)',
} as const;

const DERIVED_ATTRIBUTE_SET = new Set<string>(Object.values(DERIVED_ATTRIBUTES));

export function isDerivedAttribute(attribute: string): boolean {
  return DERIVED_ATTRIBUTE_SET.has(attribute);
}
