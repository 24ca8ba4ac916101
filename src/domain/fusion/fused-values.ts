import { groupBy } from '../../common/group-by.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { parseQuantity } from '../../graph/text/canonical-value.js';
import { groupEqualLiterals, isBlank } from '../../graph/text/literal-equality.js';
import type { EntityRef } from '../model/entity.js';
import type { LiteralStatement, NeighbourStatement, PropertyStatements, Statement } from './statements.js';

/** The statements of one property that have an equal value. */
export interface FusedValue<Source extends Statement = Statement> {
  readonly sources: readonly Source[];
  /**
   * Only values of the same group can conflict. There is one group for each language, and one for neighbours. Undefined
   * for a value that conflicts with nothing, such as a placeholder.
   */
  readonly conflictGroup?: string;
}

/**
 * Groups literals by value and language. A literal without a language tag gets the tag of an equal literal, or else the
 * tag of `statements` if they have exactly one.
 */
export function mergeLiterals(statements: readonly LiteralStatement[]): FusedValue<LiteralStatement>[] {
  if (statements.length === 0) return [];
  const languages = new Map(statements.map((statement) => [statement, getSignificantLanguage(statement.literal)]));
  const tags = [...new Set(languages.values())].filter((language) => language !== '');
  const getLanguage = (statement: LiteralStatement): string => languages.get(statement) ?? '';
  return groupEqualLiterals(statements).flatMap((equalStatements) => {
    const defaultLanguage = equalStatements.map(getLanguage).find(Boolean) ?? (tags.length === 1 ? tags[0] : '');
    const isPlaceholder = equalStatements.every(({ literal }) => isBlank(literal.value));
    const byLanguage = groupBy(equalStatements, (statement) => getLanguage(statement) || defaultLanguage);
    return [...byLanguage].map(([language, sources]) => ({
      sources,
      conflictGroup: isPlaceholder ? undefined : `@${language}`,
    }));
  });
}

/**
 * Groups neighbours by fused entity.
 * @param getClusterKey Returns the same value for all members of a fused entity.
 */
export function mergeNeighbours(
  { neighbours, truncatedEntities }: Pick<PropertyStatements, 'neighbours' | 'truncatedEntities'>,
  getClusterKey: (entity: EntityRef) => unknown,
): FusedValue<NeighbourStatement>[] {
  const byCluster = groupBy(neighbours, (statement) => getClusterKey(getNeighbourRef(statement)));
  // A value that a truncated entity seems to lack may be among its unread neighbours.
  const conflictGroup = truncatedEntities.length > 0 ? undefined : 'entities';
  return [...byCluster.values()].map((sources) => ({ sources, conflictGroup }));
}

export function getNeighbourRef({ entity, neighbour }: NeighbourStatement): EntityRef {
  return { graph: entity.graph, entityId: neighbour };
}

/** Returns '' for a number or a date, which is language-independent whatever its tag. */
function getSignificantLanguage(literal: Literal): string {
  return literal.language === '' || parseQuantity(literal.value) ? '' : literal.language;
}
