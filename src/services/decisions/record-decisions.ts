import { iterateBatches } from '../../common/batches.js';
import { InputError } from '../../common/errors.js';
import type { DecisionProposal } from '../../domain/decisions/batch-plan.js';
import { DECISIONS_PER_CHUNK } from '../../domain/decisions/pair-projection.js';
import { type AlignmentRecord, getSideGraphId } from '../../domain/model/alignment.js';
import type { Decision } from '../../domain/model/decision.js';
import { type Entity, isDeleted } from '../../domain/model/entity.js';
import { isReversed } from '../../domain/model/record-id.js';
import { invertVerdict } from '../../graph/model/labels.js';
import { getOtherSide, type Side } from '../../graph/model/side.js';
import { parseNumericId } from '../requests/global-ids.js';
import { getDecisionById } from '../requests/node-lookup.js';
import { findSideEntity, type GraphArguments, requirePairIds } from '../requests/pair-arguments.js';
import type { RequestContext } from '../requests/request-context.js';
import type { BatchResult, DecisionService } from './decision-service.js';

export type DecisionContext = RequestContext & { readonly decisionService: DecisionService };

/** A decision as a client sends it: `left` and `right` are source ids, and `replaces` has global decision ids. */
export interface DecisionRequest extends GraphArguments {
  readonly verdict: Decision['verdict'];
  readonly left?: string | null;
  readonly right?: string | null;
  readonly replaces?: readonly string[] | null;
  readonly note?: string | null;
}

export interface RecordedDecisions {
  /** One for each requested decision: a new one, or an identical earlier one by the same author. */
  readonly decisions: readonly Decision[];
  /** The new decisions. Undefined if there are none. */
  readonly batch: readonly Decision[] | undefined;
}

export const MAX_DECISIONS_PER_REQUEST = 1000;
const MAX_NOTE_LENGTH = 2000;

/** Records `args.decisions` as one atomic batch, authored by the client. */
export async function recordDecisions(
  args: { alignmentId: string; decisions: readonly DecisionRequest[]; requestId?: string | null },
  context: DecisionContext,
): Promise<RecordedDecisions> {
  const { alignmentId, decisions } = args;
  if (decisions.length > MAX_DECISIONS_PER_REQUEST)
    throw new InputError(`A request may hold up to ${MAX_DECISIONS_PER_REQUEST} decisions, not ${decisions.length}`);
  const alignment = await context.loaders.getAlignment(parseNumericId('Alignment', alignmentId));
  // Entities are resolved inside `runOnce`, so that a retry succeeds even if a refresh has since deleted one.
  const result = await context.idempotency.runOnce(context.session, 'decide', args, async (idempotencyKey) => {
    const proposals = await resolveProposals(decisions, alignment, context);
    return context.decisionService.recordBatch(
      alignment,
      { author: context.session.name, request: idempotencyKey },
      (plan) => proposals.forEach((proposal) => plan.addDecision(proposal)),
    );
  });
  return loadRecordedDecisions(alignment, result, context);
}

/**
 * Undoes `decisions` in reverse order, since a decision may depend on earlier ones. Undoing is idempotent, so it takes
 * no `requestId`.
 * @param decisions At least one, all of the same alignment.
 */
export async function undoDecisions(
  decisions: readonly Decision[],
  undoNote: string | null | undefined,
  context: DecisionContext,
): Promise<RecordedDecisions> {
  const alignment = await context.loaders.getAlignment(decisions[0].alignment);
  const note = validateNote(undoNote);
  const result = await context.decisionService.recordBatch(
    alignment,
    { author: context.session.name },
    async (plan) => {
      // An imported batch may be large, so this yields to the event loop between chunks.
      for await (const chunk of iterateBatches(decisions.toReversed(), DECISIONS_PER_CHUNK))
        for (const decision of chunk) plan.undoDecision(decision, note);
    },
  );
  return loadRecordedDecisions(alignment, result, context);
}

export async function loadRecordedDecisions(
  { id }: AlignmentRecord,
  { batch, decisions }: BatchResult<unknown>,
  { loaders }: DecisionContext,
): Promise<RecordedDecisions> {
  loaders.clear();
  const { decisionLog } = await loaders.getProjection(id);
  return {
    decisions: decisions.map((number) => decisionLog.getDecision(number)),
    batch: batch === undefined ? undefined : decisionLog.getBatch(batch),
  };
}

/** Throws the error of the first invalid decision, prefixed with its index if there are several decisions. */
async function resolveProposals(
  decisions: readonly DecisionRequest[],
  alignment: AlignmentRecord,
  context: DecisionContext,
): Promise<DecisionProposal[]> {
  const results = await Promise.allSettled(decisions.map((request) => resolveProposal(request, alignment, context)));
  return results.map((result, index) => {
    if (result.status === 'fulfilled') return result.value;
    const error: unknown = result.reason;
    const needsIndex = error instanceof InputError && decisions.length > 1;
    throw needsIndex ? new InputError(`Decision ${index}: ${error.message}`, error.code) : error;
  });
}

async function resolveProposal(
  request: DecisionRequest,
  alignment: AlignmentRecord,
  context: DecisionContext,
): Promise<DecisionProposal> {
  const { verdict, left, right } = request;
  if (verdict === 'UNDO') throw new InputError('To undo, use undoDecision or undoBatch');
  if (verdict === 'NO_COUNTERPART' && alignment.isResolving)
    throw new InputError(
      'NO_COUNTERPART needs a two-graph alignment. Reject the pairs of the entity, or remove it from its cluster',
    );
  const entityCount = [left, right].filter((id) => id != null).length;
  if (verdict === 'NO_COUNTERPART' && entityCount !== 1)
    throw new InputError('NO_COUNTERPART takes either left or right');
  if (verdict !== 'NO_COUNTERPART' && entityCount !== 2) throw new InputError(`${verdict} takes both left and right`);

  const [leftEntity, rightEntity, replaces] = await Promise.all([
    resolveEntity('left', request, alignment, context),
    resolveEntity('right', request, alignment, context),
    resolveReplacedDecisions(request.replaces, alignment, context),
  ]);
  const proposal = { verdict, replaces, note: validateNote(request.note) };
  if (!leftEntity || !rightEntity)
    return { ...proposal, leftId: leftEntity?.entityId ?? null, rightId: rightEntity?.entityId ?? null };
  const ids = requirePairIds(alignment, leftEntity, rightEntity);
  return { ...proposal, ...ids, verdict: isReversed(alignment, ids, leftEntity) ? invertVerdict(verdict) : verdict };
}

/** Converts global decision ids to decision numbers. */
export function resolveReplacedDecisions(
  ids: readonly string[] | null | undefined,
  alignment: AlignmentRecord,
  { loaders }: RequestContext,
): Promise<number[]> {
  return Promise.all(
    (ids ?? []).map(async (id) => {
      const replaced = await getDecisionById(id, loaders);
      if (replaced.alignment !== alignment.id) throw new InputError(`${id} belongs to another alignment`);
      return replaced.number;
    }),
  );
}

async function resolveEntity(
  side: Side,
  request: DecisionRequest,
  alignment: AlignmentRecord,
  { graphs }: DecisionContext,
): Promise<Entity | null> {
  const sourceId = request[side];
  if (sourceId == null) return null;
  const entity = await findSideEntity(alignment, side, sourceId, request, graphs);
  if (entity && !isDeleted(entity)) return entity;
  if (alignment.isResolving)
    throw new InputError(`${request[`${side}GraphId`] ?? 'The alignment'} has no entity "${sourceId}"`, 'NOT_FOUND');
  const hint = (await graphs.findEntity(getSideGraphId(alignment, getOtherSide(side)), sourceId))
    ? '. Left and right seem to be swapped'
    : '';
  throw new InputError(`The ${side} graph has no entity "${sourceId}"${hint}`, 'NOT_FOUND');
}

export function validateNote(note: string | null | undefined): string | undefined {
  if (note && note.length > MAX_NOTE_LENGTH)
    throw new InputError(`A note may have up to ${MAX_NOTE_LENGTH} characters`);
  return note ?? undefined;
}
