import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { requireFound } from '../../api/errors';
import { EntitySummary, PairRow } from '../../api/fragments';
import { graphql } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { Alert, QueryResult } from '../../components/alerts';
import { DecisionEntities, StatusBadge } from '../../components/decisions';
import { formatPercent, shortenIri } from '../../components/format';
import { TruncatedText } from '../../components/names';
import { DocumentTitle } from '../../components/page-layout';
import { buildPairUrl } from '../../components/urls';
import { FusedProperties, FusedProperty } from './fused-properties';
import { GraphTag } from './graph-tag';
import { Neighbourhood } from './neighbourhood';

const FusedEntityQuery = graphql(
  `
  query FusedEntity($id: ID!) {
    entity(id: $id) {
      vanished caption
      fused {
        label
        members(first: 20) { nodes { ...EntitySummary graph { id name } } }
        links(first: 20) { nodes { ...PairRow alignment { id } } }
        conflicts(first: 20) { nodes { link { ...PairRow alignment { id } } } }
        properties { ...FusedProperty }
      }
    }
  }
`,
  [EntitySummary, PairRow, FusedProperty],
);

export function FusedEntity({ id }: { id: string }): ReactNode {
  const query = useQuery({
    ...createQueryOptions(FusedEntityQuery, { id }),
    select: ({ entity }) => {
      const { vanished, caption, fused } = requireFound(entity, 'entity');
      const fusedEntity = requireFound(fused, 'entity');
      const isNameless = fusedEntity.members.nodes.some(({ sourceId }) => sourceId === fusedEntity.label);
      return { ...fusedEntity, vanished, label: isNameless ? caption : fusedEntity.label };
    },
  });
  return (
    <QueryResult query={query}>
      {({ vanished, label, members, links, conflicts, properties }) => (
        <div className="fused-entity">
          <DocumentTitle>{shortenIri(label)}</DocumentTitle>
          <header className="stack tight">
            <h1 dir="auto" title={label}>
              {shortenIri(label)}
            </h1>
            <ul className="row wrap" aria-label="Members and links">
              {members.nodes.map((member) => (
                <li key={member.id} className="chip">
                  <GraphTag {...member.graph} />
                  <span className="muted">
                    <TruncatedText title={`${member.label}\n${member.sourceId}`}>
                      {shortenIri(member.sourceId)}
                    </TruncatedText>
                  </span>
                </li>
              ))}
              {links.nodes.map((link) => (
                <li key={link.id}>
                  <Link
                    href={buildPairUrl(link.alignment.id, link)}
                    className="chip"
                    title={`${link.left.label} ↔ ${link.right.label}`}
                  >
                    <StatusBadge status={link.status} /> {formatPercent(link.probability)}{' '}
                    <span className="link">Review</span>
                  </Link>
                </li>
              ))}
              {links.nodes.length === 0 && <li className="muted">Not linked with any other.</li>}
            </ul>
            {vanished && <Alert tone="warning">A refresh has taken this entity from its graph.</Alert>}
            {conflicts.nodes.map(({ link }) => (
              <Alert key={link.id} tone="warning">
                <span className="row">
                  Left out, as it clashes with other links or decisions:
                  <Link href={buildPairUrl(link.alignment.id, link)} className="link shrink">
                    <DecisionEntities {...link} />
                  </Link>
                </span>
              </Alert>
            ))}
          </header>
          <FusedProperties properties={properties} />
          <Neighbourhood centreId={id} />
        </div>
      )}
    </QueryResult>
  );
}
