import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { formatNamePair, formatPercent } from '../../components/format';
import { getGraphColour, ShortLabel, TruncatedText } from '../../components/names';
import { buildEntityUrl } from '../../components/urls';
import { useTruncatedList } from '../../components/use-truncated-list';
import type { Explanation } from './pair-details-query';

const INITIAL_NEIGHBOUR_COUNT = 3;
const ROW_HEIGHT = 64;
const CONNECTOR_WIDTH = 40;
const RADIUS = 6;

/** A diagram of the left entity, the shared neighbours and the right entity. Line width shows the evidence weight. */
export function SharedNeighbours({ neighbours }: Pick<Explanation, 'neighbours'>): ReactNode {
  const [visibleNeighbours, toggleButton] = useTruncatedList(neighbours, INITIAL_NEIGHBOUR_COUNT);
  const height = visibleNeighbours.length * ROW_HEIGHT;
  const renderConnectors = (graphIndex: number): ReactNode => (
    <svg
      width={CONNECTOR_WIDTH}
      height={height}
      aria-hidden
      className={graphIndex === 1 ? 'mirrored' : ''}
      color={getGraphColour(graphIndex)}
    >
      {visibleNeighbours.map(({ weight }, index) => {
        const [startY, endY, controlX] = [height / 2, (index + 0.5) * ROW_HEIGHT, CONNECTOR_WIDTH / 2];
        const strokeWidth = Math.min(Math.max(0.75 + weight / 3, 0.75), 3);
        return (
          <path
            key={index}
            d={`M${RADIUS} ${startY}C${controlX} ${startY} ${controlX} ${endY} ${CONNECTOR_WIDTH} ${endY}`}
            strokeWidth={strokeWidth}
          />
        );
      })}
      <circle cx={RADIUS} cy={height / 2} r={RADIUS} />
    </svg>
  );
  return (
    <div className="stack tight inset">
      <div className="shared-neighbours">
        {renderConnectors(0)}
        <ul>
          {visibleNeighbours.map(({ left, right, probability }, index) => (
            <li key={index} style={{ height: ROW_HEIGHT }}>
              <Link href={buildEntityUrl(left.entity.id)}>
                <ShortLabel>{left.entity.label}</ShortLabel>
                {right.entity.label !== left.entity.label && <ShortLabel>{right.entity.label}</ShortLabel>}
                <span className="muted small">
                  <TruncatedText>{`${formatNamePair(left.relation, right.relation)} · ${formatPercent(probability)}`}</TruncatedText>
                </span>
              </Link>
            </li>
          ))}
        </ul>
        {renderConnectors(1)}
      </div>
      {toggleButton}
    </div>
  );
}
