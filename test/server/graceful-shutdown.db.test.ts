import { expect, onTestFinished, test, vi } from 'vitest';
import { HttpServer } from '../../src/server/http-server.js';
import { Client, collect, selectResult } from '../support/client.js';
import { createSmallAlignment, useServer } from '../support/server.js';

const server = useServer();

/** Starts an HTTP server with a confirmation in flight on a WebSocket. It is not recorded until `release` is called. */
async function startBlockedConfirmation() {
  const alignment = await createSmallAlignment(server.client);
  const httpServer = await HttpServer.open({ port: 0 });
  httpServer.serve(server);
  const client = new Client(httpServer.url);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  const recordBatch = server.decisionService.recordBatch.bind(server.decisionService);
  const recordSpy = vi
    .spyOn(server.decisionService, 'recordBatch')
    .mockImplementation((...args) => released.then(() => recordBatch(...args)));
  onTestFinished(() => recordSpy.mockRestore());
  const confirmPair = (left: string, right: string) =>
    collect(
      client.subscribe(
        `mutation { confirmPair(alignmentId: "${alignment}", left: "${left}", right: "${right}") ${selectResult('Decision', 'verdict')} }`,
      ),
    );
  const results = confirmPair('a', 'x');
  await vi.waitFor(() => expect(recordSpy).toHaveBeenCalled(), 30_000);
  return { listener: httpServer, client, alignment, confirm: confirmPair, answers: results, release };
}

test("on shutdown the server completes a socket's mutation, rejects the next, and waits for no subscription", async () => {
  const {
    listener: httpServer,
    client,
    alignment,
    confirm: confirmPair,
    answers: results,
    release,
  } = await startBlockedConfirmation();
  await client.subscribe(`subscription { decisions(alignmentId: "${alignment}") { reset } }`).next();
  const closing = httpServer.close(new AbortController().signal);
  await expect(confirmPair('b', 'y')).rejects.toMatchObject([{ extensions: { code: 'UNAVAILABLE' } }]);
  release();
  expect(await results).toEqual([{ verdict: 'SAME' }]);
  await closing;
});

test('shutdown waits only until its signal aborts', async () => {
  const { listener: httpServer, answers: results } = await startBlockedConfirmation();
  const expectedClose = expect(results).rejects.toMatchObject({ code: 1001 });
  await httpServer.close(AbortSignal.timeout(20));
  await expectedClose;
});
