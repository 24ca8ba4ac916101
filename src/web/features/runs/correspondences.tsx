import type { ReactNode } from 'react';
import { sendRequest } from '../../api/client';
import { requireFound } from '../../api/errors';
import { type Enum, graphql } from '../../api/graphql';
import { PageFields, usePaginatedQuery } from '../../api/paginated-query';
import { STATIC_QUERY } from '../../api/query-client';
import { Badge } from '../../components/badge';
import { formatCount } from '../../components/format';
import { SegmentedControl } from '../../components/forms';
import { GraphName, ShortLabel } from '../../components/names';
import { Card } from '../../components/page-layout';
import { Probability } from '../../components/statistics';
import { updateSearchParameters, useSearchParameters } from '../../components/urls';
import { PagedList } from '../../components/virtual-list';

const KIND_OPTIONS: readonly (readonly [Enum<'CorrespondenceKind'> | null, string])[] = [
  [null, 'All'],
  ['ATTRIBUTE', 'Attributes'],
  ['RELATION', 'Relations'],
  ['CLASS', 'Classes'],
];

const CorrespondencesQuery = graphql(
  `
  query Correspondences($run: ID!, $kind: CorrespondenceKind, $after: String) {
    run(id: $run) {
      correspondences(kind: $kind, first: 200, after: $after) {
        totalCount
        pageInfo { ...PageFields }
        nodes { left right inverse strength support }
      }
    }
  }
`,
  [PageFields],
);

/** The relations, attributes and classes that a run found to be equivalent. */
export function Correspondences({ runId }: { runId: string }): ReactNode {
  const requestedKind = useSearchParameters().get('kind');
  const [kind] = KIND_OPTIONS.find(([option]) => option === requestedKind) ?? KIND_OPTIONS[0];
  const pages = usePaginatedQuery(
    ['Correspondences', runId, kind],
    async (after, signal) =>
      requireFound((await sendRequest(CorrespondencesQuery, { run: runId, kind, after }, signal)).run, 'run')
        .correspondences,
    STATIC_QUERY,
  );
  return (
    <Card
      title="What corresponds"
      aside={
        <SegmentedControl
          label="Kind"
          options={KIND_OPTIONS}
          value={kind}
          onChange={(selectedKind) => updateSearchParameters({ kind: selectedKind })}
        />
      }
      className="correspondences"
    >
      <div className="correspondence list-header">
        <GraphName graphIndex={0}>Left</GraphName>
        <GraphName graphIndex={1}>Right</GraphName>
        <span>Strength</span>
        <span className="number">Support</span>
      </div>
      <PagedList
        label="Correspondences"
        pages={pages}
        rowHeight={30}
        empty={<p className="chart-placeholder grow">This run found none.</p>}
      >
        {({ left, right, inverse, strength, support }) => (
          <div className="correspondence">
            <ShortLabel>{left}</ShortLabel>
            <span className="row">
              <ShortLabel>{right}</ShortLabel>
              {inverse && <Badge tone="neutral">inverse</Badge>}
            </span>
            <Probability value={strength} />
            <span className="number muted">{formatCount(support)}</span>
          </div>
        )}
      </PagedList>
    </Card>
  );
}
