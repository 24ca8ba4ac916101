// The types that mirror the zod schema of rules, whose descriptions they share.
import type { ColumnCorrespondence } from '../../../../linkage/task/column-types.js';
import {
  ALWAYS_MATCH_RULE,
  COLUMN_TYPE_RULE,
  CORRESPONDENCE_RULE,
  type ResolvedRules,
  RULES,
} from '../../../../linkage/task/options/rule-options.js';
import { decodeRules, getOwnRules, getRunRules } from '../../../../services/runs/linkage-rules.js';
import { builder } from '../builder.js';
import { ColumnTypeType } from '../common/column-type.js';
import { AlignmentType, RunType, SideType } from '../common/refs.js';

const { column, type, side } = COLUMN_TYPE_RULE.shape;
const { left, right } = CORRESPONDENCE_RULE.shape;
const { columns } = ALWAYS_MATCH_RULE.shape;
const { columnTypes, correspondences, neverMatchIfDifferent, alwaysMatchIfEqual } = RULES.shape;

const ColumnTypeRuleInput = builder.inputType('ColumnTypeRuleInput', {
  description: COLUMN_TYPE_RULE.description,
  fields: (t) => ({
    column: t.string({ required: true, description: column.description }),
    type: t.field({ type: ColumnTypeType, required: true, description: type.description }),
    side: t.field({ type: SideType, description: side.description }),
  }),
});

const ColumnTypeRuleType = builder.objectRef<ResolvedRules['columnTypes'][number]>('ColumnTypeRule').implement({
  description: COLUMN_TYPE_RULE.description,
  fields: (t) => ({
    column: t.exposeString('column', { description: column.description }),
    type: t.expose('type', { type: ColumnTypeType, description: type.description }),
    side: t.expose('side', { type: SideType, nullable: true, description: side.description }),
  }),
});

const CorrespondenceRuleInput = builder.inputType('CorrespondenceRuleInput', {
  description: CORRESPONDENCE_RULE.description,
  fields: (t) => ({
    left: t.stringList({ required: true, description: left.description }),
    right: t.stringList({ required: true, description: right.description }),
  }),
});

const CorrespondenceRuleType = builder.objectRef<ColumnCorrespondence>('CorrespondenceRule').implement({
  description: CORRESPONDENCE_RULE.description,
  fields: (t) => ({
    left: t.exposeStringList('left', { description: left.description }),
    right: t.exposeStringList('right', { description: right.description }),
  }),
});

const AlwaysMatchRuleInput = builder.inputType('AlwaysMatchRuleInput', {
  description: ALWAYS_MATCH_RULE.description,
  fields: (t) => ({ columns: t.stringList({ required: true, description: columns.description }) }),
});

const AlwaysMatchRuleType = builder.objectRef<{ columns: readonly string[] }>('AlwaysMatchRule').implement({
  description: ALWAYS_MATCH_RULE.description,
  fields: (t) => ({ columns: t.exposeStringList('columns', { description: columns.description }) }),
});

export const LinkageRulesInput = builder.inputType('LinkageRulesInput', {
  description: RULES.description,
  fields: (t) => ({
    columnTypes: t.field({ type: [ColumnTypeRuleInput], description: columnTypes.description }),
    correspondences: t.field({ type: [CorrespondenceRuleInput], description: correspondences.description }),
    neverMatchIfDifferent: t.stringList({ description: neverMatchIfDifferent.description }),
    alwaysMatchIfEqual: t.field({ type: [AlwaysMatchRuleInput], description: alwaysMatchIfEqual.description }),
  }),
});

const LinkageRulesType = builder.objectRef<ResolvedRules>('LinkageRules').implement({
  description: RULES.description,
  fields: (t) => ({
    columnTypes: t.expose('columnTypes', { type: [ColumnTypeRuleType], description: columnTypes.description }),
    correspondences: t.expose('correspondences', {
      type: [CorrespondenceRuleType],
      description: correspondences.description,
    }),
    neverMatchIfDifferent: t.exposeStringList('neverMatchIfDifferent', {
      description: neverMatchIfDifferent.description,
    }),
    alwaysMatchIfEqual: t.expose('alwaysMatchIfEqual', {
      type: [AlwaysMatchRuleType],
      description: alwaysMatchIfEqual.description,
    }),
  }),
});

builder.objectField(AlignmentType, 'rules', (t) =>
  t.field({
    description: 'The rules of each new run that has none of its own.',
    type: LinkageRulesType,
    resolve: ({ rules }) => decodeRules(rules),
  }),
);

builder.objectField(RunType, 'rules', (t) =>
  t.field({
    description: "The rules that the run obeys: its own, or else the alignment's at the time when it was queued.",
    type: LinkageRulesType,
    resolve: getRunRules,
  }),
);

builder.objectField(RunType, 'ownRules', (t) =>
  t.field({
    description: "The run's `options.rules`. Null if it inherited the rules of its alignment.",
    type: LinkageRulesType,
    nullable: true,
    resolve: getOwnRules,
  }),
);
