import './explore.css';
import { type ReactNode, use } from 'react';
import { useGraphs } from '../../api/graphs';
import { EmptyState, QueryResult } from '../../components/alerts';
import { DocumentTitle } from '../../components/page-layout';
import { useSearchParameters } from '../../components/urls';
import { AlignmentContext } from '../alignment/alignment-context';
import { EntitySearch } from './entity-search';
import { FusedEntity } from './fused-entity';
import { GraphsContext } from './graph-tag';

export function ExplorePage(): ReactNode {
  const entityId = useSearchParameters().get('entity');
  const alignment = use(AlignmentContext);
  const getPrecedence = ({ id }: { id: string }): number => [alignment?.right.id, alignment?.left.id].indexOf(id);
  return (
    <QueryResult query={useGraphs()}>
      {(graphs) =>
        graphs.length === 0 ? (
          <EmptyState title="There is nothing to explore yet">Start an alignment first, under Alignments.</EmptyState>
        ) : (
          <GraphsContext value={graphs.toReversed().sort((a, b) => getPrecedence(b) - getPrecedence(a))}>
            <div className="with-sidebar">
              <EntitySearch />
              {entityId === null ? (
                <EmptyState title="Choose an entity">
                  <DocumentTitle>Explore</DocumentTitle>
                  <p>See all that the graphs say of it, where each value comes from, and what lies around it.</p>
                </EmptyState>
              ) : (
                <FusedEntity key={entityId} id={entityId} />
              )}
            </div>
          </GraphsContext>
        )
      }
    </QueryResult>
  );
}
