import type { ReactNode } from 'react';
import type { Enum } from '../api/graphql';
import { SelectOptions } from './forms';

export type CardinalityOption = Enum<'CardinalityOption'>;

export const CARDINALITY_NAMES: Record<Enum<'Cardinality'>, string> = {
  ONE_TO_ONE: 'one-to-one',
  MANY_TO_ONE: 'many-to-one',
  ONE_TO_MANY: 'one-to-many',
  MANY_TO_MANY: 'many-to-many',
};

const OPTION_LABELS: Record<CardinalityOption, string> = {
  AUTO: 'Estimate from the data',
  ONE_TO_ONE: 'One-to-one: no duplicates',
  MANY_TO_ONE: 'Many-to-one: duplicates on the left',
  ONE_TO_MANY: 'One-to-many: duplicates on the right',
  MANY_TO_MANY: 'Many-to-many: duplicates on both sides',
};

interface CardinalitySelectProps {
  readonly value: CardinalityOption;
  readonly onChange: (value: CardinalityOption) => void;
}

export function CardinalitySelect({ value, onChange }: CardinalitySelectProps): ReactNode {
  return (
    <select value={value} onChange={({ target }) => onChange(target.value as CardinalityOption)}>
      <SelectOptions items={Object.entries(OPTION_LABELS)} />
    </select>
  );
}
