import { getOrCreate } from '../../common/memoize.js';
import { compareText } from '../../graph/model/canonical-order.js';
import type { Literal } from '../../graph/model/knowledge-graph.js';
import { parseTimeSuffix } from '../../graph/text/date-parts.js';
import { type ColumnGroup, type GoldenColumn, isComposedPart } from './column-groups.js';
import { createGroupRuleLookup, type GroupRule } from './column-rules.js';
import { composeValue } from './compositions.js';
import type { GoldenSchema } from './golden-schema.js';
import { type Candidate, selectCandidate } from './select-candidate.js';
import { readColumnDate } from './source-columns.js';
import type { ResolvedSurvivorship } from './survivorship.js';
import { type ColumnValue, isPlaceholder } from './value-equality.js';

/** A member of a cluster. */
export interface SourceRecord {
  readonly source: number;
  readonly id: string;
  /** Its own literals, and one from `createRelationLiteral` for each outgoing edge. */
  readonly literals: readonly Literal[];
}

/** A curator's choice for one column of a cluster. */
export interface ValueChoice {
  readonly column: GoldenColumn;
  /** The member whose value is chosen, unless `value` is set. */
  readonly record?: SourceRecord;
  /** A typed value. */
  readonly value?: string;
}

export interface GoldenValue<Record extends SourceRecord, Choice extends ValueChoice> {
  /** Null if a choice leaves the column empty. */
  readonly value: string | null;
  /** The record that the value is from. Undefined for a typed value. */
  readonly record?: Record;
  /** The choice that determined the value, if no rule did. */
  readonly choice?: Choice;
}

/** It has no entry for a column in which no value survives. */
export type GoldenRecord<Record extends SourceRecord = SourceRecord, Choice extends ValueChoice = ValueChoice> = Map<
  GoldenColumn,
  GoldenValue<Record, Choice>
>;

/** By record: its values in each column of a group. */
type GroupValues<Record> = Map<Record, Map<GoldenColumn, ColumnValue[]>>;

/** The number of an entity's neighbours by one relation that take part in survivorship. */
export const MAX_NEIGHBOURS_PER_RELATION = 100;
const SECONDS_PER_DAY = 86_400;

/** @param value The cluster id of the edge's object, or the id of the class for a type relation. */
export function createRelationLiteral(relation: string, value: string): Literal {
  return { attribute: relation, value, language: '', datatype: '' };
}

/** Applies survivorship rules to clusters. The result does not depend on the order of a cluster's members. */
export class GoldenRecordBuilder {
  private readonly getRule: (group: ColumnGroup) => GroupRule;

  constructor(
    readonly schema: GoldenSchema,
    survivorship: ResolvedSurvivorship,
  ) {
    this.getRule = createGroupRuleLookup(schema, survivorship);
  }

  /** @param choices In ascending order of precedence. A choice of a value that its record lacks is ignored. */
  buildRecord<Record extends SourceRecord, Choice extends ValueChoice>(
    members: readonly Record[],
    choices: readonly Choice[] = [],
  ): GoldenRecord<Record, Choice> {
    const goldenRecord: GoldenRecord<Record, Choice> = new Map();
    const times = new Map<GoldenColumn | undefined, Map<Record, number>>();
    for (const [group, groupValues] of this.collectValues(members)) {
      const rule = this.getRule(group);
      const timesByRecord = getOrCreate(times, rule.dateColumn, () => new Map<Record, number>());
      const getTime = (record: Record): number =>
        getOrCreate(timesByRecord, record, () => this.readTime(record, rule.dateColumn));
      const candidates = listCandidates(group, groupValues);
      const isChosenBy = ({ column, record, value }: Choice, candidate: Candidate<Record>): boolean =>
        value === undefined &&
        record === candidate.record &&
        candidate.values[group.columns.indexOf(column)] !== undefined;
      const choice = choices.findLast((item) => candidates.some((candidate) => isChosenBy(item, candidate)));
      const isChosen = (candidate: Candidate<Record>): boolean => choice !== undefined && isChosenBy(choice, candidate);
      const { winner, equals } = selectCandidate(candidates, group, rule, getTime, isChosen);
      // A record that has only the whole gets the parts from one whose whole is equal.
      const hasParts = ({ values }: Candidate<Record>): boolean =>
        group.columns.some((column, index) => values[index] && isComposedPart(group, column));
      const partsCandidate = (group.composition && winner.values[0] && equals.find(hasParts)) ?? winner;
      group.columns.forEach((column, index) => {
        const { record, values } = isComposedPart(group, column) ? partsCandidate : winner;
        const value = values[index]?.literal.value;
        if (value !== undefined) goldenRecord.set(column, { value, record, choice });
      });
    }
    choices.forEach((choice, index) => {
      const { column, value } = choice;
      const isOverridden = choices.indexOf(goldenRecord.get(column)?.choice ?? choice) > index;
      if (value !== undefined && !isOverridden) goldenRecord.set(column, { value: value || null, choice });
    });
    return goldenRecord;
  }

  private collectValues<Record extends SourceRecord>(
    members: readonly Record[],
  ): Map<ColumnGroup, GroupValues<Record>> {
    const valuesByGroup = new Map<ColumnGroup, GroupValues<Record>>();
    for (const record of members.toSorted((a, b) => a.source - b.source || compareText(a.id, b.id))) {
      for (const literal of record.literals) {
        const target = this.schema.targets[record.source].get(literal.attribute);
        if (!target || literal.value.trim() === '') continue;
        const groupValues = getOrCreate(valuesByGroup, target.group, (): GroupValues<Record> => new Map());
        const recordValues = getOrCreate(groupValues, record, () => new Map<GoldenColumn, ColumnValue[]>());
        getOrCreate(recordValues, target.column, () => []).push({ literal, column: target.sourceColumn });
      }
    }
    return valuesByGroup;
  }

  /** Returns the record's latest date in `dateColumn` as yyyymmdd with the time as a fraction, or -Infinity. */
  private readTime({ source, literals }: SourceRecord, dateColumn: GoldenColumn | undefined): number {
    const column = dateColumn?.sourceColumns.find((sourceColumn) => sourceColumn.source === source);
    let time = -Infinity;
    for (const literal of literals) {
      if (literal.attribute !== column?.attribute || isPlaceholder({ literal, column })) continue;
      const date = readColumnDate(literal.value, column.format) ?? -Infinity;
      time = Math.max(time, date + (parseTimeSuffix(literal.value)?.secondOfDay ?? 0) / SECONDS_PER_DAY);
    }
    return time;
  }
}

/** Returns a candidate for each value of each record in the first column. Any other column contributes its first value. */
function listCandidates<Record extends SourceRecord>(
  { columns, composition }: ColumnGroup,
  groupValues: GroupValues<Record>,
): Candidate<Record>[] {
  return [...groupValues].flatMap(([record, valuesByColumn]) => {
    const values = columns.map((column) => valuesByColumn.get(column)?.[0]);
    if (composition?.whole.sourceColumns.every(({ source }) => source !== record.source))
      values[0] = composeValue(composition, (column) =>
        valuesByColumn.get(column)?.find((value) => !isPlaceholder(value)),
      );
    const otherValues = values.slice(1);
    const firstValues = valuesByColumn.get(columns[0]) ?? [values[0]];
    return firstValues.map((value) => ({ record, values: [value, ...otherValues] }));
  });
}
