import { InputError } from '../../common/errors.js';
import { ClusterEditor } from '../../domain/clusters/cluster-editor.js';
import { type ClusterView, getClusterView, getPartition } from '../../domain/clusters/partition.js';
import { isDeletedRecord } from '../../domain/clusters/record-pairs.js';
import type { PairProjection } from '../../domain/decisions/pair-projection.js';
import { type AlignmentRecord, hasGraph } from '../../domain/model/alignment.js';
import { type Cluster, computeClusterVersion } from '../../domain/model/cluster.js';
import type { Decision } from '../../domain/model/decision.js';
import { getRecordId } from '../../domain/model/record-id.js';
import type { BatchResult } from '../decisions/decision-service.js';
import {
  type DecisionContext,
  loadRecordedDecisions,
  resolveReplacedDecisions,
  validateNote,
} from '../decisions/record-decisions.js';
import { parseIdParts } from '../requests/global-ids.js';
import { getEntityById } from '../requests/node-lookup.js';
import { type ClusterContext, getClusterById } from './cluster-ids.js';

type EditContext = DecisionContext & ClusterContext;

/** The arguments that all edits share. `replaces` has global decision ids. */
interface EditRequest {
  readonly replaces?: readonly string[] | null;
  readonly overrule: boolean;
  readonly note?: string | null;
  readonly requestId?: string | null;
}

/** A cluster as the client has read it. */
interface ClusterReference {
  readonly clusterId: string;
  readonly version?: string | null;
}

export interface ClusterEdit {
  /** The current clusters of the edited members. */
  readonly clusters: readonly ClusterView[];
  /** The new decisions. Undefined if there are none. */
  readonly batch: readonly Decision[] | undefined;
}

/**
 * Adds an edit's decisions through `editor`, and returns one record id of each resulting cluster.
 * @param clusters The cluster of each reference, under the alignment's lock.
 */
type EditFunction = (editor: ClusterEditor, clusters: readonly Cluster[]) => Promise<number[]>;

export const MAX_MERGED_CLUSTERS = 100;
export const MAX_LISTED_MEMBERS = 10_000;

/** Merges clusters of one alignment. It records nothing if they are one cluster already. */
export async function mergeClusters(
  args: EditRequest & { clusterIds: readonly string[]; versions?: readonly string[] | null },
  context: EditContext,
): Promise<ClusterEdit> {
  const { clusterIds, versions } = args;
  const distinctCount = new Set(clusterIds).size;
  if (distinctCount < 2 || clusterIds.length > MAX_MERGED_CLUSTERS)
    throw new InputError(`"clusterIds" must list from 2 to ${MAX_MERGED_CLUSTERS} different ids, not ${distinctCount}`);
  if (versions && versions.length !== clusterIds.length)
    throw new InputError(`"versions" must have ${clusterIds.length} items, like "clusterIds", not ${versions.length}`);
  const references = clusterIds.map((clusterId, index) => ({ clusterId, version: versions?.[index] }));
  const merge: EditFunction = async (editor, clusters) => {
    const distinct = [...new Map(clusters.map((cluster) => [cluster.members[0], cluster])).values()];
    if (distinct.length > 1) await editor.mergeClusters(distinct);
    return [clusters[0].members[0]];
  };
  return recordEdit('mergeClusters', args, references, () => Promise.resolve(merge), context);
}

/** @param args.parts Global entity ids. The members that no part lists form one more part. */
export async function splitCluster(
  args: EditRequest & ClusterReference & { parts: readonly (readonly string[])[] },
  context: EditContext,
): Promise<ClusterEdit> {
  const { clusterId, parts } = args;
  if (parts.length === 0 || parts.some(({ length }) => length === 0))
    throw new InputError('"parts" must list at least one part, and each part at least one entity');
  const entityCount = parts.flat().length;
  if (entityCount > MAX_LISTED_MEMBERS)
    throw new InputError(`"parts" may list up to ${MAX_LISTED_MEMBERS} entities, not ${entityCount}`);

  const prepareSplit = async (alignment: AlignmentRecord): Promise<EditFunction> => {
    const recordParts = await Promise.all(
      parts.map((part) => Promise.all(part.map((entityId) => resolveRecordId(entityId, alignment, context)))),
    );
    return async (editor, [cluster]) => {
      const unlistedIds = new Set(cluster.members);
      const entityIds = parts.flat();
      recordParts.flat().forEach((recordId, index) => {
        if (unlistedIds.delete(recordId)) return;
        if (cluster.members.includes(recordId)) throw new InputError(`${entityIds[index]} is listed more than once`);
        throw new InputError(`${entityIds[index]} is not a member of ${clusterId}`, 'CONFLICT');
      });
      await editor.splitCluster(cluster, recordParts);
      return [...recordParts.map(([recordId]) => recordId), ...[...unlistedIds].slice(0, 1)];
    };
  };
  return recordEdit('splitCluster', args, [args], prepareSplit, context);
}

/** Records an edit as one atomic batch, authored by the client. */
async function recordEdit(
  mutationName: string,
  args: EditRequest,
  references: readonly ClusterReference[],
  prepareEdit: (alignment: AlignmentRecord) => Promise<EditFunction>,
  context: EditContext,
): Promise<ClusterEdit> {
  const { loaders, idempotency, decisionService, session } = context;
  const note = validateNote(args.note);
  const alignment = await loaders.getAlignment(parseAlignmentId(references));
  // Ids are resolved inside `runOnce`, so that a retry succeeds whatever has happened to the clusters since.
  const result = await idempotency.runOnce<BatchResult<number[]>>(session, mutationName, args, async (request) => {
    const [views, replaces, edit] = await Promise.all([
      Promise.all(references.map(({ clusterId }) => getClusterById(context, clusterId))),
      resolveReplacedDecisions(args.replaces, alignment, context),
      prepareEdit(alignment),
    ]);
    return decisionService.recordBatch(alignment, { author: session.name, request }, (plan, projection) =>
      edit(
        new ClusterEditor(projection, plan, { replaces, overrules: args.overrule, note }),
        views.map(({ cluster }, index) => getCurrentCluster(projection, cluster, references[index])),
      ),
    );
  });
  const { batch } = await loadRecordedDecisions(alignment, result, context);
  const projection = await loaders.getProjection(alignment.id);
  const recordIds = result.report.filter((recordId) => !isDeletedRecord(projection, recordId));
  return { batch, clusters: recordIds.map((recordId) => getClusterView(projection, recordId)) };
}

/**
 * Returns the cluster that has the members of `resolved` in `projection`. Throws CONFLICT if a concurrent write has
 * separated them, or if the cluster does not have the version of `reference`.
 */
function getCurrentCluster(projection: PairProjection, resolved: Cluster, reference: ClusterReference): Cluster {
  const { clusterId, version } = reference;
  const cluster = getPartition(projection).getCluster(resolved.members[0]);
  const members = new Set(cluster.members);
  const isWhole = resolved.members.every((recordId) => members.has(recordId) && !isDeletedRecord(projection, recordId));
  if (isWhole && (version == null || version === computeClusterVersion(cluster.members))) return cluster;
  throw new InputError(`The members of ${clusterId} have changed. Read the cluster again`, 'CONFLICT');
}

function parseAlignmentId(references: readonly ClusterReference[]): number {
  const alignmentIds = references.map(({ clusterId }) => Number(parseIdParts('Cluster', clusterId)[0]));
  const other = references.find((_, index) => alignmentIds[index] !== alignmentIds[0]);
  if (other) throw new InputError(`${references[0].clusterId} and ${other.clusterId} belong to different alignments`);
  return alignmentIds[0];
}

async function resolveRecordId(id: string, alignment: AlignmentRecord, { graphs }: EditContext): Promise<number> {
  const entity = await getEntityById(id, graphs);
  if (hasGraph(alignment, entity.graph)) return getRecordId(alignment, entity);
  throw new InputError(`${id} is not in a graph of Alignment:${alignment.id}`);
}
