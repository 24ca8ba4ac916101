import { InputError } from '../../../common/errors.js';
import { buildLabelCondition, fetchRows, type ForEachRow, quoteIdentifier } from './session.js';
import type { Neo4jSource, SourceConnection } from './source.js';

/**
 * The nodes that have `label` and no alphabetically earlier requested label, so that each node is in exactly one group.
 */
export interface LabelGroup {
  readonly label: string;
  /** A Cypher clause that binds the nodes to `n`. */
  readonly matchClause: string;
  readonly nodeCount: number;
  readonly idProperty: string;
}

interface Constraint {
  readonly label: string;
  readonly property: string;
}

const KGFUSE_LABEL = /^Kgfuse[A-Z]/;
const ID_NAMES = ['id', 'uri', 'iri'];
const MAX_LISTED_NAMES = 50;

/** Validates `source.labels`, and returns the non-empty group of each with its id property. */
export async function findLabelGroups(forEachRow: ForEachRow, source: Neo4jSource): Promise<LabelGroup[]> {
  // Ids must not depend on the order in which the labels were given.
  const labels = [...new Set(source.labels)].sort();
  await checkLabels(forEachRow, labels, source.connection);
  const requestedProperties = [source.idProperty ?? []].flat();
  const constraints = requestedProperties.length > 0 ? [] : await findConstraints(forEachRow);
  const groups: LabelGroup[] = [];
  for (const [index, label] of labels.entries()) {
    const matchClause = `MATCH (n:${quoteIdentifier(label)}) WHERE NOT ${buildLabelCondition('n', labels.slice(0, index))}`;
    const countByName = async (listExpression: string): Promise<Map<string, number>> => {
      const cypher = `${matchClause} UNWIND ${listExpression} AS name RETURN name, count(*) AS count ORDER BY name`;
      const rows = await fetchRows<{ name: string; count: bigint }>(forEachRow, cypher);
      return new Map(rows.map(({ name, count }) => [name, Number(count)]));
    };
    const labelCounts = await countByName('labels(n)');
    const nodeCount = labelCounts.get(label);
    if (nodeCount === undefined) continue;
    const properties = [...(await countByName('keys(n)')).keys()];
    // A constraint on Person also applies to Actor if every Actor is a Person.
    const uniqueProperties = constraints
      .filter(({ label }) => labelCounts.get(label) === nodeCount)
      .map(({ property }) => property);
    groups.push({
      label,
      matchClause,
      nodeCount,
      idProperty: selectIdProperty(label, properties, requestedProperties, uniqueProperties),
    });
  }
  return groups;
}

export function isLabelAllowed({ allowedLabels }: SourceConnection, label: string): boolean {
  return allowedLabels?.includes(label) ?? true;
}

async function checkLabels(
  forEachRow: ForEachRow,
  labels: readonly string[],
  connection: SourceConnection,
): Promise<void> {
  const reservedLabel = labels.find((label) => KGFUSE_LABEL.test(label));
  if (reservedLabel)
    throw new InputError(`The label "${reservedLabel}" belongs to kgfuse's own store, which cannot be read as a graph`);
  // Checked first, so that the error does not reveal whether the label exists.
  const forbiddenLabel = labels.find((label) => !isLabelAllowed(connection, label));
  if (forbiddenLabel !== undefined) {
    throw new InputError(
      `The label "${forbiddenLabel}" may not be imported. The server's operator lists those that may in KGFUSE_SOURCE_NEO4J_LABELS, which has ${formatNameList(connection.allowedLabels ?? [])}`,
    );
  }
  const rows = await fetchRows<{ label: string }>(
    forEachRow,
    'CALL db.labels() YIELD label RETURN label ORDER BY label',
  );
  const availableLabels = rows
    .map(({ label }) => label)
    .filter((label) => !KGFUSE_LABEL.test(label) && isLabelAllowed(connection, label));
  const unknownLabel = labels.find((label) => !availableLabels.includes(label));
  if (labels.length === 0)
    throw new InputError(`Give at least one label. The database has ${formatNameList(availableLabels)}`);
  if (unknownLabel !== undefined)
    throw new InputError(
      `No node has the label "${unknownLabel}". The database has ${formatNameList(availableLabels)}`,
      'NOT_FOUND',
    );
}

function findConstraints(forEachRow: ForEachRow): Promise<Constraint[]> {
  return fetchRows(
    forEachRow,
    `SHOW CONSTRAINTS YIELD type, entityType, labelsOrTypes, properties
     WHERE entityType = 'NODE' AND (type ENDS WITH 'UNIQUENESS' OR type ENDS WITH 'KEY') AND size(properties) = 1
     RETURN labelsOrTypes[0] AS label, properties[0] AS property`,
  );
}

function selectIdProperty(
  label: string,
  properties: string[],
  requestedProperties: readonly string[],
  uniqueProperties: readonly string[],
): string {
  const subject = `The nodes with the label "${label}"`;
  if (requestedProperties.length > 0) {
    const requested = requestedProperties.find((name) => properties.includes(name));
    if (requested !== undefined) return requested;
    throw new InputError(
      `${subject} have no property ${formatNameList(requestedProperties, ' or ')}. They have ${formatNameList(properties)}`,
    );
  }
  const constrained = properties.filter((name) => uniqueProperties.includes(name));
  if (constrained.length === 1) return constrained[0];
  const candidates = constrained.length > 0 ? constrained : properties;
  const conventional = ID_NAMES.flatMap((id) => candidates.filter((name) => name.toLowerCase() === id)).at(0);
  if (conventional !== undefined) return conventional;
  const cause =
    constrained.length > 0
      ? 'have several unique properties'
      : "have no property that is unique or called id, uri or iri, and Neo4j's internal ids are not stable";
  throw new InputError(
    `${subject} ${cause}. Name the id property, which must not change. They have ${formatNameList(candidates)}`,
  );
}

function formatNameList(names: readonly string[], separator = ', '): string {
  const quotedNames = names.slice(0, MAX_LISTED_NAMES).map((name) => `"${name}"`);
  return (
    (quotedNames.join(separator) || 'none') +
    (names.length > MAX_LISTED_NAMES ? ` and ${names.length - MAX_LISTED_NAMES} more` : '')
  );
}
