import { DecisionConflict } from '../../../../domain/decisions/decision-conflict.js';
import type { Decision } from '../../../../domain/model/decision.js';
import { importDecisions, type ImportedDecisions } from '../../../../services/alignments/import-decisions.js';
import {
  type DecisionRequest,
  MAX_DECISIONS_PER_REQUEST,
  recordDecisions,
  type RecordedDecisions,
  undoDecisions,
} from '../../../../services/decisions/record-decisions.js';
import { getBatchById, getDecisionById } from '../../../../services/requests/node-lookup.js';
import type { Context } from '../../context.js';
import { builder } from '../builder.js';
import {
  alignmentIdArgument,
  idArgument,
  LEFT_GRAPH_OPTIONS,
  metadataFileArgument,
  pairArguments,
  requestIdArgument,
  RIGHT_GRAPH_OPTIONS,
  sourceIdArgument,
} from '../common/arguments.js';
import { DecisionType, SideType } from '../common/refs.js';
import { requireRole } from '../plugins/roles.js';
import { BatchType, VerdictType } from './decision.js';

export const DECISION_MUTATION_OPTIONS = { ...requireRole('curator'), errors: { types: [DecisionConflict] } };
export const NOTE_OPTIONS = { description: 'A note for the audit log, of up to 2,000 characters.' };
export const REPLACES_OPTIONS = {
  description: "The ids of all curators' decisions that this one overrules. Omitting one causes a CONTRADICTION.",
};

const decisionArguments = builder.args((t) => ({
  ...alignmentIdArgument,
  replaces: t.idList(REPLACES_OPTIONS),
  note: t.string(NOTE_OPTIONS),
  ...requestIdArgument,
}));

const undoArguments = builder.args((t) => ({
  ...idArgument,
  note: t.string(NOTE_OPTIONS),
}));

const DecisionInput = builder.inputType('DecisionInput', {
  description:
    'One decision of a batch. NO_COUNTERPART takes either `left` or `right`, and the other verdicts take both.',
  fields: (t) => ({
    verdict: t.field({ type: VerdictType, required: true, description: 'Any verdict except UNDO.' }),
    left: t.string({ description: 'The source id of the left entity.' }),
    right: t.string({ description: 'The source id of the right entity.' }),
    leftGraphId: t.id(LEFT_GRAPH_OPTIONS),
    rightGraphId: t.id(RIGHT_GRAPH_OPTIONS),
    replaces: t.idList(REPLACES_OPTIONS),
    note: t.string(NOTE_OPTIONS),
  }),
});

const RecordedType = builder.objectRef<RecordedDecisions>('Recorded').implement({
  description: 'The result of a request for several decisions or undos.',
  fields: (t) => ({
    decisions: t.expose('decisions', {
      type: [DecisionType],
      description:
        'One decision for each that was requested: a new one, or an identical earlier one by the same curator.',
      complexity: { field: 1, multiplier: MAX_DECISIONS_PER_REQUEST },
    }),
    batch: t.expose('batch', {
      type: BatchType,
      nullable: true,
      description: 'The new decisions. Null if there are none.',
    }),
  }),
});

async function recordDecision(
  { alignmentId, requestId, ...decision }: DecisionRequest & { alignmentId: string; requestId?: string | null },
  context: Context,
): Promise<Decision> {
  return (await recordDecisions({ alignmentId, requestId, decisions: [decision] }, context)).decisions[0];
}

function addPairMutation(name: string, verdict: Decision['verdict'], description: string): void {
  builder.mutationField(name, (t) =>
    t.field({
      ...DECISION_MUTATION_OPTIONS,
      description,
      type: DecisionType,
      args: { ...pairArguments, ...decisionArguments },
      resolve: (_, args, context) => recordDecision({ ...args, verdict }, context),
    }),
  );
}

addPairMutation(
  'confirmPair',
  'SAME',
  'Records that two entities are the same, whether or not a run has suggested the pair.',
);
addPairMutation(
  'rejectPair',
  'DIFFERENT',
  'Records that two entities are different. They are never fused, and never suggested again.',
);
addPairMutation('markBroadMatch', 'BROAD', 'Records that the right entity is broader than the left one.');
addPairMutation('markNarrowMatch', 'NARROW', 'Records that the right entity is narrower than the left one.');
addPairMutation('markCloseMatch', 'CLOSE', 'Records that two entities are similar but not the same.');
addPairMutation('markRelatedMatch', 'RELATED', 'Records that two entities are associated but not the same.');
addPairMutation('markUnsure', 'UNSURE', 'Removes a pair from the review queue without confirming or rejecting it.');

builder.mutationFields((t) => ({
  markNoCounterpart: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description: 'Records that an entity has no counterpart in the other graph of a two-graph alignment.',
    type: DecisionType,
    args: {
      side: t.arg({ type: SideType, required: true, description: 'The side of the graph that has the entity.' }),
      ...sourceIdArgument,
      ...decisionArguments,
    },
    resolve: (_, { side, sourceId, ...args }, context) =>
      recordDecision({ ...args, [side]: sourceId, verdict: 'NO_COUNTERPART' }, context),
  }),
  decide: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description: 'Records several decisions as one atomic batch.',
    type: RecordedType,
    args: {
      ...alignmentIdArgument,
      decisions: t.arg({
        type: [DecisionInput],
        required: true,
        description:
          'Up to 1,000 decisions. They are applied in order, so a rejection can remove a conflict for a later confirmation.',
      }),
      ...requestIdArgument,
    },
    resolve: (_, args, context) => recordDecisions(args, context),
  }),
  undoDecision: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description:
      'Reverts a decision that is in effect, and returns the UNDO. The decisions that it replaced are in effect again.',
    type: DecisionType,
    args: undoArguments,
    resolve: async (_, { id, note }, context) =>
      (await undoDecisions([await getDecisionById(id, context.loaders)], note, context)).decisions[0],
  }),
  undoBatch: t.field({
    ...DECISION_MUTATION_OPTIONS,
    description: 'Reverts all decisions of a batch in reverse order, or none if one has since been replaced.',
    type: RecordedType,
    args: undoArguments,
    resolve: async (_, { id, note }, context) => undoDecisions(await getBatchById(id, context.loaders), note, context),
  }),
}));

const ImportedDecisionsType = builder.objectRef<ImportedDecisions>('ImportedDecisions').implement({
  description: 'The result of `importDecisions`.',
  fields: (t) => ({
    batch: t.expose('batch', {
      type: BatchType,
      nullable: true,
      description: 'The new decisions, which can be undone together. Null if there are none.',
    }),
    addedCount: t.int({ description: 'The number of new decisions.', resolve: ({ batch }) => batch?.length ?? 0 }),
    repeatedCount: t.exposeInt('repeatedCount', {
      description: 'The number of decisions that were already in effect, or are duplicated in the file.',
    }),
    unknownCount: t.exposeInt('unknownCount', {
      description: 'The number of decisions that were skipped because a graph lacks their entity.',
    }),
    warnings: t.exposeStringList('warnings', { description: 'The entries that were skipped, with the reasons.' }),
  }),
});

builder.mutationField('importDecisions', (t) =>
  t.field({
    ...requireRole('admin'),
    description:
      "Records a file's matches and rejections as one atomic batch. If any conflicts, nothing is recorded, and the error lists the lines.",
    type: ImportedDecisionsType,
    errors: {},
    args: {
      ...alignmentIdArgument,
      file: t.arg({
        type: 'File',
        required: true,
        description:
          'Up to 100,000 decisions, in any format that `seedFile` accepts. From a history, only the decisions in effect are imported.',
      }),
      ...metadataFileArgument,
      encoding: t.arg.string({ description: 'The character encoding of `file`, if it is not UTF-8.' }),
      overrule: t.arg.boolean({
        required: true,
        defaultValue: false,
        description: "Whether to replace curators' contradicting decisions on the same pair or entity.",
      }),
      confirmMatches: t.arg.boolean({
        required: true,
        defaultValue: false,
        description: 'Whether to also confirm matches that are only predicted, or whose confidence is 0.5 or less.',
      }),
      ...requestIdArgument,
    },
    resolve: (_, args, context) => importDecisions(args, context),
  }),
);
