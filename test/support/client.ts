import { createClient } from 'graphql-ws';
import WebSocket from 'ws';

type Variables = Record<string, unknown>;

const CONFLICT = '... on Error { code message } ... on DecisionConflict { kind index inTheWay: decisions { id } }';

/** A GraphQL client: fetch for queries and uploads, graphql-ws for subscriptions. */
export class Client {
  readonly socket;
  readonly headers: Record<string, string>;

  constructor(
    readonly url: string,
    token?: string,
  ) {
    this.headers = token ? { authorization: `Bearer ${token}` } : {};
    this.socket = createClient({
      url: url.replace('http', 'ws'),
      webSocketImpl: WebSocket,
      retryAttempts: 0,
      connectionParams: this.headers,
    });
  }

  /** Returns the whole response. Files among `variables` make it a multipart request. */
  async send(query: string, variables: Variables = {}): Promise<any> {
    const files = findFiles(variables, 'variables');
    const operations = JSON.stringify({ query, variables }, (_, value) => (value instanceof File ? null : value));
    const form = new FormData();
    form.set('operations', operations);
    form.set('map', JSON.stringify(Object.fromEntries(files.map(([path], i) => [i, [path]]))));
    files.forEach(([, file], i) => form.set(String(i), file));
    const upload = { method: 'POST', body: form, headers: this.headers };
    return (await (files.length > 0 ? fetch(this.url, upload) : this.post({ query, variables }))).json();
  }

  post(params: object, headers: Record<string, string> = {}, signal?: AbortSignal) {
    const all = { 'content-type': 'application/json', ...this.headers, ...headers };
    return fetch(this.url, { method: 'POST', body: JSON.stringify(params), headers: all, signal });
  }

  /** A subscription, or any operation, over SSE. */
  stream(query: string, signal?: AbortSignal) {
    return this.post({ query }, { accept: 'text/event-stream' }, signal);
  }

  /** Sends `query` over HTTP, SSE and WebSocket, and returns each transport's error code and message, or undefined. */
  async getErrorsByTransport(query: string) {
    const overSocket = collect(this.socket.iterate({ query })).then(
      (results) => formatFirstError(results.at(-1)),
      (failure) => failure.reason ?? formatFirstError({ errors: failure }),
    );
    return [
      formatFirstError(await this.send(query)),
      formatFirstError(await readLastEvent(await this.stream(query))),
      await overSocket,
    ];
  }

  /** The value of the operation's first field. An error is thrown with its code before its message. */
  async get(query: string, variables?: Variables): Promise<any> {
    return getFirstField(await this.send(query, variables));
  }

  /** Subscribes at once, and yields the value of the first field of each event. */
  subscribe(query: string, variables?: Variables): AsyncGenerator<any> {
    const results = this.socket.iterate({ query, variables });
    return (async function* () {
      for await (const selectResult of results) yield getFirstField(selectResult);
    })();
  }

  async importGraph(...files: File[]): Promise<string> {
    return (
      await this.get(`mutation ($files: [File!]!) { importGraph(files: $files) ${selectResult('Graph')} }`, { files })
    ).id;
  }

  /** Imports each file as a graph. It does so sequentially, so that the ids ascend and one job process is reused. */
  async importGraphs(files: readonly File[]): Promise<string[]> {
    const ids: string[] = [];
    for (const file of files) ids.push(await this.importGraph(file));
    return ids;
  }

  refreshGraph(graph: string, file: File, force = false) {
    const mutation = `mutation ($graph: ID!, $file: File!, $force: Boolean!) {
      refreshGraph(graphId: $graph, files: [$file], force: $force) ${selectResult('Graph', 'id version { number }')} }`;
    return this.get(mutation, { graph, file, force });
  }

  /** Deletes the graph, alignment or run with this `id`. */
  delete(id: string) {
    return this.get(`mutation ($id: ID!) { delete${id.split(':')[0]}(id: $id) ${selectResult('Deletion')} }`, { id });
  }

  async createAlignment(left: string, right: string, seedFile?: File): Promise<string> {
    const mutation = `mutation ($left: ID!, $right: ID!, $seedFile: File) {
      createAlignment(leftGraphId: $left, rightGraphId: $right, seedFile: $seedFile) ${selectResult('Alignment')} }`;
    return (await this.get(mutation, { left, right, seedFile })).id;
  }

  async createResolvingAlignment(graphIds: string[], settings: Variables = {}): Promise<string> {
    const mutation = `mutation ($graphIds: [ID!], $duplicateFreeGraphIds: [ID!], $seeds: [SeedInput!], $seedFile: File, $rules: LinkageRulesInput) {
      createAlignment(graphIds: $graphIds, duplicateFreeGraphIds: $duplicateFreeGraphIds, seeds: $seeds, seedFile: $seedFile, rules: $rules)
        ${selectResult('Alignment')} }`;
    return (await this.get(mutation, { graphIds, ...settings })).id;
  }

  async startRun(alignment: string, settings: Variables = {}): Promise<string> {
    const mutation = `mutation ($alignment: ID!, $method: Method! = SOFT_PCG, $device: Device! = AUTO, $options: RunOptions, $warmStart: Boolean,
      $modelFile: File, $modelRunId: ID, $draft: Boolean) {
      startRun(alignmentId: $alignment, method: $method, device: $device, options: $options, warmStart: $warmStart,
        modelFile: $modelFile, modelRunId: $modelRunId, draft: $draft) ${selectResult('Run')} }`;
    return (await this.get(mutation, { alignment, ...settings })).id;
  }

  /** Subscribes to the events after the cursor `after`; by default, to all. */
  subscribeToProgress(run: string, after: string | null = '0') {
    const subscription = `subscription ($run: ID!, $after: ID) { runProgress(runId: $run, after: $after) {
      cursor status error progress { round rounds loss candidates candidateRecall matches secondsLeft } run { status } } }`;
    return this.subscribe(subscription, { run, after });
  }

  /** Resolves to the last progress event of `run`. */
  async waitForRunEnd(run: string) {
    return (await collect(this.subscribeToProgress(run))).at(-1);
  }

  /** Consumes `pairsAligned`. `matches` maps each left id to its right id after all events. */
  async collectStreamedPairs(run: string) {
    const fields = '{ left { sourceId } right { sourceId } }';
    const events = await collect(
      this.subscribe(`subscription { pairsAligned(runId: "${run}") { round aligned ${fields} withdrawn ${fields} } }`),
    );
    const matches = new Map<string, string>();
    for (const { aligned, withdrawn } of events) {
      for (const { left } of withdrawn) matches.delete(left.sourceId);
      for (const { left, right } of aligned) matches.set(left.sourceId, right.sourceId);
    }
    return { events, held: matches };
  }

  /** Starts a run and waits for its end. */
  async runToCompletion(alignment: string, settings?: Variables) {
    const run = await this.startRun(alignment, settings);
    const { status, error } = await this.waitForRunEnd(run);
    if (status !== 'SUCCEEDED') throw new Error(error);
    return run;
  }

  /** Returns all pairs that `run` scored, from all pages. */
  async listPairs(run: string) {
    const query = `query ($run: ID!, $after: String) { run(id: $run) { pairs(first: 1000, after: $after) {
      pageInfo { hasNextPage endCursor }
      edges { node { rank probability runProbability match origin status left { sourceId } right { sourceId } } } } } }`;
    const pairs: any[] = [];
    for (let page: any; !page || page.pageInfo.hasNextPage;) {
      page = (await this.get(query, { run, after: page?.pageInfo.endCursor })).pairs;
      pairs.push(
        ...page.edges.map(({ node }: any) => ({ ...node, left: node.left.sourceId, right: node.right.sourceId })),
      );
    }
    return pairs.filter(({ rank }) => rank !== null);
  }

  decide(
    mutation: 'confirmPair' | 'rejectPair' | 'markUnsure' | 'markNarrowMatch',
    alignment: string,
    left: string,
    right: string,
    extraVariables: Variables = {},
  ) {
    const text = `mutation ($alignment: ID!, $left: String!, $right: String!, $replaces: [ID!], $requestId: String) {
      ${mutation}(alignmentId: $alignment, left: $left, right: $right, replaces: $replaces, requestId: $requestId) {
        ... on Decision { id verdict author } ${CONFLICT} } }`;
    return this.get(text, { alignment, left, right, ...extraVariables });
  }

  decideMany(alignment: string, decisions: object[], requestId?: string) {
    const text = `mutation ($alignment: ID!, $decisions: [DecisionInput!]!, $requestId: String) {
      decide(alignmentId: $alignment, decisions: $decisions, requestId: $requestId) {
        ... on Recorded { batch { id } decisions { id } } ${CONFLICT} } }`;
    return this.get(text, { alignment, decisions, requestId });
  }

  /** Undoes the decision or batch with this `id`. */
  undo(id: string) {
    const field = id.startsWith('DecisionBatch')
      ? 'undoBatch(id: $id) { ... on Recorded { decisions { id } }'
      : 'undoDecision(id: $id) { ... on Decision { id }';
    return this.get(`mutation ($id: ID!) { ${field} ${CONFLICT} } }`, { id });
  }
}

function findFiles(value: unknown, path: string): [string, File][] {
  if (value instanceof File) return [[path, value]];
  if (typeof value !== 'object' || value === null) return [];
  return Object.entries(value).flatMap(([name, part]) => findFiles(part, `${path}.${name}`));
}

/** Returns the numeric store id within the global `id` of a graph, an alignment or a run. */
export function parseNumericId(id: string) {
  return Number(id.split(':')[1]);
}

export function formatFirstError({ errors }: any) {
  return errors && `${errors[0].extensions?.code}: ${errors[0].message}`;
}

/** Waits for the end of an SSE response. */
export async function readLastEvent(response: Response) {
  return JSON.parse([...(await response.text()).matchAll(/^data: (.+)$/gm)].at(-1)?.[1] ?? '{}');
}

/** Returns the selection set of a mutation whose result is `type` or an error. */
export function selectResult(type: string, fields = 'id') {
  return `{ ... on ${type} { ${fields} } ... on Error { code message } }`;
}

function getFirstField(response: any) {
  if (response.errors) throw new Error(formatFirstError(response));
  const value: any = Object.values(response.data)[0];
  if (value?.code && value.message)
    throw Object.assign(new Error(), value, { message: `${value.code}: ${value.message}` });
  return value;
}

export async function collect<T>(items: AsyncIterable<T>) {
  const all: T[] = [];
  for await (const item of items) all.push(item);
  return all;
}
