import type { FusionRule } from '../../domain/model/fusion-rule.js';
import type { Database } from '../client/database.js';

/** Returns all rules, ordered by property. */
export async function findFusionRules(database: Database): Promise<FusionRule[]> {
  const rows = await database.query<{ rule: FusionRule }>(
    `MATCH (r:KgfuseFusionRule) WHERE r.property >= '' RETURN properties(r) AS rule ORDER BY r.property`,
  );
  return rows.map(({ rule }) => rule);
}

export async function saveFusionRule(database: Database, rule: FusionRule): Promise<void> {
  await database.transaction((query) =>
    query(
      `MERGE (r:KgfuseFusionRule {property: $property})
     SET r.strategy = $strategy, r.graphs = [graph IN $graphs | toInteger(graph)]`,
      { ...rule },
    ),
  );
}

/** Returns the deleted rule, if there was one. */
export async function deleteFusionRule(database: Database, property: string): Promise<FusionRule | undefined> {
  const rows = await database.transaction((query) =>
    query<{ rule: FusionRule }>(
      'MATCH (r:KgfuseFusionRule {property: $property}) WITH r, properties(r) AS rule DELETE r RETURN rule',
      { property },
    ),
  );
  return rows.at(0)?.rule;
}
