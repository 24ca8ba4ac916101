import { type DataSetListing, getLookupKey, parseIdNumbers } from './data-set-listing.js';

export const PEERS = ['generated', 'cypher'] as const;
/** kgfuse's own query, or one of the peer's two: as it generates it, or through `@cypher`. */
export type Dialect = 'kgfuse' | (typeof PEERS)[number];

export interface Request {
  readonly query: string;
  readonly variables: Record<string, unknown>;
}

export interface Workload {
  readonly name: string;
  /** How many different requests there are. */
  countRequests(set: DataSetListing): number;
  buildRequests(index: number, set: DataSetListing): Record<Dialect, Request>;
  /** Whether a limit truncated kgfuse's response, in which case the peer may return other entities. */
  isTruncated(response: any): boolean;
}

const NAME = 'sourceId label';
const KGFUSE_FIELDS = `${NAME} literals { attribute value }`;
const PEER_FIELDS = `${NAME} attributes values`;
const PAGE_SIZE = 20;
const PER_ENTITY = 10;

const entityPage: Workload = {
  name: 'Entity page',
  countRequests: ({ entities }) => entities.length,
  buildRequests(index, { entities, alignment }) {
    const entity = entities[index];
    const [pairs, other] = entity.side === 'left' ? ['pairsAsLeft', 'right'] : ['pairsAsRight', 'left'];
    const variables = { lookup: getLookupKey(entity) };
    return {
      kgfuse: {
        query: `query ($id: ID!, $alignment: ID!) { entity(id: $id) { ${KGFUSE_FIELDS}
          neighbours(first: ${PAGE_SIZE}) { nodes { relation entity { ${NAME} } } }
          counterpart(alignmentId: $alignment) { ${NAME} }
          candidates(alignmentId: $alignment, first: 10) { nodes { probability ${other} { ${NAME} } } } } }`,
        variables: { id: entity.id, alignment },
      },
      generated: {
        query: `query ($lookup: String!) { entities(where: { lookup: { eq: $lookup } }) { ${PEER_FIELDS}
          neighboursConnection(first: ${PAGE_SIZE}) { edges { properties { relation } node { ${NAME} } } }
          counterparts { ${NAME} }
          ${pairs}(sort: [{ probability: DESC }, { rank: ASC }], limit: 10) { probability ${other} { ${NAME} } } } }`,
        variables,
      },
      cypher: {
        query: `query ($lookup: String!) { entityPage(lookup: $lookup) { ${PEER_FIELDS}
          neighbours { relation ${NAME} } counterparts { ${NAME} } candidates { probability ${NAME} } } }`,
        variables,
      },
    };
  },
  isTruncated: ({ neighbours }) => neighbours.nodes.length === PAGE_SIZE,
};

/** A generated query is a tree, so each hop is repeated for an entity and for its counterparts. */
function buildTreeSelection(depth: number): string {
  const hop =
    depth === 0
      ? NAME
      : `${NAME} neighboursConnection(first: $perEntity) { edges { properties { relation } node { ${buildTreeSelection(depth - 1)} } } }`;
  return `${hop} counterpartsConnection { edges { properties { probability } node { ${hop} } } }`;
}
const TREE = buildTreeSelection(2);

/** `maxEntities` is never reached, since a generated query cannot limit the total. */
const neighbourhood: Workload = {
  name: 'Two-hop neighbourhood',
  countRequests: ({ entities }) => entities.length,
  buildRequests(index, { entities }) {
    const variables = { lookup: getLookupKey(entities[index]), perEntity: PER_ENTITY };
    return {
      kgfuse: {
        query: `query ($id: ID!) { entity(id: $id) { neighbourhood(depth: 2, perEntity: ${PER_ENTITY}, maxEntities: 1000) {
          nodes { entity { ${NAME} } distance capped }
          edges { source { sourceId } target { sourceId } ... on TripleStep { relation } ... on LinkStep { pair { probability } } } } } }`,
        variables: { id: entities[index].id },
      },
      generated: {
        query: `query ($lookup: String!, $perEntity: Int!) { entities(where: { lookup: { eq: $lookup } }) { ${TREE} } }`,
        variables,
      },
      cypher: {
        query: `query ($lookup: String!, $perEntity: Int!) { neighbourhood(lookup: $lookup, perEntity: $perEntity) {
          nodes { ${NAME} distance } edges { source target relation probability } } }`,
        variables,
      },
    };
  },
  isTruncated: (entity) => entity.neighbourhood.nodes.some(({ capped }: any) => capped),
};

const queuePage: Workload = {
  name: 'Queue page',
  countRequests: ({ queue }) => Math.floor(queue.length / PAGE_SIZE),
  buildRequests(index, { queue, alignment }) {
    const variables = { alignment: parseIdNumbers(alignment)[0], from: index * PAGE_SIZE };
    const pair = (entity: string) => `probability left { ${entity} } right { ${entity} }`;
    return {
      kgfuse: {
        query: `query ($alignment: ID!, $after: String) { alignment(id: $alignment) {
          reviewQueue(first: ${PAGE_SIZE}, after: $after) { nodes { ${pair(KGFUSE_FIELDS)} } } } }`,
        variables: { alignment, after: queue[index * PAGE_SIZE - 1]?.cursor },
      },
      generated: {
        query: `query ($alignment: Int!, $from: Int!, $to: Int!) { pairs(sort: [{ queueIndex: ASC }],
          where: { alignment: { eq: $alignment }, queueIndex: { gte: $from, lt: $to } }) { ${pair(PEER_FIELDS)} } }`,
        variables: { ...variables, to: variables.from + PAGE_SIZE },
      },
      cypher: {
        query: `query ($alignment: Int!, $from: Int!) { queuePage(alignment: $alignment, from: $from) { ${pair(PEER_FIELDS)} } }`,
        variables,
      },
    };
  },
  isTruncated: () => false,
};

export const WORKLOADS = [entityPage, neighbourhood, queuePage];
