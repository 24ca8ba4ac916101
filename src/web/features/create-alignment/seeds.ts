import { skipToken, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { nanoid } from 'nanoid';
import { sendMutation } from '../../api/client';
import { graphql, type ResultOf } from '../../api/graphql';
import { STATIC_QUERY } from '../../api/query-client';
import type { CardinalityOption } from '../../components/cardinality';

const PreviewSeeds = graphql(`
  mutation PreviewSeeds(
    $leftGraphId: ID!
    $rightGraphId: ID!
    $cardinality: CardinalityOption!
    $seedFile: File
    $metadataFile: File
    $encoding: String
  ) {
    result: previewSeeds(
      leftGraphId: $leftGraphId
      rightGraphId: $rightGraphId
      cardinality: $cardinality
      seedFile: $seedFile
      metadataFile: $metadataFile
      encoding: $encoding
    ) {
      ... on SeedPreview { seedCount decisionCount warnings }
      ... on Error { code message }
    }
  }
`);
export type SeedPreview = UseQueryResult<Extract<ResultOf<typeof PreviewSeeds>['result'], { seedCount: number }>>;

export interface AlignmentSettings {
  readonly leftGraphId: string;
  readonly rightGraphId: string;
  readonly cardinality: CardinalityOption;
}

export interface SeedFiles {
  /** Identifies one selection of files, even if the next has the same file names. */
  readonly key: string;
  readonly seedFile: File;
  readonly metadataFile?: File;
  readonly encoding?: string;
}

/** Undefined unless `files` is one file, or an SSSOM file with its metadata file. */
export function parseSeedFiles(files: readonly File[]): SeedFiles | undefined {
  const metadataFile = files.find(({ name }) => /\.ya?ml$/i.test(name));
  const otherFiles = files.filter((file) => file !== metadataFile);
  return otherFiles.length === 1 ? { key: nanoid(), seedFile: otherFiles[0], metadataFile } : undefined;
}

export function useSeedPreview(settings: AlignmentSettings | undefined, seeds: SeedFiles | undefined): SeedPreview {
  return useQuery({
    ...STATIC_QUERY,
    queryKey: ['PreviewSeeds', settings, seeds?.key, seeds?.encoding],
    retry: false,
    queryFn: settings && seeds ? () => sendMutation(PreviewSeeds, { ...settings, ...seeds }) : skipToken,
  });
}
