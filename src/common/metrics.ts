import { Counter, Gauge, Histogram } from 'prom-client';

const createGauge = <Label extends string>(name: string, help: string, labelNames: Label[] = []): Gauge<Label> =>
  new Gauge({ name: `kgfuse_${name}`, help, labelNames });

/** The Prometheus metrics, as listed in docs/operations.md. No label takes its value from a client. */
export const METRICS = {
  requests: new Histogram({
    name: 'kgfuse_http_request_seconds',
    help: 'Duration from the arrival of a request to the end of its response',
    labelNames: ['route', 'status'],
    buckets: [0.005, 0.025, 0.1, 0.25, 1, 5, 30, 300],
  }),
  errors: new Counter({ name: 'kgfuse_graphql_errors_total', help: 'GraphQL errors by code', labelNames: ['code'] }),
  decisions: new Counter({ name: 'kgfuse_decisions_total', help: 'Decisions that this process has recorded' }),
  jobs: new Histogram({
    name: 'kgfuse_job_seconds',
    help: 'Duration of imports and run attempts in child processes',
    labelNames: ['kind', 'outcome'],
    buckets: [1, 5, 30, 120, 600, 3600],
  }),
  jobMemory: createGauge('job_peak_memory_bytes', 'Peak memory of the last job of each kind', ['kind']),
  sockets: createGauge('websockets', 'Open WebSockets'),
  runs: createGauge('runs', 'Unfinished runs in the store', ['status']),
  members: createGauge('members', 'Servers and workers registered in the store', ['role', 'device']),
  up: createGauge('up', 'Whether this process is connected to the service', ['service']),
};
