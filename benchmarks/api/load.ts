import { Pool } from 'undici';
import { Random } from '../../src/compute/numeric/random.js';
import type { DataSetListing } from './data-set-listing.js';
import type { ServerProcess } from './processes.js';
import type { Dialect, Request, Workload } from './workloads.js';

/** One workload on one data set. */
export interface Case {
  readonly workload: Workload;
  readonly set: DataSetListing;
}

export interface Timing {
  /** Each request's milliseconds. */
  readonly times: number[];
  readonly seconds: number;
}

const COLD_REQUESTS_PER_ROUND = 1000;
let coldLoadCount = 0;

export function formatCaseTitle({ workload, set }: Case) {
  return `${workload.name}, ${set.size}`;
}

/** Uniformly at random, and the same for every dialect. */
export function* drawRequests({ workload, set }: Case, dialect: Dialect, seed = 1): Generator<Request, never> {
  const random = new Random(seed);
  for (;;) yield workload.buildRequests(random.nextInt(workload.countRequests(set)), set)[dialect];
}

/** Keeps its connections open, and does not parse responses, since it shares the servers' cores. */
export function createSender({ client: { url } }: ServerProcess, connections: number) {
  const { origin, pathname: path } = new URL(url);
  const pool = new Pool(origin, { connections });
  const headers = { 'content-type': 'application/json' };
  return {
    async time(request: Request) {
      const start = performance.now();
      const { statusCode, body } = await pool.request({ path, method: 'POST', headers, body: JSON.stringify(request) });
      const responseBody = Buffer.from(await body.arrayBuffer());
      if (statusCode !== 200 || responseBody.includes('"errors":['))
        throw new Error(responseBody.toString('utf8', 0, 500));
      return performance.now() - start;
    },
    [Symbol.asyncDispose]: () => pool.close(),
  };
}

/** A closed loop: each connection sends its next request after its response, until `requests` or `seconds` run out. */
export async function generateLoad(
  server: ServerProcess,
  requests: Iterator<Request>,
  connections: number,
  seconds: number,
): Promise<Timing> {
  await using sender = createSender(server, connections);
  const [start, times] = [performance.now(), [] as number[]];
  const elapsed = () => (performance.now() - start) / 1000;
  const sendRequests = async () => {
    for (let next; elapsed() < seconds && !(next = requests.next()).done;) times.push(await sender.time(next.value));
  };
  await Promise.all(Array.from({ length: connections }, sendRequests));
  return { times, seconds: elapsed() };
}

/** Runs in rounds, each of which starts from empty caches and repeats no request. */
export async function generateColdLoad(
  kgfuse: ServerProcess,
  { workload, set }: Case,
  connections: number,
  seconds: number,
) {
  const random = new Random(++coldLoadCount);
  const total = { times: [] as number[], seconds: 0 };
  while (total.seconds < seconds) {
    const indexes = random.shuffle([...Array(workload.countRequests(set)).keys()]).slice(0, COLD_REQUESTS_PER_ROUND);
    const requests = indexes.map((index) => workload.buildRequests(index, set).kgfuse);
    await kgfuse.emptyCaches();
    const round = await generateLoad(kgfuse, requests.values(), connections, seconds - total.seconds);
    total.times.push(...round.times);
    total.seconds += round.seconds;
  }
  return total;
}
