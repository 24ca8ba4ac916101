import './export.css';
import { useMutation, useQuery } from '@tanstack/react-query';
import { Download } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import { getAuthHeaders } from '../../api/access-token';
import { ApiError, createUnreachableError, requireFound } from '../../api/errors';
import { graphql, type ResultOf } from '../../api/graphql';
import { createQueryOptions } from '../../api/query-client';
import { ErrorAlert, QueryResult, Spinner } from '../../components/alerts';
import { formatQuantity } from '../../components/format';
import { Checkbox } from '../../components/forms';
import { Card, PageHeader } from '../../components/page-layout';
import { useAlignment } from '../alignment/alignment-context';

const ExportsQuery = graphql(`
  query Exports($id: ID!) {
    alignment(id: $id) {
      metrics { linkCount }
      exports { name description path }
      graphs { name }
      connectedAlignments(first: 100) { nodes { id name graphs { name } } }
    }
  }
`);
type Alignment = NonNullable<ResultOf<typeof ExportsQuery>['alignment']>;
type Export = Alignment['exports'][number];

const GROUP_TITLES = {
  links: 'Links',
  golden: 'Golden records',
  crosswalk: 'Crosswalk',
  fused: 'The fused graph',
  decisions: 'Decisions',
};

function getExportGroup({ name }: Export): string {
  return Object.keys(GROUP_TITLES).find((group) => name.startsWith(group)) ?? 'fused';
}

export function ExportsPage(): ReactNode {
  const { id } = useAlignment();
  const query = useQuery({
    ...createQueryOptions(ExportsQuery, { id }),
    select: ({ alignment }) => requireFound(alignment, 'alignment'),
  });
  const [isGzipped, setIsGzipped] = useState(false);
  const [hasRejections, setHasRejections] = useState(false);
  const [includedIds, setIncludedIds] = useState<readonly string[]>([]);
  const queryParameters: Record<string, string[][] | undefined> = {
    links: hasRejections ? [['rejections', 'true']] : [],
    fused: includedIds.map((includedId) => ['include', includedId]),
  };
  return (
    <div className="page narrow">
      <PageHeader
        title="Export"
        summary={
          query.data &&
          `${formatQuantity(query.data.metrics.linkCount, 'link')}: the run’s matches, as curators have left them.`
        }
      >
        <Checkbox isChecked={hasRejections} onChange={setHasRejections}>
          Add rejections to links
        </Checkbox>
        <Checkbox isChecked={isGzipped} onChange={setIsGzipped}>
          Gzip
        </Checkbox>
      </PageHeader>
      <QueryResult query={query}>
        {(alignment) =>
          Object.entries(GROUP_TITLES).map(([group, title]) => (
            <Card key={group} title={title}>
              <ul className="rows">
                {group === 'fused' && (
                  <FusedScope alignment={alignment} includedIds={includedIds} onChange={setIncludedIds} />
                )}
                {alignment.exports
                  .filter((file) => getExportGroup(file) === group)
                  .map((file) => {
                    const extension = isGzipped ? '.gz' : '';
                    const search = String(new URLSearchParams(queryParameters[group]));
                    const path = file.path + extension + (search && `?${search}`);
                    return <ExportRow key={file.name} {...file} name={file.name + extension} path={path} />;
                  })}
              </ul>
            </Card>
          ))
        }
      </QueryResult>
    </div>
  );
}

function GraphNames({ graphs }: Pick<Alignment, 'graphs'>): ReactNode {
  return graphs.map(({ name }, index) => (
    <Fragment key={index}>
      {index > 0 && ' and '}
      <bdi>{name}</bdi>
    </Fragment>
  ));
}

interface FusedScopeProps {
  readonly alignment: Alignment;
  readonly includedIds: readonly string[];
  readonly onChange: (includedIds: readonly string[]) => void;
}

/** Names the graphs in the fused export, and offers each connected alignment for inclusion. */
function FusedScope({ alignment, includedIds, onChange }: FusedScopeProps): ReactNode {
  return (
    <li className="export-scope">
      <span className="muted">
        It holds <GraphNames graphs={alignment.graphs} />, fused by this alignment’s links.
      </span>
      {alignment.connectedAlignments.nodes.map(({ id, name, graphs }) => (
        <Checkbox
          key={id}
          isChecked={includedIds.includes(id)}
          onChange={(isChecked) =>
            onChange(isChecked ? [...includedIds, id] : includedIds.filter((otherId) => otherId !== id))
          }
        >
          <span>
            Include <bdi>{name}</bdi>, with all of <GraphNames graphs={graphs} />
          </span>
        </Checkbox>
      ))}
    </li>
  );
}

function ExportRow({ name, description, path }: Export): ReactNode {
  const { mutate, isPending, error } = useMutation({ mutationFn: () => downloadFile(path, name) });
  return (
    <li className="export-row">
      <span className="strong">{name}</span>
      <span className="muted">{description}</span>
      <button
        className="button"
        aria-label={`Download ${name}`}
        aria-disabled={isPending}
        onClick={() => !isPending && mutate()}
      >
        {isPending ? <Spinner /> : <Download />} Download
      </button>
      <ErrorAlert error={error} />
    </li>
  );
}

const OBJECT_URL_LIFETIME_MS = 60_000;

/** Downloads with `fetch`, because a link cannot carry the token. Only a complete file is saved. */
async function downloadFile(path: string, fileName: string): Promise<void> {
  const throwUnreachable = (): never => {
    throw createUnreachableError();
  };
  const response = await fetch(path, { headers: getAuthHeaders() }).catch(throwUnreachable);
  if (!response.ok) throw new ApiError(await response.text(), response.status === 401 ? 'UNAUTHENTICATED' : 'REJECTED');
  const href = URL.createObjectURL(await response.blob().catch(throwUnreachable));
  Object.assign(document.createElement('a'), { href, download: fileName }).click();
  setTimeout(() => URL.revokeObjectURL(href), OBJECT_URL_LIFETIME_MS);
}
