import type { ReactNode } from 'react';
import type { DecisionSummary } from '../api/fragments';
import type { Enum } from '../api/graphql';
import { Badge, type Tone } from './badge';
import { ShortLabel, TruncatedText } from './names';

const STATUS_BADGES: Record<Enum<'PairStatus'>, [string, Tone]> = {
  MATCH: ['Matched', 'info'],
  CANDIDATE: ['Candidate', 'neutral'],
  CONFIRMED: ['Confirmed', 'success'],
  REJECTED: ['Rejected', 'error'],
  UNSURE: ['Unsure', 'warning'],
  EXCLUDED: ['Excluded', 'neutral'],
  VANISHED: ['Vanished', 'neutral'],
};

const VERDICT_BADGES: Record<Enum<'Verdict'>, [string, Tone]> = {
  SAME: STATUS_BADGES.CONFIRMED,
  DIFFERENT: STATUS_BADGES.REJECTED,
  BROAD: ['Broad match', 'info'],
  NARROW: ['Narrow match', 'info'],
  CLOSE: ['Close match', 'info'],
  RELATED: ['Related match', 'info'],
  UNSURE: STATUS_BADGES.UNSURE,
  NO_COUNTERPART: ['No counterpart', 'neutral'],
  UNDO: ['Undone', 'neutral'],
};

export function isUndecided({ status }: { status: Enum<'PairStatus'> }): boolean {
  return status === 'MATCH' || status === 'CANDIDATE';
}

export function getStatusLabel(status: Enum<'PairStatus'>): string {
  return STATUS_BADGES[status][0];
}

interface StatusBadgeProps {
  readonly status: Enum<'PairStatus'>;
  /** Distinguishes a non-exact match from other rejected pairs. It may be older than `status`. */
  readonly decision?: { readonly verdict: Enum<'Verdict'> } | null;
}

export function StatusBadge({ status, decision }: StatusBadgeProps): ReactNode {
  if (status === 'REJECTED' && decision && ['BROAD', 'NARROW', 'CLOSE', 'RELATED'].includes(decision.verdict))
    return <VerdictBadge verdict={decision.verdict} />;
  return <Badge tone={STATUS_BADGES[status][1]}>{getStatusLabel(status)}</Badge>;
}

export function VerdictBadge({ verdict }: { verdict: Enum<'Verdict'> }): ReactNode {
  return <Badge tone={VERDICT_BADGES[verdict][1]}>{VERDICT_BADGES[verdict][0]}</Badge>;
}

/** The one or two entities that a decision refers to. */
export function DecisionEntities({ left, right }: Record<'left' | 'right', { label: string } | null>): ReactNode {
  return (
    <span className="decision-entities">
      {left && <ShortLabel>{left.label}</ShortLabel>}
      {left && right && <span className="muted"> ↔ </span>}
      {right && <ShortLabel>{right.label}</ShortLabel>}
    </span>
  );
}

/** The author, verdict and entities of a decision, as the children of a flex row. */
export function DecisionDescription(decision: DecisionSummary): ReactNode {
  return (
    <>
      <span className="decision-author">
        <TruncatedText>{`${decision.author} said:`}</TruncatedText>
      </span>
      <VerdictBadge verdict={decision.verdict} /> <DecisionEntities {...decision} />
      {decision.suspended && <Badge tone="warning">Not in force</Badge>}
    </>
  );
}
