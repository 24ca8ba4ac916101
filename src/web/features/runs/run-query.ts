import { type Enum, graphql, type ResultOf } from '../../api/graphql';

export const RunQuery = graphql(`
  query Run($id: ID!) {
    run(id: $id) {
      id status error warnings method device createdAt threshold cardinality pairCount
      history { round rounds loss matches secondsLeft }
      timings { loading training storingPairs }
      metrics {
        linkCount expectedPrecision histogram
        matched: count(status: MATCH)
        confirmed: count(status: CONFIRMED)
        leftCoverage: coverage(side: LEFT)
        rightCoverage: coverage(side: RIGHT)
      }
      gained: linkChanges(kind: NEW) { totalCount }
      lost: linkChanges(kind: GONE) { totalCount }
      changed: linkChanges(kind: CHANGED) { totalCount }
    }
  }
`);
export type Run = NonNullable<ResultOf<typeof RunQuery>['run']>;

/** The time from the run's start until its pairs were stored, or null if they are not yet. */
export function getSecondsUntilPairs({ timings: { loading, training, storingPairs } }: Run): number | null {
  return storingPairs === null ? null : (loading ?? 0) + (training ?? 0) + storingPairs;
}

export const METHOD_LABELS: Record<Enum<'Method'>, string> = {
  SOFT_PCG: 'soft-pcg',
  EPEA: 'EPEA',
  IPTRANSE: 'IPTransE',
};
export const DEVICE_LABELS: Record<Enum<'Device'>, string> = {
  AUTO: 'Automatic',
  CPU: 'CPU',
  CUDA: 'CUDA',
  WEBGPU: 'WebGPU',
};
