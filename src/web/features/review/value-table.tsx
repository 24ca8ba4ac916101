import { Check, EqualApproximately, EqualNot, type LucideIcon, X } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Enum } from '../../api/graphql';
import type { Tone } from '../../components/badge';
import { shortenIri } from '../../components/format';
import { ColourDot, TruncatedText } from '../../components/names';
import { PropertyValue } from '../../components/property-value';
import { useTruncatedList } from '../../components/use-truncated-list';
import type { PairDetails, Statement } from './pair-details-query';

const INITIAL_PROPERTY_COUNT = 30;
const INITIAL_ROW_COUNT = 3;

const AGREEMENT_ICONS: Record<Enum<'Agreement'>, [LucideIcon, string, Tone]> = {
  EQUAL: [Check, 'Agree', 'success'],
  CLOSE: [EqualApproximately, 'Nearly agree', 'success'],
  SIMILAR: [EqualApproximately, 'Similar', 'warning'],
  DISTANT: [EqualNot, 'A little alike', 'warning'],
  DIFFERENT: [X, 'Conflict', 'error'],
};

export function ValueTable({ diff }: { diff: PairDetails['diff'] }): ReactNode {
  const [properties, toggleButton] = useTruncatedList(groupRowsByProperty(diff), INITIAL_PROPERTY_COUNT);
  if (properties.length === 0) return <p className="padded muted">Neither has any values or neighbours.</p>;
  return (
    <>
      <table className="value-table">
        <colgroup>
          <col className="property" />
          <col />
          <col className="agreement-icon" />
          <col />
        </colgroup>
        <thead className="visually-hidden">
          <tr>
            <th>Property</th>
            <th>Left</th>
            <th>Agreement</th>
            <th>Right</th>
          </tr>
        </thead>
        {properties.map((property) => (
          <PropertyRowGroup key={JSON.stringify([property.names, property.isIncoming])} {...property} />
        ))}
      </table>
      {toggleButton && <p className="padded">{toggleButton}</p>}
    </>
  );
}

function PropertyRowGroup({ names, isIncoming, isTruncated, rows }: PropertyRows): ReactNode {
  const [visibleRows, toggleButton] = useTruncatedList(rows, INITIAL_ROW_COUNT);
  const isLongerOnTheLeft = rows.at(-1)?.left !== undefined;
  return (
    <tbody>
      {visibleRows.map((row, index) => (
        <tr key={index} className={row.agreement && AGREEMENT_ICONS[row.agreement][2]}>
          {index === 0 && (
            <th scope="rowgroup" rowSpan={visibleRows.length}>
              {names.map((name, graphIndex) => (
                <span key={name} className="graph-name">
                  {names.length > 1 && <ColourDot graphIndex={graphIndex} />}
                  <TruncatedText title={name}>{isIncoming ? `← ${shortenIri(name)}` : shortenIri(name)}</TruncatedText>
                </span>
              ))}
            </th>
          )}
          <td>{renderValue(row.left, row.right, row)}</td>
          <td>{renderAgreementIcon(row)}</td>
          <td>{renderValue(row.right, row.left, row)}</td>
        </tr>
      ))}
      {toggleButton && (
        <tr>
          <td colSpan={isLongerOnTheLeft ? 1 : 3} />
          <td colSpan={isLongerOnTheLeft ? 3 : 1}>
            {toggleButton} {isTruncated && <span className="muted small">There are too many to compare all.</span>}
          </td>
        </tr>
      )}
    </tbody>
  );
}

function renderValue(
  statement: Statement | undefined,
  otherStatement: Statement | undefined,
  { agreement }: ValueRow,
): ReactNode {
  const comparedText = agreement && agreement !== 'EQUAL' ? otherStatement?.literal?.value : undefined;
  return (
    statement && (
      <PropertyValue
        text={statement.literal?.value}
        language={statement.literal?.language}
        entity={statement.neighbour}
        comparedText={comparedText}
      />
    )
  );
}

function renderAgreementIcon({ agreement }: ValueRow): ReactNode {
  if (!agreement) return null;
  const [Icon, description] = AGREEMENT_ICONS[agreement];
  return (
    <span className="agreement-icon" role="img" aria-label={description} title={description}>
      <Icon />
    </span>
  );
}

interface ValueRow {
  readonly left?: Statement;
  readonly right?: Statement;
  /** Undefined if the two values were not compared. */
  readonly agreement?: Enum<'Agreement'>;
}

interface PropertyRows {
  /** The property's name in each graph, or a single name if they are equal. */
  readonly names: readonly string[];
  readonly isIncoming: boolean;
  readonly isTruncated: boolean;
  readonly rows: readonly ValueRow[];
}

/** Properties that both entities have come first, and literals before neighbours. */
function groupRowsByProperty(diff: PairDetails['diff']): PropertyRows[] {
  const properties = diff.map(({ name, direction, truncated, agreed, contradicted, onlyLeft, onlyRight }) => {
    const uncompared = Array.from({ length: Math.max(onlyLeft.length, onlyRight.length) }, (_, index) => ({
      left: onlyLeft.at(index),
      right: onlyRight.at(index),
    }));
    const rows: ValueRow[] = [...agreed, ...contradicted, ...uncompared];
    const { left, right } = rows.at(0) ?? {};
    const names = left && right ? [left.property, right.property] : [name];
    const hasSingleName = new Set(names.map(shortenIri)).size === 1;
    return {
      names: hasSingleName ? [names[0]] : names,
      isIncoming: direction === 'INCOMING',
      isTruncated: truncated,
      rows,
    };
  });
  return properties.filter(({ rows }) => rows.length > 0).sort((a, b) => getSortRank(a) - getSortRank(b));
}

function getSortRank({ rows: [{ left, right, agreement }] }: PropertyRows): number {
  const isLiteral = Boolean((left ?? right)?.literal);
  return (agreement ? 0 : left && right ? 2 : 4) + (isLiteral ? 0 : 1);
}
