import { InputError } from '../../common/errors.js';
import { countNeighbours, type Entity } from '../../domain/model/entity.js';
import { decodeRelation, isOutgoing } from '../../graph/model/directed-relation.js';
import {
  type EntitySummary,
  getPropertyGroups,
  type SchemaLookup,
  summarizeEntity,
  summarizeProperty,
} from './schema-lookup.js';

/** A literal is returned as a string, since a number would alter values such as 007 or a 20-digit id. */
type Cell = (EntitySummary | { str: string })[];

export interface DataExtension {
  readonly meta: EntitySummary[];
  readonly rows: Record<string, Record<string, Cell>>;
}

const MAX_VALUES = 100_000;
const SAMPLED_INSTANCE_COUNT = 100;

/**
 * Handles a data extension request: returns the values of properties for each entity. An unknown id has no values.
 * @param sourceIds The source ids of the entities.
 */
export async function extendData(
  sourceIds: readonly string[],
  propertyIds: readonly string[],
  schemaLookup: SchemaLookup,
): Promise<DataExtension> {
  const resolvedProperties = propertyIds.map((id) => schemaLookup.resolveProperty(id));
  let valueCount = 0;
  const loadRow = async (id: string): Promise<[string, Record<string, Cell>]> => {
    const entity = await schemaLookup.findEntity(id);
    const cells = resolvedProperties.map(async (property, index): Promise<[string, Cell]> => {
      if (!entity) return [propertyIds[index], []];
      const literals = await schemaLookup.loadLiterals(entity, property);
      const groups = getPropertyGroups(entity, property, 'outgoing');
      valueCount += literals.length + countNeighbours(groups);
      if (valueCount > MAX_VALUES) throw new InputError(`An extension may have up to ${MAX_VALUES} values`);
      const neighbours = await schemaLookup.loadNeighbours(groups, MAX_VALUES);
      return [
        propertyIds[index],
        [...literals.map(({ value }) => ({ str: value })), ...neighbours.map(summarizeEntity)],
      ];
    });
    return [id, Object.fromEntries(await Promise.all(cells))];
  };
  return {
    meta: propertyIds.map(summarizeProperty),
    rows: Object.fromEntries(await Promise.all(sourceIds.map(loadRow))),
  };
}

/**
 * Returns the properties of a sample of the instances of `classes`, most frequent first. Without any instance, returns
 * all properties of the graph.
 */
export async function proposeProperties(
  classes: readonly Entity[],
  schemaLookup: SchemaLookup,
): Promise<EntitySummary[]> {
  const { graph, graphs } = schemaLookup;
  const groups = await Promise.all(classes.map((type) => graphs.getTypeGroups(type, 'instances')));
  const sample = await schemaLookup.loadNeighbours(groups.flat(), SAMPLED_INSTANCE_COUNT);
  if (sample.length === 0) return schemaLookup.listProperties();
  const frequencies = new Map<string, number>();
  for (const entity of sample) {
    const attributes = (await graphs.getLiterals(entity)).map(({ attribute }) => attribute);
    const relations = entity.adjacencyGroups
      .filter(({ directedRelation }) => isOutgoing(directedRelation))
      .map(({ directedRelation }) => graph.relations[decodeRelation(directedRelation)]);
    for (const id of new Set([...attributes, ...relations])) frequencies.set(id, (frequencies.get(id) ?? 0) + 1);
  }
  return [...frequencies].sort((a, b) => b[1] - a[1]).map(([id]) => summarizeProperty(id));
}
