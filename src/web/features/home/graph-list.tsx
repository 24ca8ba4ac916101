import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { deleteGraph, useGraphs } from '../../api/graphs';
import { useViewer } from '../../api/viewer';
import { DeleteButton } from '../../components/dialogs';
import { formatCount, formatQuantity } from '../../components/format';
import { TruncatedText } from '../../components/names';
import { Card } from '../../components/page-layout';
import { buildExploreUrl } from '../../components/urls';
import { OpenRefineButton } from './openrefine-button';

export function GraphList(): ReactNode {
  const { isAdmin } = useViewer();
  const { data: graphs = [] } = useGraphs();
  return (
    graphs.length > 0 && (
      <Card title="Graphs">
        <table className="table graph-list">
          <thead>
            <tr>
              <th>Name</th>
              <th className="number">Entities</th>
              <th className="number">Values</th>
              <th className="number">Relations</th>
              <th className="number">Used in</th>
            </tr>
          </thead>
          <tbody>
            {graphs.map(({ id, name, entityCount, literalCount, tripleCount, alignments: { totalCount } }) => (
              <tr key={id}>
                <td>
                  <Link href={buildExploreUrl({ graph: id })} className="row">
                    <TruncatedText>{name}</TruncatedText>
                  </Link>
                </td>
                <td className="number">{formatCount(entityCount)}</td>
                <td className="number">{formatCount(literalCount)}</td>
                <td className="number">{formatCount(tripleCount)}</td>
                <td className="muted">
                  <div className="row end">
                    {totalCount > 0 ? formatQuantity(totalCount, 'alignment') : 'None'}
                    <OpenRefineButton id={id} name={name} />
                    {isAdmin && totalCount === 0 && (
                      <DeleteButton name={name} onDelete={() => deleteGraph(id)}>
                        The graph is deleted with all its versions.
                      </DeleteButton>
                    )}
                  </div>
                </td>
              </tr>
            ))}
          </tbody>
        </table>
      </Card>
    )
  );
}
