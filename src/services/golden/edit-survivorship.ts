import { InputError } from '../../common/errors.js';
import type { ClusterView } from '../../domain/clusters/partition.js';
import { type ChoiceRemoval, type RecordedChoice, selectAnchors } from '../../domain/golden/choice-log.js';
import { checkRules } from '../../domain/golden/column-rules.js';
import { MAX_TYPED_VALUE_LENGTH, resolveSurvivorship } from '../../domain/golden/survivorship.js';
import { hasGraph } from '../../domain/model/alignment.js';
import { getRecordId } from '../../domain/model/record-id.js';
import type { ClusterMember } from '../../jobs/coordination/cluster-member.js';
import { appendChoiceEntry, saveSurvivorship } from '../../storage/repositories/survivorship.js';
import { getClusterById } from '../clusters/cluster-ids.js';
import { getEntityById } from '../requests/node-lookup.js';
import { getGoldenRecordReader, type GoldenContext, requireGoldenColumn } from './golden-queries.js';
import { loadGoldenSchema } from './load-golden-schema.js';

type EditContext = GoldenContext & { readonly member: Pick<ClusterMember, 'bus'> };

/** A column of a cluster, as a client names it. */
interface ColumnRequest {
  readonly clusterId: string;
  readonly column: string;
}

/** Exactly one of `entityId` and `value` is set. */
interface ChoiceRequest extends ColumnRequest {
  readonly entityId?: string | null;
  readonly value?: string | null;
}

/** Validates `survivorship` against the alignment's columns and graphs, and replaces its stored rules. */
export async function setSurvivorship(
  alignmentId: number,
  survivorship: unknown,
  { database, graphs, loaders, member }: EditContext,
): Promise<void> {
  const resolved = resolveSurvivorship(survivorship);
  checkRules(await loadGoldenSchema(await loaders.getProjection(alignmentId), graphs), resolved);
  await saveSurvivorship(database, alignmentId, JSON.stringify(resolved)).finally(() =>
    member.bus.publish('alignmentChanged', alignmentId),
  );
}

/** Records a member's value or a typed one for a column, authored by the client. Returns the cluster. */
export async function chooseGoldenValue(request: ChoiceRequest, context: EditContext): Promise<ClusterView> {
  const { entityId, value } = request;
  if ((entityId == null) === (value == null)) throw new InputError('Give exactly one of entityId and value');
  if (value != null && value.length > MAX_TYPED_VALUE_LENGTH)
    throw new InputError(`value may have up to ${MAX_TYPED_VALUE_LENGTH} characters, not ${value.length}`);
  const view = await getClusterById(context, request.clusterId);
  const reader = await getGoldenRecordReader(view.projection, context);
  const column = requireGoldenColumn(reader.schema, request.column);
  const recordIds = entityId == null ? selectAnchors(view.cluster) : [await findMember(view, entityId, context)];
  if (entityId != null && !(await reader.hasValue(recordIds[0], column)))
    throw new InputError(`${entityId} has no value in the column "${column.name}"`);
  await appendEntry(view, { column: column.name, recordIds, value: value ?? undefined }, context);
  return view;
}

/** Clears all choices that determine a column, so that the rules apply again. Returns the cluster. */
export async function clearGoldenValue(request: ColumnRequest, context: EditContext): Promise<ClusterView> {
  const view = await getClusterById(context, request.clusterId);
  const reader = await getGoldenRecordReader(view.projection, context);
  const column = requireGoldenColumn(reader.schema, request.column);
  const groupColumns = reader.schema.groups.find(({ columns }) => columns.includes(column))?.columns ?? [];
  const clearedNumbers = reader
    .listChoices(view.cluster)
    .filter((choice) => (choice.value === undefined ? groupColumns : [column]).includes(choice.column))
    .map(({ number }) => number);
  if (clearedNumbers.length > 0) await appendEntry(view, { clearedNumbers }, context);
  return view;
}

async function findMember(
  { projection: { alignment }, cluster }: ClusterView,
  entityId: string,
  { graphs }: EditContext,
): Promise<number> {
  const entity = await getEntityById(entityId, graphs);
  const recordId = hasGraph(alignment, entity.graph) ? getRecordId(alignment, entity) : -1;
  if (!cluster.members.includes(recordId))
    throw new InputError(`${entityId} is not a member of the cluster`, 'CONFLICT');
  return recordId;
}

async function appendEntry(
  { projection: { alignment } }: ClusterView,
  content: RecordedChoice | ChoiceRemoval,
  { database, session, member }: EditContext,
): Promise<void> {
  const entry = { ...content, author: session.name, createdAt: new Date().toISOString() };
  await appendChoiceEntry(database, alignment.id, entry).finally(() =>
    member.bus.publish('alignmentChanged', alignment.id),
  );
}
