import { once } from 'node:events';
import { request } from 'node:http';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import WebSocket from 'ws';
import { getKeyRange } from '../../../../src/storage/client/key-ranges.js';
import { Client, collect, parseNumericId } from '../../../support/client.js';
import { generateGraphPair } from '../../../support/graphs.js';
import { createSmallAlignment, restartServer, uploadAlignment, useServer } from '../../../support/server.js';

const server = useServer();
const graphPair = generateGraphPair({ size: 2500, triplesPerEntity: 3 });
const PAIR_FIELDS = '{ id status probability }';
const CHANGE_FIELDS = `{ cursor reset withdrawn ${PAIR_FIELDS} aligned ${PAIR_FIELDS} rescored ${PAIR_FIELDS} }`;
let alignment: string;
let run: string;

const queryAlignment = (fields: string) => server.client.get(`{ alignment(id: "${alignment}") { ${fields} } }`);
const buildSubscription = (field: string, fields: string, args = '') =>
  `subscription { ${field}(alignmentId: "${alignment}" ${args}) ${fields} }`;

function watchOverWebSocket(query: string) {
  const client = new Client(server.client.url);
  onTestFinished(() => client.socket.terminate());
  return client.subscribe(query);
}

async function* watchOverSse(query: string) {
  const disconnect = new AbortController();
  onTestFinished(() => disconnect.abort());
  const { body } = await server.client.stream(query, disconnect.signal);
  let text = '';
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    const events = (text + chunk).split('\n\n');
    text = events.pop() ?? '';
    for (const data of events.flatMap((event) => /^data: (.+)$/m.exec(event)?.[1] ?? []))
      yield Object.values<any>(JSON.parse(data).data)[0];
  }
}

async function decideQueuedPairs(count: number, verdict = 'DIFFERENT') {
  const { nodes } = (
    await queryAlignment(`reviewQueue(first: ${count}) { nodes { left { sourceId } right { sourceId } } }`)
  ).reviewQueue;
  return server.client.decideMany(
    alignment,
    nodes.map(({ left, right }: any) => ({ left: left.sourceId, right: right.sourceId, verdict })),
  );
}

/** A client-side copy of an alignment's links, maintained from `pairsChanged` events. */
class LinkReplica {
  readonly links = new Map<string, object>();
  cursor: string | null = null;

  async catchUp(events: AsyncGenerator<any>) {
    const expected = await fetchCurrentLinks();
    const last = (await server.database.query<any>(LAST_CHANGE_CYPHER, getKeyRange(parseNumericId(alignment))))[0].last;
    const receivedEvents: any[] = [];
    while (this.cursor === null || Number(this.cursor) < last) {
      const { value: event } = await events.next();
      if (event.reset) this.links.clear();
      for (const { id } of event.withdrawn) this.links.delete(id);
      for (const pair of event.aligned) this.links.set(pair.id, pair);
      for (const pair of event.rescored) if (this.links.has(pair.id)) this.links.set(pair.id, pair);
      this.cursor = event.cursor;
      receivedEvents.push(event);
    }
    expect(this.links).toEqual(expected);
    return receivedEvents;
  }
}

const LAST_CHANGE_CYPHER = `MATCH (e:KgfuseEvent) WHERE $from <= e.key < $to AND e.payload =~ '.."?kind":"(changes|switch)".*'
  RETURN max(e.key) - $from AS last`;

async function fetchCurrentLinks() {
  const links = new Map<string, object>();
  for (let page: any; !page || page.pageInfo.hasNextPage;) {
    const after = JSON.stringify(page?.pageInfo.endCursor ?? null);
    page = (
      await queryAlignment(
        `pairs(linked: true, first: 1000, after: ${after}) { pageInfo { hasNextPage endCursor } nodes ${PAIR_FIELDS} }`,
      )
    ).pairs;
    for (const pair of page.nodes) links.set(pair.id, pair);
  }
  return links;
}

beforeAll(async () => {
  ({ alignment } = await uploadAlignment(server.client, graphPair, graphPair.links.slice(0, 500)));
  run = await server.client.runToCompletion(alignment);
});

test("without a cursor, a run's progress starts from its current state", async () => {
  expect(await collect(server.client.subscribeToProgress(run, null))).toMatchObject([
    { status: 'SUCCEEDED', progress: { round: expect.any(Number) } },
  ]);
});

test.each([
  ['graphql-ws', watchOverWebSocket],
  ['SSE', watchOverSse],
])(
  'over %s a client replicates the links from a snapshot, through decisions, a restart and a new run',
  async (_, subscribe) => {
    const replica = new LinkReplica();
    const events = subscribe(buildSubscription('pairsChanged', CHANGE_FIELDS));
    const snapshot = await replica.catchUp(events);
    expect(snapshot.length).toBeGreaterThan(1);
    expect(snapshot.map(({ reset, cursor }) => [reset, cursor !== null])).toEqual(
      snapshot.map((_, index) => [index === 0, index === snapshot.length - 1]),
    );

    const { batch } = await decideQueuedPairs(100);
    const live = await replica.catchUp(events);
    for (const list of ['withdrawn', 'aligned', 'rescored'])
      expect(live.flatMap((event) => event[list])).not.toEqual([]);

    await server.client.undo(batch.id);
    await restartServer(server);
    await decideQueuedPairs(30);
    const resumed = subscribe(buildSubscription('pairsChanged', CHANGE_FIELDS, `after: ${replica.cursor}`));
    expect((await replica.catchUp(resumed)).filter(({ reset }) => reset)).toEqual([]);

    await server.client.runToCompletion(alignment);
    expect((await replica.catchUp(resumed))[0].reset).toBe(true);
  },
);

test('decisions start from the log so far, or with an empty event that has the cursor', async () => {
  await decideQueuedPairs(2, 'UNSURE');
  const { decisions, eventCursor } = await queryAlignment('eventCursor decisions(first: 1000) { nodes { id } }');
  const [withSnapshot, withoutSnapshot] = ['', 'snapshot: false'].map((args) =>
    watchOverWebSocket(buildSubscription('decisions', '{ cursor reset decisions { id } }', args)),
  );
  expect((await withSnapshot.next()).value).toEqual({ cursor: eventCursor, reset: true, decisions: decisions.nodes });
  expect((await withoutSnapshot.next()).value).toEqual({ cursor: eventCursor, reset: true, decisions: [] });
  const recorded = await decideQueuedPairs(3, 'UNSURE');
  for (const events of [withSnapshot, withoutSnapshot])
    expect((await events.next()).value).toMatchObject({ reset: false, decisions: recorded.decisions });
});

test('1,000 subscribers get every event, in order, for a few round trips each time', async () => {
  const streams = Array.from({ length: 1000 }, () =>
    watchOverWebSocket(buildSubscription('decisions', '{ decisions { id } }', 'snapshot: false')),
  );
  for (let index = 0; index < streams.length; index += 100)
    await Promise.all(streams.slice(index, index + 100).map((events) => events.next()));
  const query = vi.spyOn(server.database, 'query');
  onTestFinished(() => query.mockRestore());
  const recorded: object[] = [];
  for (let batch = 0; batch < 20; batch++)
    recorded.push({ decisions: (await decideQueuedPairs(1, 'UNSURE')).decisions });
  const received = await Promise.all(
    streams.map((events) => Promise.all(recorded.map(async () => (await events.next()).value))),
  );
  expect(new Set(received.map((events) => JSON.stringify(events)))).toEqual(new Set([JSON.stringify(recorded)]));
  expect(query.mock.calls.length).toBeLessThan(500);
});

test('a client that does not read applies backpressure, and misses no event when it resumes', async () => {
  const id = await createSmallAlignment(server.client);
  const note = 'x'.repeat(2000);
  for (let batch = 0; batch < 100; batch++) {
    await server.client.undo(
      (await server.client.decideMany(id, [{ verdict: 'SAME', left: 'a', right: 'x', note }])).batch.id,
    );
  }
  // Each of its 100 confirmations makes an event of 400 kB, so together they outgrow any socket's buffers.
  const fields = Array.from({ length: 200 }, (_, i) => `n${i}: note`).join(' ');
  const query = `subscription { decisions(alignmentId: "${id}", after: 0) { decisions { ${fields} } } }`;
  const follow = server.eventLog.follow.bind(server.eventLog);
  let readEventCount = 0;
  const spy = vi.spyOn(server.eventLog, 'follow').mockImplementation(async function* (...args) {
    for await (const event of follow(...args)) {
      if (event.kind === 'decisions') readEventCount++;
      yield event;
    }
  });
  onTestFinished(() => spy.mockRestore());
  const isStalled = async () => {
    const before = readEventCount;
    for (let attempt = 0; attempt < 50; attempt++) await queryAlignment('id');
    return before > 0 && readEventCount === before;
  };

  const socket = new WebSocket(server.client.url.replace('http', 'ws'), 'graphql-transport-ws');
  await once(socket, 'open');
  socket.send('{"type":"connection_init"}');
  await once(socket, 'message');
  socket.send(JSON.stringify({ type: 'subscribe', id: '1', payload: { query } }));
  const openSse = async () => {
    const headers = { accept: 'text/event-stream', 'content-type': 'application/json' };
    const [response] = await once(
      request(server.client.url, { method: 'POST', headers }).end(JSON.stringify({ query })),
      'response',
    );
    onTestFinished(() => void response.destroy());
    return response;
  };
  onTestFinished(() => socket.terminate());
  for (const subscribe of [async () => socket, openSse]) {
    const slowClient = await subscribe();
    slowClient.pause();
    await expect.poll(isStalled, { timeout: 60_000 }).toBe(true);
    expect(readEventCount).toBeLessThan(100);
    slowClient.resume();
    await expect.poll(() => readEventCount, { timeout: 60_000 }).toBe(200);
    readEventCount = 0;
  }
});

test('a cursor that is older than the log is rejected', async () => {
  await server.database.query(
    'MATCH (e:KgfuseEvent) WHERE $from <= e.key < $from + 3 DELETE e',
    getKeyRange(parseNumericId(alignment)),
  );
  await expect(
    collect(watchOverWebSocket(buildSubscription('decisions', '{ cursor }', 'after: 0'))),
  ).rejects.toMatchObject([
    { message: expect.stringContaining('older than the log'), extensions: { code: 'CONFLICT' } },
  ]);
});
