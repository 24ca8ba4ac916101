import type { Query } from '../client/database.js';

/** The labels that a backup contains. A label stays here after the store has dropped it, for older backups. */
export const BACKUP_LABELS = [
  'KgfuseStore',
  'KgfuseGraph',
  'KgfuseVersion',
  'KgfuseAlignment',
  'KgfuseRun',
  'KgfuseAudit',
  'KgfuseClaim',
  'KgfuseFusionRule',
  'KgfuseReceipt',
  'KgfuseDecision',
  'KgfuseEvent',
  'KgfuseClusterEvents',
  'KgfuseChoice',
  'KgfuseTranslations',
  'KgfuseChunk',
] as const;
export type BackupLabel = (typeof BACKUP_LABELS)[number];

/** The labels of the projections, which a restore rebuilds from the arrays. Only these nodes have relationships. */
export const DERIVED_LABELS = ['KgfusePair', 'KgfuseEntity'] as const;

export type Properties = Record<string, unknown>;

/** `integers` names the properties that are integers or lists of integers, since JavaScript has one number type. */
export interface BackupNode<KnownProperties = unknown> {
  readonly label: BackupLabel;
  readonly properties: KnownProperties & Properties;
  readonly integers: readonly string[];
}

/** The Cypher for the `properties` and `integers` of a node or relationship `n`. */
export const TYPED_PROPERTIES = `properties(n) AS properties,
  [name IN keys(n) WHERE n[name] IS :: INTEGER | LIST<INTEGER>] AS integers`;

/** @param clauses Cypher that filters the nodes `n`. */
export async function selectNodes<KnownProperties>(
  query: Query,
  label: BackupLabel,
  clauses = '',
  parameters?: Properties,
): Promise<BackupNode<KnownProperties>[]> {
  const rows = await query<BackupNode<KnownProperties>>(
    `MATCH (n:${label}) ${clauses} RETURN ${TYPED_PROPERTIES}`,
    parameters,
  );
  return rows.map(({ properties, integers }) => ({ label, properties, integers }));
}

/** Converts the `integers` to bigints, which is the only type that the driver sends as an integer. */
export function toStoredProperties({ properties, integers }: Omit<BackupNode, 'label'>): Properties {
  const toInteger = (value: unknown): unknown =>
    Array.isArray(value) ? value.map(toInteger) : BigInt(value as number);
  return { ...properties, ...Object.fromEntries(integers.map((name) => [name, toInteger(properties[name])])) };
}

/** Whether `value` survives a round trip through JSON. Dates, bytes and NaN do not. */
export function isJsonSafe(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isJsonSafe);
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}
