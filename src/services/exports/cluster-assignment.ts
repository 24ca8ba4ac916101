import { iterateBatches } from '../../common/batches.js';
import { awaitAll, type MaybePromise } from '../../common/maybe-promise.js';
import type { ReadContext } from '../../domain/decisions/link-traversal.js';
import { EntityFuser } from '../../domain/fusion/entity-fuser.js';
import { encodeEntityKey, type Entity, type EntityRef } from '../../domain/model/entity.js';
import type { GraphRecord } from '../../domain/model/graph-record.js';
import { getKeyItem, getKeyOwner } from '../../domain/model/keys.js';

const ENTITIES_PER_BATCH = 500;
/** A fuser memoizes all its results, so it is replaced after this many entities to bound memory. */
const ENTITIES_PER_FUSER = 10_000;
/** No entity has this key, since graph ids start at 1. */
const NO_KEY = 0;

/** The members of each cluster as a linked list. Both arrays hold entity keys, by entity id within one graph. */
interface MemberLists {
  readonly representative: Float64Array;
  readonly next: Float64Array;
}

/** Maps entities to clusters in 16 bytes for each entity, so that an export fuses each entity only once. */
export class ClusterAssignment {
  private readonly listsByGraph: Record<number, MemberLists> = {};
  private fuser: EntityFuser;
  private fusedCount = 0;

  constructor(
    sources: readonly GraphRecord[],
    private readonly context: ReadContext,
  ) {
    for (const { id, numberCount } of sources)
      this.listsByGraph[id] = { representative: new Float64Array(numberCount), next: new Float64Array(numberCount) };
    this.fuser = this.createFuser();
  }

  /** Computes the clusters of `entities`. It must be called before an entity is passed to any other method. */
  async assignClusters(entities: readonly EntityRef[]): Promise<void> {
    const { graphs } = this.context;
    const unassigned = entities.filter((entity) => this.getRepresentativeKey(entity) === NO_KEY);
    for await (const batch of iterateBatches(unassigned, ENTITIES_PER_BATCH)) {
      this.fusedCount += batch.length;
      if (this.fusedCount > ENTITIES_PER_FUSER) [this.fuser, this.fusedCount] = [this.createFuser(), 0];
      const loaded = await awaitAll(batch.map(({ graph, entityId }) => graphs.getEntity(graph, entityId)));
      for (const { members } of await Promise.all(loaded.map((entity) => this.fuser.fuseEntity(entity))))
        this.addCluster(members);
    }
  }

  /** Returns the key of the first member of the entity's cluster. */
  getRepresentativeKey({ graph, entityId }: EntityRef): number {
    return this.listsByGraph[graph].representative[entityId];
  }

  getRepresentative(entity: EntityRef): MaybePromise<Entity> {
    return this.getEntityByKey(this.getRepresentativeKey(entity));
  }

  /** Returns the members of the entity's cluster, in the order of `FusedEntity.members`. */
  getMembers(entity: EntityRef): MaybePromise<Entity[]> {
    const members: MaybePromise<Entity>[] = [];
    for (let key = this.getRepresentativeKey(entity); key !== NO_KEY;) {
      members.push(this.getEntityByKey(key));
      key = this.listsByGraph[getKeyOwner(key)].next[getKeyItem(key)];
    }
    return awaitAll(members);
  }

  /** The limit on the size of a component bounds one API operation, and does not apply to an export. */
  private createFuser(): EntityFuser {
    return new EntityFuser(this.context, Infinity);
  }

  private addCluster(members: readonly Entity[]): void {
    if (this.getRepresentativeKey(members[0]) !== NO_KEY) return;
    const keys = members.map(encodeEntityKey);
    members.forEach(({ graph, entityId }, index) => {
      this.listsByGraph[graph].representative[entityId] = keys[0];
      this.listsByGraph[graph].next[entityId] = keys.at(index + 1) ?? NO_KEY;
    });
  }

  private getEntityByKey(key: number): MaybePromise<Entity> {
    return this.context.graphs.getEntity(getKeyOwner(key), getKeyItem(key));
  }
}
