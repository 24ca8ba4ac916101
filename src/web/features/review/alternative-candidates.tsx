import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import { isUndecided, StatusBadge } from '../../components/decisions';
import { formatPercent } from '../../components/format';
import { GraphName } from '../../components/names';
import { buildPairUrl } from '../../components/urls';
import { useShortcut } from '../../components/use-shortcut';
import { useAlignment } from '../alignment/alignment-context';
import type { PairDetails } from './pair-details-query';

const SHORTCUT_KEYS = ['1', '2', '3', '4', '5'];

/** The other candidates of both entities. Each is labelled with the entity that differs from the displayed pair. */
export function AlternativeCandidates(details: PairDetails & { auditId: string | null }): ReactNode {
  const { left, right, auditId } = details;
  const { id } = useAlignment();
  const isDisplayed = (entity: { id: string }): boolean => entity.id === left.id || entity.id === right.id;
  const alternatives = [...left.candidates.nodes, ...right.candidates.nodes]
    .filter((pair) => !(isDisplayed(pair.left) && isDisplayed(pair.right)))
    .sort((a, b) => b.probability - a.probability)
    .slice(0, SHORTCUT_KEYS.length);
  // Some keyboard layouts need Shift for a digit.
  useShortcut(SHORTCUT_KEYS.map((key) => `${key}, shift+${key}`).join(), ({ key }) => {
    const alternative = alternatives.find((_, index) => SHORTCUT_KEYS[index] === key);
    if (alternative) navigate(buildPairUrl(id, alternative, auditId));
  });
  if (alternatives.length === 0) return <p className="inset muted">Neither entity has another candidate.</p>;
  return (
    <ul className="alternative-candidates">
      {alternatives.map((pair, index) => (
        <li key={pair.id}>
          <Link href={buildPairUrl(id, pair, auditId)} aria-keyshortcuts={SHORTCUT_KEYS[index]}>
            <kbd aria-hidden>{SHORTCUT_KEYS[index]}</kbd>
            {isDisplayed(pair.left) ? (
              <GraphName graphIndex={1}>{pair.right.label}</GraphName>
            ) : (
              <GraphName graphIndex={0}>{pair.left.label}</GraphName>
            )}
            {!isUndecided(pair) && <StatusBadge status={pair.status} decision={pair.decision} />}
            <span className="number">{formatPercent(pair.probability)}</span>
          </Link>
        </li>
      ))}
    </ul>
  );
}
