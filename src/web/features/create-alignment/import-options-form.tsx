import { type ReactNode, useId } from 'react';
import type { Enum } from '../../api/graphql';
import { createSubmitHandler, SelectOptions } from '../../components/forms';
import type { ImportOptions } from './use-graph-selection';

const FORMAT_LABELS: Record<Enum<'GraphFormat'>, string> = {
  TABLE: 'A table, with an entity a row',
  TRIPLES: 'A table of head, relation and tail',
  XLSX: 'Excel',
  JSON_LINES: 'JSON Lines',
  NEO4J_ADMIN: 'Neo4j import files',
  TURTLE: 'Turtle',
  N_TRIPLES: 'N-Triples',
  N_QUADS: 'N-Quads',
  TRIG: 'TriG',
  RDF_XML: 'RDF/XML',
  JSON_LD: 'JSON-LD',
  OBO: 'OBO',
};
const ENCODINGS = ['windows-1252', 'windows-1251', 'gb18030', 'big5', 'shift_jis', 'euc-kr', 'utf-16le'];

interface Props {
  readonly isOpen: boolean;
  readonly options: ImportOptions;
  readonly onSubmit: (options: ImportOptions) => void;
}

/** Parser options, for a file that was rejected or parsed incorrectly. */
export function ImportOptionsForm({ isOpen, options, onSubmit }: Props): ReactNode {
  return (
    <details open={isOpen}>
      <summary>Read it another way</summary>
      <form
        className="fields"
        onSubmit={createSubmitHandler((form) => {
          onSubmit(Object.fromEntries([...form].filter(([, value]) => value !== '')));
        })}
      >
        <label className="field">
          Format
          <select name="format" defaultValue={options.format ?? ''}>
            <option value="">Tell from the file</option>
            <SelectOptions items={Object.entries(FORMAT_LABELS)} />
          </select>
        </label>
        <label className="field">
          Id column
          <input name="idColumn" defaultValue={options.idColumn ?? ''} placeholder="Tell from the file" />
        </label>
        <EncodingField value={options.encoding} />
        <label className="field">
          Sheet or JSON array
          <input name="sheet" defaultValue={options.sheet ?? ''} placeholder="The first" />
        </label>
        <button className="button">Read again</button>
      </form>
    </details>
  );
}

export function EncodingField({ value }: { value?: string | null }): ReactNode {
  const datalistId = useId();
  return (
    <label className="field">
      Encoding
      <input name="encoding" list={datalistId} defaultValue={value ?? ''} placeholder="UTF-8" />
      <datalist id={datalistId}>
        {ENCODINGS.map((encoding) => (
          <option key={encoding} value={encoding} />
        ))}
      </datalist>
    </label>
  );
}
