import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useEffect, useRef } from 'react';
import { type Enum, graphql } from '../../api/graphql';
import { useGraphs } from '../../api/graphs';
import { createQueryOptions, STATIC_QUERY } from '../../api/query-client';
import { ErrorAlert, Spinner } from '../../components/alerts';
import { createSubmitHandler, SelectOptions } from '../../components/forms';
import { ColourDot, TruncatedText } from '../../components/names';
import { Card } from '../../components/page-layout';
import { DropZone } from './drop-zone';
import { ImportOptionsForm } from './import-options-form';
import { ImportReport } from './import-report';
import type { GraphSelection } from './use-graph-selection';

const POLL_INTERVAL_MS = 300;
const STEP_LABELS: Record<Enum<'ImportStep'>, string> = {
  WAITING: 'Waiting its turn',
  READING: 'Reading',
  STORING: 'Storing',
};

const ImportProgressQuery = graphql(`
  query ImportProgress($requestId: String!) {
    importProgress(requestId: $requestId) { step share }
  }
`);

interface GraphCardProps {
  readonly graphIndex: number;
  readonly title: string;
  readonly selection: GraphSelection;
}

export function GraphCard({ graphIndex, title, selection }: GraphCardProps): ReactNode {
  const { graphId, upload, importFiles, selectGraph } = selection;
  const { data: graphs = [] } = useGraphs();
  const bodyRef = useRef<HTMLDivElement>(null);
  // Each step unmounts the focused control, and the focus must not fall back to the top of the page.
  useEffect(() => {
    if (document.activeElement === document.body) bodyRef.current?.focus({ preventScroll: true });
  }, [graphId, upload.isPending]);
  const removeButton = graphId && (
    <button className="button plain" aria-label={`Remove the ${title.toLowerCase()}`} onClick={() => selectGraph(null)}>
      Remove
    </button>
  );
  return (
    <Card
      title={
        <>
          <ColourDot graphIndex={graphIndex} /> {title}
        </>
      }
      aside={removeButton}
    >
      <div className="stack padded" ref={bodyRef} tabIndex={-1}>
        <ErrorAlert error={upload.error} />
        {upload.isPending && <ImportStatus {...upload.variables} />}
        {graphId && <ImportReport id={graphId} selection={selection} />}
        {(upload.isError || upload.isSuccess) && (
          <ImportOptionsForm
            isOpen={upload.isError}
            options={upload.variables}
            onSubmit={(options) => importFiles(upload.variables.files, options)}
          />
        )}
        {!upload.isPending && !graphId && (
          <DropZone label={`Files of the ${title.toLowerCase()}`} onFiles={importFiles}>
            CSV, TSV, Excel, JSON Lines, RDF or OBO, gzipped or not. Several files make one graph.
          </DropZone>
        )}
        {!upload.isPending && !graphId && graphs.length > 0 && (
          <form
            className="row bottom"
            onSubmit={createSubmitHandler((form) => selectGraph(form.get('graph') as string))}
          >
            <label className="field grow">
              Or take a graph that is already here
              <select name="graph" required>
                <option value="">Choose…</option>
                <SelectOptions items={graphs.map(({ id, name }) => [id, name] as const)} />
              </select>
            </label>
            <button className="button">Take</button>
          </form>
        )}
      </div>
    </Card>
  );
}

function ImportStatus({ files, requestId }: { files: File[]; requestId: string }): ReactNode {
  const { data } = useQuery({
    ...createQueryOptions(ImportProgressQuery, { requestId }),
    ...STATIC_QUERY,
    refetchInterval: POLL_INTERVAL_MS,
  });
  const progress = data?.importProgress;
  return (
    <div className="import-status stack">
      <p className="row" role="status">
        <Spinner /> {progress ? STEP_LABELS[progress.step] : 'Uploading'}
        <TruncatedText>{files.map(({ name }) => name).join(', ')}</TruncatedText>
      </p>
      <progress aria-label="This step" value={progress?.share ?? 0} />
    </div>
  );
}
