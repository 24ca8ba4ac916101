import { type ReactNode, useState } from 'react';
import { Alert, ErrorAlert, Spinner } from '../../components/alerts';
import { Badge } from '../../components/badge';
import { formatQuantity } from '../../components/format';
import { createSubmitHandler } from '../../components/forms';
import { TruncatedText } from '../../components/names';
import { Card } from '../../components/page-layout';
import { DropZone } from './drop-zone';
import { EncodingField } from './import-options-form';
import { parseSeedFiles, type SeedFiles, type SeedPreview } from './seeds';

interface Props {
  readonly seeds: SeedFiles | undefined;
  readonly preview: SeedPreview;
  readonly onChange: (seeds: SeedFiles | undefined) => void;
}

export function SeedsCard({ seeds, preview: { data, error, isFetching }, onChange }: Props): ReactNode {
  const [hasTooManyFiles, setHasTooManyFiles] = useState(false);
  const selectFiles = (files: File[]): void => {
    const selected = parseSeedFiles(files);
    setHasTooManyFiles(!selected);
    onChange(selected);
  };
  const removeButton = (
    <button className="button plain" aria-label="Remove the seeds" onClick={() => onChange(undefined)}>
      Remove
    </button>
  );
  return (
    <Card title="Seeds" aside={seeds ? removeButton : <span className="muted">Optional</span>} className="seeds">
      <div className="stack padded">
        {hasTooManyFiles && <Alert tone="error">Seeds come as one file, or as an SSSOM file with its .yml.</Alert>}
        {seeds && (
          <p className="row" role="status">
            <span className="row strong">
              <TruncatedText>{seeds.seedFile.name}</TruncatedText>
            </span>
            {isFetching && <Spinner />}
            {data && <Badge tone="success">{formatQuantity(data.seedCount, 'known pair')}</Badge>}
            {data && data.decisionCount > 0 && (
              <Badge tone="neutral">{formatQuantity(data.decisionCount, 'other decision')}</Badge>
            )}
            {!data && !error && !isFetching && <span className="muted">It is read once both graphs are.</span>}
          </p>
        )}
        {data?.warnings.map((warning) => (
          <Alert key={warning} tone="warning">
            {warning}
          </Alert>
        ))}
        <ErrorAlert error={error} />
        {(!seeds || error) && (
          <DropZone label="File of seeds" onFiles={selectFiles}>
            Pairs that you know to be the same: two columns of ids, owl:sameAs or SSSOM.
          </DropZone>
        )}
        {seeds && error && (
          <form
            className="fields"
            onSubmit={createSubmitHandler((form) =>
              onChange({ ...seeds, encoding: (form.get('encoding') as string) || undefined }),
            )}
          >
            <EncodingField value={seeds.encoding} />
            <button className="button">Read again</button>
          </form>
        )}
      </div>
    </Card>
  );
}
