import type { KnowledgeGraph } from '../../../graph/model/knowledge-graph.js';
import type { EntityPair } from '../../pairs/pair-table.js';
import { hasIdentifierConflict, hasIdentifiers, type Identifiers } from '../../task/identifiers.js';

const MAX_EXAMPLE_LENGTH = 80;

/**
 * If `identifiers` exclude most of the `supportedPairs` that have them, returns their count with an example.
 * @param attributes For each of `graphs`: those that the identifiers come from.
 */
export function describeIdentifierConflicts(
  identifiers: Identifiers,
  attributes: readonly ReadonlySet<string>[],
  graphs: readonly KnowledgeGraph[],
  supportedPairs: readonly EntityPair[],
): string | undefined {
  const pairs = supportedPairs.filter(
    ([left, right]) => hasIdentifiers(identifiers.left, left) && hasIdentifiers(identifiers.right, right),
  );
  const conflicts = pairs.filter((pair) => hasIdentifierConflict(identifiers, ...pair));
  if (2 * conflicts.length <= pairs.length) return undefined;
  const example = describePair(conflicts[0], attributes, graphs);
  return `${conflicts.length} of ${pairs.length} sampled pairs that other evidence supports, such as ${example}`;
}

/** Returns the ids of both entities, each with its values of `attributes`. */
export function describePair(
  pair: EntityPair,
  attributes: readonly ReadonlySet<string>[],
  graphs: readonly KnowledgeGraph[],
): string {
  const descriptions = pair.map((entity, side) => {
    const values = graphs[side].literals[entity]
      .filter(({ attribute }) => attributes[side].has(attribute))
      .map(({ attribute, value }) => `${attribute} ${JSON.stringify(value.slice(0, MAX_EXAMPLE_LENGTH))}`);
    return `${JSON.stringify(graphs[side].entities[entity])} (${values.join(', ')})`;
  });
  return descriptions.join(' and ');
}
