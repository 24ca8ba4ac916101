import type { ReactNode, SubmitEvent } from 'react';

/** A form's `onSubmit` handler that prevents the default page load. */
export function createSubmitHandler(
  onSubmit: (form: FormData) => unknown,
): (event: SubmitEvent<HTMLFormElement>) => void {
  return (event) => {
    event.preventDefault();
    onSubmit(new FormData(event.currentTarget));
  };
}

interface CheckboxProps {
  readonly isChecked: boolean;
  readonly isDisabled?: boolean;
  readonly onChange: (isChecked: boolean) => void;
  readonly children: ReactNode;
}

export function Checkbox({ isChecked, isDisabled, onChange, children }: CheckboxProps): ReactNode {
  return (
    <label className="row">
      <input
        type="checkbox"
        checked={isChecked}
        disabled={isDisabled}
        onChange={({ target }) => onChange(target.checked)}
      />
      {children}
    </label>
  );
}

export function SelectOptions({ items }: { items: Iterable<readonly [value: string, name: string]> }): ReactNode {
  return [...items].map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));
}

interface SegmentedControlProps<Value> {
  readonly label: string;
  readonly options: readonly (readonly [value: Value, label: ReactNode])[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

export function SegmentedControl<Value>({ label, options, value, onChange }: SegmentedControlProps<Value>): ReactNode {
  return (
    <div className="segmented-control" role="group" aria-label={label}>
      {options.map(([option, text]) => (
        <button key={String(option)} aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </div>
  );
}
