import { type Side, SIDES } from '../../../graph/model/side.js';
import type { ColumnType } from '../../task/column-types.js';
import type { LinkageSources } from '../../task/sources.js';
import { normalizeColumns } from './normalize-columns.js';

/** A column of a table, and the type by which its values are normalized and compared. */
export interface ColumnDescription {
  readonly side: Side;
  readonly name: string;
  readonly type: ColumnType;
  /** False if a rule declared the type. */
  readonly isInferred: boolean;
}

/** The columns of both sources, by side and name. */
export function describeColumns(sources: Pick<LinkageSources, Side>): ColumnDescription[] {
  const normalized = normalizeColumns(sources);
  return SIDES.flatMap((side) =>
    [...normalized[side].types]
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, type]) => ({ side, name, type, isInferred: !sources[side].declaredTypes?.has(name) })),
  );
}
