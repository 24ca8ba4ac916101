import { useQuery } from '@tanstack/react-query';
import { Link2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { graphql } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { QueryResult } from '../../components/alerts';
import { Dialog } from '../../components/dialogs';

const ReconciliationUrlQuery = graphql(`
  query ReconciliationUrl($id: ID!) {
    graph(id: $id) { reconciliationUrl }
  }
`);

export function OpenRefineButton({ id, name }: { id: string; name: string }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <button
        className="button plain"
        aria-label={`Use ${name} in OpenRefine`}
        title="Use in OpenRefine"
        onClick={() => setIsOpen(true)}
      >
        <Link2 />
      </button>
      {isOpen && (
        <Dialog title="Use in OpenRefine" onClose={() => setIsOpen(false)}>
          <ServiceUrl id={id} />
        </Dialog>
      )}
    </>
  );
}

function ServiceUrl({ id }: { id: string }): ReactNode {
  const query = useQuery(createQueryOptions(ReconciliationUrlQuery, { id }));
  return (
    <QueryResult query={query}>
      {({ graph }) => (
        <div className="stack">
          <label className="field">
            Service URL
            <input readOnly value={graph?.reconciliationUrl} onFocus={({ target }) => target.select()} />
          </label>
          <p>
            In OpenRefine, choose Reconcile, Start reconciling, Add standard service. This URL can only read this graph.
            The server must be started with <code>--allow-origin</code> for OpenRefine’s page.
          </p>
        </div>
      )}
    </QueryResult>
  );
}
