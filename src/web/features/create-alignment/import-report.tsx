import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { requireFound } from '../../api/errors';
import { EntitySummary } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { createQueryOptions, STATIC_QUERY } from '../../api/query-client';
import { Alert, QueryResult } from '../../components/alerts';
import { Badge } from '../../components/badge';
import { formatCount, shortenIri } from '../../components/format';
import { SelectOptions } from '../../components/forms';
import { ShortLabel, TruncatedText } from '../../components/names';
import { Statistic } from '../../components/statistics';
import type { GraphSelection } from './use-graph-selection';

const SAMPLE_SIZE = 4;

const ImportReportQuery = graphql(
  `
  query ImportReport($id: ID!) {
    graph(id: $id) {
      entityCount tripleCount literalCount
      entities(first: 20) { nodes { ...EntitySummary literals { attribute value } } }
      version {
        report {
          nameProperties
          files { name format idColumn warnings }
        }
      }
    }
  }
`,
  [EntitySummary],
);

/** How the server parsed the files of the graph `id`. */
export function ImportReport({ id, selection }: { id: string; selection: GraphSelection }): ReactNode {
  const { nameProperty, selectNameProperty } = selection;
  const query = useQuery({
    ...createQueryOptions(ImportReportQuery, { id }),
    ...STATIC_QUERY,
    select: ({ graph }) => requireFound(graph, 'graph'),
  });
  return (
    <QueryResult query={query}>
      {({ entityCount, tripleCount, literalCount, entities, version: { report } }) => (
        <>
          {report.files.map(({ name, format, idColumn, warnings }, index) => (
            <div key={index} className="stack tight">
              <p className="row">
                <span className="row strong">
                  <TruncatedText>{name}</TruncatedText>
                </span>
                <Badge tone="neutral">{format}</Badge>
              </p>
              {idColumn !== null && <p className="muted">Ids come from the column “{idColumn}”.</p>}
              {warnings.map((warning) => (
                <Alert key={warning} tone="warning">
                  {warning}
                </Alert>
              ))}
            </div>
          ))}
          <dl className="statistics borderless">
            <Statistic label="Entities" value={formatCount(entityCount)} />
            <Statistic label="Values" value={formatCount(literalCount)} />
            <Statistic label="Relations" value={formatCount(tripleCount)} />
          </dl>
          {report.nameProperties.length > 0 && (
            <p className="muted">
              Names come from {report.nameProperties.map((name) => `“${shortenIri(name)}”`).join(', ')}.
            </p>
          )}
          {report.nameProperties.length === 0 && literalCount > 0 && (
            <NamePropertySelect
              attributes={entities.nodes.flatMap(({ literals }) => literals.map(({ attribute }) => attribute))}
              value={nameProperty}
              onChange={selectNameProperty}
            />
          )}
          {literalCount === 0 && <Alert tone="info">It has no text to compare, so add seeds below.</Alert>}
          <table className="table sample" aria-label="Some of its entities">
            <thead>
              <tr>
                <th>Name</th>
                <th>Id</th>
              </tr>
            </thead>
            <tbody>
              {entities.nodes.slice(0, SAMPLE_SIZE).map(({ sourceId, label, literals }) => (
                <tr key={sourceId}>
                  <td>
                    <ShortLabel>
                      {literals.find(({ attribute }) => attribute === nameProperty)?.value ?? label}
                    </ShortLabel>
                  </td>
                  <td className="muted">
                    <TruncatedText>{sourceId}</TruncatedText>
                  </td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </QueryResult>
  );
}

interface NamePropertySelectProps {
  readonly attributes: readonly string[];
  readonly value: string | null;
  readonly onChange: (attribute: string | null) => void;
}

function NamePropertySelect({ attributes, value, onChange }: NamePropertySelectProps): ReactNode {
  return (
    <label className="field">
      No names were found. To find more matches, say where they are.
      <select value={value ?? ''} onChange={({ target }) => onChange(target.value || null)}>
        <option value="">It has no names</option>
        <SelectOptions items={new Map(attributes.map((attribute) => [attribute, shortenIri(attribute)]))} />
      </select>
    </label>
  );
}
