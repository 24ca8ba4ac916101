import { createRuleLookup, getPropertyAliases } from '../../domain/fusion/conflict-resolution.js';
import type { FusedEntity } from '../../domain/fusion/entity-fuser.js';
import { type FusedProperty, fuseProperties } from '../../domain/fusion/fused-properties.js';
import type { StatementQuery } from '../../domain/fusion/statements.js';
import { countNeighbours, type Entity } from '../../domain/model/entity.js';
import type { Slice } from '../../domain/model/keys.js';
import type { Edge } from '../../linkage/explanation/evidence.js';
import { type FusionRuleRequest, resolveFusionRule } from '../fusion/fusion-rules.js';
import { createFusionSource } from '../fusion/fusion-source.js';
import type { RequestContext } from '../requests/request-context.js';
import { filterAdjacencyGroups, type LazyList, listNeighbours, type NeighbourFilter } from './entity-queries.js';

/** An edge of one member of a fused entity. */
export type FusedNeighbour = Edge<Entity> & { readonly member: Entity };

/** @param names IRIs, local names or column headers of the properties to read. Null selects all properties. */
export function createStatementQuery(
  names: readonly string[] | null | undefined,
  { graphs, loaders }: RequestContext,
): StatementQuery {
  const requestedNames = names && new Set(names);
  return {
    source: createFusionSource(graphs),
    budget: loaders.workBudget,
    isRequested: (property) => !requestedNames || getPropertyAliases(property).some((name) => requestedNames.has(name)),
  };
}

/**
 * @param options.names As in `createStatementQuery`.
 * @param options.rules Rules that take precedence over the stored ones, for this call only.
 */
export async function listFusedProperties(
  fusedEntity: FusedEntity,
  options: { names?: readonly string[] | null; rules?: readonly FusionRuleRequest[] | null },
  context: RequestContext,
): Promise<FusedProperty[]> {
  const query = createStatementQuery(options.names, context);
  const rules = options.rules ?? [];
  query.budget.spend(rules.reduce((sum, { graphIds }) => sum + 1 + (graphIds?.length ?? 0), 0));
  const [overridingRules, storedRules] = await Promise.all([
    Promise.all(rules.map((rule) => resolveFusionRule(rule, context.graphs))),
    context.loaders.getFusionRules(),
  ]);
  return fuseProperties(fusedEntity, createRuleLookup(overridingRules, storedRules), query);
}

/** Returns the edges of all members that match `filter`, by member and then by relation. */
export async function openFusedNeighbours(
  { members }: FusedEntity,
  filter: NeighbourFilter,
  { graphs, loaders }: RequestContext,
): Promise<LazyList<FusedNeighbour>> {
  loaders.workBudget.spend(members.length);
  const graphRecords = await Promise.all(members.map(async ({ graph }) => graphs.getGraph(graph)));
  // Each member's edges are the range [start, end) of the concatenated list.
  let count = 0;
  const ranges = members.map((member, index) => {
    const { relations } = graphRecords[index];
    const groups = filterAdjacencyGroups(member.adjacencyGroups, relations, filter);
    const start = count;
    count += countNeighbours(groups);
    return { member, selection: { graph: member.graph, relations, groups }, start, end: count };
  });

  const readSlice = async ({ offset, limit }: Slice): Promise<FusedNeighbour[]> => {
    const edgeLists = ranges
      .filter(({ start, end }) => end > offset && start < offset + limit)
      .map(async ({ member, selection, start }) => {
        const firstIndex = Math.max(offset, start);
        const memberSlice = { offset: firstIndex - start, limit: offset + limit - firstIndex };
        return (await listNeighbours(selection, memberSlice, graphs)).map((edge) => ({ ...edge, member }));
      });
    return (await Promise.all(edgeLists)).flat();
  };
  return { count, readSlice };
}
