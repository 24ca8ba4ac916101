import type { ReactNode } from 'react';
import { graphql, type ResultOf } from '../../api/graphql';
import { Badge } from '../../components/badge';
import { shortenIri } from '../../components/format';
import { ColourDot, TruncatedText } from '../../components/names';
import { Card } from '../../components/page-layout';
import { PropertyValue } from '../../components/property-value';
import { useTruncatedList } from '../../components/use-truncated-list';
import { GraphTag, useGraphIndex } from './graph-tag';

const INITIAL_VALUE_COUNT = 4;

const FusedValue = graphql(`
  fragment FusedValue on FusedValue {
    text language
    entity { id label: caption }
    sources { property literal { value } entity { graph { id name } } }
  }
`);
type FusedValue = ResultOf<typeof FusedValue>;

export const FusedProperty = graphql(
  `
  fragment FusedProperty on FusedProperty {
    name names conflict truncated
    values { ...FusedValue }
    overruled { ...FusedValue }
  }
`,
  [FusedValue],
);
type FusedProperty = ResultOf<typeof FusedProperty>;

export function FusedProperties({ properties }: { properties: readonly FusedProperty[] }): ReactNode {
  const getSortRank = ({ values }: FusedProperty): number => Number(values.some(({ entity }) => entity));
  return (
    <Card title="Values and their sources" className="flex-fill">
      <div className="scrollable" tabIndex={0} role="group" aria-label="Properties">
        {properties.length === 0 && <p className="padded muted">It has no values, and points to no other entity.</p>}
        <dl className="fused-values">
          {properties
            .toSorted((a, b) => getSortRank(a) - getSortRank(b))
            .map((property) => (
              <PropertyRow key={property.name} {...property} />
            ))}
        </dl>
      </div>
    </Card>
  );
}

function PropertyRow({ name, names, conflict, truncated, values, overruled }: FusedProperty): ReactNode {
  const [visibleValues, toggleButton] = useTruncatedList([...values, ...overruled], INITIAL_VALUE_COUNT);
  return (
    <div>
      <dt>
        <TruncatedText title={names.join('\n')}>{shortenIri(name)}</TruncatedText>
        {conflict && <Badge tone="warning">Conflict</Badge>}
      </dt>
      {visibleValues.flatMap((value, index) =>
        splitByLexicalForm(value).map((variant) => (
          <dd key={`${index} ${variant.text ?? ''}`}>
            <span>
              <PropertyValue {...variant} /> {index >= values.length && <Badge tone="neutral">Overruled</Badge>}
            </span>
            <ValueSources {...variant} />
          </dd>
        )),
      )}
      {toggleButton && (
        <dd>
          <span>
            {toggleButton} {truncated && <span className="muted small">It has more than are listed.</span>}
          </span>
        </dd>
      )}
    </div>
  );
}

/** One value for each distinct lexical form, with only the sources that use that form. */
function splitByLexicalForm(value: FusedValue): FusedValue[] {
  const texts = new Set(value.sources.map(({ literal }) => literal?.value ?? null));
  return [...texts].map((text) => ({
    ...value,
    text,
    sources: value.sources.filter(({ literal }) => (literal?.value ?? null) === text),
  }));
}

function ValueSources({ sources }: FusedValue): ReactNode {
  const getGraphIndex = useGraphIndex();
  const graphs = [...new Map(sources.map(({ entity: { graph } }) => [graph.id, graph])).values()];
  const description = sources.map(({ property, entity }) => `${entity.graph.name}: ${shortenIri(property)}`).join('\n');
  return (
    <span className="sources muted small">
      {graphs.length === 1 ? (
        <GraphTag {...graphs[0]} />
      ) : (
        <span className="graph-name" role="img" aria-label={description} title={description}>
          {graphs.map(({ id }) => (
            <ColourDot key={id} graphIndex={getGraphIndex(id)} />
          ))}
          {graphs.length} graphs
        </span>
      )}
    </span>
  );
}
