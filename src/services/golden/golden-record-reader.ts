import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import type { WorkBudget } from '../../common/work-budget.js';
import { isDeletedRecord } from '../../domain/clusters/record-pairs.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import type { ChoiceLog, NumberedChoice } from '../../domain/golden/choice-log.js';
import type { GoldenColumn } from '../../domain/golden/column-groups.js';
import { findGoldenColumn } from '../../domain/golden/column-rules.js';
import {
  createRelationLiteral,
  type GoldenRecord,
  GoldenRecordBuilder,
  MAX_NEIGHBOURS_PER_RELATION,
  type SourceRecord,
  type ValueChoice,
} from '../../domain/golden/golden-record.js';
import type { GoldenSchema } from '../../domain/golden/golden-schema.js';
import { type ResolvedSurvivorship, resolveSurvivorship } from '../../domain/golden/survivorship.js';
import type { AlignmentRecord } from '../../domain/model/alignment.js';
import type { Cluster } from '../../domain/model/cluster.js';
import type { Entity } from '../../domain/model/entity.js';
import type { Partition } from '../../domain/model/partition.js';
import { decodeRecordId, encodeRecordId } from '../../domain/model/record-id.js';
import { decodeRelation, isIncoming } from '../../graph/model/directed-relation.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { isTypeRelation } from '../../graph/text/names.js';
import type { GraphReader } from '../../storage/cache/graph-reader.js';
import type { Database } from '../../storage/client/database.js';
import { loadChoiceLog } from './load-choice-log.js';
import { loadGoldenSchema } from './load-golden-schema.js';

export interface MemberRecord extends SourceRecord {
  readonly entity: Entity;
}

/** A stored choice whose column exists. */
export interface ClusterChoice extends Omit<NumberedChoice, 'column'>, Pick<ValueChoice, 'column'> {}

/** The state of an alignment that golden records are read from. */
export interface GoldenRecordSource {
  readonly alignment: AlignmentRecord;
  readonly projection: PairProjection;
  readonly partition: Partition;
  /** Reads the graph versions of `projection`. */
  readonly graphs: GraphReader;
  readonly getClusterId: (recordId: number) => MaybePromise<string>;
}

export function parseSurvivorship({ survivorship = '{}' }: AlignmentRecord): ResolvedSurvivorship {
  return resolveSurvivorship(JSON.parse(survivorship));
}

/** Builds the golden records of an alignment's clusters, by its stored rules and choices. */
export class GoldenRecordReader {
  private readonly builder: GoldenRecordBuilder;

  private constructor(
    readonly schema: GoldenSchema,
    private readonly choiceLog: ChoiceLog,
    private readonly source: GoldenRecordSource,
  ) {
    this.builder = new GoldenRecordBuilder(schema, parseSurvivorship(source.alignment));
  }

  static async load(database: Database, source: GoldenRecordSource): Promise<GoldenRecordReader> {
    const [schema, choiceLog] = await Promise.all([
      loadGoldenSchema(source.projection, source.graphs),
      loadChoiceLog(database, source.alignment),
    ]);
    return new GoldenRecordReader(schema, choiceLog, source);
  }

  /** @param budget Charged one unit for each member and each value. */
  async readGoldenRecord(
    cluster: Cluster,
    budget?: WorkBudget,
  ): Promise<GoldenRecord<MemberRecord, ClusterChoice & ValueChoice>> {
    budget?.spend(cluster.members.length);
    const members = await Promise.all(cluster.members.map((recordId) => this.readMember(recordId)));
    budget?.spend(members.reduce((count, { literals }) => count + literals.length, 0));
    const choices = this.listChoices(cluster).map((choice) => ({
      ...choice,
      record: choice.value === undefined ? members[cluster.members.indexOf(choice.recordIds[0])] : undefined,
    }));
    return this.builder.buildRecord(members, choices);
  }

  /** Returns the choices that apply to `cluster`, oldest first. */
  listChoices(cluster: Cluster): ClusterChoice[] {
    const { alignment, projection, partition } = this.source;
    return this.choiceLog
      .listChoices(cluster, alignment.choiceCount ?? 0, partition, (recordId) => isDeletedRecord(projection, recordId))
      .flatMap((choice) => {
        const column = findGoldenColumn(this.schema, choice.column);
        return column ? { ...choice, column } : [];
      });
  }

  async hasValue(recordId: number, column: GoldenColumn): Promise<boolean> {
    return this.builder.buildRecord([await this.readMember(recordId)]).has(column);
  }

  private async readMember(recordId: number): Promise<MemberRecord> {
    const { alignment, graphs } = this.source;
    const { graphIndex, entityId } = decodeRecordId(recordId);
    const graph = alignment.graphs[graphIndex].id;
    const [entity, literals] = await Promise.all([
      graphs.getEntity(graph, entityId),
      graphs.getLiterals({ graph, entityId }),
    ]);
    const edges = entity.adjacencyGroups.length > 0 ? await this.readEdges(entity, graphIndex) : [];
    return { source: graphIndex, id: entity.sourceId, entity, literals: [...literals, ...edges] };
  }

  private async readEdges({ graph, adjacencyGroups }: Entity, graphIndex: number): Promise<Literal[]> {
    const { graphs, getClusterId } = this.source;
    const groups = adjacencyGroups
      .filter(({ directedRelation }) => !isIncoming(directedRelation))
      .map((group) => ({ ...group, size: Math.min(group.size, MAX_NEIGHBOURS_PER_RELATION) }));
    const [{ relations }, neighbours] = await Promise.all([
      graphs.getGraph(graph),
      graphs.getNeighbours(graph, groups),
    ]);
    return awaitAll(
      neighbours.map(async ({ directedRelation, entityId }) => {
        const relation = relations[decodeRelation(directedRelation)];
        const value = isTypeRelation(relation)
          ? (await graphs.getEntity(graph, entityId)).sourceId
          : await getClusterId(encodeRecordId(graphIndex, entityId));
        return createRelationLiteral(relation, value);
      }),
    );
  }
}
