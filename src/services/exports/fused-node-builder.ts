import { andThen, awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import { memoize } from '../../common/memoize.js';
import { WorkBudget } from '../../common/work-budget.js';
import { selectKeptValues } from '../../domain/fusion/conflict-resolution.js';
import { readOutgoingStatements } from '../../domain/fusion/fused-properties.js';
import { type FusedValue, getNeighbourRef, mergeLiterals, mergeNeighbours } from '../../domain/fusion/fused-values.js';
import type { Property, PropertyMapping } from '../../domain/fusion/property-mapping.js';
import {
  type FusionSource,
  type LiteralStatement,
  type PropertyStatements,
  readStatements,
  type Statement,
  type StatementReadOptions,
} from '../../domain/fusion/statements.js';
import { encodeEntityKey, type Entity, type EntityRef } from '../../domain/model/entity.js';
import type { FusionRule } from '../../domain/model/fusion-rule.js';
import type { ClusterAssignment } from './cluster-assignment.js';

/** A literal value that the fusion rules keep. */
export interface FusedLiteral {
  /** The name of the fused property. */
  readonly attribute: string;
  /** The first language tag among `sources`. */
  readonly language: string;
  /** The statements of the value, each in its original spelling. */
  readonly sources: readonly LiteralStatement[];
}

export interface FusedEdge {
  readonly relation: string;
  /** The representative of the target's cluster. */
  readonly target: Entity;
  /** The ids of the graphs that have the edge. */
  readonly graphs: readonly number[];
}

export interface FusedNode {
  readonly members: readonly Entity[];
  readonly literals: readonly FusedLiteral[];
  readonly edges: readonly FusedEdge[];
}

/** Converts clusters to the nodes of a fused graph. Unlike the API, it applies no limit on reads or neighbours. */
export class FusedNodeBuilder {
  private readonly budget = new WorkBudget(Infinity);
  private readonly getRule: (property: Property) => FusionRule;

  constructor(
    private readonly source: FusionSource,
    private readonly clusters: ClusterAssignment,
    private readonly propertyMapping: PropertyMapping,
    getRule: (property: Property) => FusionRule,
  ) {
    this.getRule = memoize(getRule);
  }

  /** Builds the node of each cluster whose representative is among `entities`. */
  async buildNodes(entities: readonly Entity[], only: StatementReadOptions['only']): Promise<FusedNode[]> {
    const { clusters } = this;
    await clusters.assignClusters(entities);
    const representatives = entities.filter(
      (entity) => clusters.getRepresentativeKey(entity) === encodeEntityKey(entity),
    );
    const memberLists = await awaitAll(representatives.map((representative) => clusters.getMembers(representative)));
    const propertyLists = await Promise.all(memberLists.map((members) => this.readProperties(members, only)));
    const neighbours: EntityRef[] = [];
    for (const properties of propertyLists)
      for (const statements of properties)
        for (const statement of statements.neighbours) neighbours.push(getNeighbourRef(statement));
    await clusters.assignClusters(neighbours);
    return awaitAll(memberLists.map((members, index) => this.buildNode(members, propertyLists[index])));
  }

  private async readProperties(
    members: readonly Entity[],
    only: StatementReadOptions['only'],
  ): Promise<PropertyStatements[]> {
    const { source, budget, propertyMapping } = this;
    const options = { source, budget, propertyMapping, only, isRequested: () => true };
    const properties = await readOutgoingStatements(members, options);
    for (const [index, statements] of properties.entries())
      if (statements.truncatedEntities.length > 0)
        properties[index] = await this.readAllNeighbours(statements, members);
    return properties;
  }

  /** Returns `statements` with its complete list of neighbours. `truncatedEntities` is left unchanged. */
  private async readAllNeighbours(
    statements: PropertyStatements,
    members: readonly Entity[],
  ): Promise<PropertyStatements> {
    const { source, budget, propertyMapping } = this;
    const [{ neighbours }] = await readStatements(members, {
      source,
      budget,
      propertyMapping,
      isRequested: (property) => property === statements.property,
      maxNeighbours: Infinity,
    });
    return { ...statements, neighbours };
  }

  private buildNode(members: readonly Entity[], properties: readonly PropertyStatements[]): MaybePromise<FusedNode> {
    const { clusters } = this;
    const literals: FusedLiteral[] = [];
    const pendingEdges: MaybePromise<FusedEdge>[] = [];
    for (const statements of properties) {
      const { name } = statements.property;
      const rule = this.getRule(statements.property);
      for (const value of selectKeptValues(mergeLiterals(statements.literals), rule))
        literals.push(toFusedLiteral(name, value));
      const neighbours = mergeNeighbours(statements, (entity) => clusters.getRepresentativeKey(entity));
      // As in the API, rules do not apply to the neighbours of a truncated property.
      const keptNeighbours = statements.truncatedEntities.length > 0 ? neighbours : selectKeptValues(neighbours, rule);
      for (const { sources } of keptNeighbours) {
        const representative = clusters.getRepresentative(getNeighbourRef(sources[0]));
        pendingEdges.push(
          andThen(representative, (target) => ({ relation: name, target, graphs: listGraphs(sources) })),
        );
      }
    }
    return andThen(awaitAll(pendingEdges), (edges) => ({ members, literals, edges }));
  }
}

function toFusedLiteral(attribute: string, { sources }: FusedValue<LiteralStatement>): FusedLiteral {
  return { attribute, language: sources.find(({ literal }) => literal.language)?.literal.language ?? '', sources };
}

/** Returns the distinct graph ids of `statements`, in order of first occurrence. */
function listGraphs(statements: readonly Statement[]): number[] {
  const graphs: number[] = [];
  for (const { entity } of statements) if (!graphs.includes(entity.graph)) graphs.push(entity.graph);
  return graphs;
}
