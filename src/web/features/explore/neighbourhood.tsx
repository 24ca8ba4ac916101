import { useQueries, type UseQueryResult } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { Link } from 'wouter';
import type { ResultOf } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { ErrorAlert, Loading } from '../../components/alerts';
import { shortenIri } from '../../components/format';
import { TruncatedText } from '../../components/names';
import { Card } from '../../components/page-layout';
import { buildEntityUrl, updateSearchParameters, useSearchParameters } from '../../components/urls';
import { GraphView } from './graph-view';
import { buildNetwork, NeighbourhoodQuery, type Network, type NetworkNode } from './network';

/** More would be unreadable, so the oldest expansion is then collapsed. */
const MAX_EXPANDED_NODES = 12;

function combineResults(
  results: UseQueryResult<ResultOf<typeof NeighbourhoodQuery>>[],
): Network & { isPartial: boolean; error: Error | null } {
  const neighbourhoods = results.flatMap(({ data }) => data?.entity?.neighbourhood ?? []);
  return {
    ...buildNetwork(neighbourhoods),
    isPartial: neighbourhoods.some(({ truncated, nodes }) => truncated || nodes.some(({ capped }) => capped)),
    error: results.find(({ error }) => error)?.error ?? null,
  };
}

export function Neighbourhood({ centreId }: { centreId: string }): ReactNode {
  const expandedIds = useSearchParameters().getAll('open').slice(-MAX_EXPANDED_NODES);
  const openIds = [...new Set([centreId, ...expandedIds])];
  const network = useQueries({
    queries: openIds.map((id) => createQueryOptions(NeighbourhoodQuery, { id })),
    combine: combineResults,
  });
  const [selectedNode, setSelectedNode] = useState<NetworkNode>();
  const toggleNode = (node: NetworkNode): void => {
    const otherIds = expandedIds.filter((id) => !node.members.some((member) => member.id === id));
    const isOpening = otherIds.length === expandedIds.length && node.id !== centreId;
    setSelectedNode(node.id === centreId ? undefined : node);
    updateSearchParameters({ open: isOpening ? [...expandedIds, node.id] : otherIds });
  };
  const aside = selectedNode ? (
    <Link href={buildEntityUrl(selectedNode.id)} className="link shrink">
      <TruncatedText>{`Go to ${shortenIri(selectedNode.members[0].label)}`}</TruncatedText>
    </Link>
  ) : (
    <span className="muted small">Click an entity to expand it</span>
  );
  return (
    <Card title="Neighbourhood" aside={aside} className="flex-fill">
      <ErrorAlert error={network.error} />
      {network.nodes.length > 0 ? (
        <GraphView network={network} openIds={openIds} onToggle={toggleNode} />
      ) : (
        !network.error && <Loading />
      )}
      <p className="legend muted small">
        Linked entities are drawn as one. A coloured line is stated by one graph, a grey one by several.
        {network.isPartial && ' Of an entity with many neighbours, only some are drawn.'}
      </p>
    </Card>
  );
}
