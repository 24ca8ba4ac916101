import type { Client } from '../../test/support/client.js';
import type { DataSet } from './data.js';

/** The number of review queue items that requests draw from. */
const QUEUE_LENGTH = 4000;

export interface ListedEntity {
  readonly id: string;
  readonly label: string;
  readonly side: 'left' | 'right';
}

export interface ListedPair {
  readonly id: string;
  readonly cursor: string;
  readonly left: string;
  readonly right: string;
}

/** A data set with all the ids that requests draw from. */
export interface DataSetListing extends DataSet {
  readonly entities: ListedEntity[];
  readonly queue: ListedPair[];
}

export async function listDataSet(set: DataSet, client: Client): Promise<DataSetListing> {
  const listEdges = async (root: string, list: string, fields: string, limit = Infinity) => {
    const query = `query ($after: String) { ${root} { list: ${list}(first: 1000, after: $after) {
      pageInfo { hasNextPage endCursor } edges { cursor node { ${fields} } } } } }`;
    const edges: any[] = [];
    for (let page: any; !page || (page.pageInfo.hasNextPage && edges.length < limit);) {
      page = (await client.get(query, { after: page?.pageInfo.endCursor })).list;
      edges.push(...page.edges);
    }
    return edges;
  };
  const entities: ListedEntity[] = [];
  for (const [index, side] of (['left', 'right'] as const).entries()) {
    for (const { node } of await listEdges(`graph(id: "${set.graphs[index].id}")`, 'entities', 'id label'))
      entities.push({ ...node, side });
  }
  const fields = 'id left { sourceId } right { sourceId }';
  const queue = (await listEdges(`alignment(id: "${set.alignment}")`, 'reviewQueue', fields, QUEUE_LENGTH)).map(
    ({ cursor, node }) => ({ id: node.id, cursor, left: node.left.sourceId, right: node.right.sourceId }),
  );
  return { ...set, entities, queue };
}

/** Makes kgfuse read every entity, to model a long-running server. */
export async function fillCaches(sets: readonly DataSetListing[], client: Client) {
  const query = `query ($ids: [ID!]!) { nodes(ids: $ids) { ... on Entity {
    literals(attribute: "") { value } neighbours(first: 1) { totalCount } } } }`;
  for (const { entities } of sets) {
    for (let offset = 0; offset < entities.length; offset += 1000) {
      const ids = entities.slice(offset, offset + 1000).map(({ id }) => id);
      await client.get(query, { ids });
    }
  }
}

/** Returns the indexed `lookup` property of an entity in Neo4j. */
export function getLookupKey({ id }: ListedEntity) {
  return id.replace('Entity:', '');
}

/** Returns the numeric parts of a global `id`. */
export function parseIdNumbers(id: string) {
  return id.split(':').slice(1).map(Number);
}
