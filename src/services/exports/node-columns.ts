import { InputError } from '../../common/errors.js';
import { groupBy } from '../../common/group-by.js';
import type { Entity } from '../../domain/model/entity.js';
import { findMostSpecific } from '../../graph/text/literal-equality.js';
import { getLocalName } from '../../graph/text/names.js';
import type { FusedGraph } from './fused-graph.js';
import type { FusedLiteral, FusedNode } from './fused-node-builder.js';

interface Column {
  readonly attribute: string;
  readonly language: string;
  /** The number of nodes that have a value. */
  count: number;
  isList: boolean;
}

/** neo4j-admin cannot escape the list separator, so the first of these that occurs in no list item is used. */
const SEPARATORS = [';', '|', '\u001F', '\u001E', '\uE000'];
const MAX_BYTES_PER_CHARACTER = 3;
/** The characters that neo4j-admin would parse as a type, an id space or options in a header. */
const HEADER_SYNTAX = /[:(){}\p{Cc}]+/gu;

/** Returns the global id in the API of an entity, or of the fused entity that it represents. */
export function formatEntityId({ graph, sourceId }: Entity, type = 'Entity'): string {
  return `${type}:${graph}:${sourceId}`;
}

/** The columns of the node file: one for each property and language, most frequent first. */
export class NodeColumns {
  private readonly columnIndexes: Map<string, number>;

  private constructor(
    private readonly columns: readonly Column[],
    readonly separator: string,
    /** An upper bound on the size of a row in UTF-8. */
    readonly maxRowBytes: number,
  ) {
    this.columnIndexes = new Map(columns.map((column, index) => [encodeColumnKey(column), index]));
  }

  /** Determines the columns and the list separator, in one pass over the literals of `graph`. */
  static async scan(graph: FusedGraph): Promise<NodeColumns> {
    const columns = new Map<string, Column>();
    const separators = new Set(SEPARATORS);
    // Whether a column is a list is known only at the end.
    const separatorsByColumn = new Map<string, Set<string>>();
    const findSeparators = (text: string): string[] => SEPARATORS.filter((separator) => text.includes(separator));
    let maxRowLength = 0;
    for await (const nodes of graph.readNodes('literals')) {
      for (const { members, literals } of nodes) {
        const texts = [...members.map((member) => formatEntityId(member)), ...literals.map(getText)];
        const rowLength = texts.reduce((length, text) => length + text.length + 1, 0);
        maxRowLength = Math.max(maxRowLength, rowLength);
        for (const separator of members.flatMap(({ sourceId }) => findSeparators(sourceId)))
          separators.delete(separator);
        for (const [key, values] of groupBy(literals, encodeColumnKey)) {
          const { attribute, language } = values[0];
          const column = columns.get(key) ?? { attribute, language, count: 0, isList: false };
          columns.set(key, column);
          column.count++;
          column.isList ||= values.length > 1;
          for (const separator of values.map(getText).flatMap(findSeparators))
            separatorsByColumn.set(key, (separatorsByColumn.get(key) ?? new Set<string>()).add(separator));
        }
      }
    }
    for (const [key, columnSeparators] of separatorsByColumn)
      if (columns.get(key)?.isList) for (const separator of columnSeparators) separators.delete(separator);
    const separator = [...separators].at(0);
    if (separator === undefined)
      throw new InputError('Cannot export for neo4j-admin: every supported list separator occurs in the values');
    return new NodeColumns(
      [...columns.values()].sort((a, b) => b.count - a.count),
      separator,
      MAX_BYTES_PER_CHARACTER * (maxRowLength + columns.size),
    );
  }

  /** Columns are named by local name. If names collide, the less frequent column gets a numeric suffix. */
  getHeader(): string[] {
    const usedNames = new Set(['id', 'members']);
    const names = this.columns.map(({ attribute, language, isList }) => {
      const stem = (getLocalName(attribute) + (language && `_${language}`)).replace(HEADER_SYNTAX, '_').trim() || '_';
      return `${reserveUniqueName(stem, usedNames)}:string${isList ? '[]' : ''}`;
    });
    return ['id:ID', ':LABEL', 'members:string[]', ...names];
  }

  /** Returns one cell for each column of the header. A cell is undefined if the node has no value. */
  getCells({ members, literals }: FusedNode): (string | undefined)[] {
    const values = new Array<string | undefined>(this.columns.length).fill(undefined);
    for (const [key, columnLiterals] of groupBy(literals, encodeColumnKey))
      values[this.columnIndexes.get(key) ?? -1] = columnLiterals.map(getText).join(this.separator);
    const ids = members.map((member) => formatEntityId(member)).join(this.separator);
    return [formatEntityId(members[0], 'FusedEntity'), 'FusedEntity', ids, ...values];
  }
}

function getText({ sources }: FusedLiteral): string {
  return findMostSpecific(sources).literal.value;
}

function encodeColumnKey({ attribute, language }: Pick<FusedLiteral, 'attribute' | 'language'>): string {
  return `${language} ${attribute}`;
}

/** Returns `stem`, or else `stem` with the lowest unused numeric suffix, and adds the result to `usedNames`. */
export function reserveUniqueName(stem: string, usedNames: Set<string>): string {
  let name = stem;
  for (let suffix = 2; usedNames.has(name); suffix++) name = `${stem}_${suffix}`;
  usedNames.add(name);
  return name;
}
