import { randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { Random } from '../../src/compute/numeric/random.js';
import { Client, selectResult } from './client.js';
import { buildGraph, generateGraphPair, toNTriples, type Triple } from './graphs.js';

const GRAPH_PAIR = generateGraphPair({ size: 1000 });
const SEED_COUNT = 200;
/** The entity counts of an imported graph before and after its refresh. Each needs more than one batch. */
export const CHAIN_SIZES = [11_000, 12_000];
const FINAL_STATUSES = ['SUCCEEDED', 'FAILED', 'CANCELLED'];

export function createChainGraph(size: number) {
  return buildGraph(Array.from({ length: size - 1 }, (_, index): Triple => [`x:${index}`, 'x:next', `x:${index + 1}`]));
}

/** Whether `error` is expected while a process is down. Any other error fails the test. */
function isTransient(error: unknown) {
  const isLostSocket = typeof error === 'object' && error !== null && 'target' in error;
  return (
    isLostSocket || /UNAVAILABLE|fetch failed|terminated|ECONN|starting|is not valid JSON/.test(formatError(error))
  );
}

const formatError = (error: unknown) => (error instanceof Error ? error.message : JSON.stringify(error));

/**
 * Curators, an importer, an analyst who starts runs, a reader and a subscriber, all at once. Each sends a request to
 * any server, and again under the same `requestId` until it gets a response. Ids are variables, because a new
 * document for each request would fill the operation caches for minutes, and hide a memory leak.
 */
export class Workload {
  /** The verdict and the entities of each decision, by decision id. */
  readonly acknowledgedDecisions = new Map<string, string>();
  readonly receivedDecisionIds: string[] = [];
  readonly runs: string[] = [];
  readonly errors: string[] = [];
  readonly counts = { imports: 0, reads: 0, retries: 0 };
  /** Curators work on the first alignment. Every run on the second must produce the same pairs. */
  alignments: string[] = [];
  private matchCount = 0;
  private readonly random = new Random(7);
  private readonly clients: Client[];
  private readonly files = CHAIN_SIZES.map((size) => new File([toNTriples(createChainGraph(size))], 'chain.nt'));
  private isRunning = true;
  private actors: Promise<unknown> | undefined;

  constructor(urls: string[]) {
    this.clients = urls.map((url) => new Client(url));
  }

  async start() {
    const create = async (field: string, type: string, file: File) => {
      const fieldWithRequestId = field.replace(/\)$/, `, requestId: "${randomUUID()}")`);
      return (await this.get(`mutation ($file: File!) { ${fieldWithRequestId} ${selectResult(type)} }`, { file })).id;
    };
    const [left, right] = await Promise.all(
      [GRAPH_PAIR.left, GRAPH_PAIR.right].map((graph) =>
        create('importGraph(files: [$file])', 'Graph', new File([toNTriples(graph)], 'graph.nt')),
      ),
    );
    const seeds = new File([GRAPH_PAIR.links.slice(0, SEED_COUNT).join('\n')], 'seeds.csv');
    const createAlignmentField = `createAlignment(leftGraphId: "${left}", rightGraphId: "${right}", seedFile: $file)`;
    this.alignments = await Promise.all([1, 2].map(() => create(createAlignmentField, 'Alignment', seeds)));
    await this.run(this.alignments[1]);
    this.matchCount = (await this.get(`{ run(id: "${this.runs[0]}") { matchCount } }`)).matchCount;
    this.actors = Promise.all([
      ...[0, 1].map((curator) => this.repeat(100, (iteration) => this.decide(2 * iteration + curator))),
      ...this.alignments.map((alignment) => this.repeat(1000, () => this.run(alignment))),
      this.repeat(1000, (iteration) => this.import(iteration)),
      this.repeat(100, () => this.read()),
    ]);
    void this.subscribeToDecisions().catch((error: unknown) => this.errors.push(`subscriber: ${formatError(error)}`));
  }

  /** Waits for each actor to complete its current iteration. */
  async stop() {
    this.isRunning = false;
    await this.actors;
  }

  async close() {
    this.isRunning = false;
    for (const client of this.clients.splice(0)) await Promise.resolve(client.socket.dispose()).catch(() => undefined);
  }

  /** Returns all nodes of a connection. `query` takes `$after`, and `getConnection` selects it from the result. */
  async fetchAllNodes(query: string, getConnection: (result: any) => any) {
    const nodes: any[] = [];
    for (let page: any; !page || page.pageInfo.hasNextPage; nodes.push(...page.nodes))
      page = getConnection(await this.get(query, { after: page?.pageInfo.endCursor }));
    return nodes;
  }

  get(query: string, variables?: Record<string, unknown>) {
    return this.sendWithRetries((client) => client.get(query, variables));
  }

  private async sendWithRetries<T>(send: (client: Client) => Promise<T>): Promise<T> {
    for (; this.clients.length > 0; this.counts.retries++, await delay(200)) {
      try {
        return await send(this.clients[this.random.nextInt(this.clients.length)]);
      } catch (error) {
        if (!isTransient(error)) throw error;
      }
    }
    return new Promise(() => undefined);
  }

  private async repeat(intervalMs: number, action: (iteration: number) => Promise<unknown>) {
    for (let iteration = 0; this.isRunning; await delay(intervalMs))
      await action(iteration++).catch((error: unknown) => this.errors.push(formatError(error)));
  }

  private assertEqual(description: string, actual: unknown, expected: unknown) {
    if (!isDeepStrictEqual(actual, expected))
      throw new Error(`${description}: ${JSON.stringify({ found: actual, expected })}`);
  }

  /** No pair is decided twice, and none has a seed's entity. Every fifth decision is undone. */
  private async decide(iteration: number) {
    const unlabelledLinks = GRAPH_PAIR.links.slice(SEED_COUNT);
    const [left, right] = [
      unlabelledLinks[iteration % unlabelledLinks.length][0],
      unlabelledLinks[(iteration + Math.floor(iteration / unlabelledLinks.length)) % unlabelledLinks.length][1],
    ];
    const [[alignment], requestId] = [this.alignments, randomUUID()];
    const mutation = iteration < unlabelledLinks.length && iteration % 2 ? 'confirmPair' : 'rejectPair';
    const { id, verdict } = await this.sendWithRetries((client) =>
      client.decide(mutation, alignment, left, right, { requestId }),
    );
    this.acknowledgedDecisions.set(id, `${verdict} ${left} ${right}`);
    this.assertEqual('A decision read back', await this.get('query ($id: ID!) { node(id: $id) { id } }', { id }), {
      id,
    });
    if (iteration % 5 > 0) return;
    // An undo is idempotent without a `requestId`.
    const undoDecision = await this.get(
      `mutation ($id: ID!) { undoDecision(id: $id) ${selectResult('Decision', 'id verdict')} }`,
      { id },
    );
    this.acknowledgedDecisions.set(undoDecision.id, `${undoDecision.verdict} ${left} ${right}`);
  }

  /** The last graph is not deleted, so that the test can verify it. */
  private async import(iteration: number) {
    const { id } = await this.get(
      `mutation ($file: File!, $name: String!, $request: String!) {
        importGraph(files: [$file], name: $name, requestId: $request) ${selectResult('Graph')} }`,
      { file: this.files[0], name: `chain ${iteration}`, request: randomUUID() },
    );
    const refreshed = await this.get(
      `mutation ($id: ID!, $file: File!, $request: String!) {
        refreshGraph(graphId: $id, files: [$file], requestId: $request) ${selectResult('Graph', 'version { number }')} }`,
      { id, file: this.files[1], request: randomUUID() },
    );
    this.assertEqual('A refresh', refreshed, { version: { number: 2 } });
    this.counts.imports++;
    if (this.isRunning) await this.sendWithRetries((client) => client.delete(id)).catch(ignoreNotFound);
  }

  /** Starts a run, and waits until it has ended. */
  async run(alignment: string) {
    const { id } = await this.get(
      `mutation ($alignment: ID!, $request: String!) { startRun(alignmentId: $alignment, requestId: $request) ${selectResult('Run')} }`,
      { alignment, request: randomUUID() },
    );
    this.runs.push(id);
    while (!FINAL_STATUSES.includes((await this.get('query ($id: ID!) { run(id: $id) { status } }', { id })).status))
      await delay(250);
  }

  /** Verifies that no incomplete run or graph is visible. */
  private async read() {
    const { currentRun } = await this.get(`{ alignment(id: "${this.alignments[1]}") { currentRun {
      matchCount pairCount pairs(last: 1) { nodes { rank explanation { __typename } } } } } }`);
    const { matchCount, pairCount, pairs } = currentRun;
    this.assertEqual('The current run', [matchCount, pairs.nodes[0]?.rank], [this.matchCount, pairCount]);
    const graphs = await this.get(
      `{ graphs(last: 3) { nodes { name entityCount tripleCount version { number }
      entities(last: 1) { nodes { sourceId } } first: entity(sourceId: "x:0") { neighbours { totalCount } } } } }`,
    ).catch(ignoreNotFound);
    for (const { name, entityCount, tripleCount, version, entities, first } of graphs?.nodes ?? []) {
      const size = CHAIN_SIZES[version.number - 1];
      // A graph that is deleted concurrently may have lost its entities.
      const actual = [entityCount, tripleCount, entities.nodes.length, first?.neighbours.totalCount ?? 1];
      if (name.startsWith('chain')) this.assertEqual(name, actual, [size, size - 1, 1, 1]);
    }
    this.counts.reads++;
  }

  private async subscribeToDecisions() {
    let after: string | null = '0';
    const query = `subscription ($after: ID) { decisions(alignmentId: "${this.alignments[0]}", after: $after) { cursor decisions { id } } }`;
    while (this.clients.length > 0) {
      await this.sendWithRetries(async (client) => {
        for await (const { cursor, decisions } of client.subscribe(query, { after })) {
          this.receivedDecisionIds.push(...decisions.map(({ id }: { id: string }) => id));
          after = cursor;
        }
      });
    }
  }
}

/** A graph may be deleted while it is read, or by a request whose response was lost. */
function ignoreNotFound(error: unknown) {
  if (!formatError(error).startsWith('NOT_FOUND')) throw error;
  return undefined;
}
