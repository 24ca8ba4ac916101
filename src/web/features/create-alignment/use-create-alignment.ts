import { useMutation } from '@tanstack/react-query';
import { nanoid } from 'nanoid';
import { useMemo, useState } from 'react';
import { navigate } from 'wouter/use-browser-location';
import { sendMutation } from '../../api/client';
import { graphql } from '../../api/graphql';
import { buildAlignmentUrl } from '../../components/urls';
import { startRun } from '../runs/start-run';
import type { AlignmentSettings, SeedFiles } from './seeds';

const CreateAlignment = graphql(`
  mutation CreateAlignment(
    $name: String
    $leftGraphId: ID!
    $rightGraphId: ID!
    $cardinality: CardinalityOption!
    $seedFile: File
    $metadataFile: File
    $encoding: String
    $requestId: String!
  ) {
    result: createAlignment(
      name: $name
      leftGraphId: $leftGraphId
      rightGraphId: $rightGraphId
      cardinality: $cardinality
      seedFile: $seedFile
      metadataFile: $metadataFile
      encoding: $encoding
      requestId: $requestId
    ) {
      ... on Alignment { id }
      ... on Error { code message }
    }
  }
`);

export interface AlignmentCreation {
  readonly start: (nameProperties: string[]) => void;
  readonly isPending: boolean;
  readonly error: Error | null;
  /** Set once the alignment exists, even if its run fails to start. */
  readonly alignmentId: string | undefined;
}

/** Creates the alignment, starts its first run and navigates to it. Retries are idempotent. */
export function useCreateAlignment(
  settings: AlignmentSettings | undefined,
  seeds: SeedFiles | undefined,
  name: string,
): AlignmentCreation {
  const variables = useMemo(
    () => settings && { ...settings, ...seeds, name: name || null, requestId: nanoid() },
    [settings, seeds, name],
  );
  const [alignmentId, setAlignmentId] = useState<string>();
  const { mutate, isPending, error } = useMutation({
    mutationFn: async ({
      nameProperties,
      ...alignment
    }: NonNullable<typeof variables> & { nameProperties: string[] }) => {
      setAlignmentId(undefined);
      const { id } = await sendMutation(CreateAlignment, alignment);
      setAlignmentId(id);
      await startRun({ alignmentId: id, options: { nameProperties }, requestId: `${alignment.requestId}.run` });
      return id;
    },
  });
  const onSuccess = (id: string): void => navigate(buildAlignmentUrl(id), { replace: true });
  const start: AlignmentCreation['start'] = (nameProperties) =>
    variables && mutate({ ...variables, nameProperties }, { onSuccess });
  return { start, isPending, error, alignmentId };
}
